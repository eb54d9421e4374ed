"""Gradient boosting."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import islice
from typing import Annotated, Any, Literal

import numpy as np
from numpy.typing import ArrayLike
from pydantic import Field

from imbrun.arrays import Floats, Ints, Labels, Mask
from imbrun.methods.base import ProbabilityClassifier, WeightedClassifier, seeded_copy
from imbrun.methods.boosting.gradient import ExponentialLoss, LogLoss, Round, add_round, boost
from imbrun.methods.parameters import (
    Count,
    InnerClassifier,
    NonNegative,
    Seed,
    Share,
    generator,
    parameters,
)
from imbrun.methods.trees.bins import bin_rows
from imbrun.methods.trees.cart import MaxFeatures, TwoOrMore, count_features, count_rows
from imbrun.methods.trees.grower import LEAF
from imbrun.methods.trees.regression import Growth

_Part = Annotated[float, Field(gt=0, lt=1)]


@parameters
class GradientBoosting(WeightedClassifier, ProbabilityClassifier):
    """Small regression trees, each fitted to the errors of those before it (Friedman 2001).

    Parameters
    ----------
    loss : {"log_loss", "exponential"}, default="log_loss"
        What the rounds lower. "exponential" is AdaBoost's loss, and takes only two classes.
    learning_rate : float >= 0, default=0.1
        The factor by which each tree is shrunk.
    n_estimators : int >= 1, default=100
        The number of rounds. With more than two classes, each round has a tree for each.
    subsample : float in (0, 1], default=1.0
        The random share of the rows that a round learns from.
    criterion : {"squared_error", "friedman_mse"}, default="squared_error"
        Two names for cutting by least squares.
    min_samples_split : int >= 2 or float in (0, 1], default=2
        The fewest rows that a node needs to be split. A float is a share of all rows.
    min_samples_leaf : int >= 1 or float in (0, 1), default=1
        The fewest rows in a leaf. A float is a share of all rows.
    min_weight_fraction_leaf : float in [0, 0.5], default=0.0
        The smallest share of a round's row weight in a leaf.
    max_depth : int >= 1 or None, default=3
        The greatest depth of a tree. None means no limit.
    min_impurity_decrease : float >= 0, default=0.0
        A split must lower the mean squared error of the whole tree by this much.
    init : classifier, "zero" or None, default=None
        What gives the probabilities before the first round. None takes the classes' shares, and
        "zero" makes them equal.
    max_features : int >= 1, float in (0, 1], {"sqrt", "log2"} or None, default=None
        How many random features a node tries: a number, a share, or a function of the number of
        features. None means all.
    verbose : int >= 0 or bool, default=0
        Whether to print the training loss after each round.
    max_leaf_nodes : int >= 2 or None, default=None
        The largest number of leaves. The splits that lower the error most are made.
    warm_start : bool, default=False
        Whether `fit` keeps the rounds of the last fit, and adds to them.
    validation_fraction : float in (0, 1), default=0.1
        The share of each class that is held out for `n_iter_no_change`.
    n_iter_no_change : int >= 1 or None, default=None
        Stop when the held-out loss beats none of the last so many by `tol`. None never stops early.
    tol : float >= 0, default=0.0001
        See `n_iter_no_change`.
    ccp_alpha : float >= 0, default=0.0
        The cost of a leaf in cost-complexity pruning. 0 prunes nothing.

    Attributes
    ----------
    rounds_ : list of list of RegressionTree
        Each round's trees.
    n_estimators_ : int
        The number of rounds made.
    init_ : classifier or ndarray of shape (n_classes,)
        The fitted `init`, or the probabilities before the first round.
    feature_importances_ : ndarray of shape (n_features,)
        Each feature's share of the decrease in squared error.

    Notes
    -----
    Parameters and defaults are those of scikit-learn's `GradientBoostingClassifier`, and so are the
    trees, up to the choice among equally good cuts, if no column has more than 255 distinct values.
    Any other column is cut only between 255 bins. Half of those follow the quantiles of all rows,
    and half those of the classes taken as equally large, so that a rare class is finely divided.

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

    loss: Literal["log_loss", "exponential"] = "log_loss"
    learning_rate: NonNegative = 0.1
    n_estimators: Count = 100
    subsample: Share = 1.0
    criterion: Literal["squared_error", "friedman_mse"] = "squared_error"
    min_samples_split: TwoOrMore | Share = 2
    min_samples_leaf: Count | _Part = 1
    min_weight_fraction_leaf: Annotated[float, Field(ge=0, le=0.5)] = 0.0
    max_depth: Count | None = 3
    min_impurity_decrease: NonNegative = 0.0
    init: Literal["zero"] | InnerClassifier = None
    random_state: Seed = None
    max_features: MaxFeatures = None
    verbose: Annotated[int, Field(ge=0)] | bool = 0
    max_leaf_nodes: TwoOrMore | None = None
    warm_start: bool = False
    validation_fraction: _Part = 0.1
    n_iter_no_change: Count | None = None
    tol: NonNegative = 1e-4
    ccp_alpha: NonNegative = 0.0

    def _fit_weighted(self, X: Floats, y: Ints, weights: Floats) -> None:
        if self.loss == "exponential" and len(self.classes_) > 2:
            raise ValueError("The exponential loss takes only two classes. Use loss='log_loss'.")
        rng, loss = generator(self.random_state), self._loss
        held_out = self._hold_out(y, rng)
        teaching = np.where(held_out, 0.0, weights)
        if self.warm_start and hasattr(self, "rounds_"):
            self._check_warm_start()
            rng = rng.spawn(len(self.rounds_))[-1]  # The new rounds must not repeat the old draws.
        else:
            self.rounds_: list[Round] = []
            self.init_ = self._fit_init(X, y, teaching, rng)
            self._started_on = self.n_features_in_, self.classes_

        scores = self._sums(X)
        binned = bin_rows(X, _bin_weights(y, teaching))
        growth = self._growth(int(np.count_nonzero(~held_out)), float(teaching.sum()))
        rounds = boost(binned, y, teaching, scores, loss, growth, self.subsample, rng)
        losses = [np.inf] * (self.n_iter_no_change or 0)
        for trees in islice(rounds, self.n_estimators - len(self.rounds_)):
            self.rounds_.append(trees)
            if self.verbose:
                print(f"Round {len(self.rounds_)}: loss {loss.mean(scores, y, teaching):.4f}")
            if self.n_iter_no_change:
                latest = loss.mean(scores[:, held_out], y[held_out], weights[held_out])
                if latest + self.tol >= max(losses):
                    break
                losses = [*losses[1:], latest]
        self.n_estimators_ = len(self.rounds_)

    @property
    def _loss(self) -> LogLoss:
        return ExponentialLoss() if self.loss == "exponential" else LogLoss()

    def _check_warm_start(self) -> None:
        n_features, classes = self._started_on
        if n_features != self.n_features_in_ or not np.array_equal(classes, self.classes_):
            self.n_features_in_, self.classes_ = n_features, classes
            raise ValueError("A warm start needs the features and the classes of the first fit.")
        if len(self.rounds_) > self.n_estimators:
            raise ValueError(f"A warm start needs n_estimators of {len(self.rounds_)} or more.")

    def _hold_out(self, y: Ints, rng: np.random.Generator) -> Mask:
        """The rows that decide when to stop. Every class keeps a row to learn from."""
        held_out = np.zeros(len(y), dtype=bool)
        if self.n_iter_no_change:
            for label in range(len(self.classes_)):
                rows = rng.permutation(np.flatnonzero(y == label))
                size = max(1, round(self.validation_fraction * len(rows)))
                held_out[rows[: min(size, len(rows) - 1)]] = True
            if not held_out.any():
                raise ValueError("n_iter_no_change needs a class with two rows, to hold one out.")
        return held_out

    def _fit_init(self, X: Floats, y: Ints, weights: Floats, rng: np.random.Generator) -> Any:
        if self.init is None:
            return np.bincount(y, weights) / weights.sum()
        if self.init == "zero":
            return np.full(len(self.classes_), 1 / len(self.classes_))
        kept = weights > 0
        weighted = {} if (weights[kept] == 1).all() else {"sample_weight": weights[kept]}
        return seeded_copy(self.init, rng).fit(X[kept], y[kept], **weighted)

    def _growth(self, n_rows: int, weight: float) -> Growth:
        return Growth(
            learning_rate=self.learning_rate,
            max_depth=self.max_depth or 0,
            max_leaves=self.max_leaf_nodes or 0,
            max_features=count_features(self.max_features, self.n_features_in_),
            min_split_rows=count_rows(self.min_samples_split, n_rows),
            min_leaf_rows=count_rows(self.min_samples_leaf, n_rows),
            min_leaf_weight=self.min_weight_fraction_leaf * self.subsample * weight,
            min_gain=self.min_impurity_decrease,
            leaf_cost=self.ccp_alpha,
        )

    def _first_scores(self, X: Floats) -> Floats:
        if isinstance(self.init_, np.ndarray):
            return self._loss.scores(self.init_[None]).repeat(len(X), axis=1)
        return self._loss.scores(self.init_.predict_proba(X))

    def _sums(self, X: Floats) -> Floats:
        scores = self._first_scores(X)
        for trees in self.rounds_:
            add_round(trees, X, scores)
        return scores

    def _staged_sums(self, X: ArrayLike) -> Iterator[Floats]:
        rows = self._check_rows(X)
        scores = self._first_scores(rows)
        for trees in self.rounds_:
            add_round(trees, rows, scores)
            yield scores.copy()

    def _scores(self, X: Floats) -> Floats:
        return self._loss.probabilities(self._sums(X))

    def predict_log_proba(self, X: ArrayLike) -> Floats:
        """The logarithm of each class's probability."""
        return np.log(self.predict_proba(X))

    def decision_function(self, X: ArrayLike) -> Floats:
        """The summed scores of each class or, with two classes, of the second."""
        return _by_row(self._sums(self._check_rows(X)))

    def staged_decision_function(self, X: ArrayLike) -> Iterator[Floats]:
        """The scores after each round."""
        return map(_by_row, self._staged_sums(X))

    def staged_predict_proba(self, X: ArrayLike) -> Iterator[Floats]:
        """The probabilities after each round."""
        return map(self._loss.probabilities, self._staged_sums(X))

    def staged_predict(self, X: ArrayLike) -> Iterator[Labels]:
        """The predictions after each round."""
        return (self.classes_[shares.argmax(axis=1)] for shares in self.staged_predict_proba(X))

    def apply(self, X: ArrayLike) -> Ints:
        """The leaf that each row reaches, by row, round and tree of the round."""
        rows = self._check_rows(X)
        leaves = [[tree.leaves(rows) for tree in trees] for trees in self.rounds_]
        return np.moveaxis(np.array(leaves), 2, 0)

    @property
    def feature_importances_(self) -> Floats:
        """Each feature's share of the decrease in squared error."""
        total = np.zeros(self.n_features_in_)
        for trees in self.rounds_:
            for tree in trees:
                splits = tree.feature != LEAF
                np.add.at(total, tree.feature[splits], tree.gain[splits])
        return total / (total.sum() or 1)


def _bin_weights(y: Ints, weights: Floats) -> Floats:
    """Half the weight as it is, and half shared equally among the classes."""
    totals = np.bincount(y, weights)
    factors = np.divide(totals.mean(), totals, out=np.zeros(len(totals)), where=totals > 0)
    return weights * (1 + factors[y])


def _by_row(scores: Floats) -> Floats:
    return scores[0] if len(scores) == 1 else scores.T
