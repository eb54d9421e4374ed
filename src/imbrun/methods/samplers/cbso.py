"""CBSO: cluster-based synthetic oversampling."""

from typing import ClassVar

import numpy as np
from sklearn.cluster import AgglomerativeClustering

from imbrun.arrays import Floats, Ints
from imbrun.methods.parameters import Positive, parameters
from imbrun.methods.samplers.adasyn import hardness
from imbrun.methods.samplers.clusters import cluster_partners, spacing
from imbrun.methods.samplers.smote import SMOTE, Pairs


@parameters
class CBSO(SMOTE):
    """ADASYN's seeds, each joined to a row of its own cluster (Barua, Islam & Murase 2011).

    Seeds are drawn as ADASYN weighs them. Each new row lies between a seed and a random row of the
    seed's cluster. Each class is clustered by single linkage.

    Parameters
    ----------
    k_neighbors : int >= 1, default=5
        A row's chance to be a seed is proportional to the number of rows of other classes among
        this many nearest rows.
    cluster_reach : float > 0, default=1.3
        Clusters merge up to this many times the mean distance from a row to its nearest neighbour
        in the class.

    Notes
    -----
    Reconstructed: the linkage and the default reach are those of the smote-variants package, and
    were not checked against the paper. A class with no other class among its neighbours gets plain
    SMOTE, which is recorded in `fallbacks_`.

    References
    ----------
    .. [1] Barua, Islam & Murase (2011). "A novel synthetic minority oversampling technique for
       imbalanced data set learning". Neural Information Processing, 735-744.

    Examples
    --------
    >>> from imbrun.methods import CBSO
    >>> X, y = [[0], [1], [2], [3], [4]], [0, 0, 0, 1, 1]
    >>> X_new, y_new = CBSO(random_state=0).fit_resample(X, y)
    >>> y_new
    [0, 0, 0, 1, 1, 1]
    """

    reconstructed = True
    quadratic_in: ClassVar[dict[str, int]] = {"minority rows": 60_000}
    quick_in_few_dimensions = False

    cluster_reach: Positive = 1.3

    def _pairs(self, X: Floats, y: Ints, label: int, n_new: int, rng: np.random.Generator) -> Pairs:
        rows, weights = X[y == label], hardness(X, y, label, self.k_neighbors)
        seeds = rng.choice(len(rows), n_new, p=weights / weights.sum())
        # Unlike SciPy's, this single linkage holds no matrix of pairs. It merges below its bound.
        bound = np.nextafter(self.cluster_reach * spacing(rows), np.inf)
        linkage = AgglomerativeClustering(None, linkage="single", distance_threshold=bound)
        return seeds, cluster_partners(linkage.fit_predict(rows.astype(np.float64)), seeds, rng)
