"""FID, IFID and RIFID without labels."""

import numpy as np

from imbrun.arrays import Floats
from imbrun.methods import decomposition
from imbrun.methods.imputers.base import Imputer
from imbrun.methods.parameters import parameters


@parameters
class FIDImputer(Imputer):
    """Fill each column with the value that FID gives for one missing value (Liu et al. 2017).

    That is a weighted mean of the column, in which values near the middle of its range count most.

    Attributes
    ----------
    statistics_ : ndarray of shape (n_observed,)
        The value that fills each observed column.

    Notes
    -----
    The paper repairs class by class, which would leak the labels of test rows. Its values also
    depend on how many are missing, which would tie test rows to each other. This imputer does
    neither. The sampler `FID` repairs labelled rows as the paper does.

    References
    ----------
    .. [1] Liu, Zhang, Xiang & Zhou (2017). "Fuzzy-based information decomposition for incomplete
       and imbalanced data learning". IEEE Transactions on Fuzzy Systems 25(6), 1476-1490.

    Examples
    --------
    >>> import numpy as np
    >>> from imbrun.methods import FIDImputer
    >>> FIDImputer().fit([[0], [1], [2], [8]]).transform([[np.nan]]).round(2).tolist()
    [[2.58]]
    """

    repairs = True
    settings = decomposition.FID

    def _fit(self, X: Floats) -> None:
        self.statistics_ = np.concatenate([decomposition.recover(x, 1, self.settings) for x in X.T])


@parameters
class IFIDImputer(FIDImputer):
    """Fill each column with the value that IFID gives for one missing value (Dou et al. 2022).

    Notes
    -----
    Reconstructed: we found no text or code of IFID. It has FID's range and RIFID's weights.

    The paper repairs class by class, which would leak the labels of test rows. Its values also
    depend on how many are missing, which would tie test rows to each other. This imputer does
    neither. The sampler `IFID` repairs labelled rows class by class.

    References
    ----------
    .. [1] Dou, Song, Wei & Zhang (2022). "Fuzzy information decomposition incorporated and weighted
       Relief-F feature selection: when imbalanced data meet incompletion". Information Sciences,
       417-432.

    Examples
    --------
    >>> from imbrun.methods import IFIDImputer
    >>> IFIDImputer().fit([[1], [2], [3]]).transform([[float("nan")]]).round(2).tolist()
    [[2.0]]
    """

    settings = decomposition.IFID
    reconstructed = True


@parameters
class RIFIDImputer(FIDImputer):
    """Fill each column with the value that RIFID gives for one missing value (from SSC-RIFID).

    That is a weighted mean of the column, in which values count most that lie midway between its
    5th and 95th percentiles. An outlier hardly moves it.

    Notes
    -----
    The paper repairs class by class, which would leak the labels of test rows. Its values also
    depend on how many are missing, which would tie test rows to each other. This imputer does
    neither. The sampler `RIFID` repairs labelled rows as the paper does.

    References
    ----------
    .. [1] "Robust semi-supervised classification for imbalanced and incomplete data", the paper of
       SSC-RIFID.

    Examples
    --------
    >>> from imbrun.methods import RIFIDImputer
    >>> X = [[1], [2], [3]] * 10 + [[1000]]
    >>> RIFIDImputer().fit(X).transform([[float("nan")]]).round(2).tolist()
    [[2.0]]
    """

    settings = decomposition.RIFID
    traits = ("resists outliers",)
