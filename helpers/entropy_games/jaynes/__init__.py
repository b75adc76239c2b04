"""Jaynes' world: Neil Lawrence's game, in which a state climbs its own entropy.

A game says how parameters θ make a state. ``play`` climbs in turns, and ``flow`` in continuous
time. Entropies are in bits by default; gradients, log-partitions and Fisher matrices are in nats.
"""

from entropy_games.jaynes.activation import active_spans
from entropy_games.jaynes.classical import ExponentialFamily
from entropy_games.jaynes.density import DensityMatrix
from entropy_games.jaynes.dynamics import Game, Trajectory, flow, play
from entropy_games.jaynes.histograms import Amplitudes, LogOdds, Softmax, escape_time
from entropy_games.jaynes.inaccessible import InaccessibleGame
from entropy_games.jaynes.operators import gell_mann, partial_trace, paulis, von_neumann_entropy
from entropy_games.jaynes.oscillator import Oscillator, oscillator_modes
from entropy_games.jaynes.settings import Settings

__all__ = [
    "Amplitudes", "DensityMatrix", "ExponentialFamily", "Game", "InaccessibleGame", "LogOdds",
    "Oscillator", "Settings", "Softmax", "Trajectory", "active_spans", "escape_time", "flow",
    "gell_mann", "oscillator_modes", "partial_trace", "paulis", "play", "von_neumann_entropy",
]  # fmt: skip
