"""Dropping incomplete rows."""

import numpy as np

from imbrun.arrays import Floats
from imbrun.methods.imputers.base import Imputer
from imbrun.methods.parameters import parameters


@parameters
class DropImputer(Imputer):
    """Leave out incomplete training rows, and fill test rows with the means of the others.

    Attributes
    ----------
    statistics_ : ndarray of shape (n_observed,)
        The mean of each observed column over the complete rows or, if there is none, over all.

    Notes
    -----
    A transformer cannot remove rows, so on its own this only fills them. In a study, imbrun leaves
    the incomplete training rows out. This is the "Naive" baseline of SSC-RIFID.

    References
    ----------
    .. [1] "Robust semi-supervised classification for imbalanced and incomplete data", the paper of
       SSC-RIFID.

    Examples
    --------
    >>> import numpy as np
    >>> from imbrun.methods import DropImputer
    >>> DropImputer().fit([[1, 2], [3, 4], [np.nan, 90]]).transform([[0, np.nan]]).tolist()
    [[0.0, 3.0]]
    """

    drops_rows = True

    def _fit(self, X: Floats) -> None:
        complete = X[~np.isnan(X).any(axis=1)]
        if len(complete):
            self.statistics_ = complete.mean(axis=0)
