"""The network among DOVO's candidates: one layer of logistic units, trained by L-BFGS.

It is `MLPClassifier(n_units, "logistic", solver="lbfgs", max_iter=500)`: the same first weights,
loss and optimiser. It is faster since its products are in single precision and its rows lie side by
side. A layer is a matrix of (inputs + 1) × outputs, whose last row holds the intercepts.
"""

from typing import NamedTuple

import numpy as np
from scipy.optimize import minimize

from imbrun.arrays import Floats, Ints

_PENALTY = 1e-4
_STOPPING = {"maxiter": 500, "gtol": 1e-4}


class Perceptron(NamedTuple):
    """A network for the labels 0 and 1."""

    hidden: Floats
    output: Floats

    def log_odds(self, X: Floats) -> Floats:
        """Each row's log-odds of the label 1."""
        units = (1 + np.tanh((X @ self.hidden[:-1] + self.hidden[-1]) / 2)) / 2
        return units @ self.output[:-1] + self.output[-1]

    def predict(self, X: Floats) -> Ints:
        """The label of each row."""
        return (self.log_odds(X) > 0).astype(np.int64)


class Loss:
    """The penalised log loss on some rows, as a function of all weights in one vector."""

    def __init__(self, X: Floats, y: Ints, n_units: int) -> None:
        self._columns = np.vstack([X.T, np.ones(len(X))]).astype(np.float32, order="C")
        self._signs = (2 * y - 1).astype(np.float32)
        self._units = np.empty((n_units, len(X)), np.float32)
        self._is_penalised = np.ones((X.shape[1] + 2) * n_units + 1)
        for layer in self.network(self._is_penalised):
            layer[-1] = 0

    def network(self, weights: Floats) -> Perceptron:
        """The layers, as views of `weights`."""
        n_units = len(self._units)
        return Perceptron(weights[: -n_units - 1].reshape(-1, n_units), weights[-n_units - 1 :])

    def __call__(self, weights: Floats) -> tuple[float, Floats]:
        """The loss and its gradient."""
        # The logistic function of x is (1 + tanh(x / 2)) / 2, and NumPy vectorises tanh.
        hidden, output = self.network((weights / 2).astype(np.float32))
        units = np.tanh(np.matmul(hidden.T, self._columns, out=self._units), out=self._units)
        margins = self._signs * (output[:-1] @ units + (output[:-1].sum() + 2 * output[-1]))
        losses = np.log1p(np.exp(-np.abs(margins))) - np.minimum(margins, 0)
        errors = self._signs * (np.tanh(margins / 2) - 1) / 2

        gradient = np.empty_like(weights)
        of_hidden, of_output = self.network(gradient)
        of_output[-1] = errors.sum()
        of_output[:-1] = (units @ errors + of_output[-1]) / 2
        slopes = np.subtract(1, np.square(units, out=units), out=units)
        slopes *= errors
        of_hidden[:] = self._columns @ slopes.T * (output[:-1] / 2)

        pull = _PENALTY * self._is_penalised * weights
        total = losses.sum(dtype=np.float64) + pull @ weights / 2
        return total / len(losses), (gradient + pull) / len(losses)


def fit_perceptron(X: Floats, y: Ints, n_units: int, seed: int) -> Perceptron:
    """Train from Glorot's uniform weights."""
    rng, first = np.random.RandomState(seed), []
    for n_in, n_out in ((X.shape[1], n_units), (n_units, 1)):
        bound = np.sqrt(2 / (n_in + n_out))
        first.append(rng.uniform(-bound, bound, (n_in + 1) * n_out))
    loss = Loss(X, y, n_units)
    found = minimize(loss, np.concatenate(first), jac=True, method="L-BFGS-B", options=_STOPPING)
    return loss.network(found.x)
