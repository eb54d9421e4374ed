"""ADASYN."""

from typing import ClassVar

import numpy as np

from imbrun.arrays import Floats, Ints
from imbrun.methods.neighbours import nearest_others
from imbrun.methods.parameters import parameters
from imbrun.methods.samplers.smote import SMOTE, NoSeedsError, Pairs, apportion


@parameters
class ADASYN(SMOTE):
    """SMOTE from each row in proportion to the other classes around it (He et al. 2008).

    The more of a row's neighbours are of other classes, the more new rows start from it.

    Parameters
    ----------
    k_neighbors : int >= 1, default=5
        The number of nearest rows among which other classes are counted. It is also the number of
        nearest rows in the seed's class from which its partner is drawn.

    Notes
    -----
    Unlike imbalanced-learn's, it adds exactly the rows that are needed, however few. A class with
    no other class among its neighbours gets plain SMOTE, which is recorded in `fallbacks_`.

    References
    ----------
    .. [1] He, Bai, Garcia & Li (2008). "ADASYN: adaptive synthetic sampling approach for imbalanced
       learning". IEEE International Joint Conference on Neural Networks, 1322-1328.

    Examples
    --------
    >>> from imbrun.methods import ADASYN
    >>> X, y = [[0], [1], [2], [3], [4]], [0, 0, 0, 1, 1]
    >>> X_new, y_new = ADASYN(random_state=0).fit_resample(X, y)
    >>> y_new
    [0, 0, 0, 1, 1, 1]
    """

    quadratic_in: ClassVar[dict[str, int]] = {"minority rows": 80_000}

    def _pairs(self, X: Floats, y: Ints, label: int, n_new: int, rng: np.random.Generator) -> Pairs:
        shares = apportion(hardness(X, y, label, self.k_neighbors), n_new)
        return self._with_neighbours(X[y == label], np.arange(len(shares)).repeat(shares), rng)


def hardness(X: Floats, y: Ints, label: int, k: int) -> Floats:
    """For each row of a class, the share of other classes among its k nearest rows."""
    shares = (y[nearest_others(X, np.flatnonzero(y == label), k)] != label).mean(axis=1)
    if not shares.any():
        raise NoSeedsError("a class had no other class nearby")
    return shares
