"""Training a network of rectified units by Adam (Kingma & Ba 2015), in single precision.

A layer is a matrix of (inputs + 1) × outputs, whose last row holds the intercepts. All layers lie
in one vector, so that one loop updates them. A batch's activations have a line for each unit and
a column for each row, which gives every loop a long run; each layer's lines end with one of ones.
"""

from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from imbrun.arrays import Floats, Ints
from imbrun.methods.compiled import inlined, kernel

#: Arithmetic on subnormal numbers is slow, and the weights of a dead unit decay into them. This is
#: far below what single precision can add to a live weight, and its square is still normal.
_TINY = np.float32(1e-15)
#: As in scikit-learn's loss, no probability counts as less than the rounding error of a double.
_LEAST_EXPONENT = np.float32(np.log(np.finfo(np.float64).eps))
_ZERO = np.float32(0)


class AdamSettings(NamedTuple):
    """The numbers of the loss and the optimiser, under the names that `MLPClassifier` has."""

    alpha: float
    learning_rate_init: float
    beta_1: float
    beta_2: float
    epsilon: float


class Network:
    """Layers of the given numbers of units, from the features to the outputs.

    One output is logistic, and more are a softmax. The first weights and the order of the rows
    come from `rng` as they do in scikit-learn, so the same seed takes the same steps.
    """

    def __init__(self, units: list[int], rng: np.random.RandomState) -> None:
        self.units, self.rng = np.array(units, dtype=np.int64), rng
        shapes = [(n_in + 1, n_out) for n_in, n_out in pairwise(units)]
        bounds = np.sqrt(6 / (self.units[:-1] + self.units[1:]))
        drawn = [rng.uniform(-b, b, shape).ravel() for b, shape in zip(bounds, shapes, strict=True)]
        self.weights = np.concatenate(drawn, dtype=np.float32)
        self.starts = np.cumsum([0, *map(len, drawn)])
        parts = np.split(self.weights, self.starts[1:-1])
        self.layers = [part.reshape(shape) for part, shape in zip(parts, shapes, strict=True)]

    def epochs(
        self, X: Floats, y: Ints, batch_size: int, shuffle: bool, settings: AdamSettings
    ) -> Iterator[float]:
        """Train for as long as the caller asks, and give the loss of each pass over the rows."""
        rows = np.ones((len(X), X.shape[1] + 1), np.float32)
        rows[:, :-1] = X
        decay = [np.where(np.indices(w.shape)[0] < len(w) - 1, 1, 0) for w in self.layers]
        alphas = np.concatenate(decay, axis=None, dtype=np.float32) * np.float32(settings.alpha)
        lines = np.cumsum([0, *(self.units[1:] + 1)])
        # Each size of batch has its own room, since BLAS needs contiguous matrices.
        full, last = (
            np.ones((2, lines[-1], size), np.float32) for size in (batch_size, len(X) % batch_size)
        )
        layout, moments = (self.starts, lines), np.zeros((2, len(self.weights)), np.float32)
        order, n_steps = np.arange(len(X)), 0
        while True:
            if shuffle:
                order = order[self.rng.permutation(len(X))]
            state = self.weights, alphas, moments, n_steps
            yield _epoch(rows, y, order, *state, *layout, full, last, *settings[1:]) / len(X)
            n_steps += -(-len(X) // batch_size)


@kernel
def _epoch(
    rows: Floats,
    y: Ints,
    order: Ints,
    weights: Floats,
    alphas: Floats,
    moments: Floats,
    n_steps: int,
    starts: Ints,
    lines: Ints,
    full: Floats,
    last: Floats,
    rate: float,
    beta_1: float,
    beta_2: float,
    epsilon: float,
) -> float:
    """One pass over the rows in this order. Returns the sum of their losses."""
    size, loss = full.shape[2], 0.0
    batch, gradient = np.empty((size, rows.shape[1]), np.float32), np.empty_like(weights)
    pulls = np.empty_like(weights)  # The gradient of the penalty.
    for first in range(0, len(order), size):
        chosen = order[first : first + size]
        for i, row in enumerate(chosen):
            for f in range(rows.shape[1]):
                batch[i, f] = rows[np.uint64(row), f]
        room = full if len(chosen) == size else last
        _forward(batch[: len(chosen)], weights, starts, lines, room[0])
        loss += _errors(room[0, lines[-2] : -1], y, chosen, room[1, lines[-2] : -1])
        _backward(batch[: len(chosen)], weights, starts, lines, room[0], room[1], gradient)
        for w in range(len(weights)):
            pulls[w] = alphas[w] * weights[w]
        loss += 0.5 * np.dot(pulls, weights)
        n_steps += 1
        step = rate * np.sqrt(1 - beta_2**n_steps) / (1 - beta_1**n_steps)
        rates = (
            np.float32(step),
            np.float32(1 - beta_1),
            np.float32(1 - beta_2),
            np.float32(epsilon),
        )
        _update(weights, gradient, pulls, moments, len(chosen), rates)
    return loss


@inlined
def _layer(flat: Floats, starts: Ints, lines: Ints, at: int) -> Floats:
    """A layer's matrix, in the vector of weights or of their gradient."""
    return flat[starts[at] : starts[at + 1]].reshape(-1, lines[at + 1] - lines[at] - 1)


@inlined
def _forward(batch: Floats, weights: Floats, starts: Ints, lines: Ints, values: Floats) -> None:
    """Fill in the activations, and last the outputs before their logistic or softmax."""
    np.dot(_layer(weights, starts, lines, 0).T, batch.T, values[: lines[1] - 1])
    for at in range(1, len(lines) - 1):
        inputs = values[lines[at - 1] : lines[at]]
        for unit in range(len(inputs)):
            for i in range(len(batch)):
                inputs[unit, i] = max(inputs[unit, i], _ZERO)
        np.dot(_layer(weights, starts, lines, at).T, inputs, values[lines[at] : lines[at + 1] - 1])


@inlined
def _errors(outputs: Floats, y: Ints, chosen: Ints, errors: Floats) -> float:
    """Set `errors` to the probabilities less the truth, and return the summed log loss."""
    # A logistic output is the softmax of itself and of a first class whose output is always 0.
    unseen, loss = int(len(outputs) == 1), 0.0
    for i in range(len(chosen)):
        top = _ZERO if unseen else outputs[0, i]
        for k in range(len(outputs)):
            top = max(top, outputs[k, i])
        first = total = np.exp(max(-top, _LEAST_EXPONENT)) if unseen else _ZERO
        for k in range(len(outputs)):
            errors[k, i] = np.exp(max(outputs[k, i] - top, _LEAST_EXPONENT))
            total += errors[k, i]
        true = y[chosen[i]] - unseen
        loss -= np.log((errors[true, i] if true >= 0 else first) / total)
        for k in range(len(outputs)):
            errors[k, i] = errors[k, i] / total - np.float32(k == true)
    return loss


@inlined
def _backward(
    batch: Floats,
    weights: Floats,
    starts: Ints,
    lines: Ints,
    values: Floats,
    errors: Floats,
    gradient: Floats,
) -> None:
    """Pass the errors back from the outputs, and fill in the gradient, summed over the batch."""
    for at in range(len(lines) - 2, 0, -1):
        inputs, after = values[lines[at - 1] : lines[at]], errors[lines[at] : lines[at + 1] - 1]
        before = errors[lines[at - 1] : lines[at] - 1]
        np.dot(inputs, after.T, _layer(gradient, starts, lines, at))
        np.dot(_layer(weights, starts, lines, at)[:-1], after, before)
        for unit in range(len(before)):
            for i in range(len(batch)):
                before[unit, i] *= np.float32(inputs[unit, i] > 0)
    np.dot(batch.T, errors[: lines[1] - 1].T, _layer(gradient, starts, lines, 0))


@inlined
def _update(
    weights: Floats,
    gradient: Floats,
    pulls: Floats,
    moments: Floats,
    n_rows: int,
    rates: tuple[np.float32, ...],
) -> None:
    """One step of Adam. `rates` are its length, 1 - β₁, 1 - β₂ and ε."""
    step, fresh_1, fresh_2, epsilon = rates
    for w in range(len(weights)):
        slope = _flushed((gradient[w] + pulls[w]) / np.float32(n_rows))
        mean = _flushed(moments[0, w] + fresh_1 * (slope - moments[0, w]))
        square = max(moments[1, w] + fresh_2 * (slope * slope - moments[1, w]), _TINY * _TINY)
        moments[0, w], moments[1, w] = mean, square
        weights[w] -= step * mean / (np.sqrt(square) + epsilon)


@inlined
def _flushed(value: np.float32) -> np.float32:
    return _ZERO if abs(value) < _TINY else value
