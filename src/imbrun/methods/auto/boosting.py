"""Gradient-boosted trees as members, stopped early by cross-validation."""

import math

import numpy as np

from imbrun.arrays import Floats
from imbrun.methods.auto.scaling import Rows
from imbrun.methods.auto.training import Training, principal_axes
from imbrun.methods.boosting.gradient import LogLoss, Round, add_round, boost
from imbrun.methods.trees.bins import bin_rows
from imbrun.methods.trees.regression import Growth

_LOSS = LogLoss()
#: The loss is checked after every so many rounds, and may fail to fall so many times in a row.
_CHECK_ROUNDS, _PATIENCE = 10, 2
_N_PAIRED, _N_AXES = 6, 10
#: A fold grows at most this many trees, and fewer from few rows.
_MOST_TREES = 180
#: The learning rate times the rounds allowed, so that fewer rounds take longer steps.
_DISTANCE, _HIGHEST_RATE = 14, 0.3


def most_rounds(training: Training) -> int:
    """The rounds that the time allows. With more than two classes, each costs a tree a class."""
    n_trees = min(2.25 * np.sqrt(len(training.y)), _MOST_TREES)
    return int(2 * n_trees / len(training.counts))


class Booster:
    """A boosted model for each fold, averaged. A subclass gives the columns and the trees' form."""

    def fit(self, training: Training) -> Floats:
        """Boost all folds in step, and keep the rounds up to the least loss on held-out rows."""
        self._steps = self._resolution(len(training.y))
        X, y, n_rounds = self._rounded(training.rows), training.y, most_rounds(training)
        binned = bin_rows(X, training.row_weights(0.5))
        growth = self._growth(len(X), X.shape[1], _DISTANCE / n_rounds)
        rate = min(growth.learning_rate, _HIGHEST_RATE)
        growth = growth._replace(learning_rate=rate, second_order=True, min_leaf_weight=1e-3)
        self._n_folds = 3 if len(y) < 4000 and len(training.counts) == 2 else 4
        folds, every_row = training.folds(self._n_folds), np.arange(len(y))
        self._start = _LOSS.scores(training.counts[None] / len(y))
        scores = np.tile(self._start, (self._n_folds, 1, len(y)))
        boosters = [
            boost(binned, y, 1.0 * (folds != fold), scores[fold], _LOSS, growth, 1.0, training.rng)
            for fold in range(self._n_folds)
        ]

        rounds: list[Round] = []
        least_loss, n_stalls = np.inf, 0
        for _ in range(n_rounds // _CHECK_ROUNDS):
            rounds += [next(booster) for booster in boosters for _ in range(_CHECK_ROUNDS)]
            held_out = scores[folds, :, every_row].T
            loss = _LOSS.mean(held_out, y, np.ones(len(y)))
            n_stalls = 0 if loss < 0.999 * least_loss else n_stalls + 1
            if loss < least_loss:
                least_loss, best, self._rounds = loss, held_out, rounds.copy()
            if n_stalls == _PATIENCE:
                break
        return _by_class(best)

    def scores(self, rows: Rows) -> Floats:
        """The mean of the folds' scores."""
        X = self._rounded(rows)
        total = np.zeros((len(self._start), len(X)))
        for trees in self._rounds:
            add_round(trees, X, total)
        return _by_class(self._start + total / self._n_folds)

    def _rounded(self, rows: Rows) -> Floats:
        """Coarser values make fewer bins, and with few rows the bins take most of the time."""
        return np.round(self._steps * self._columns(rows))

    def _resolution(self, n_rows: int) -> float:
        """Into how many steps a standard deviation is cut."""
        raise NotImplementedError

    def _columns(self, rows: Rows) -> Floats:
        raise NotImplementedError

    def _growth(self, n_rows: int, n_columns: int, learning_rate: float) -> Growth:
        raise NotImplementedError


class ShallowBooster(Booster):
    """Small trees on the plain columns. They find sharp steps, and meaning in a missing value."""

    def _resolution(self, n_rows: int) -> float:
        return n_rows / 64

    def _columns(self, rows: Rows) -> Floats:
        return np.where(rows.missing, np.nan, rows.scaled)

    def _growth(self, n_rows: int, n_columns: int, learning_rate: float) -> Growth:
        n_tried = _columns_tried(n_columns, 0.4)
        return Growth(2 * learning_rate, max_depth=3, max_features=n_tried, min_leaf_rows=5, l2=0.3)


class SlantedBooster(Booster):
    """Larger trees that may also cut combinations of the relevant numbers.

    These are the sums and differences of pairs, and the principal components.
    """

    def __init__(self, relevance: Floats) -> None:
        self._relevance = relevance

    def fit(self, training: Training) -> Floats:
        """Choose the combinations, and boost."""
        by_relevance = np.argsort(-self._relevance, kind="stable")
        paired = by_relevance[training.is_number[by_relevance]][:_N_PAIRED]
        first, second = np.triu_indices(len(paired), 1)
        self._pairs = paired[first], paired[second]
        weights = np.sqrt(self._relevance)
        axes, _ = principal_axes(training.sample.scaled * weights)
        self._axes = weights[:, None] * axes[:, :_N_AXES]
        return super().fit(training)

    def _resolution(self, n_rows: int) -> float:
        return max(6, math.sqrt(n_rows) / 5)

    def _columns(self, rows: Rows) -> Floats:
        X = rows.scaled
        first, second = (X.take(columns, axis=1) for columns in self._pairs)
        return np.hstack([X, first + second, first - second, X @ self._axes])

    def _growth(self, n_rows: int, n_columns: int, learning_rate: float) -> Growth:
        return Growth(
            learning_rate,
            max_depth=0,
            max_leaves=int(np.clip(np.sqrt(n_rows) / 8, 5, 40)),
            max_features=_columns_tried(n_columns, 0.15),
            min_leaf_rows=int(np.clip(n_rows / 200, 2, 10)),
            l2=1.0,
        )


def _columns_tried(n_columns: int, share: float) -> int:
    """A share of the columns but, of very many, a multiple of their root, as in a forest."""
    return max(2, round(share * min(n_columns, 10 * np.sqrt(n_columns))))


def _by_class(lines: Floats) -> Floats:
    """Boosting's lines of scores as a column for each class."""
    return np.column_stack([-lines[0], lines[0]]) / 2 if len(lines) == 1 else lines.T
