"""Safe labelling, the second stage of S2MAID."""

from typing import Annotated, Any, ClassVar, Literal

import numpy as np
from pydantic import Field
from sklearn.base import clone
from sklearn.dummy import DummyClassifier

from imbrun.arrays import UNLABELLED, Floats, Ints
from imbrun.methods.base import Classifier, MarginClassifier, class_scores, seeded_copy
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
class SafeLabellingBase(Classifier):
    """The parameters of safe labelling, and its inner classifier.

    Parameters
    ----------
    estimator : classifier or None, default=None
        The inner classifier, whose accuracy decides the labels. None means a class-weighted ridge
        regression on Nyström features of an RBF kernel, which is updated row by row. Any other is
        refitted for every unlabelled row, class and fold, which is slow.
    n_folds : int >= 2, default=5
        The number of folds over which the inner classifier's accuracy is cross-validated.
    accuracy : {"pooled", "fold_mean"}, default="pooled"
        "pooled" counts the correct rows of all folds together. "fold_mean" averages the folds'
        accuracies, as the paper does. The two agree if the folds have equal sizes. If not,
        "fold_mean" counts a row of a smaller fold for more, and that decides every tie.
    alpha : float > 0, default=0.1
        The ridge penalty of the default inner classifier.
    n_components : int >= 1, default=100
        The number of Nyström features of the default inner classifier.
    """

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
class SafeLabelling(SafeLabellingBase, MarginClassifier):
    """Give each unlabelled row the class that harms accuracy least (Zhao & Liu 2019, Algorithm 2).

    Mark unlabelled rows with -1 in `y`. Each of them in turn joins the labelled rows, is tried with
    each class, and keeps the one with the best cross-validated accuracy. The inner classifier is
    then refitted on all rows, and predicts.

    Attributes
    ----------
    transduction_ : ndarray of shape (n_samples,)
        The class of each training row, including the unlabelled ones.
    estimator_ : classifier
        The inner classifier, fitted on all rows.

    Notes
    -----
    The paper leaves the rest open, so these choices are ours: the inner classifier; taking the most
    confident rows first; adding rows to the folds in turn and leaving them there; and giving a tie
    to the current prediction.

    References
    ----------
    .. [1] Zhao & Liu (2019). "Semi-supervised classification based mixed sampling for imbalanced
       data". Open Physics 17(1). doi:10.1515/phys-2019-0103.

    Examples
    --------
    >>> from imbrun.methods import SafeLabelling
    >>> model = SafeLabelling().fit([[0], [1], [2], [7], [8], [9]], [0, 0, -1, -1, 1, 1])
    >>> model.transduction_.tolist()
    [0, 0, 0, 1, 1, 1]
    """

    quadratic_in: ClassVar[dict[str, int]] = {"rows": 90_000}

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
    # The labelled rows join the folds class by class, so that each class is spread over them.
    labelled = rng.permutation(labelled)
    labelled = labelled[y[labelled].argsort(kind="stable")]
    scores = class_scores(model, X[unlabelled])
    if scores is not None:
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
            total = summed_accuracy(rows)
            if total > best_sum + TIE:
                best, best_sum = label, total
        y[row] = best
    return y
