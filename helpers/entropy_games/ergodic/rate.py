"""The entropy rate of a sequence, from the best of several codes for it.

A context is the run of symbols just before a position. The codes are Markov chains of every order,
context-tree weighting (Willems, Shtarkov and Tjalkens), a machine with hidden states, and a blend
of contexts in the manner of Kneser and Ney, which suits language.
"""

from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.special import digamma, gammaln, logsumexp, softmax

from entropy_games._checks import Array, generator, whole_number
from entropy_games._compiled import kernel
from entropy_games.ergodic.records import Symbols, sample
from entropy_games.ergodic.search import MAX_KINDS, best_machine

_PSEUDOCOUNTS = 2 ** np.arange(-12, 12, 0.5)
_BLENDED = 24  # levels


@dataclass(frozen=True)
class EntropyRate:
    """An ``estimate`` of the entropy rate and an ``upper`` bound on it, in bits per symbol."""

    estimate: float
    upper: float
    n_symbols: int
    alphabet_size: int

    def __repr__(self) -> str:
        return (
            f"About {self.estimate:.3f} bits per symbol,\nand at most {self.upper:.3f}\n"
            f"(n = {self.n_symbols:,}, alphabet of {self.alphabet_size})"
        )


class _Level(NamedTuple):
    """The contexts of one length, and the pairs of a context and the symbol that followed it."""

    parents: Symbols  # for each context, the next shorter one
    visits: Symbols
    owners: Symbols  # for each pair, its context
    counts: Symbols


