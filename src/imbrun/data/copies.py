"""Rows that are copies of others. On both sides of a split they would be learnt by heart."""

from dataclasses import replace

import numpy as np
import pandas as pd

from imbrun.arrays import Floats, Ints, Mask
from imbrun.data.dataset import Dataset
from imbrun.data.notes import Note

#: A row is a copy if independent columns would give it fewer twins than this.
_CHANCE = 0.01
#: So are all twins of a class that has this many times as many as chance would give it.
_EXCESS = 5


def with_copies(dataset: Dataset, *, by_row: bool) -> Dataset:
    """The data set with its copies marked or, if it is to be split by row, with a caveat."""
    copies = find_copies(dataset.X, dataset.y, dataset.categorical)
    if copies is None:
        return dataset
    sizes = np.bincount(copies)
    counted = f"{sizes[sizes > 1].sum():,} rows are copies of {np.sum(sizes > 1):,}"
    if by_row:
        caveat = f"split by row, although {counted}"
        return replace(dataset, caveats=(*dataset.caveats, caveat))
    note = Note("copies", f"{counted}; equal ones stay on one side of every split")
    return replace(dataset, copies=copies, notes=(*dataset.notes, note))


def first_twins(X: Floats) -> Ints:
    """For each row, the first row that equals it. Only rows that share a hash are compared."""
    odd = np.random.default_rng(0).integers(2**63, size=X.shape[1], dtype=np.uint64) | 1
    # Whole numbers differ only in their high bytes, most of which a product would lose.
    hashes = np.einsum("ij,j->i", X.view(np.dtype(np.uint64).newbyteorder()), odd)
    ordered, first = np.sort(hashes), np.arange(len(X))
    if len(shared := ordered[1:][ordered[1:] == ordered[:-1]]):
        rows = np.flatnonzero(pd.Series(hashes).isin(shared))
        whole = X[rows].view(f"V{X[0].nbytes}").ravel()
        _, starts, places = np.unique(whole, return_index=True, return_inverse=True)
        first[rows] = rows[starts][places]
    return first


def find_copies(X: Floats, y: Ints, categorical: Mask) -> Ints | None:
    """A number for each row, which its copies share; None if chance explains all equal rows."""
    first = first_twins(X)
    if (is_first := first == np.arange(len(X))).all():
        return None
    times = np.bincount(first)[first]
    # The twins that a row would have by chance, by all rows and by the different ones alone.
    n_different, has_measurement = is_first.sum(), False
    by_all, by_different = np.full(len(X), float(len(X))), np.full(len(X), float(n_different))
    for column, is_category in zip(X.T, categorical, strict=True):
        codes = _codes(column)
        by_all *= (np.bincount(codes) / len(X))[codes]
        by_different *= (np.bincount(codes[is_first]) / n_different)[codes]
        has_measurement |= not is_category and codes.max() >= max(n_different / 4, 20)
        if (by_all[times > 1] < _CHANCE).all():
            break
    is_copy = (times > 1) & (by_all < _CHANCE)

    def excess(rows: Mask) -> float:
        return float((times[rows] > 1).sum() / max(np.minimum(by_different[rows], 1).sum(), 0.6))

    # Copies make their own values common, which hides them in a table of few columns or values.
    for label in np.unique(y[is_first]):
        own = is_first & (y == label)
        is_copied = excess(own) >= _EXCESS
        if not has_measurement:  # Categories that go together give twins too, in every class.
            is_copied &= excess(own) >= _EXCESS * excess(is_first & ~own)
            is_copied &= bool(np.mean(times[own] > 1) > 0.5)
        has_room = by_different[own].mean() < 0.5  # Else the table has most rows that it can have.
        if is_copied or (has_room and _is_multiplied(times[own])):
            is_copy |= (times > 1) & own[first]
    return _codes(np.where(is_copy, first, np.arange(len(X)))) if is_copy.any() else None


def _is_multiplied(times: Ints) -> bool:
    """Whether most rows occur equally often, twice or more. By chance a third may, at most."""
    n_alike = np.bincount(times)[2:].max(initial=0)
    return bool(n_alike > len(times) / 3 + 1.5 * np.sqrt(len(times)))


def _codes(values: Floats | Ints) -> Ints:
    return pd.factorize(values, use_na_sentinel=False)[0]
