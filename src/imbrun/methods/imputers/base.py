"""What imputers share: input is checked here, so that a subclass holds only its method."""

from collections.abc import Callable
from typing import Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import OneToOneFeatureMixin, TransformerMixin
from sklearn.utils import Tags

from imbrun.arrays import Floats, Mask
from imbrun.methods.inputs import training_rows, unseen_rows
from imbrun.methods.parameters import Estimator, check_parameters


class Imputer(OneToOneFeatureMixin, TransformerMixin, Estimator):
    """A subclass writes `_fit` and `_estimate`, on columns and rows that have some value.

    Observed cells never change. A column without a value becomes 0, and a row without one takes
    `statistics_`: the column means, unless the subclass sets others.
    """

    def fit(self, X: ArrayLike, y: object = None) -> Self:
        """Learn from the training rows. `y` is never read."""
        check_parameters(self)
        rows = training_rows(self, X, holes=True)
        self.observed_ = ~np.isnan(rows).all(axis=0)
        rows = rows.compress(self.observed_, axis=1)
        self.statistics_ = np.nanmean(rows, axis=0)
        self.fallbacks_: list[str] = []
        if rows.size:
            self._fit(rows)
        return self

    def transform(self, X: ArrayLike) -> Floats:
        """The rows with their holes filled, each row on its own."""
        return self._fill(unseen_rows(self, X, holes=True), lambda rows, _: self._estimate(rows))

    def _fill(self, rows: Floats, estimate: Callable[[Floats, Mask], Floats]) -> Floats:
        """`estimate` gets the rows that need it, and their places."""
        usable = rows.compress(self.observed_, axis=1)
        holes = np.isnan(usable)
        estimates = np.zeros(rows.shape)
        estimates[:, self.observed_] = self.statistics_
        if (partial := holes.any(axis=1) & ~holes.all(axis=1)).any():
            estimates[np.ix_(partial, self.observed_)] = estimate(usable[partial], partial)
        return np.where(np.isnan(rows), estimates, rows)

    def _fit(self, X: Floats) -> None:
        raise NotImplementedError

    def _estimate(self, X: Floats) -> Floats:
        """A value for every cell, of which only those at holes are used."""
        return np.broadcast_to(self.statistics_, X.shape)

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = True
        return tags
