"""Borderline-SMOTE."""

from typing import ClassVar

import numpy as np

from imbrun.arrays import Floats, Ints
from imbrun.methods.parameters import Count, parameters
from imbrun.methods.samplers.adasyn import hardness
from imbrun.methods.samplers.smote import SMOTE, NoSeedsError, Pairs


@parameters
class BorderlineSMOTE(SMOTE):
    """SMOTE from the rows on a class's border (Han, Wang & Mao 2005, the first variant).

    A row is on the border if at least half of its neighbours, but not all, are of other classes.

    Parameters
    ----------
    m_neighbors : int >= 1, default=10
        The number of nearest rows that decide whether a row is on the border.

    Notes
    -----
    If a class has no row on its border, imbalanced-learn's version adds nothing. This uses plain
    SMOTE for it, which is recorded in `fallbacks_`.

    References
    ----------
    .. [1] Han, Wang & Mao (2005). "Borderline-SMOTE: a new over-sampling method in imbalanced data
       sets learning". Advances in Intelligent Computing, 878-887.

    Examples
    --------
    >>> from imbrun.methods import BorderlineSMOTE
    >>> X, y = [[0], [1], [2], [3], [4]], [0, 0, 0, 1, 1]
    >>> X_new, y_new = BorderlineSMOTE(random_state=0).fit_resample(X, y)
    >>> y_new
    [0, 0, 0, 1, 1, 1]
    """

    quadratic_in: ClassVar[dict[str, int]] = {"minority rows": 80_000}

    m_neighbors: Count = 10

    def _pairs(self, X: Floats, y: Ints, label: int, n_new: int, rng: np.random.Generator) -> Pairs:
        shares = hardness(X, y, label, self.m_neighbors)
        border = np.flatnonzero((shares >= 0.5) & (shares < 1))
        if not len(border):
            raise NoSeedsError("a class had no row on its border")
        return self._with_neighbours(X[y == label], rng.choice(border, n_new), rng)
