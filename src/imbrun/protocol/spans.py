"""Cutting time into spans of given shares of the rows, without parting equal times."""

import numpy as np

from imbrun.arrays import Floats


def span_starts(times: Floats, n_tested: int, tested_share: float) -> list[float]:
    """The first time of each of the `n_tested` spans that follow the first. None is empty.

    >>> span_starts(np.array([1.0, 1, 1, 2, 3, 3, 4, 5, 6]), 2, 2 / 3)
    [2.0, 4.0]
    """
    distinct, counts = np.unique(times, return_counts=True)
    n_before = np.cumsum(counts) - counts
    starts, earliest = [], 1
    goal = (1 - tested_share) * len(times)
    for n_left in range(n_tested, 0, -1):
        # Each later span needs a time of its own.
        allowed = n_before[earliest : len(distinct) - n_left + 1]
        start = earliest + int(np.abs(allowed - goal).round(6).argmin())
        starts.append(float(distinct[start]))
        # The rows that are left are shared anew, since many equal times may have moved the cut.
        goal = n_before[start] + (len(times) - n_before[start]) / n_left
        earliest = start + 1
    return starts
