"""MWMOTE: majority-weighted minority oversampling."""

from typing import ClassVar

import numpy as np
from scipy.spatial.distance import cdist

from imbrun.arrays import Floats, Ints, Mask
from imbrun.methods.clustering.average_linkage import average_linkage
from imbrun.methods.neighbours import nearest, nearest_others
from imbrun.methods.parameters import Count, Positive, parameters
from imbrun.methods.samplers.clusters import cluster_partners, spacing
from imbrun.methods.samplers.smote import SMOTE, NoSeedsError, Pairs

_BLOCK_VALUES = 2**15


@parameters
class MWMOTE(SMOTE):
    """Seeds weighted by the other classes' border rows, joined within clusters (Barua et al. 2014).

    The border is the rows of other classes that lie nearest to a class. Each border row gives
    weight to the rows of the class that are close to it, and seeds are drawn by those weights. Each
    new row lies between a seed and a random row of the seed's cluster.

    Parameters
    ----------
    k_neighbors : int >= 1, default=5
        A row with none of its own class among this many nearest rows is noise (the paper's k1).
    k_border : int >= 1, default=3
        Each row that is not noise adds this many nearest rows of other classes to the border (k2).
    k_reach : int >= 1 or None, default=None
        Each border row gives weight to this many nearest rows of the class (k3). None means half of
        the class.
    closeness_cap : float > 0, default=5.0
        The upper limit of closeness, which is the number of features divided by the distance.
    cluster_reach : float > 0, default=3.0
        Clusters merge up to this many times the mean distance from a row to its nearest neighbour
        in the class.

    Notes
    -----
    Reconstructed from two implementations by others, which disagree in their details. A class that
    is all noise gets plain SMOTE, which is recorded in `fallbacks_`.

    Clustering is by average linkage.

    References
    ----------
    .. [1] Barua, Islam, Yao & Murase (2014). "MWMOTE: majority weighted minority oversampling
       technique for imbalanced data set learning". IEEE Transactions on Knowledge and Data
       Engineering 26(2), 405-425.

    Examples
    --------
    >>> from imbrun.methods import MWMOTE
    >>> X, y = [[0], [1], [2], [3], [4]], [0, 0, 0, 1, 1]
    >>> X_new, y_new = MWMOTE(random_state=0).fit_resample(X, y)
    >>> y_new
    [0, 0, 0, 1, 1, 1]
    """

    reconstructed = True
    quadratic_in: ClassVar[dict[str, int]] = {"minority rows": 30_000}
    quick_in_few_dimensions = False

    k_border: Count = 3
    k_reach: Count | None = None
    closeness_cap: Positive = 5.0
    cluster_reach: Positive = 3.0

    def _pairs(self, X: Floats, y: Ints, label: int, n_new: int, rng: np.random.Generator) -> Pairs:
        rows, foreign = X[y == label], X[y != label]
        around = y[nearest_others(X, np.flatnonzero(y == label), self.k_neighbors)]
        clean = rows[(around == label).any(axis=1)]
        if len(clean) < 2:
            raise NoSeedsError("a class was all noise")
        border = foreign[np.unique(nearest(foreign, self.k_border, clean)[1])]
        k_reach = self.k_reach or max(1, len(rows) // 2)
        weights = seed_weights(rows, border, k_reach, self.closeness_cap)
        seeds = rng.choice(len(rows), n_new, p=weights / weights.sum())
        clusters = average_linkage(rows, self.cluster_reach * spacing(clean))
        return seeds, cluster_partners(clusters, seeds, rng)


def seed_weights(rows: Floats, border: Floats, k: int, cap: float) -> Floats:
    """Closeness times share of closeness, summed over the border, up to a constant factor."""
    weights, step = np.zeros(len(rows)), max(1, _BLOCK_VALUES // len(rows))
    for start in range(0, len(border), step):
        # Half the class is too many for the sorted lists of the neighbour search.
        distances = cdist(border[start : start + step], rows)
        closeness = _among_lowest(distances, k) / np.maximum(distances / rows.shape[1], 1 / cap)
        weights += (1 / closeness.sum(axis=1)) @ closeness**2
    return weights


def _among_lowest(values: Floats, k: int) -> Mask:
    """The `k` lowest values of each row. Of equal ones the first count."""
    k = min(k, values.shape[1])
    kth = np.partition(values, k - 1, axis=1)[:, [k - 1]]
    lowest = values <= kth
    surplus = lowest.sum(axis=1) - k
    if surplus.any():
        tied = values == kth
        ties_from_here = tied[:, ::-1].cumsum(axis=1)[:, ::-1]
        lowest[tied & (ties_from_here <= surplus[:, None])] = False
    return lowest
