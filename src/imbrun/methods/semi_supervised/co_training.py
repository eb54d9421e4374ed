"""Co-training."""

from __future__ import annotations

from typing import Annotated, Any

import numpy as np
from pydantic import Field

from imbrun.arrays import UNLABELLED, Floats, Ints, Mask
from imbrun.methods.base import NotApplicableError, class_counts, class_scores
from imbrun.methods.features import feature_blocks, feature_places
from imbrun.methods.parameters import Count, Seed, generator, parameters
from imbrun.methods.semi_supervised.wrapper import Wrapper

_View = Annotated[list[int | str], Field(min_length=1)]
#: Stands for a probability of 0, so that two sure classifiers that disagree still have a product.
_LEAST = 1e-12


@parameters
class CoTraining(Wrapper):
    """Two classifiers on two sets of features label rows for each other (Blum & Mitchell 1998).

    Mark unlabelled rows with -1 in `y`. In each round, both classifiers label the rows of a random
    pool of which they are surest, and are refitted. The classifier must give scores.

    Parameters
    ----------
    views : two lists of int or str, or None, default=None
        The features that each classifier sees, by name or counted from 0. None deals them at
        random into two halves, with a category's one-hot columns together.
    max_rounds : int >= 1, default=30
        The largest number of rounds. They end when no row is unlabelled.
    pool_size : int >= 1, default=75
        The number of unlabelled rows to choose from. The pool is filled up after each round.
    per_round : int >= 1, default=4
        The number of rows that each classifier may label in a round.

    Attributes
    ----------
    views_ : list of ndarray
        The columns of each view.
    estimators_ : list of classifier
        The classifier of each view, which knows the classes by their positions in `classes_`.
    n_rounds_ : int
        The number of times that they were refitted.

    Notes
    -----
    The defaults are the paper's. It labels 1 positive and 3 negative rows a round, to match the
    sizes of its classes. Here the classes share `per_round` as they share the labelled rows, with
    fractions carried into the next round. The second classifier chooses among the rows that the
    first has left. Unlike in the paper, a row gets a label only if that class has the row's highest
    score, or a probability of at least its share of the labels. A class that is rarer than the
    labels suggest would otherwise be given rows that plainly are of another.

    As in the paper, the two classifiers' probabilities are multiplied. Decision values are
    averaged. The method assumes that either view is enough to classify, which random halves need
    not be.

    References
    ----------
    .. [1] Blum & Mitchell (1998). "Combining labeled and unlabeled data with co-training". COLT,
       92-100.

    Examples
    --------
    >>> from imbrun.methods import CoTraining
    >>> X, y = [[0, 1], [1, 0], [8, 9], [9, 8]], [0, -1, -1, 1]
    >>> CoTraining(views=[[0], [1]]).fit(X, y).predict([[2, 2], [7, 7]]).tolist()
    [0, 1]
    """

    views: Annotated[list[_View], Field(min_length=2, max_length=2)] | None = None
    max_rounds: Count = 30
    pool_size: Count = 75
    per_round: Count = 4
    random_state: Seed = None

    def _fit(self, X: Floats, y: Ints) -> None:
        if not (hasattr(self, "predict_proba") or hasattr(self, "decision_function")):
            raise NotApplicableError("co-training needs a classifier that gives scores")
        rng, y = generator(self.random_state), y.copy()
        waiting = rng.permutation(np.flatnonzero(y == UNLABELLED))
        self.views_ = self._choose_views(X, rng)
        self.estimators_ = [self._new_model(rng) for _ in self.views_]
        counts = class_counts(y, len(self.classes_))
        self._fit_views(X, y)
        self.n_rounds_ = 0
        while len(waiting) and self.n_rounds_ < self.max_rounds:
            quotas, pool = self._quotas(counts), waiting[: self.pool_size]
            for scores in self._view_scores(X[pool]):
                credible = self._credible(scores, y)
                for label in np.argsort(counts, kind="stable"):
                    free = np.flatnonzero(credible[:, label] & (y[pool] == UNLABELLED))
                    surest = free[np.argsort(-scores[free, label], kind="stable")]
                    y[pool[surest[: quotas[label]]]] = label
            waiting = waiting[y[waiting] == UNLABELLED]
            self._fit_views(X, y)
            self.n_rounds_ += 1
        self._note_fallbacks_of(*self.estimators_)

    def _choose_views(self, X: Floats, rng: np.random.Generator) -> list[Ints]:
        columns = np.arange(X.shape[1])
        if self.views is not None:
            names = list(getattr(self, "feature_names_in_", []))
            return [np.array(feature_places(view, names, len(columns))) for view in self.views]
        blocks = feature_blocks(X)
        if len(blocks) == 1:
            self.fallbacks_.append("there was one feature, so both views had it")
            return [columns, columns]
        halves = np.array_split(rng.permutation(len(blocks)), 2)
        return [np.concatenate([columns[blocks[at]] for at in np.sort(half)]) for half in halves]

    def _quotas(self, counts: Ints) -> Ints:
        """How many rows of each class a classifier labels in this round."""
        before, after = (
            np.rint(n_rounds * self.per_round * counts / counts.sum()).astype(np.int64)
            for n_rounds in (self.n_rounds_, self.n_rounds_ + 1)
        )
        return after - before

    def _credible(self, scores: Floats, y: Ints) -> Mask:
        """For each row and class, whether a classifier's score speaks for that label."""
        credible = scores == scores.max(axis=1, keepdims=True)
        if hasattr(self, "predict_proba"):
            counts = class_counts(y, len(self.classes_))
            credible |= scores >= counts / counts.sum()
        return credible

    def _fit_views(self, X: Floats, y: Ints) -> None:
        labelled = y != UNLABELLED
        for model, view in zip(self.estimators_, self.views_, strict=True):
            model.fit(X[np.ix_(labelled, view)], y[labelled])

    def _view_scores(self, X: Floats) -> list[Any]:
        pairs = zip(self.estimators_, self.views_, strict=True)
        return [class_scores(model, X.take(view, axis=1)) for model, view in pairs]

    def _scores(self, X: Floats) -> Floats:
        if hasattr(self, "predict_proba"):
            return self._output(X, "predict_proba")
        return np.mean(self._view_scores(X), axis=0)

    def _output(self, X: Floats, method: str) -> Floats:
        pairs = zip(self.estimators_, self.views_, strict=True)
        first, second = (getattr(model, method)(X.take(view, axis=1)) for model, view in pairs)
        if method == "decision_function":
            return (first + second) / 2
        product = np.maximum(first, _LEAST) * np.maximum(second, _LEAST)
        return product / product.sum(axis=1, keepdims=True)
