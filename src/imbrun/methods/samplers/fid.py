"""FID, IFID and RIFID, which fill missing values and oversample at once."""

from typing import ClassVar, Literal

import numpy as np

from imbrun.arrays import Floats, Ints
from imbrun.methods import decomposition
from imbrun.methods.parameters import generator, parameters
from imbrun.methods.samplers.base import OverSampler


@parameters
class FID(OverSampler):
    """Fuzzy information decomposition: fill missing values and add rows (Liu et al. 2017).

    New rows are appended with all their values missing. Then every missing value is filled, class
    by class and column by column. FID cuts the column's range into one bin for each missing value.
    A bin's value is a mean of the observed values, whose weights fall from 1 at its centre to 0 one
    bin width away.

    Parameters
    ----------
    assignment : {"ordered", "shuffled"}, default="ordered"
        "ordered" fills a column from the top with rising values, as the paper does. The new rows
        then rise in all columns together, and lie near a line. "shuffled" departs from the paper:
        it puts each column's values in a random order.

    Notes
    -----
    A class with no value in a column uses the values of the other classes. For rows without a
    label, use `FIDImputer`.

    References
    ----------
    .. [1] Liu, Zhang, Xiang & Zhou (2017). "Fuzzy-based information decomposition for incomplete
       and imbalanced data learning". IEEE Transactions on Fuzzy Systems 25(6), 1476-1490.

    Examples
    --------
    >>> from imbrun.methods import FID
    >>> X, y = [[1], [float("nan")], [3], [7], [9]], [0, 0, 0, 1, 1]
    >>> FID().fit_resample(X, y)
    ([[1.0], [2.0], [3.0], [7.0], [9.0], [8.0]], [0, 0, 0, 1, 1, 1])
    """

    takes_holes = True
    repairs = True
    settings = decomposition.FID
    traits: ClassVar[tuple[str, ...]] = ("repairs and rebalances at once",)

    assignment: Literal["ordered", "shuffled"] = "ordered"

    def _new_rows(
        self, X: Floats, y: Ints, label: int, n_new: int, rng: np.random.Generator
    ) -> Floats:
        return np.full((n_new, X.shape[1]), np.nan)

    def _resample(self, X: Floats, y: Ints) -> tuple[Floats, Ints]:
        rng = generator(self.random_state)
        rows, labels = super()._resample(X, y)
        for label in range(y.max() + 1):
            columns = rows[labels == label].T.copy()
            for column, pooled in zip(columns, X.T, strict=True):
                missing = np.isnan(column)
                if not missing.any():
                    continue
                values = self._values(pooled if missing.all() else column, missing.sum())
                if self.assignment == "shuffled":
                    values = rng.permutation(values)
                column[missing] = values
            rows[labels == label] = columns.T
        return rows, labels

    def _values(self, column: Floats, n: int) -> Floats:
        if np.isnan(column).all():
            return np.zeros(n)
        return decomposition.recover(column, n, self.settings)


@parameters
class IFID(FID):
    """Improved FID, in which every observed value counts, however far (Dou et al. 2022).

    New rows are appended with all their values missing. Then every missing value is filled, class
    by class and column by column. The values come from equal bins between the column's minimum and
    maximum.

    Notes
    -----
    Reconstructed: we found no text or code of IFID. It has the bins of `FID` and the weights of
    `RIFID`. For rows without a label, use `IFIDImputer`.

    References
    ----------
    .. [1] Dou, Song, Wei & Zhang (2022). "Fuzzy information decomposition incorporated and weighted
       Relief-F feature selection: when imbalanced data meet incompletion". Information Sciences,
       417-432.

    Examples
    --------
    >>> from imbrun.methods import IFID
    >>> X, y = [[1], [float("nan")], [3], [7], [9]], [0, 0, 0, 1, 1]
    >>> X_new, y_new = IFID().fit_resample(X, y)
    >>> [round(value, 2) for [value] in X_new], y_new
    ([1.0, 2.0, 3.0, 7.0, 9.0, 8.0], [0, 0, 0, 1, 1, 1])
    """

    settings = decomposition.IFID
    reconstructed = True


@parameters
class RIFID(FID):
    """Robust IFID, whose bins lie between the 5th and 95th percentiles (from SSC-RIFID).

    New rows are appended with all their values missing. Then every missing value is filled, class
    by class and column by column. A bin's value is a weighted mean of all observed values. At x bin
    widths from its centre, the weight is the mean of e^-x and max(0, 1 - x).

    Notes
    -----
    The condition in the paper's formula 9 is garbled. We read it as x ≤ 1, which keeps the weight
    continuous and positive. For rows without a label, use `RIFIDImputer`.

    References
    ----------
    .. [1] "Robust semi-supervised classification for imbalanced and incomplete data", the paper of
       SSC-RIFID.

    Examples
    --------
    >>> from imbrun.methods import RIFID
    >>> X, y = [[1], [float("nan")], [3], [7], [9]], [0, 0, 0, 1, 1]
    >>> X_new, y_new = RIFID().fit_resample(X, y)
    >>> [round(value, 2) for [value] in X_new], y_new
    ([1.0, 2.0, 3.0, 7.0, 9.0, 8.0], [0, 0, 0, 1, 1, 1])
    """

    settings = decomposition.RIFID
    traits = (*FID.traits, "resists outliers")
