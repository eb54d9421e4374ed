"""US-density, the first stage of S2MAID."""

import numpy as np

from imbrun.arrays import Floats, Ints, Mask
from imbrun.methods.base import rarest
from imbrun.methods.neighbours import nearest
from imbrun.methods.parameters import Count, parameters
from imbrun.methods.samplers.base import UnderSampler


@parameters
class USDensity(UnderSampler):
    """Drop majority rows that lie among the minority (Zhao & Liu 2019, Algorithm 1).

    A majority row is noise if all its `k_neighbors` nearest rows are of the minority, safe if
    none is, and else on the boundary. Noise goes, and so does a boundary row if more than half
    of its `m_neighbors` nearest are of the minority; the printed rule for those is garbled. The
    minority is the smallest class. A class that would vanish is kept, as a recorded fallback.

    >>> X = [[0], [1], [2], [3], [4], [21], [20], [22], [23]]
    >>> USDensity(k_neighbors=2).fit(X, [0, 0, 0, 0, 0, 0, 1, 1, 1]).sample_indices_.tolist()
    [0, 1, 2, 3, 4, 6, 7, 8]
    """

    k_neighbors: Count = 5
    m_neighbors: Count = 10

    def _kept_rows(self, X: Floats, y: Ints) -> Ints:
        counts = np.bincount(y)
        dropped = intruders(X, y == rarest(counts), self.k_neighbors, self.m_neighbors)
        erased = np.bincount(y[dropped], minlength=len(counts)) == counts
        if erased.any():
            self.fallbacks_.append("a class that would have vanished was kept")
        return np.flatnonzero(~dropped | erased[y])


def intruders(X: Floats, minority: Mask, k: int, m: int) -> Mask:
    """The rows outside `minority` that US-density drops."""
    around = minority[nearest(X, max(k, m))[1]]
    inner, outer = around[:, :k], around[:, :m]
    crowded = 2 * outer.sum(axis=1) > outer.shape[1]
    return ~minority & (inner.all(axis=1) | (inner.any(axis=1) & crowded))
