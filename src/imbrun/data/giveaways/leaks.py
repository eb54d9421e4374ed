"""Columns that alone tell the class, and those of them that are the target under other names."""

from math import comb

import numpy as np
import pandas as pd

from imbrun.arrays import Floats, Ints, Mask

#: The rows of each class that are looked at, and the share of them that a leak may get wrong.
_ROWS, _WRONG = 400, 0.05
#: In a table of more columns, whole numbers are counts, and are not tried as codes.
_WIDE = 200


def copies_target(values: Floats, y: Ints) -> bool:
    """Whether each class has one value of its own, be that "missing", or apart from those."""
    for rows in (y >= 0, (y >= 0) & ~np.isnan(values)):
        n_pairs = len(pd.DataFrame({"value": values[rows], "class": y[rows]}).drop_duplicates())
        if n_pairs == len(pd.unique(values[rows])) == len(pd.unique(y[rows])) == y.max() + 1:
            return True
    return False


def telling_columns(X: Floats, y: Ints, categorical: Mask) -> list[int]:
    """The columns that alone tell the class of nearly all rows, where chance would not do that."""
    classes = [np.flatnonzero(y == label) for label in range(y.max() + 1)]
    parts = [X[rows[:: 1 + len(rows) // _ROWS]] for rows in classes if len(rows) > 2]
    if len(parts) < 2:
        return []
    fewer, more = sorted(map(len, parts))[-2:]
    chance = comb(int(_WRONG * more) + fewer, fewer) / comb(more + fewer, fewer)
    if chance * X.shape[1] > 0.002:
        return []
    is_telling = _lie_apart(parts)
    if any(np.isnan(part).any() for part in parts):
        is_telling |= _lie_apart([np.isnan(part).astype(float) for part in parts])
    sample, are_codes = np.concatenate(parts), categorical.copy()
    if X.shape[1] <= _WIDE:
        are_codes |= ~(abs(sample - sample.clip(-1000, 1000).round()) > 0).any(axis=0)
    if are_codes.any():
        codes = np.nan_to_num(sample[:, are_codes], nan=-1001)
        is_telling[are_codes] |= _vote_right(codes, np.array(list(map(len, parts))))
    return np.flatnonzero(is_telling).tolist()


def _lie_apart(parts: list[Floats]) -> Mask:
    """For each column, whether the classes' ranges do not overlap, but for their extremes."""
    lows, highs = [], []
    for part in parts:
        ordered, n = np.sort(part, axis=0), np.isfinite(part).sum(axis=0)
        spared, columns = (_WRONG * n).astype(int), np.arange(part.shape[1])
        lows.append(np.where(2 * n > len(part), ordered[spared, columns], np.nan))
        highs.append(ordered[n - 1 - spared, columns])
    order = np.argsort(lows, axis=0)
    low, high = (np.take_along_axis(np.array(ends), order, axis=0) for ends in (lows, highs))
    return np.asarray((high[:-1] < low[1:]).all(axis=0))


def _vote_right(codes: Floats, sizes: Ints) -> Mask:
    """For each column, whether the other rows with a row's code nearly always name its class."""
    n_columns, n_classes = codes.shape[1], len(sizes)
    places, values = pd.factorize(
        (codes.astype(np.int64) * n_columns + np.arange(n_columns)).ravel()
    )
    labels = np.repeat(np.arange(n_classes), sizes * n_columns)
    counts = np.bincount(places * n_classes + labels, minlength=len(values) * n_classes)
    shares = counts.reshape(-1, n_classes) / sizes
    second, best = np.sort(shares, axis=1)[:, -2:].T
    is_right = best - 1 / sizes[shares.argmax(axis=1)] > second
    recalls = np.bincount(values % n_columns, best * is_right, minlength=n_columns)
    return recalls / n_classes >= 1 - _WRONG
