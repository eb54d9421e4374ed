"""k-means SMOTE."""

import numpy as np
from scipy.special import softmax
from sklearn.cluster import KMeans, MiniBatchKMeans

from imbrun.arrays import Floats, Ints
from imbrun.methods.distances import mean_distance
from imbrun.methods.parameters import Count, draw_seed, generator, parameters
from imbrun.methods.samplers.smote import SMOTE, NoSeedsError, Pairs, apportion

_MANY_VALUES = 1_000_000


@parameters
class KMeansSMOTE(SMOTE):
    """SMOTE inside the clusters that a class dominates (Douzas, Bacao & Last 2018).

    A cluster gets new rows in proportion to the sparsity of the class in it. This follows the
    authors' code; imbalanced-learn's version has another k, exponent and threshold. Like that,
    it clusters by mini-batches, but only above a million values.

    >>> X = [[0], [1], [2], [8], [9]]
    >>> KMeansSMOTE(n_clusters=2).fit_resample(X, [0, 0, 0, 1, 1])[1]
    [0, 0, 0, 1, 1, 1]
    """

    n_clusters: Count = 8

    def _resample(self, X: Floats, y: Ints) -> tuple[Floats, Ints]:
        n_clusters = self.n_clusters
        # Sorting all rows is slow, and the first few mostly show that enough of them differ.
        if len(np.unique(X[: 4 * n_clusters], axis=0)) < n_clusters:
            n_clusters = min(n_clusters, len(np.unique(X, axis=0)))
        seed = draw_seed(generator(self.random_state))
        clustering = MiniBatchKMeans if X.size > _MANY_VALUES else KMeans
        self.clusters_ = clustering(n_clusters, random_state=seed).fit_predict(X)
        return super()._resample(X, y)

    def _pairs(self, X: Floats, y: Ints, label: int, n_new: int, rng: np.random.Generator) -> Pairs:
        rows, clusters, sizes = (
            X[y == label],
            self.clusters_[y == label],
            np.bincount(self.clusters_),
        )
        own = np.bincount(clusters, minlength=len(sizes))
        members = [
            np.flatnonzero(clusters == c) for c in np.flatnonzero((own >= 2) & (2 * own > sizes))
        ]
        if not members:
            raise NoSeedsError("a class dominated no cluster")
        spreads = np.array([max(mean_distance(rows[cluster]), 1e-12) for cluster in members])
        sparsity = softmax(X.shape[1] * np.log(spreads) - np.log(list(map(len, members))))
        pairs = [
            cluster[
                np.array(
                    self._with_neighbours(rows[cluster], rng.integers(len(cluster), size=n), rng)
                )
            ]
            for cluster, n in zip(members, apportion(sparsity, n_new), strict=True)
            if n
        ]
        starts, ends = np.hstack(pairs)
        return starts, ends
