"""Dropping incomplete rows."""

import numpy as np

from imbrun.arrays import Floats
from imbrun.methods.imputers.base import Imputer
from imbrun.methods.parameters import parameters


@parameters
class DropImputer(Imputer):
    """Leave out training rows that have holes; fill test rows with the means of the others.

    A transformer cannot remove rows, so it is the engine that does, on seeing `drops_rows`.

    >>> DropImputer().fit([[1, 2], [3, 4], [np.nan, 90]]).transform([[0, np.nan]]).tolist()
    [[0.0, 3.0]]
    """

    drops_rows = True

    def _fit(self, X: Floats) -> None:
        if len(complete := X[~np.isnan(X).any(axis=1)]):
            self.statistics_ = complete.mean(axis=0)
