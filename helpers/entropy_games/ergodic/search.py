"""Search for the table of successors that gives a record its shortest description.

A machine's description names each edge that it uses, and then codes the symbols with a Dirichlet(½)
prior on every state's probabilities (after Strelioff and Crutchfield).
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import eye_array
from scipy.special import gammaln

from entropy_games._checks import Array
from entropy_games._compiled import inner, kernel
from entropy_games.ergodic.records import Symbols

_Counts = NDArray[np.uint32]
MAX_KINDS = 64
_OPENING = 10_000  # symbols on which the search is made, before the whole record refines it
_LANES = 8  # machines run side by side, which keeps a processor three times as busy
_HELD, _BEST = _LANES, _LANES + 1  # rows for the machine that the search stands on, and its best


class _Machines(NamedTuple):
    """The search's working arrays, with a row for each machine and a column for each edge."""

    size: int  # of the alphabet
    tables: Symbols
    starts: Symbols
    counts: _Counts
    used: Symbols  # the edges that the held machine takes
    taken: _Counts  # counts again, as one row
    onward: _Counts  # for each edge of every lane, the first edge of the state that it leads to
    places: _Counts  # for each lane, the first edge of its present state


def best_machine(
    codes: Symbols, n_states: int, tries: int, rng: np.random.Generator
) -> tuple[Symbols, Symbols, float]:
    """The successors and counts of the best machine found, and the nats that name its edges."""
    size, steps = int(codes.max()) + 1, np.arange(len(codes) + 1)
    rising = np.array([gammaln(steps + start) - gammaln(start) for start in (0.5, size / 2)])
    opening, rounds = codes[:_OPENING], 500 * min(size, 6)

    def anneal(record: Symbols, table: Symbols, heat: float, rounds: int) -> tuple:
        heats, draws = np.geomspace(heat, 1, rounds), rng.random((rounds, _LANES, 8))
        tables = np.tile(table.ravel(), (_LANES + 2, 1))
        counts, starts = np.zeros(tables.shape, np.uint32), np.zeros(len(tables), np.int64)
        scratch = counts.ravel(), np.empty(tables.size, np.uint32), np.empty(_LANES, np.uint32)
        work = _Machines(size, tables, starts, counts, np.arange(table.size), *scratch)
        nats, naming = _anneal(record.astype(np.uint32), heats, draws, rising, work)
        return nats, tables[_BEST].reshape(-1, size), counts[_BEST].reshape(-1, size), naming

    found = []
    for attempt in range(tries):
        if size > 4 and attempt < 3 and len(opening) >= 10 * size:
            table, heat = _soft_start(opening, n_states, size, rng), 3.0
        else:
            table, heat = np.zeros((n_states, size), np.int64), 2 + len(opening) / 250
        found.append(anneal(opening, table, heat, rounds))
    _, table, counts, naming = min(found, key=lambda result: result[0])
    if len(codes) > _OPENING:
        rounds = 9 + tries * rounds * _OPENING // len(codes)
        _, table, counts, naming = anneal(codes, table, 3, rounds)
    return table, counts.astype(np.int64), naming


