"""What imputers share: input is checked here, so that a subclass holds only its method."""

from __future__ import annotations

from collections.abc import Callable
from typing import Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.utils import Tags

from imbrun.arrays import Floats, Mask
from imbrun.methods.inputs import training_rows, unseen_rows
from imbrun.methods.parameters import Estimator, check_parameters
from imbrun.methods.sklearn_bases import OneToOneFeatureMixin, TransformerMixin


class Imputer(OneToOneFeatureMixin, TransformerMixin, Estimator):
    """The base of our imputers.

    A subclass writes `_fit` and `_estimate`, which get only columns and rows that have some value.
    Observed values never change.

    Attributes
    ----------
    observed_ : ndarray of shape (n_features,)
        Whether each column had any value in training. The other columns are filled with 0.
    statistics_ : ndarray of shape (n_observed,)
        The mean of each observed column. It fills a row that has no value at all.
    """

    def fit(self, X: ArrayLike, y: object = None) -> Self:
        """Learn from the training rows. `y` is never read."""
        check_parameters(self)
        rows = training_rows(self, X, allow_nan=True)
        self.observed_ = ~np.isnan(rows).all(axis=0)
        rows = rows.compress(self.observed_, axis=1)
        self.statistics_ = np.nanmean(rows, axis=0)
        self.fallbacks_: list[str] = []
        if rows.size:
            self._fit(rows)
        return self

    def transform(self, X: ArrayLike) -> Floats:
        """The rows with their missing values filled, each row on its own."""
        return self._fill(
            unseen_rows(self, X, allow_nan=True), lambda rows, _: self._estimate(rows)
        )

    def _fill(self, rows: Floats, estimate: Callable[[Floats, Mask], Floats]) -> Floats:
        """`estimate` gets the partly observed rows, and a mask of where they are in `rows`."""
        usable = rows.compress(self.observed_, axis=1)
        missing = np.isnan(usable)
        estimates = np.zeros(rows.shape)
        estimates[:, self.observed_] = self.statistics_
        partial = missing.any(axis=1) & ~missing.all(axis=1)
        if partial.any():
            estimates[np.ix_(partial, self.observed_)] = estimate(usable[partial], partial)
        return np.where(np.isnan(rows), estimates, rows)

    def _fit(self, X: Floats) -> None:
        raise NotImplementedError

    def _estimate(self, X: Floats) -> Floats:
        """An estimate of every value. Only those of the missing values are used."""
        return np.broadcast_to(self.statistics_, X.shape)

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = True
        return tags
