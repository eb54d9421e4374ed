"""US-density, the first stage of S2MAID."""

from typing import ClassVar

import numpy as np

from imbrun.arrays import Floats, Ints, Mask
from imbrun.methods.base import rarest
from imbrun.methods.neighbours import border_rows, nearest_others
from imbrun.methods.parameters import Count, parameters
from imbrun.methods.samplers.base import UnderSampler


@parameters
class USDensity(UnderSampler):
    """Drop majority rows that lie among the minority (Zhao & Liu 2019, Algorithm 1).

    The minority is the smallest class. Any other row is noise if all its neighbours are of the
    minority, safe if none is, and otherwise on the boundary. Noise is dropped, and so are the
    boundary rows that are mostly surrounded by the minority.

    Parameters
    ----------
    k_neighbors : int >= 1, default=5
        The number of nearest rows that decide whether a row is noise, safe or on the boundary.
    m_neighbors : int >= 1, default=10
        A boundary row is dropped if more than half of this many nearest rows are of the minority.

    Notes
    -----
    The paper's rule for boundary rows is garbled, so ours is an interpretation. If the rule would
    drop a whole class, that class is kept, which is recorded in `fallbacks_`.

    References
    ----------
    .. [1] Zhao & Liu (2019). "Semi-supervised classification based mixed sampling for imbalanced
       data". Open Physics 17(1). doi:10.1515/phys-2019-0103.

    Examples
    --------
    >>> from imbrun.methods import USDensity
    >>> X = [[0], [1], [2], [3], [4], [21], [20], [22], [23]]
    >>> USDensity(k_neighbors=2).fit(X, [0, 0, 0, 0, 0, 0, 1, 1, 1]).sample_indices_.tolist()
    [0, 1, 2, 3, 4, 6, 7, 8]
    """

    quadratic_in: ClassVar[dict[str, int]] = {"rows": 300_000}
    quick_in_few_dimensions = True

    k_neighbors: Count = 5
    m_neighbors: Count = 10

    def _kept_rows(self, X: Floats, y: Ints) -> Ints:
        counts = np.bincount(y)
        dropped = rows_among_minority(X, y == rarest(counts), self.k_neighbors, self.m_neighbors)
        erased = np.bincount(y[dropped], minlength=len(counts)) == counts
        if erased.any():
            self.fallbacks_.append("a class that would have vanished was kept")
        return np.flatnonzero(~dropped | erased[y])


def rows_among_minority(X: Floats, minority: Mask, k: int, m: int) -> Mask:
    """The rows outside `minority` that US-density drops."""
    border = border_rows(X, ~minority, k)
    around = minority[nearest_others(X, border, max(k, m))]
    inner, outer = around[:, :k], around[:, :m]
    crowded = 2 * outer.sum(axis=1) > outer.shape[1]
    dropped = np.full(len(X), False)
    dropped[border] = inner.all(axis=1) | (inner.any(axis=1) & crowded)
    return dropped
