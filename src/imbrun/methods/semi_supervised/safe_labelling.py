"""Safe labelling, the second stage of S2MAID."""

from typing import Annotated, Any, Literal

import numpy as np
from pydantic import Field
from sklearn.base import clone
from sklearn.dummy import DummyClassifier

from imbrun.arrays import UNLABELLED, Floats, Ints
from imbrun.methods.base import Classifier, MarginScores, class_scores, seeded_copy
from imbrun.methods.parameters import (
    Count,
    InnerClassifier,
    Positive,
    Seed,
    draw_seed,
    generator,
    parameters,
)
from imbrun.methods.semi_supervised.nystroem_ridge import TIE, NystroemRidge


@parameters
class LabelsSafely(Classifier):
    """The parameters of safe labelling, and its inner classifier."""

    takes_unlabelled = True

    estimator: InnerClassifier = None
    n_folds: Annotated[int, Field(ge=2)] = 5
    accuracy: Literal["pooled", "fold_mean"] = "pooled"
    alpha: Positive = 0.1
    n_components: Count = 100
    random_state: Seed = None

    def _first_model(self, X: Floats, y: Ints, rng: np.random.Generator) -> Any:
        """The inner classifier, fitted on the labelled rows."""
        if self.estimator is None:
            n_classes = len(self.classes_)
            model = NystroemRidge(X, y, n_classes, self.alpha, self.n_components, draw_seed(rng))
        else:
            model = seeded_copy(self.estimator, rng)
        return model.fit(X[y != UNLABELLED], y[y != UNLABELLED])


@parameters
class SafeLabelling(LabelsSafely, MarginScores):
    """Give each unlabelled row the class that harms accuracy least (Zhao & Liu 2019, Algorithm 2).

    Each row in turn is tried with each class in the labelled set, and keeps the class with the
    best cross-validated accuracy. The paper leaves the rest open. Rows come most confident first,
    join the folds in turn and stay in them; a tie goes to the current prediction.

    `accuracy` counts the right rows of all folds together. The paper's mean over the folds,
    `fold_mean`, is the same for equal folds, but lets the fold that is one row short settle every
    tie between a row won and a row lost.

    The default inner classifier is `NystroemRidge`, with `alpha` and `n_components`. Any other
    `estimator` is refitted for every row, class and fold, which is slow. The labels are in
    `transduction_`, and the inner classifier, refitted on them, predicts.

    >>> model = SafeLabelling().fit([[0], [1], [2], [7], [8], [9]], [0, 0, -1, -1, 1, 1])
    >>> model.transduction_.tolist()
    [0, 0, 0, 1, 1, 1]
    """

    def _fit(self, X: Floats, y: Ints) -> None:
        rng = generator(self.random_state)
        if len(self.classes_) == 1:
            self.transduction_ = self.classes_.repeat(len(y))
            return
        model = self._first_model(X, y, rng)
        y = label_safely(model, X, y, self.n_folds, self.accuracy == "pooled", rng)
        self.transduction_ = self.classes_[y]
        self.estimator_ = model.fit(X, y)

    def _scores(self, X: Floats) -> Floats:
        scores = class_scores(self.estimator_, X)
        return np.eye(len(self.classes_))[self.estimator_.predict(X)] if scores is None else scores


def label_safely(
    model: Any, X: Floats, y: Ints, n_folds: int, pooled: bool, rng: np.random.Generator
) -> Ints:
    """A class for every row. `model` has been fitted on the labelled ones."""
    labelled, unlabelled = np.flatnonzero(y != UNLABELLED), np.flatnonzero(y == UNLABELLED)
    if not len(unlabelled):
        return y
    # Dealt to the folds class by class, the labelled rows leave each class in every training part.
    labelled = rng.permutation(labelled)
    labelled = labelled[y[labelled].argsort(kind="stable")]
    if (scores := class_scores(model, X[unlabelled])) is not None:
        ranked = np.sort(scores, axis=1)
        unlabelled = unlabelled[(ranked[:, -2] - ranked[:, -1]).round(10).argsort(kind="stable")]
    order = np.concatenate([labelled, unlabelled])
    problem = X[order], y[order], np.arange(len(y)) % n_folds, n_folds, pooled
    y = y.copy()
    if isinstance(model, NystroemRidge):
        y[order] = model.label_in_turn(*problem)
    else:
        y[order] = label_by_refitting(model, *problem)
    return y


def label_by_refitting(
    model: Any, X: Floats, y: Ints, folds: Ints, n_folds: int, pooled: bool
) -> Ints:
    """Algorithm 2, to the letter. The labelled rows come first, the others in their turn."""
    y = y.copy()
    classes = range(y.max() + 1)

    def predict(train: Ints, rows: Ints) -> Ints:
        learner = clone(model) if np.ptp(y[train]) else DummyClassifier()
        return learner.fit(X[train], y[train]).predict(X[rows])

    def summed_accuracy(rows: Ints) -> float:
        parts = [(rows[folds[rows] != f], rows[folds[rows] == f]) for f in range(n_folds)]
        right = [predict(train, held) == y[held] for train, held in parts if len(held)]
        return sum(hits.sum() if pooled else hits.mean() for hits in right)

    for row in np.flatnonzero(y == UNLABELLED):
        rows = np.arange(row + 1)
        current = predict(rows[:-1], rows[-1:])[0]
        best, best_sum = current, -1.0
        for label in (current, *(other for other in classes if other != current)):
            y[row] = label
            if (total := summed_accuracy(rows)) > best_sum + TIE:
                best, best_sum = label, total
        y[row] = best
    return y
