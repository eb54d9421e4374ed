"""MWMOTE: majority-weighted minority oversampling."""

import numpy as np
from scipy.cluster.hierarchy import fcluster, linkage
from scipy.spatial.distance import cdist

from imbrun.arrays import Floats, Ints
from imbrun.methods.neighbours import nearest, nearest_others
from imbrun.methods.parameters import Count, Positive, parameters
from imbrun.methods.samplers.clusters import cluster_mates, spacing
from imbrun.methods.samplers.smote import SMOTE, NoSeedsError, Pairs

_BLOCK_CELLS = 2**18


@parameters
class MWMOTE(SMOTE):
    """Seeds weighted by the other classes' border rows, joined within clusters (Barua et al. 2014).

    A row with none of its class among its `k_neighbors` nearest is noise. The `k_border` nearest
    foreign rows of the others form the border, and each of those shares out weight among its
    `k_reach` nearest rows of the class (by default half of them). Clusters grow by average linkage
    up to `cluster_reach` times the mean distance to the nearest neighbour.

    Reconstructed from two implementations by others, which disagree in their details.

    >>> MWMOTE().fit_resample([[0], [1], [2], [3], [4]], [0, 0, 0, 1, 1])[1]
    [0, 0, 0, 1, 1, 1]
    """

    reconstructed = True

    k_border: Count = 3
    k_reach: Count | None = None
    closeness_cap: Positive = 5.0
    cluster_reach: Positive = 3.0

    def _pairs(self, X: Floats, y: Ints, label: int, n_new: int, rng: np.random.Generator) -> Pairs:
        rows, foreign = X[y == label], X[y != label]
        around = y[nearest_others(X, np.flatnonzero(y == label), self.k_neighbors)]
        if len(clean := rows[(around == label).any(axis=1)]) < 2:
            raise NoSeedsError("a class was all noise")
        border = foreign[np.unique(nearest(foreign, self.k_border, clean)[1])]
        k_reach = self.k_reach or max(1, len(rows) // 2)
        weights = seed_weights(rows, border, k_reach, self.closeness_cap)
        seeds = rng.choice(len(rows), n_new, p=weights / weights.sum())
        reach = self.cluster_reach * spacing(clean)
        clusters = fcluster(linkage(rows, "average"), reach, criterion="distance")
        return seeds, cluster_mates(clusters, seeds, rng)


def seed_weights(rows: Floats, border: Floats, k: int, cap: float) -> Floats:
    """Closeness times share of closeness, summed over the border, up to a constant factor."""
    weights, step = np.zeros(len(rows)), max(1, _BLOCK_CELLS // len(rows))
    for start in range(0, len(border), step):
        # Half the class is too many for the sorted lists of the neighbour search.
        distances = cdist(border[start : start + step], rows)
        near = distances.argsort(axis=1, kind="stable")[:, :k]
        per_feature = np.take_along_axis(distances, near, axis=1) / rows.shape[1]
        closeness = 1 / np.maximum(per_feature, 1 / cap)
        shares = closeness**2 / closeness.sum(axis=1, keepdims=True)
        weights += np.bincount(near.ravel(), shares.ravel(), len(rows))
    return weights
