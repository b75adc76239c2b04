"""Block entropies.

Processor time for H(1), …, H(12) of a million random symbols, against pyinform's C library, which
is called once for each length. Our time includes checking the labels and recoding them. The second
table goes from 10⁶ to 10⁷ symbols. Memory is the peak that `tracemalloc` sees, beyond the input.
"""

from functools import partial

import numpy as np
from pyinform import block_entropy

from entropy_games.ergodic import block_entropies
from tests.benchmarks.timing import best_seconds, peak_bytes


def race(size):
    symbols = np.random.default_rng(0).integers(size, size=10**6, dtype=np.int32)

    def ours():
        return block_entropies(symbols, 12).entropies[1:]

    def theirs():
        return [block_entropy(symbols, k) for k in range(1, 13)]

    mine, rival = best_seconds(ours, theirs)
    return {
        "Alphabet": size,
        "Ours (ms)": f"{1e3 * mine:.1f}",
        "pyinform (ms)": f"{1e3 * rival:.1f}",
        "Speed-up": f"{rival / mine:.1f}×",
        "Largest difference (bits)": f"{np.abs(ours() - theirs()).max():.0e}",
    }


def growth(size, n):
    run = partial(block_entropies, np.random.default_rng(0).integers(size, size=n), 12)
    (seconds,) = best_seconds(run, rounds=3 if size == 2 else 1)
    peak = peak_bytes(run)
    return {
        "Alphabet": size,
        "Symbols": f"{n:,}",
        "Time (s)": f"{seconds:.3f}",
        "ns per symbol": f"{1e9 * seconds / n:.0f}",
        "Bytes per symbol": f"{peak / n:.0f}",
    }


def measure():
    return [
        [race(size) for size in (2, 3, 4)],
        [growth(size, n) for size in (2, 27) for n in (10**6, 10**7)],
    ]
