"""Borderline-SMOTE."""

import numpy as np

from imbrun.arrays import Floats, Ints
from imbrun.methods.parameters import Count, parameters
from imbrun.methods.samplers.adasyn import hardness
from imbrun.methods.samplers.smote import SMOTE, NoSeedsError, Pairs


@parameters
class BorderlineSMOTE(SMOTE):
    """SMOTE from the rows on a class's border (Han, Wang & Mao 2005, the first variant).

    A row is on the border if at least half of its `m_neighbors` nearest, but not all, are of other
    classes. Where there is none, imbalanced-learn's adds nothing; this falls back on SMOTE.

    >>> BorderlineSMOTE().fit_resample([[0], [1], [2], [3], [4]], [0, 0, 0, 1, 1])[1]
    [0, 0, 0, 1, 1, 1]
    """

    m_neighbors: Count = 10

    def _pairs(self, X: Floats, y: Ints, label: int, n_new: int, rng: np.random.Generator) -> Pairs:
        shares = hardness(X, y, label, self.m_neighbors)
        if not len(border := np.flatnonzero((shares >= 0.5) & (shares < 1))):
            raise NoSeedsError("a class had no row on its border")
        return self._with_neighbours(X[y == label], rng.choice(border, n_new), rng)
