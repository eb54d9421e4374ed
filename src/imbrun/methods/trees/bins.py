"""Training rows in the form that the regression grower reads: each value as one of a few bins."""

from typing import NamedTuple

import numpy as np

from imbrun.arrays import Floats, Ints

#: With one more for missing values, a bin's number fits a byte.
MOST_BINS = 255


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
    codes = np.empty(X.shape, np.uint8)
    lowest: list[Floats] = []
    highest: list[Floats] = []
    no_value = np.array([np.nan])
    for f, column in enumerate(X.T):
        values, ranks = np.unique(column, return_inverse=True)
        known = values[:-1] if np.isnan(values[-1]) else values
        opens_bin = np.ones(len(known) + 1, dtype=bool)
        if len(known) > MOST_BINS:
            parts = _quantiles(np.bincount(ranks, weights)[: len(known)].astype(np.float64))
            opens_bin[1:-1] = parts[1:] > parts[:-1]
        codes[:, f] = (opens_bin.cumsum() - 1)[ranks]
        lowest += [known[opens_bin[:-1]], no_value]
        highest += [known[opens_bin[1:]], no_value]
    starts = np.cumsum([0, *map(len, lowest)])[::2].copy()
    return BinnedRows(X, codes, starts, np.concatenate(lowest), np.concatenate(highest))


def _quantiles(weights: Floats) -> Ints:
    """Which of `MOST_BINS` equal parts of the total weight the middle of each value lies in."""
    if not weights.any():
        return np.zeros(len(weights), np.int64)
    # A very common value, such as 0, spans just enough parts to be alone in its bin.
    weights = np.minimum(weights, 2 * weights.sum() / MOST_BINS)
    middles = (weights.cumsum() - weights / 2) / weights.sum()
    return np.minimum(middles * MOST_BINS, MOST_BINS - 1).astype(np.int64)
