"""Ridge classifiers as members. Their leave-one-out scores take no refitting."""

import numpy as np

from imbrun.arrays import Floats, Ints
from imbrun.methods.auto.scaling import Rows
from imbrun.methods.auto.training import Training, gram_eigenvectors

PENALTIES = 10.0 ** np.arange(-3, 2.1, 0.5)
#: A large constant feature is hardly penalised.
_CONSTANT = 3.0
#: The slope of the log-odds at a probability of a half, which brings scores to their scale.
_LOGIT_SLOPE = 4.0
_MOST_ROWS, _BLOCK_ROWS = 20_000, 512


class Ridge:
    """Ridge regression on the classes' indicators.

    Its features are `_basis(rows) @ _map`, which a subclass gives. Their variances sum to about 1.
    """

    #: How far the classes are balanced, as in `Training.row_weights`.
    balance = 1.0
    _map: Floats

    def fit(self, training: Training) -> Floats:
        """Fit with the best penalty, and return the leave-one-out scores."""
        self._prepare(training)
        weights = training.row_weights(self.balance)
        # Beyond 2,500 rows the larger classes are sampled, and weigh more to make up for it.
        used = draw_rows(training, min(int(50 * np.sqrt(len(weights))), _MOST_ROWS))
        y, n_classes = training.y[used], len(training.counts)
        weights = weights[used] * (training.counts / np.bincount(y))[y]
        features = self._basis(training.rows.take(used)) @ self._map
        coefficients, left_out = solve_ridge(
            np.column_stack([features, np.full(len(y), _CONSTANT)]),
            np.eye(n_classes)[y] - 1 / n_classes,
            weights / weights.mean(),
        )
        self._slopes, self._intercepts = self._map @ coefficients[:-1], _CONSTANT * coefficients[-1]
        scores = np.empty((len(training.y), n_classes))
        scores[used] = _LOGIT_SLOPE * left_out
        unused = np.setdiff1d(np.arange(len(scores)), used, assume_unique=True)
        scores[unused] = self.scores(training.rows.take(unused))
        return scores

    def scores(self, rows: Rows) -> Floats:
        """The fitted indicators. The basis is made a block of rows at a time, to save memory."""
        fitted = np.empty((len(rows.scaled), len(self._intercepts)))
        for start in range(0, len(fitted), _BLOCK_ROWS):
            block = slice(start, start + _BLOCK_ROWS)
            fitted[block] = self._basis(rows.take(block)) @ self._slopes + self._intercepts
        return _LOGIT_SLOPE * fitted

    def _prepare(self, training: Training) -> None:
        raise NotImplementedError

    def _basis(self, rows: Rows) -> Floats:
        raise NotImplementedError


class LinearRidge(Ridge):
    """A linear model, which is hard to beat with few labels or very many columns."""

    def _prepare(self, training: Training) -> None:
        self._map = training.axes / np.sqrt(training.variances.sum() + 1e-12)

    def _basis(self, rows: Rows) -> Floats:
        return rows.scaled


def draw_rows(training: Training, n_rows: int) -> Ints:
    """At most `n_rows` labelled rows, but one of every class, from each class in turn."""
    y = training.y
    if len(y) <= n_rows:
        return np.arange(len(y))
    by_class = np.argsort(y + training.rng.random(len(y)))
    turns = np.arange(len(y)) - (training.counts.cumsum() - training.counts)[y[by_class]]
    return by_class[np.argsort(turns, kind="stable")[: max(n_rows, len(training.counts))]]


def solve_ridge(features: Floats, targets: Floats, weights: Floats) -> tuple[Floats, Floats]:
    """The coefficients and the leave-one-out fits, for the penalty with the least error in those.

    A row of leverage h and fit f would have the fit (f - h × target) / (1 - h) without itself. A
    fit beyond its target is no error, since it is on the right side.
    """
    roots = np.sqrt(weights)[:, None]
    weighted = features * roots
    strengths, axes = gram_eigenvectors(weighted)
    rotated = weighted @ axes
    pulls = rotated.T @ (roots * targets)
    inverses = 1 / (strengths + PENALTIES[:, None])
    leverages = (inverses @ (rotated**2).T).clip(max=1 - 1e-9)

    # These have the axes row, penalty and class.
    solutions = inverses.T[:, :, None] * pulls[:, None]
    fits = np.tensordot(rotated, solutions, 1) / roots[:, None]
    leverage, target = leverages.T[:, :, None], targets[:, None]
    left_out = (fits - leverage * target) / (1 - leverage)
    errors = np.minimum((left_out - target) * np.sign(target), 0)
    best = int((weights @ (errors**2).sum(axis=2)).argmin())
    return axes @ solutions[:, best], left_out[:, best]
