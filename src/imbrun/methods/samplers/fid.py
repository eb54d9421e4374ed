"""FID, IFID and RIFID, which repair and rebalance at once."""

from typing import ClassVar, Literal

import numpy as np

from imbrun.arrays import Floats, Ints
from imbrun.methods import decomposition
from imbrun.methods.parameters import generator, parameters
from imbrun.methods.samplers.base import OverSampler


@parameters
class FID(OverSampler):
    """Fuzzy information decomposition (Liu, Zhang, Xiang & Zhou 2017).

    New rows are appended as rows of holes. Then, class by class and column by column, the holes
    are filled from the top with the rising values of `decomposition.recover`. So new rows rise in
    all columns together and lie near a line. `assignment="shuffled"` departs from that: it deals
    each column's values at random. A class with no value in a column borrows the other classes'.

    >>> X, y = FID().fit_resample([[1], [np.nan], [3], [7], [9]], [0, 0, 0, 1, 1])
    >>> X
    [[1.0], [2.0], [3.0], [7.0], [9.0], [8.0]]
    """

    takes_holes = True
    repairs = True
    variant = decomposition.FID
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
                if (holes := np.isnan(column)).any():
                    values = self._values(pooled if holes.all() else column, holes.sum())
                    column[holes] = (
                        rng.permutation(values) if self.assignment == "shuffled" else values
                    )
            rows[labels == label] = columns.T
        return rows, labels

    def _values(self, column: Floats, n: int) -> Floats:
        if np.isnan(column).all():
            return np.zeros(n)
        return decomposition.recover(column, n, self.variant)


class IFID(FID):
    """FID in which every value counts, however far (Dou, Song, Wei & Zhang 2022).

    Reconstructed: we found no text or code of IFID. It has FID's interval and RIFID's weights.
    """

    variant = decomposition.IFID
    reconstructed = True


class RIFID(FID):
    """FID between the 5th and 95th percentiles, with every value counting (from SSC-RIFID).

    The weight at distance x is the mean of e^-x and FID's triangle. The condition in the paper's
    formula 9 is garbled; x ≤ 1 is the reading that keeps the weight continuous and positive.
    """

    variant = decomposition.RIFID
    traits = (*FID.traits, "resists outliers")
