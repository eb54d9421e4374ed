"""Training rows in the form that the regression grower reads: each value as one of a few bins."""

from typing import NamedTuple

import numpy as np

from imbrun.arrays import Floats, Ints
from imbrun.methods.trees.tree import rank_rows

#: With one more for missing values, a bin's number fits a byte.
MOST_BINS = 255
_BLOCK_VALUES = 2**18


class BinnedRows(NamedTuple):
    """Each value's bin among those of its column. One serves all the trees on these rows."""

    X: Floats
    #: By row, then column.
    codes: Ints
    #: Column f has the bins `starts[f]:starts[f + 1]`, in order. The last holds missing values.
    starts: Ints
    #: The ends of each bin.
    lowest: Floats
    highest: Floats


def bin_rows(X: Floats, weights: Floats | None = None) -> BinnedRows:
    """Give each distinct value a bin or, if a column has too many, make bins of equal weight."""
    step = max(8, _BLOCK_VALUES // len(X))
    blocks = [_bin_columns(X[:, at : at + step], weights) for at in range(0, X.shape[1], step)]
    codes, n_bins, lowest, highest = (np.hstack(parts) for parts in zip(*blocks, strict=True))
    return BinnedRows(
        X, np.ascontiguousarray(codes), np.append(0, n_bins.cumsum()), lowest, highest
    )


def _bin_columns(X: Floats, weights: Floats | None) -> tuple[Ints, Ints, Floats, Floats]:
    """The codes, each column's number of bins, and the bins' ends."""
    # One more row gives every column a bin for missing values. NaN would slow the sort down.
    padded = np.vstack([X, np.full(X.shape[1], np.inf)])
    padded[np.isnan(padded)] = np.inf
    ranks, values, starts = rank_rows(padded)
    ranks, n_known = ranks[:, :-1], np.diff(starts.astype(np.int64)) - 1
    opens_bin = np.ones(len(values) + 1, dtype=bool)
    for f in np.flatnonzero(n_known > MOST_BINS):
        parts = _quantiles(np.bincount(ranks[f], weights)[: n_known[f]].astype(np.float64))
        opens_bin[starts[f] + 1 : starts[f] + n_known[f]] = parts[1:] > parts[:-1]
    bin_of = opens_bin.cumsum()
    codes = (bin_of[starts[:-1, None] + ranks] - bin_of[starts[:-1, None]]).astype(np.uint8)
    return codes.T, np.diff(bin_of[starts]), values[opens_bin[:-1]], values[opens_bin[1:]]


def _quantiles(weights: Floats) -> Ints:
    """Which of `MOST_BINS` equal parts of the total weight the middle of each value lies in."""
    if not weights.any():
        return np.zeros(len(weights), np.int64)
    # A very common value, such as 0, spans just enough parts to be alone in its bin.
    weights = np.minimum(weights, 2 * weights.sum() / MOST_BINS)
    middles = (weights.cumsum() - weights / 2) / weights.sum()
    return np.minimum(middles * MOST_BINS, MOST_BINS - 1).astype(np.int64)
