"""Turn measurements into symbols, and scramble a record for a control."""

from collections.abc import Iterable
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from pandas.api.typing import DataFrameGroupBy, SeriesGroupBy

from entropy_games._checks import generator, one_of, whole_number
from entropy_games.ergodic import records
from entropy_games.ergodic.records import MAX_SYMBOLS, Symbols, encode, labels


def symbolise(values: ArrayLike, n_bins: int = 2, method: str = "quantile") -> Symbols:
    """Number each value by its bin, from 0 for the lowest to at most ``n_bins`` − 1.

    ``"quantile"`` bins hold equal shares of the values, as nearly as ties allow, and ``"uniform"``
    bins have equal widths. Equal values always share a bin. Here and throughout, a Series whose
    index holds dates, or numbers under a name, is read in time order, and must be evenly spaced.

    >>> symbolise([0.1, 0.9, 0.2, 7.0]), symbolise([0.1, 0.9, 0.2, 7.0], method="uniform")
    (array([0, 1, 0, 1]), array([0, 0, 0, 1]))
    """
    n_bins = whole_number("n_bins", n_bins, least=2, most=1_000_000)
    one_of("method", method, ("quantile", "uniform"))
    series = records.measurements("values", values)
    levels, position, counts = np.unique(series, return_inverse=True, return_counts=True)
    if len(levels) == 1 or (method == "quantile" and len(levels) <= n_bins):
        return position
    if method == "quantile":
        # A common value counts for no more than one full bin, which leaves the others to the rest.
        lighter = np.sort(counts).cumsum()[-n_bins:]
        weights = np.minimum(counts, np.min(lighter / np.arange(1, n_bins + 1)))
        middles = weights.cumsum() - weights / 2
        return (middles * n_bins // weights.sum()).astype(int)[position]
    spans = levels / 2 - levels[0] / 2  # halves can't overflow
    shares = spans / spans[-1]
    if len(series) >= 20 and len(levels) > 3 and (shares[1] > 0.75 or shares[-2] < 0.25):
        raise ValueError(
            f"values holds {levels[0 if shares[1] > 0.5 else -1]:g}, so far from the rest that it "
            "empties most of the bins; check that it is a real reading, and use quantile bins."
        )
    # A value on an edge goes up, whichever way a change of units has rounded it.
    return np.minimum(shares * n_bins + 1e-6, n_bins - 1).astype(int)[position]


def shuffled(symbols: Any, seed: int = 0) -> Symbols:
    """The same symbols, as integer codes, in random order: their frequencies without their memory.

    Measure this control exactly as you measure the data. Any memory that it shows is an artefact.
    """
    return generator(seed).permutation(encode("symbols", labels("symbols", symbols)))


def pooled_shuffled(sequences: Iterable[Any], seed: int = 0) -> list[Symbols]:
    """Deal the symbols of all the sequences at random into sequences of the same lengths."""
    codes, ends = encode_pooled(sequences)
    return np.split(generator(seed).permutation(codes), ends[:-1])


def encode_pooled(sequences: Iterable[Any]) -> tuple[Symbols, Symbols]:
    """Several sequences in one shared code, end to end, and the index at which each ends."""
    if isinstance(sequences, pd.DataFrame | str | bytes):
        raise ValueError(
            f"sequences is a {type(sequences).__name__}; give a list of sequences, such as "
            "text.split() or [table[name].dropna() for name in table]."
        )
    if isinstance(sequences, SeriesGroupBy | DataFrameGroupBy):
        sequences = [group for _, group in sequences]
    if isinstance(sequences, pd.Series):  # its index names the sequences, and is not time
        sequences = list(sequences)
    parts, ends, total = [], [], 0
    for index, sequence in enumerate(records.ordered("sequences", sequences)):
        part = labels(f"sequences[{index}]", sequence)
        if (total := total + len(part)) > MAX_SYMBOLS:
            raise ValueError(f"sequences holds over {MAX_SYMBOLS:,} symbols; give fewer.")
        parts += [part] * (part.size > 0)
        ends.append(total)
    if not parts or len({part.shape[1:] for part in parts}) > 1:
        found = "rows of different widths" if parts else "no symbols"
        raise ValueError(f"sequences holds {found}; give sequences with the same kind of symbol.")
    mixed = len({part.dtype.kind for part in parts}) > 1
    joined = np.concatenate(parts, dtype=object if mixed else None)
    return encode("sequences", joined), np.array(ends)