def _soft_start(codes: Symbols, n_states: int, size: int, rng: np.random.Generator) -> Symbols:
    """Successors for a large alphabet, by Baum and Welch's algorithm on pieces of the record.

    Each edge starts by leading to a blend of states, and is slowly made to choose one.
    """
    pieces = codes[: len(codes) // 40 * 40].reshape(-1, 40).T
    shown = eye_array(size, format="csr")[pieces.ravel()].T
    moves = rng.random((size, n_states, n_states)) ** 2
    for sharpness in np.linspace(1, 1.5, 120):
        moves /= moves.sum(axis=(0, 2), keepdims=True)
        forward, backward = np.ones((2, 41, pieces.shape[1], n_states))
        for t, steps in enumerate(chances := moves[pieces]):
            forward[t + 1] = np.einsum("bi,bij->bj", forward[t], steps)
            backward[-t - 2] = np.einsum("bij,bj->bi", chances[-t - 1], backward[-t - 1])
        forward /= forward[-1].sum(axis=1, keepdims=True)
        flows = np.einsum("tbi,tbj->tbij", forward[:-1], backward[1:]).reshape(pieces.size, -1)
        counts = moves * (shown @ flows).reshape(moves.shape)
        moves = (counts + 0.5) ** sharpness
        moves *= (counts.sum(axis=2, keepdims=True) + 0.5) / moves.sum(axis=2, keepdims=True)
    return np.ascontiguousarray(moves.argmax(axis=2).T)


@kernel
def _anneal(codes: _Counts, heats: Array, draws: Array, rising: Array, work: _Machines) -> tuple:
    """Simulated annealing, into row ``_BEST``. Returns its length and its naming, in nats."""
    size, tables, starts, counts, used = work[:5]
    length, best, n_used = np.inf, (np.inf, 0.0), size
    spare = int(np.int64(0))  # a literal 0 would make numba compile _mutate twice
    for turn, heat in enumerate(heats):
        for lane in range(_LANES):
            _copy(tables, _HELD, lane)
            start = starts[_HELD]
            if turn or lane:
                start = _mutate(tables[lane], start, used[:n_used], spare, size, draws[turn, lane])
            starts[lane] = start
        _count(codes, work)
        bar = length
        for lane in range(_LANES):
            nats, naming, rarest = _length(counts[lane], size, rising)
            offer = nats + heat * np.log(draws[turn, lane, 7])
            if offer < bar:
                bar, length, spare = offer, nats, rarest
                starts[_HELD], n_used = starts[lane], 0
                _copy(tables, lane, _HELD)
                for edge, count in enumerate(counts[lane]):
                    used[n_used], n_used = edge, n_used + (count > 0)
            if nats < best[0]:
                best = nats, naming
                _copy(tables, lane, _BEST)
                _copy(counts, lane, _BEST)
    return best


@inner
def _copy(rows: NDArray[np.integer], source: int, target: int) -> None:
    for entry in range(rows.shape[1]):  # an assignment of slices would be slow to compile
        rows[target, entry] = rows[source, entry]


@inner
def _length(counts: _Counts, size: int, rising: Array) -> tuple[float, float, int]:
    """A description's nats, those of them that name the machine, and its least visited state."""
    nats, n_states, n_edges, rarest = 0.0, 0, 0, (np.inf, 0)
    for state in range(len(counts) // size):
        visits = 0.0
        for count in counts[state * size : (state + 1) * size]:
            nats, visits, n_edges = nats - rising[0, count], visits + count, n_edges + (count > 0)
        nats, n_states = nats + rising[1, int(visits)], n_states + (visits > 0)
        rarest = (visits, state) if visits < rarest[0] else rarest
    naming = n_edges * np.log(n_states) + n_states
    return nats + naming, naming, rarest[1]


@inner
def _mutate(table: Symbols, start: int, edges: Symbols, spare: int, size: int, draw: Array) -> int:
    """Redirect one used edge of a flattened table, or several, and return the starting state."""
    edge, second = edges[int(draw[0] * len(edges))], edges[int(draw[1] * len(edges))]
    old, new = table[edge], edges[int(draw[2] * len(edges))] // size
    other = edges[int(draw[3] * len(edges))] // size
    if draw[4] < 0.25:  # split a state: the edge will lead to a copy of it
        new, second = spare, spare * size + second % size
        for symbol in range(size):
            table[new * size + symbol] = table[old * size + symbol]
    for entry in range(len(table)):  # take along the edges with the same symbol, or all, to merge
        along = draw[4] > 0.9 or (draw[5] < 0.3 and entry % size == edge % size)
        if entry == edge or (along and table[entry] == old):
            table[entry] = new
    if draw[6] < (0.6 if draw[4] < 0.25 else 0.2):
        table[second] = other
    return other if draw[6] > 0.9 else new if draw[4] > 0.9 and start == old else start


@inner
def _count(codes: _Counts, work: _Machines) -> None:
    """Count how often each lane's run takes each of its edges."""
    size, tables, starts, _, _, taken, onward, places = work
    width = tables.shape[1]
    for lane in range(_LANES):
        places[lane] = lane * width + starts[lane] * size
        for entry in range(width):
            edge = lane * width + entry
            taken[edge], onward[edge] = 0, lane * width + tables[lane, entry] * size
    for code in codes:
        for lane in range(_LANES):
            edge = places[lane] + code
            taken[edge] += 1
            places[lane] = onward[edge]
