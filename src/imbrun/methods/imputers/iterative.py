"""Imputation by chained regressions."""

from __future__ import annotations

from typing import Annotated, Any, ClassVar, Self

import numpy as np
from pydantic import AfterValidator
from sklearn.base import BaseEstimator, is_regressor
from sklearn.linear_model import BayesianRidge
from sklearn.multioutput import MultiOutputRegressor
from sklearn.utils import get_tags

from imbrun.arrays import Floats, Mask
from imbrun.methods.base import seeded_copy
from imbrun.methods.features import feature_blocks
from imbrun.methods.imputers.base import Imputer
from imbrun.methods.parameters import Count, NonNegative, Seed, generator, parameters


def _check_regressor(value: Any) -> Any:
    if value is not None and not (isinstance(value, BaseEstimator) and is_regressor(value)):
        raise ValueError("a scikit-learn regressor")
    return value


class _PointRidge(BayesianRidge):
    """It forgets the covariance of its weights: one for each step would fill the memory."""

    def fit(self, X: Floats, y: Floats) -> Self:
        """Fit, for predictions without their standard deviations."""
        super().fit(X, y)
        del self.sigma_
        return self


@parameters
class IterativeImputer(Imputer):
    """Predict each feature from the others, in rounds, as MICE does (van Buuren et al. 2011).

    Missing values start at their column's mean. In each round every feature, the most complete
    first, is regressed on the others, and its missing values are replaced by the predictions. New
    rows go through the same regressions. With a random forest this is missForest [2]_.

    Parameters
    ----------
    estimator : regressor or None, default=None
        What predicts a feature. None means scikit-learn's `BayesianRidge`. In a config it is
        `bayesian_ridge`, `ridge`, `knn`, `cart`, `random_forest`, `extra_trees` or a class's path.
    max_iter : int >= 1, default=10
        The largest number of rounds. Reaching it is usual, and is not reported.
    tol : float >= 0, default=0.001
        The rounds end once no row changes, in total, by this share of the largest observed value.

    Attributes
    ----------
    regressions_ : list of (slice, regressor)
        The columns that each step fills, among the observed ones, and what predicts them.
    n_iter_ : int
        The number of rounds.

    Notes
    -----
    On numbers it gives the values of scikit-learn's `IterativeImputer`: one imputation, by the
    predictions themselves, where MICE draws several. Unlike that class, it takes the one-hot
    columns of a category as one feature. They would otherwise predict each other perfectly, and a
    missing category would always become the commonest.

    References
    ----------
    .. [1] van Buuren & Groothuis-Oudshoorn (2011). "mice: multivariate imputation by chained
       equations in R". Journal of Statistical Software 45(3), 1-67.
    .. [2] Stekhoven & Bühlmann (2012). "MissForest: non-parametric missing value imputation for
       mixed-type data". Bioinformatics 28(1), 112-118.

    Examples
    --------
    >>> import numpy as np
    >>> from imbrun.methods import IterativeImputer
    >>> X = [[1, 2], [2, 4], [3, 6], [4, np.nan]]
    >>> IterativeImputer().fit_transform(X)[-1].round(2).tolist()
    [4.0, 8.0]
    """

    quadratic_in: ClassVar[dict[str, int]] = {"features": 350}

    estimator: Annotated[Any, AfterValidator(_check_regressor)] = None
    max_iter: Count = 10
    tol: NonNegative = 0.001
    random_state: Seed = None

    def _fit(self, X: Floats) -> None:
        self.regressions_: list[tuple[slice, Any]] = []
        self.n_iter_ = 0
        missing, rng = np.isnan(X), generator(self.random_state)
        filled = np.where(missing, self.statistics_, X)
        features = sorted(feature_blocks(X), key=lambda block: missing[:, block].mean())
        tolerance = self.tol * np.nanmax(np.abs(X))
        while len(features) > 1 and self.n_iter_ < self.max_iter:
            before = filled.copy()
            for block in features:
                known = filled.compress(~missing[:, block.start], axis=0)
                regressor = self._regress(block, known, rng)
                _refill(filled, missing, block, regressor)
                self.regressions_.append((block, regressor))
            self.n_iter_ += 1
            if np.abs(filled - before).sum(axis=1).max() < tolerance:
                break

    def _regress(self, block: slice, rows: Floats, rng: np.random.Generator) -> Any:
        """A regressor that is fitted to predict these columns from the others."""
        regressor = _PointRidge() if self.estimator is None else seeded_copy(self.estimator, rng)
        targets = rows[:, block]
        if targets.shape[1] == 1:
            targets = targets.ravel()
        elif not get_tags(regressor).target_tags.multi_output:
            regressor = MultiOutputRegressor(regressor)
        return regressor.fit(np.delete(rows, block, axis=1), targets)

    def _estimate(self, X: Floats) -> Floats:
        missing = np.isnan(X)
        filled = np.where(missing, self.statistics_, X)
        for block, regressor in self.regressions_:
            _refill(filled, missing, block, regressor)
        return filled


def _refill(filled: Floats, missing: Mask, block: slice, regressor: Any) -> None:
    """Put the regressor's predictions in the places of the block's missing values."""
    rows = np.flatnonzero(missing[:, block].any(axis=1))
    if len(rows):
        predicted = regressor.predict(np.delete(filled.take(rows, axis=0), block, axis=1))
        known = filled[rows, block]
        filled[rows, block] = np.where(missing[rows, block], predicted.reshape(known.shape), known)
