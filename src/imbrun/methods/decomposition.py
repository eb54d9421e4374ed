"""Fuzzy information decomposition: the one computation behind FID, IFID and RIFID."""

from typing import NamedTuple

import numpy as np

from imbrun.arrays import Floats
from imbrun.methods.compiled import kernel


class FIDSettings(NamedTuple):
    """The two settings in which FID, IFID and RIFID differ."""

    #: The share of the values at each end that the interval leaves out.
    trim: float
    #: A value x bin widths from a bin's centre has the weight max(0, 1 - x). With tails, that is
    #: averaged with e^-x, so that every value counts.
    tails: bool


FID = FIDSettings(trim=0.0, tails=False)
IFID = FIDSettings(trim=0.0, tails=True)
RIFID = FIDSettings(trim=0.05, tails=True)


def recover(column: Floats, n: int, settings: FIDSettings) -> Floats:
    """`n` values in rising order, to fill a column, from its observed values.

    The interval is cut into `n` bins. Each gives the mean of the values, weighted by their
    distance x from its centre, in bin widths.

    >>> recover(np.array([1.0, 2, 3, 4, 20]), 4, RIFID).round(4).tolist()
    [2.7187, 3.3815, 5.7478, 13.1822]
    """
    return _recover(np.sort(column[~np.isnan(column)].astype(np.float64)), int(n), *settings)


@kernel
def _recover(values: Floats, n: int, trim: float, tails: bool) -> Floats:
    """In time linear in `n` and the sorted values, since e^-x passes from value to value."""
    low, high = _quantile(values, trim), _quantile(values, 1 - trim)
    width, last = (high - low) / n, len(values) - 1
    recovered = np.full(n, low)
    if width <= 0:
        return recovered
    # The sums of e^-x and of e^-x × value over each value and those below it, or above it.
    below, above = np.zeros((last + 1, 2)), np.zeros((last + 1, 2))
    mean = 0.0
    for i in range(last + 1):
        mean += values[i] / (last + 1)
        for sums, at, source in (
            (below, i, max(i - 1, 0)),
            (above, last - i, min(last - i + 1, last)),
        ):
            decay = np.exp(-abs(values[at] - values[source]) / width)
            sums[at, 0] = 1 + decay * sums[source, 0]
            sums[at, 1] = values[at] + decay * sums[source, 1]

    first = i = 0
    for k in range(n):
        centre = low + (k + 0.5) * width
        while i < last - 1 and values[i + 1] <= centre:
            i += 1
        while first < last and values[first] < centre - width:
            first += 1
        weight = total = 0.0
        for j in range(first, last + 1):
            if values[j] > centre + width:
                break
            # A value one whole bin away must not count because of a rounding error.
            triangle = 1 - abs(values[j] - centre) / width
            if triangle > 1e-9:
                weight, total = weight + triangle, total + triangle * values[j]
        if tails:
            down, up = (centre - values[i]) / width, (values[i + 1] - centre) / width
            shift = 0.0 if weight else min(down, up)  # Far from all values, e^-x would underflow.
            down, up = np.exp(shift - down), np.exp(shift - up)
            weight += down * below[i, 0] + up * above[i + 1, 0]
            total += down * below[i, 1] + up * above[i + 1, 1]
        recovered[k] = total / weight if weight else mean
    return recovered


@kernel
def _quantile(values: Floats, share: float) -> float:
    place = share * (len(values) - 1)
    at = int(place)
    return values[at] + (place - at) * (values[min(at + 1, len(values) - 1)] - values[at])
