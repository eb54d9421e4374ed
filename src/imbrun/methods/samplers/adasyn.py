"""ADASYN."""

import numpy as np

from imbrun.arrays import Floats, Ints
from imbrun.methods.neighbours import nearest_others
from imbrun.methods.parameters import parameters
from imbrun.methods.samplers.smote import SMOTE, NoSeedsError, Pairs, apportion


@parameters
class ADASYN(SMOTE):
    """SMOTE from each row in proportion to the other classes around it (He et al. 2008).

    Unlike imbalanced-learn's, it adds exactly the rows that are needed, however few, and falls
    back on SMOTE for a class that no other comes near.

    >>> ADASYN().fit_resample([[0], [1], [2], [3], [4]], [0, 0, 0, 1, 1])[1]
    [0, 0, 0, 1, 1, 1]
    """

    def _pairs(self, X: Floats, y: Ints, label: int, n_new: int, rng: np.random.Generator) -> Pairs:
        shares = apportion(hardness(X, y, label, self.k_neighbors), n_new)
        return self._with_neighbours(X[y == label], np.arange(len(shares)).repeat(shares), rng)


def hardness(X: Floats, y: Ints, label: int, k: int) -> Floats:
    """For each row of a class, the share of other classes among its k nearest rows."""
    shares = (y[nearest_others(X, np.flatnonzero(y == label), k)] != label).mean(axis=1)
    if not shares.any():
        raise NoSeedsError("a class had no other class nearby")
    return shares