def entropy_rate(symbols: Any, depth: int | None = None) -> EntropyRate:
    """The entropy rate in bits per symbol, looking back any distance, or at most ``depth`` symbols.

    ``symbols`` holds from 20 to 2 million labels, as for ``block_entropies``. ``upper`` is the
    length of a code for the sequence, plus two standard errors: for a stationary source it exceeds
    the rate in at least 95% of samples. ``estimate`` leaves out what that code pays to learn the
    source, and a wide gap between the two means that the sample is short. There is no lower bound,
    since no sample rules out a pattern that the codes cannot see.

    >>> from entropy_games.ergodic import golden_mean
    >>> rate = entropy_rate(golden_mean().symbols(50_000))
    >>> round(rate.estimate, 2), rate.upper > 2 / 3
    (0.67, True)
    """
    codes = sample(symbols)[1]
    n, seen = len(codes), int(codes.max()) + 1
    once, twice = np.bincount(np.bincount(codes), minlength=3)[1:3]
    kinds = min(seen + once * (once - 1) // (2 * twice + 2), n)  # with the unseen, by Chao's rule
    size = max(kinds, 2)  # a coin that has only shown heads may yet show tails
    levels, trail, owners = _grow(codes, size, n if depth is None else whole_number("depth", depth))
    # A row is a code's length, with the cost of naming that code, and the surprise that it expects.
    rows = []
    for order, level in enumerate(levels):
        if np.sum(level.counts - 1) >= n / 8:  # enough repeats to tell structure from chance
            rows += _fit(level.counts, level.visits, size, n, np.log((order + 1) * (order + 2)))
    if len(rows) > len(_PSEUDOCOUNTS):
        rows += [np.add(_weigh(levels, size, 2.0**k), [np.log(4), 0]) for k in (-8, -4, -1, 1)]
    if depth is None and 1 < seen <= MAX_KINDS:
        _, counts, naming = best_machine(codes, 10, 1, generator(0))
        rows += _fit(counts.ravel(), counts.sum(axis=1), size, n, naming)
    lengths, surprises = np.transpose(rows)
    costs = _blend(trail, owners, size)
    length = np.log(4) - logsumexp(np.append(-lengths, -costs.sum()))  # there are four families
    # Differences between neighbouring batches leave out the trend that comes of learning.
    batches = [batch.mean() for batch in np.array_split(costs, max(10, int(n**0.5) // 2))]
    error = np.sqrt(np.mean(np.diff(batches) ** 2) / 2 / len(batches))
    estimate = min(softmax(-lengths) @ surprises / n, length / n, np.log(kinds))
    upper = min((length / n + 2 * error) / np.log(2), np.log2(size + once))
    return EntropyRate(float(min(estimate / np.log(2), upper)), float(upper), n, seen)


def _split(groups: Symbols, marks: Symbols, times: Symbols) -> tuple[Symbols, Symbols, Symbols]:
    """Divide groups by their marks: the times in order, and each part's old group and size."""
    keys = np.sort(groups << 42 | marks << 21 | times)
    firsts = np.flatnonzero(np.diff(keys >> 21, prepend=-1))
    sizes = np.diff(firsts, append=len(keys))
    return keys & (2**21 - 1), (keys[firsts] >> 42).astype(np.int32), sizes.astype(np.int32)


def _grow(codes: Symbols, size: int, depth: int) -> tuple[list[_Level], NDArray[np.int32], Symbols]:
    """Contexts of lengths 0 to 24, then 48, 96, …, each time's first pairs, and their owners."""
    n, length, levels = len(codes), 0, []
    owned: list[Symbols] = []
    times, parents, visits = np.arange(n), np.zeros(1, np.int64), np.array([n])
    names, trail = np.append(size, codes[:-1]), np.full((_BLENDED, n), -1, np.int32)
    while len(times):
        contexts = np.repeat(np.arange(len(visits)), visits)
        paired, owners, counts = _split(contexts, codes[times], times)
        levels.append(_Level(parents, visits, owners, counts))
        if length < _BLENDED:
            trail[length, paired] = np.repeat(sum(map(len, owned)) + np.arange(len(counts)), counts)
            owned.append(owners + np.int64(sum(map(len, owned))))  # no two levels share a number
        # Below a context that was seen once, every longer one makes the same prediction.
        going = np.repeat(visits > 1, visits) & (length < depth)
        step = 1 if length < 24 else min(length, depth - length)
        # A longer context is a shorter one together with an earlier one, named by its first time.
        earlier = names[times[going] - min(step, length)]
        times, parents, visits = _split(contexts[going], earlier, times[going])
        names[times], length = np.repeat(times[visits.cumsum() - visits], visits), length + step
    return levels, trail, np.concatenate(owned)


def _terms(counts: Symbols, start: Any) -> Array:
    """What each count adds to a log-probability, and to the log that the posterior expects.

    The best-fitting probabilities flatter the data by half a nat for each parameter. Averaging the
    logarithm over the posterior, which gives the digamma function, charges that half back.
    """
    return np.array([gammaln(start + counts) - gammaln(start), counts * digamma(start + counts)])


def _fit(counts: Symbols, visits: Symbols, size: int, n: int, naming: float) -> list[Array]:
    """A table's length and surprise in nats, by pseudocount. Rows left out were visited once."""
    totals = np.array([[naming + np.log(len(_PSEUDOCOUNTS))], [0]])
    for values, sign, scale in [(visits, 1, size), (counts, -1, 1)]:
        values, repeats = np.unique(values, return_counts=True)
        terms = _terms(np.append(values, 1), scale * _PSEUDOCOUNTS[:, None])
        totals = totals + sign * terms @ np.append(repeats, n - visits.sum())
    return list(totals.T)


def _weigh(levels: list[_Level], size: int, pseudocount: float) -> tuple[float, float]:
    """The tree's code length and surprise in nats. Each context defers with prior probability ½."""
    steps = np.arange(levels[0].visits[0] + 1)
    by_visits, by_counts = _terms(steps, size * pseudocount), _terms(steps, pseudocount)
    mixed, parents = np.empty((2, 0)), np.empty(0, np.int64)
    for level in reversed(levels):
        paid = [np.bincount(level.owners, row[level.counts]) for row in by_counts]
        own = by_visits[:, level.visits] - paid
        below = np.array([np.bincount(parents, row, len(level.visits)) for row in mixed])
        below = np.where(below[0] > 0, below, own)
        length = np.log(2) - np.logaddexp(-own[0], -below[0])
        stop = np.exp(length - own[0]) / 2
        mixed, parents = np.array([length, stop * own[1] + (1 - stop) * below[1]]), level.parents
    return mixed[0, 0], mixed[1, 0]


def _blend(trail: NDArray[np.int32], owners: Symbols, size: int) -> Array:
    """Each symbol's cost in nats, when every context passes some of its counts to the next shorter.

    How much it passes depends on a discount and a strength. Those are shared by contexts of like
    length, variety and use, and are learnt by gradient descent as the record goes by.
    """
    tallies, costs = np.zeros((3, len(owners)), np.int32), np.empty(trail.shape[1])
    knobs, squares = np.full((_BLENDED * 25, 2), 0.7), np.ones((_BLENDED * 25, 2))
    slopes, kinds = np.empty((_BLENDED, 3)), np.zeros(_BLENDED, np.int64)
    _learn(trail, owners, size, (*tallies, knobs, squares, slopes, kinds), costs)
    return costs


@kernel
def _learn(trail: NDArray[np.int32], owners: Symbols, size: int, work: tuple, costs: Array) -> None:
    """The loop of ``_blend``, which fills ``costs``."""
    counts, totals, varieties, knobs, squares, slopes, kinds = work
    for t in range(len(costs)):
        p, known = 1 / size, 0
        while known < _BLENDED and trail[known, t] >= 0 and totals[owners[trail[known, t]]]:
            pair = trail[known, t]
            count, total, variety = counts[pair], totals[owners[pair]], varieties[owners[pair]]
            kinds[known] = 25 * known + 5 * min(variety - 1, 4) + min(2 * total // variety - 2, 4)
            discount, strength = knobs[kinds[known], 0], knobs[kinds[known], 1]
            passed, whole, shorter = strength + discount * variety, total + strength, p
            p = (max(count - discount, 0) + passed * shorter) / whole
            slopes[known, 0] = (variety * shorter - (count > 0)) / whole
            slopes[known, 1], slopes[known, 2] = (shorter - p) / whole, passed / whole
            known += 1
        costs[t], pull, novel = -np.log(p), 1 / p, True
        for level in range(_BLENDED - 1, -1, -1):
            if level < known:
                for knob, pace, most in ((0, 0.15, 0.999), (1, 1.5, 1000.0)):
                    at, slope = (kinds[level], knob), pull * slopes[level, knob]
                    squares[at] += slope**2
                    knobs[at] = min(max(knobs[at] + pace * slope / squares[at] ** 0.5, 0.01), most)
                pull *= slopes[level, 2]
            pair = trail[level, t]
            if novel and pair >= 0:  # a shorter context counts only news
                novel = counts[pair] == 0
                counts[pair] += 1
                totals[owners[pair]] += 1
                varieties[owners[pair]] += novel
