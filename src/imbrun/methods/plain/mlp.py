"""The multi-layer perceptron."""

from __future__ import annotations

import warnings
from copy import deepcopy
from itertools import islice
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.exceptions import ConvergenceWarning
from sklearn.neural_network import MLPClassifier
from sklearn.preprocessing import StandardScaler
from sklearn.utils import Tags, check_random_state
from sklearn.utils.validation import check_is_fitted

from imbrun.arrays import Floats, Ints, Labels
from imbrun.methods.base import number_classes
from imbrun.methods.docstrings import inherit_entries
from imbrun.methods.inputs import training_set
from imbrun.methods.plain.adam import AdamSettings, Network

_AUTO_BATCH = 200


@inherit_entries
class MLP(MLPClassifier):
    """A neural network (Rumelhart, Hinton & Williams 1986) that standardises its own input.

    This is scikit-learn's `MLPClassifier`, with all its parameters.

    Attributes
    ----------
    scaler_ : StandardScaler
        What standardises the input.

    Notes
    -----
    The default training, Adam with ReLU units, is compiled here. It takes scikit-learn's steps from
    the same seed, but in single precision, so the weights drift apart by rounding. Other solvers
    and activations, early stopping, warm starts and row weights are left to scikit-learn.

    References
    ----------
    .. [1] Rumelhart, Hinton & Williams (1986). "Learning representations by back-propagating
       errors". Nature 323, 533-536.

    Examples
    --------
    >>> from imbrun.methods import MLP
    >>> model = MLP(solver="lbfgs", random_state=0).fit([[1e6], [2e6], [8e6], [9e6]], [0, 0, 1, 1])
    >>> model.predict([[1.5e6], [8.5e6]]).tolist()
    [0, 1]
    """

    def fit(self, X: ArrayLike, y: ArrayLike, sample_weight: ArrayLike | None = None) -> Self:
        """Standardise the rows and train on them."""
        if X is None:  # Let the network report bad parameters first, as scikit-learn's do.
            return super().fit(X, y)
        self._fit_scaler(X, sample_weight)
        rows = self._standardise(X)
        if sample_weight is not None or np.asarray(y).ndim != 1 or not self._is_compiled(len(rows)):
            return super().fit(rows, y, sample_weight=sample_weight)
        rows, labels = training_set(self, rows, y, allow_nan=False)
        classes, codes = number_classes(labels)
        # One step of scikit-learn's checks the parameters, and sets up all that predicting and
        # `partial_fit` need. Its weights are then replaced.
        batch_size = min(_AUTO_BATCH if self.batch_size == "auto" else self.batch_size, len(rows))
        settings = {name: getattr(self, name) for name in MLPClassifier().get_params()}
        started = MLPClassifier(**deepcopy(settings))  # A generator must not advance.
        started.partial_fit(rows[:batch_size], labels[:batch_size], classes=classes)
        self.__dict__.update(vars(started) | settings)
        self._train(rows, codes, batch_size)
        return self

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

    def _is_compiled(self, n_rows: int) -> bool:
        batch = self.batch_size
        return (
            (self.solver, self.activation) == ("adam", "relu")
            and not (self.early_stopping or self.warm_start or self.verbose)
            and (batch == "auto" or (isinstance(batch, int) and 1 <= batch <= n_rows))
        )

    def _train(self, X: Floats, y: Ints, batch_size: int) -> None:
        """Stop when the loss has not gained `tol` for more than `n_iter_no_change` epochs."""
        units = [*map(len, self.coefs_), self.n_outputs_]
        network = Network(units, check_random_state(self.random_state))
        settings = AdamSettings(*(float(getattr(self, name)) for name in AdamSettings._fields))
        epochs = network.epochs(X, y, batch_size, self.shuffle, settings)
        self.loss_curve_, self.best_loss_, stalled = [], np.inf, 0
        for loss in islice(epochs, self.max_iter):
            self.loss_curve_.append(loss)
            stalled = stalled + 1 if loss > self.best_loss_ - self.tol else 0
            self.best_loss_ = min(self.best_loss_, loss)
            if stalled > self.n_iter_no_change:
                break
        else:
            message = f"The network had not converged after {self.max_iter} epochs."
            warnings.warn(message, ConvergenceWarning, stacklevel=3)
        if not np.isfinite(network.weights).all():
            raise ValueError("The network's weights overflowed. Lower 'learning_rate_init'.")
        self.n_iter_, self.loss_ = len(self.loss_curve_), self.loss_curve_[-1]
        self.t_ = self.n_iter_ * len(X)
        self.coefs_: list[Floats] = [layer[:-1].astype(np.float64) for layer in network.layers]
        self.intercepts_ = [layer[-1].astype(np.float64) for layer in network.layers]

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
