"""Measures of memory: block entropies, entropy rates, causal states and Lyapunov exponents.

Entropies are in bits, and exponents in nats per step.
"""

from entropy_games.ergodic.blocks import BlockEntropies, block_entropies, pooled_block_entropies
from entropy_games.ergodic.lyapunov import Stretches, benettin, follow, lyapunov_spectrum
from entropy_games.ergodic.machines import InferredMachine, causal_states
from entropy_games.ergodic.processes import (
    FiniteStateProcess,
    bernoulli_shift,
    even_process,
    golden_mean,
)
from entropy_games.ergodic.rate import EntropyRate, entropy_rate
from entropy_games.ergodic.report import Description, describe
from entropy_games.ergodic.series import SeriesExponent, lyapunov_from_series
from entropy_games.ergodic.symbols import pooled_shuffled, shuffled, symbolise
from entropy_games.ergodic.systems import Henon, Logistic, System

__all__ = [
    "BlockEntropies", "Description", "EntropyRate", "FiniteStateProcess", "Henon",
    "InferredMachine", "Logistic", "SeriesExponent", "Stretches", "System", "benettin",
    "bernoulli_shift", "block_entropies", "causal_states", "describe", "entropy_rate",
    "even_process", "follow", "golden_mean", "lyapunov_from_series", "lyapunov_spectrum",
    "pooled_block_entropies", "pooled_shuffled", "shuffled", "symbolise",
]  # fmt: skip
