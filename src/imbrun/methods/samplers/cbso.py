"""CBSO: cluster-based synthetic oversampling."""

import numpy as np
from sklearn.cluster import AgglomerativeClustering

from imbrun.arrays import Floats, Ints
from imbrun.methods.parameters import Positive, parameters
from imbrun.methods.samplers.adasyn import hardness
from imbrun.methods.samplers.clusters import cluster_mates, spacing
from imbrun.methods.samplers.smote import SMOTE, Pairs


@parameters
class CBSO(SMOTE):
    """ADASYN's seeds, each joined to a row of its own cluster (Barua, Islam & Murase 2011).

    Clusters grow by single linkage up to `cluster_reach` times the class's mean distance to the
    nearest neighbour. Reconstructed: linkage and reach are those of the smote-variants package,
    and were not checked against the paper.

    >>> CBSO().fit_resample([[0], [1], [2], [3], [4]], [0, 0, 0, 1, 1])[1]
    [0, 0, 0, 1, 1, 1]
    """

    reconstructed = True

    cluster_reach: Positive = 1.3

    def _pairs(self, X: Floats, y: Ints, label: int, n_new: int, rng: np.random.Generator) -> Pairs:
        rows, weights = X[y == label], hardness(X, y, label, self.k_neighbors)
        seeds = rng.choice(len(rows), n_new, p=weights / weights.sum())
        # Unlike SciPy's, this single linkage holds no matrix of pairs. It merges below its bound.
        bound = np.nextafter(self.cluster_reach * spacing(rows), np.inf)
        linkage = AgglomerativeClustering(None, linkage="single", distance_threshold=bound)
        return seeds, cluster_mates(linkage.fit_predict(rows.astype(np.float64)), seeds, rng)
