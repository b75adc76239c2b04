"""Random numbers that depend on who asks and when, and not on how many were drawn before.

With an ordinary stream, one extra draw shifts every later one, so a perturbed copy of a model
gets different luck as well as a different start.
"""

import numpy as np

from entropy_games._compiled import inner, kernel

MAX_SEED = 2**63 - 1


@inner
def _scramble(state: np.uint64, index: int) -> np.uint64:
    """Output number ``index`` of the SplitMix64 generator that starts at ``state``."""
    z = state + (np.uint64(index) + np.uint64(1)) * np.uint64(0x9E3779B97F4A7C15)
    z = (z ^ (z >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    z = (z ^ (z >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return z ^ (z >> np.uint64(31))


@kernel
def draw(seed: int, step: int, agent: int, purpose: int, n: int) -> int:
    """An integer from 0 to ``n`` − 1, uniform to within ``n``/2³², and fixed by the arguments."""
    key = _scramble(_scramble(_scramble(np.uint64(0), seed), step), purpose)
    fraction = _scramble(key, agent) >> np.uint64(32)
    return int(np.int64((fraction * np.uint64(n)) >> np.uint64(32)))
