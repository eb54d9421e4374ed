"""Gradient boosting."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.ensemble import GradientBoostingClassifier
from sklearn.preprocessing import RobustScaler
from sklearn.utils import Tags, check_array
from sklearn.utils.validation import check_is_fitted

from imbrun.arrays import Floats, Labels
from imbrun.methods.docstrings import inherit_entries

#: Sums of values up to this still fit single precision.
_LARGEST = 1e30


@inherit_entries
class GradientBoosting(GradientBoostingClassifier):
    """Gradient-boosted trees (Friedman 2001) that do not depend on a column's unit.

    This is scikit-learn's `GradientBoostingClassifier`, with all its parameters.

    Attributes
    ----------
    scaler_ : RobustScaler
        What centres and rescales the input.

    Notes
    -----
    scikit-learn's trees work in single precision and never cut between values closer than 1e-7. In
    a scaled column, a few huge values would thus hide all the others. So each column is centred
    here, and divided by the median gap between its neighbouring values.

    References
    ----------
    .. [1] Friedman (2001). "Greedy function approximation: a gradient boosting machine". The Annals
       of Statistics 29(5).

    Examples
    --------
    >>> from imbrun.methods import GradientBoosting
    >>> GradientBoosting().fit([[1e-9], [2e-9], [1]], [0, 1, 0]).predict([[2e-9]]).tolist()
    [1]
    """

    def fit(
        self,
        X: ArrayLike,
        y: ArrayLike,
        sample_weight: ArrayLike | None = None,
        monitor: Any = None,
    ) -> Self:
        """Rescale the rows and boost on them."""
        if X is None:  # Let the booster report bad parameters first, as scikit-learn's do.
            return super().fit(X, y)
        if not (self.warm_start and hasattr(self, "scaler_")):
            # A DataFrame stays one, so that the booster can check the names of its columns.
            output = "pandas" if hasattr(X, "iloc") else "default"
            self.scaler_ = RobustScaler().set_output(transform=output).fit(X)
            columns = check_array(X, dtype=np.float64).T
            self.scaler_.scale_ = np.array([_usual_gap(column) for column in columns])
        return super().fit(self._rescale(X), y, sample_weight, monitor)

    def decision_function(self, X: ArrayLike) -> Floats:
        """The summed scores, from which the predictions and probabilities follow."""
        return super().decision_function(self._rescale(X))

    def staged_decision_function(self, X: ArrayLike) -> Iterator[Floats]:
        """The scores after each round."""
        return super().staged_decision_function(self._rescale(X))

    def staged_predict(self, X: ArrayLike) -> Iterator[Labels]:
        """The predictions after each round."""
        return super().staged_predict(self._rescale(X))

    def staged_predict_proba(self, X: ArrayLike) -> Iterator[Floats]:
        """The probabilities after each round."""
        return super().staged_predict_proba(self._rescale(X))

    def apply(self, X: ArrayLike) -> Floats:
        """The leaf that each row reaches in each tree."""
        return super().apply(self._rescale(X))

    def _rescale(self, X: ArrayLike) -> Any:
        check_is_fitted(self, "scaler_")
        return self.scaler_.transform(X).clip(-_LARGEST, _LARGEST)

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.sparse = False
        return tags


def _usual_gap(column: Floats) -> float:
    """The median distance between neighbouring values, or 1 if there is only one value."""
    gaps = np.diff(np.unique(column))
    return float(np.quantile(gaps, 0.5, method="lower")) if len(gaps) else 1.0
