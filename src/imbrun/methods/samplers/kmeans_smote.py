"""k-means SMOTE."""

from typing import ClassVar

import numpy as np
from scipy.special import softmax
from sklearn.cluster import MiniBatchKMeans

from imbrun.arrays import Floats, Ints
from imbrun.methods.clustering.kmeans import k_means
from imbrun.methods.distances import mean_distance
from imbrun.methods.parameters import Count, draw_seed, generator, parameters
from imbrun.methods.samplers.smote import SMOTE, NoSeedsError, Pairs, apportion

_MANY_VALUES = 1_000_000


@parameters
class KMeansSMOTE(SMOTE):
    """SMOTE inside the clusters that a class dominates (Douzas, Bacao & Last 2018).

    All rows are clustered by k-means. A cluster gets new rows of a class if that class has at least
    two rows and the majority in it. The sparser those rows are, the more it gets.

    Parameters
    ----------
    n_clusters : int >= 1, default=8
        The number of clusters, or of distinct rows if that is smaller.

    Attributes
    ----------
    clusters_ : ndarray of shape (n_samples,)
        The cluster of each given row.

    Notes
    -----
    This follows the authors' code; imbalanced-learn's version has another k, exponent and
    threshold. Tables of more than a million values are clustered by mini-batches. A class that
    dominates no cluster gets plain SMOTE, which is recorded in `fallbacks_`.

    References
    ----------
    .. [1] Last, Douzas & Bacao. "Oversampling for imbalanced learning based on k-means and SMOTE".
       arXiv:1711.00837, the preprint of the 2018 paper.

    Examples
    --------
    >>> from imbrun.methods import KMeansSMOTE
    >>> X = [[0], [1], [2], [8], [9]]
    >>> KMeansSMOTE(n_clusters=2).fit_resample(X, [0, 0, 0, 1, 1])[1]
    [0, 0, 0, 1, 1, 1]
    """

    quadratic_in: ClassVar[dict[str, int]] = {"minority rows": 100_000}
    quick_in_few_dimensions = False

    n_clusters: Count = 8

    def _resample(self, X: Floats, y: Ints) -> tuple[Floats, Ints]:
        n_clusters = self.n_clusters
        # Sorting all rows is slow, and the first few mostly show that enough of them differ.
        if len(np.unique(X[: 4 * n_clusters], axis=0)) < n_clusters:
            n_clusters = min(n_clusters, len(np.unique(X, axis=0)))
        seed = draw_seed(generator(self.random_state))
        if X.size > _MANY_VALUES:
            self.clusters_ = MiniBatchKMeans(n_clusters, random_state=seed).fit_predict(X)
        else:
            self.clusters_ = k_means(X, n_clusters, seed)
        return super()._resample(X, y)

    def _pairs(self, X: Floats, y: Ints, label: int, n_new: int, rng: np.random.Generator) -> Pairs:
        rows, clusters = X[y == label], self.clusters_[y == label]
        sizes = np.bincount(self.clusters_)
        own = np.bincount(clusters, minlength=len(sizes))
        dominated = np.flatnonzero((own >= 2) & (2 * own > sizes))
        members = [np.flatnonzero(clusters == number) for number in dominated]
        if not members:
            raise NoSeedsError("a class dominated no cluster")
        spreads = np.array([max(mean_distance(rows[cluster]), 1e-12) for cluster in members])
        sparsity = softmax(X.shape[1] * np.log(spreads) - np.log(list(map(len, members))))
        pairs = []
        for cluster, n in zip(members, apportion(sparsity, n_new), strict=True):
            if n:
                seeds = rng.integers(len(cluster), size=n)
                pairs.append(cluster[np.array(self._with_neighbours(rows[cluster], seeds, rng))])
        starts, ends = np.hstack(pairs)
        return starts, ends
