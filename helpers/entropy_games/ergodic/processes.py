"""Random processes whose entropy rate is known exactly, to test estimators against."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numba import njit
from numpy.typing import ArrayLike, NDArray
from scipy.sparse import csr_array
from scipy.sparse.csgraph import connected_components

from entropy_games._checks import Array, finite_array, generator, number, refuse_any, whole_number
from entropy_games.ergodic.records import MAX_SYMBOLS, Symbols
from entropy_games.information import entropy


@dataclass(frozen=True, eq=False, init=False)
class FiniteStateProcess:
    """A machine that in state s emits symbol a with ``probabilities[s][a]``.

    It then moves to state ``successors[s][a]``. As the symbol fixes the move, the entropy rate is
    the mean entropy of the states' rows, weighted by ``stationary``, the time spent in each.

    >>> round(FiniteStateProcess([[0.5, 0.5], [1, 0]], [[0, 1], [0, 0]]).exact_entropy, 4)
    0.6667
    """

    probabilities: Array
    successors: Symbols
    stationary: Array

    def __init__(self, probabilities: ArrayLike, successors: ArrayLike) -> None:
        p = finite_array("probabilities", probabilities)
        moves = finite_array("successors", successors)
        if p.ndim != 2 or p.shape != moves.shape or len(p) > 4096:
            raise ValueError(
                f"probabilities has shape {p.shape} and successors {moves.shape}; "
                "give both a row for each state (at most 4,096) and a column for each symbol."
            )
        entropy(p)  # refuses rows that are not distributions
        unknown = ~np.isin(moves, np.arange(len(p)))
        refuse_any("successors", moves, unknown, f"give a state from 0 to {len(p) - 1}")
        targets = moves.astype(np.int64)
        vars(self).update(probabilities=p, successors=targets, stationary=_stationary(p, targets))

    @property
    def n_states(self) -> int:
        """The number of states."""
        return len(self.probabilities)

    @property
    def exact_entropy(self) -> float:
        """The entropy rate in bits per symbol."""
        return float(self.stationary @ entropy(self.probabilities))

    @property
    def statistical_complexity(self) -> float:
        """The entropy in bits of the causal states: states that predict alike count as one."""
        groups, before = _classes(self.probabilities.round(12)), -1
        while groups.max() > before:  # part the states that some symbol sends to different groups
            onward = np.where(self.probabilities > 0, groups[self.successors], -1)
            before, groups = int(groups.max()), _classes(np.column_stack([groups, onward]))
        return float(entropy(np.bincount(groups, self.stationary)))

    @cached_property
    def excess_entropy(self) -> float:
        """What the past tells of the future, in bits: the sum of h(k) − h over all lengths k.

        It follows an observer's possible beliefs about the state. Where those grow too many, an
        even sample stands for them, which is good to about 0.001 bits.

        >>> round(golden_mean().excess_entropy, 4), round(even_process().excess_entropy, 4)
        (0.2516, 0.9183)
        """
        p, (n_states, size) = self.probabilities, self.probabilities.shape
        whole_number("The square of the states times the symbols", n_states * p.size, most=10**7)
        targets = (self.successors + n_states * np.arange(size)).ravel()
        onward = csr_array((p.ravel(), (np.arange(p.size) // size, targets)), (n_states, p.size))
        doubts, most = entropy(p), max(n_states, 2**16 // p.size)
        stamp = generator(0).random(n_states)  # tells beliefs apart by one number
        joint, total = self.stationary[None], 0.0  # rows are P(words so far, state)
        for _ in range(20_000):
            weights = joint.sum(axis=1)
            gain = weights @ entropy(joint @ p / weights[:, None]) - np.sum(joint @ doubts)
            total += float(gain)
            joint = (joint @ onward).reshape(-1, n_states)
            joint = joint[np.count_nonzero(joint, axis=1) > 1]  # a known state has no more to teach
            if gain < 1e-7 or not len(joint):
                return float(total)
            weights = joint.sum(axis=1)
            beliefs = joint / weights[:, None]
            _, first, same = np.unique((beliefs @ stamp).round(9), True, True)
            weights = np.bincount(same, weights)
            if len(weights) > most:
                unit = weights.sum() / most
                weights = unit * np.diff(np.round(weights.cumsum() / unit), prepend=0)
            joint = (beliefs[first] * weights[:, None])[weights > 0]
        raise ValueError("probabilities has states too alike to tell in 20,000 steps; merge them.")

    def symbols(self, n_steps: int, seed: int = 0) -> Symbols:
        """A stationary sample of ``n_steps`` symbols."""
        n_steps = whole_number("n_steps", n_steps, least=1, most=MAX_SYMBOLS)
        rng = generator(seed)
        start = rng.choice(len(self.stationary), p=self.stationary)
        totals = self.probabilities.cumsum(axis=1)
        return _emit(totals / totals[:, -1:], self.successors, start, rng.random(n_steps))


def bernoulli_shift(p: float = 0.5) -> FiniteStateProcess:
    """Independent tosses of a coin that shows 1 with probability ``p``."""
    p = number("p", p, least=0, most=1)
    return FiniteStateProcess([[1 - p, p]], [[0, 0]])


def golden_mean() -> FiniteStateProcess:
    """A fair coin, except that a 1 is always followed by a 0. Its rate is 2/3 bit."""
    return FiniteStateProcess([[0.5, 0.5], [1.0, 0.0]], [[0, 1], [0, 0]])


def even_process() -> FiniteStateProcess:
    """A fair coin, except that 1s come in runs of even length. Its rate is 2/3 bit."""
    return FiniteStateProcess([[0.5, 0.5], [0.0, 1.0]], [[0, 1], [0, 0]])


def _classes(rows: NDArray[Any]) -> Symbols:
    return np.unique(rows, axis=0, return_inverse=True)[1].ravel()


def _stationary(p: Array, successors: Symbols) -> Array:
    moves = np.zeros((len(p), len(p)))
    np.add.at(moves, (np.arange(len(p))[:, None], successors), p)
    n_groups, group = connected_components(moves > 0, connection="strong")
    source, target = np.nonzero(moves)
    leaky = np.unique(group[source][group[source] != group[target]])
    if (closed := n_groups - len(leaky)) > 1:
        raise ValueError(
            f"successors splits the states into {closed} groups that never meet, so the process "
            "is not ergodic; connect them."
        )
    # Inflow equals outflow at every state. One such equation is redundant, and gives way to Σπ = 1.
    balance = moves.T - np.diag(moves.sum(axis=1))
    balance[0] = 1
    return np.maximum(np.linalg.solve(balance, np.eye(1, len(p))[0]), 0)


@njit(cache=True)
def _emit(totals: Array, successors: Symbols, state: int, draws: Array) -> Symbols:
    symbols = np.empty(len(draws), np.int64)
    for t, draw in enumerate(draws):
        symbols[t] = np.searchsorted(totals[state], draw, side="right")
        state = successors[state, symbols[t]]
    return symbols
