"""Decorators for loops that work in arrays which Python has made, and so compile quickly.

Such code need not count references, and an ``inner`` function needs no wrapper for Python.
"""

from numba import njit
from numba.extending import register_jitable

kernel = njit(cache=True, _nrt=False)  # type: ignore[call-overload]
inner = register_jitable(forceinline=True, _nrt=False)
