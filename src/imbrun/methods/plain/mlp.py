"""The multi-layer perceptron."""

from typing import Any, Self

from numpy.typing import ArrayLike
from sklearn.neural_network import MLPClassifier
from sklearn.preprocessing import StandardScaler
from sklearn.utils import Tags
from sklearn.utils.validation import check_is_fitted

from imbrun.arrays import Floats, Labels


class MLP(MLPClassifier):
    """A neural network (Rumelhart, Hinton & Williams 1986) that standardises its own input.

    This is `MLPClassifier`, with all its parameters.

    >>> model = MLP(solver="lbfgs", random_state=0).fit([[1e6], [2e6], [8e6], [9e6]], [0, 0, 1, 1])
    >>> model.predict([[1.5e6], [8.5e6]]).tolist()
    [0, 1]
    """

    def fit(self, X: ArrayLike, y: ArrayLike, sample_weight: ArrayLike | None = None) -> Self:
        """Standardise the rows and train on them."""
        if X is None:  # Let the network report bad parameters first, as scikit-learn's do.
            return super().fit(X, y)
        self._fit_scaler(X, sample_weight)
        return super().fit(self._standardise(X), y, sample_weight=sample_weight)

    def partial_fit(
        self,
        X: ArrayLike,
        y: ArrayLike,
        sample_weight: ArrayLike | None = None,
        classes: Any = None,
    ) -> Self:
        """One pass over these rows. The first batch fixes the scale."""
        if not hasattr(self, "scaler_"):
            self._fit_scaler(X, sample_weight)
        return super().partial_fit(
            self._standardise(X), y, sample_weight=sample_weight, classes=classes
        )

    def predict(self, X: ArrayLike) -> Labels:
        """The most probable class."""
        return super().predict(self._standardise(X))

    def predict_proba(self, X: ArrayLike) -> Floats:
        """The probability of each class."""
        return super().predict_proba(self._standardise(X))

    def _fit_scaler(self, X: ArrayLike, sample_weight: ArrayLike | None) -> None:
        # A DataFrame stays one, so that the network can check the names of its columns.
        scaler = StandardScaler().set_output(transform="pandas" if hasattr(X, "iloc") else None)
        self.scaler_ = scaler.fit(X, sample_weight=sample_weight)

    def _standardise(self, X: ArrayLike) -> Any:
        check_is_fitted(self, "scaler_")
        return self.scaler_.transform(X)

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.sparse = False
        return tags
