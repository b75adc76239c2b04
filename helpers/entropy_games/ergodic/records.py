"""Read a record, however it is held, as numbers or as integer codes in time order."""

import re
import warnings
from collections.abc import Mapping, Set, Sized
from itertools import islice
from numbers import Integral, Number
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from entropy_games._checks import Array, finite_array, refuse_any

Symbols = NDArray[np.int64]
MAX_SYMBOLS = 50_000_000
_TIME_WORDS = re.compile("time|date|year|month|week|day|hour|minute|second|step|^t$", re.I)
_GAP_ADVICE = (
    "dropping or filling missing values changes the answer. Use one unbroken stretch, or pool the "
    "stretches of a Series s: pooled_block_entropies(s.groupby(s.isna().cumsum()[s.notna()]), 8)"
)


def ordered(name: str, values: Any, most: int = MAX_SYMBOLS) -> Any:
    """``values`` with a length, and in time order, refused if it has no order or is too long."""
    if isinstance(values, Set | Mapping) or not np.iterable(values):
        raise ValueError(f"{name} is {values!r:.60}; give a list, array or Series in time order.")
    if not isinstance(values, Sized):
        values = list(islice(values, most + 1))
    if len(values) > most:
        raise ValueError(f"{name} has {len(values):,} entries; give at most {most:,}.")
    if (times := clock(name, values)) is None:
        return values
    times, order = times.sort_values(return_indexer=True)
    gaps = np.asarray(times[1:] - times[:-1])
    usual = np.sort(gaps)[len(gaps) // 2]
    twice = np.asarray(times.duplicated()[1:])
    uneven = twice if twice.any() else 2 * abs(gaps - usual) >= usual
    dated = uneven.any() and times.dtype.kind == "M"
    if uneven.any() and not (dated and times.equals(pd.date_range(*times[[0, -1]], freq="B"))):
        first, second = times[uneven.argmax() :][:2]
        fault = f"holds {first} twice" if first == second else f"steps from {first} to {second}"
        raise ValueError(
            f"The index of {name} {fault}; give an unbroken stretch with one row for each evenly "
            f"spaced time, or {name}.to_numpy() if the rows are consecutive steps as they stand."
        )
    return values.iloc[order]


def clock(name: str, values: Any) -> pd.Index | None:
    """The times in a pandas index, or None for mere labels, such as unnamed row numbers."""
    if not isinstance(values, pd.Series | pd.DataFrame) or len(values) < 2:
        return None
    levels = map(values.index.get_level_values, range(values.index.nlevels))
    index = times = next((level for level in levels if level.dtype.kind == "M"), values.index)
    if isinstance(index, pd.PeriodIndex):
        times = index.to_timestamp()
    elif index.inferred_type in ("string", "mixed-integer", "date", "datetime"):
        with warnings.catch_warnings(action="ignore"):  # about formats that pandas has to guess
            readings = pd.to_numeric(index, errors="coerce"), pd.to_datetime(index, errors="coerce")
        times = min(readings, key=lambda reading: reading.isna().sum())
    numbered = times.dtype.kind in "iu"
    if times.dtype.kind not in "iufmM" or times.isna().mean() > 0.9:
        return None
    if times.hasnans:
        row = index[times.isna()][0]
        raise ValueError(f"The index of {name} holds {row!r}, which is not a time; fix that row.")
    if numbered and index.name is None:
        return None
    if numbered and not (times.is_monotonic_increasing or _TIME_WORDS.search(str(index.name))):
        raise ValueError(
            f"The index of {name}, {index.name!r}, is out of order; give {name}.sort_index() if it "
            f"is time, and {name}.to_numpy() if not."
        )
    return times


def measurements(name: str, values: Any, most: int = MAX_SYMBOLS) -> Array:
    """One series of finite numbers, from a list, an array, a Series or a single column."""
    values = ordered(name, values, most)
    if (missing := np.asarray(pd.isna(values)) | np.ma.getmask(values)).any():
        raise ValueError(
            f"{name}[{np.argwhere(missing)[0, 0]}] is missing; {_GAP_ADVICE}, with "
            f"s = pandas.qcut({name}, 2, labels=False)."
        )
    series = finite_array(name, values)
    if series.shape[1:] not in [(), (1,)] or not series.size:
        raise ValueError(f"{name} has shape {series.shape}; give one column of numbers.")
    return series.ravel()


def labels(name: str, symbols: Any, most: int = MAX_SYMBOLS) -> NDArray[Any]:
    """An array with a label, or a row of labels, for each step; none missing or fractional."""
    symbols = ordered(name, symbols, most)
    if isinstance(symbols, str):
        return np.frombuffer(symbols.encode("utf-32-le", "surrogatepass"), "<U1")
    # A list is taken as objects, since NumPy would turn every entry of ["a", nan] into text.
    found = np.asarray(symbols) if hasattr(symbols, "__array__") else np.array([*symbols], object)
    if found.ndim > 2:
        raise ValueError(f"{name} has shape {found.shape}; give one label or row for each step.")
    if np.ma.is_masked(symbols):
        found = np.where(symbols.mask, np.array(None), found)
    if found.dtype.kind not in "biuSU":
        refuse_any(name, found, pd.isna(found), _GAP_ADVICE)
    whole = pd.api.types.infer_dtype(found.ravel()) in ("string", "integer", "boolean")
    if whole or isinstance(getattr(symbols, "dtype", None), pd.CategoricalDtype):
        return found
    if found.dtype.kind == "f":
        fractional = (found != np.rint(found)) | np.isinf(found)
    else:
        fractional = np.vectorize(_is_fractional, otypes=[bool])(found)
    remedy = "make symbols with symbolise(values, n_bins)"
    refuse_any(name, found, fractional, remedy, "which is a measurement and not a label")
    return found


def encode(name: str, found: NDArray[Any]) -> Symbols:
    """An array from ``labels`` as 0, 1, 2, … in order of first appearance."""
    if not found.size:
        raise ValueError(f"{name} is empty; give a sequence of one or more labels.")
    if not found.dtype.isnative:  # as FITS and NetCDF files give, and pandas rejects
        found = found.astype(found.dtype.newbyteorder())
    if found.dtype == "<U1":  # the letters of a text, in which case and spaces are meant
        found = found.view(np.uint32)
    codes, *others = (_number(name, column) for column in found.reshape(len(found), -1).T)
    for other in others:
        codes = pd.factorize(codes * len(found) + other)[0]
    return codes


def sample(symbols: Any, most_kinds: int = MAX_SYMBOLS) -> tuple[NDArray[Any], Symbols]:
    """The labels and codes of a record that is long enough, and short enough, to fit models to."""
    codes = encode("symbols", found := labels("symbols", symbols, 2_000_000))
    most_kinds, kinds = min(most_kinds, len(codes) // 2), codes.max() + 1
    if len(codes) < 20 or kinds > most_kinds:
        raise ValueError(
            f"symbols has {len(codes):,} entries of {kinds:,} kinds; give at least 20 entries, and "
            f"at most {most_kinds:,} kinds, making fewer with symbolise(values, n_bins)."
        )
    return found, codes


def _number(name: str, column: NDArray[Any]) -> Symbols:
    try:
        codes, kinds = pd.factorize(column, size_hint=64)
    except TypeError as error:
        raise ValueError(
            f"{name} holds sequences of different lengths where labels should be; "
            "give several sequences to pooled_block_entropies."
        ) from error
    spellings: dict[str, str] = {}
    for kind in (str(kind) for kind in kinds if isinstance(kind, str)):
        if (other := spellings.setdefault(kind.strip().casefold(), kind)) != kind:
            raise ValueError(
                f"{name} holds both {other!r} and {kind!r}; spell them alike (strip and lower), "
                "or number the labels with pandas.factorize if they really differ."
            )
    return codes


def _is_fractional(label: Any) -> bool:
    inexact = isinstance(label, Number) and not isinstance(label, Integral)
    return inexact and not abs(complex(label)).is_integer()
