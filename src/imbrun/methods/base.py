"""What our classifiers share: input is checked here, so that a subclass holds only its method."""

from __future__ import annotations

from typing import Any, ClassVar, Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import clone
from sklearn.utils import Tags, check_array
from sklearn.utils.multiclass import check_classification_targets

from imbrun.arrays import UNLABELLED, Floats, Ints, Labels
from imbrun.errors import NotApplicableError as NotApplicableError
from imbrun.methods.inputs import training_set, unseen_rows
from imbrun.methods.parameters import Estimator, check_parameters, draw_seed
from imbrun.methods.sklearn_bases import ClassifierMixin


class Classifier(ClassifierMixin, Estimator):
    """The base of our classifiers.

    A subclass writes `_fit` and `_scores`. Both get rows of floats, and `_fit` gets the classes
    numbered from 0.

    Attributes
    ----------
    classes_ : ndarray of shape (n_classes,)
        The class labels, sorted.
    """

    takes_unlabelled: ClassVar[bool] = False
    multi_class: ClassVar[bool] = True
    takes_holes: ClassVar[bool] = False
    #: Whether essential parts had to be rebuilt without the authors' full description.
    reconstructed: ClassVar[bool] = False

    classes_: Labels
    fallbacks_: list[str]

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        """Learn from the rows `X` and their classes `y`.

        For a semi-supervised method, -1 in `y` marks an unlabelled row.
        """
        self._fit(*self._check_training(X, y))
        return self

    def predict(self, X: ArrayLike) -> Labels:
        """The class with the highest score; of equal ones, the first."""
        winners = self._checked_scores(X).argmax(axis=1)
        return self.classes_[winners]

    def _fit(self, X: Floats, y: Ints) -> None:
        raise NotImplementedError

    def _scores(self, X: Floats) -> Floats:
        """A score for each row and class."""
        raise NotImplementedError

    def _check_training(self, X: ArrayLike, y: ArrayLike) -> tuple[Floats, Ints]:
        check_parameters(self)
        rows, labels = training_set(self, X, y, self._allows_nan())
        if self.takes_unlabelled:
            self.classes_, codes = number_labelled(labels)
        else:
            self.classes_, codes = number_classes(labels)
        if len(self.classes_) > 2 and not self.multi_class:
            raise ValueError(
                f"Only binary classification is supported. {type(self).__name__} got "
                f"{len(self.classes_)} classes."
            )
        self.fallbacks_ = []
        return rows, codes

    def _checked_scores(self, X: ArrayLike) -> Floats:
        rows = self._check_rows(X)
        return self._scores(rows) if len(self.classes_) > 1 else np.ones((len(rows), 1))

    def _check_rows(self, X: ArrayLike) -> Floats:
        return unseen_rows(self, X, self._allows_nan())

    def _allows_nan(self) -> bool:
        return self.takes_holes

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.classifier_tags.multi_class = self.multi_class
        tags.input_tags.allow_nan = self._allows_nan()
        return tags


class ProbabilityClassifier(Classifier):
    """A classifier whose scores are probabilities."""

    def predict_proba(self, X: ArrayLike) -> Floats:
        """For each row, the probability of each class of `classes_`."""
        return self._checked_scores(X)


class MarginClassifier(Classifier):
    """A classifier whose scores rank the classes, but are not probabilities."""

    def decision_function(self, X: ArrayLike) -> Floats:
        """A score for each class or, with two classes, the second one's lead over the first."""
        scores = self._checked_scores(X)
        return scores[:, 1] - scores[:, 0] if scores.shape[1] == 2 else scores


class WeightedClassifier(Classifier):
    """A classifier that takes row weights. A subclass writes `_fit_weighted`."""

    def fit(self, X: ArrayLike, y: ArrayLike, sample_weight: ArrayLike | None = None) -> Self:
        """Learn from the rows `X` and their classes `y`, each row counting by its weight."""
        rows, codes = self._check_training(X, y)
        self._fit_weighted(rows, codes, _check_weights(sample_weight, len(rows)))
        return self

    def _fit_weighted(self, X: Floats, y: Ints, weights: Floats) -> None:
        raise NotImplementedError


def _check_weights(sample_weight: ArrayLike | None, n_rows: int) -> Floats:
    if sample_weight is None:
        return np.ones(n_rows)
    weights = np.array(sample_weight, dtype=np.float64)
    if not (np.isfinite(weights) & (weights >= 0)).all():
        check_array(weights, ensure_2d=False, ensure_non_negative=True, input_name="sample_weight")
    if weights.shape != (n_rows,):
        raise ValueError(f"sample_weight has shape {weights.shape}, but there are {n_rows} rows.")
    if not weights.any():
        raise ValueError("Sample weights must contain at least one non-zero number.")
    return weights


def number_classes(y: Labels) -> tuple[Labels, Ints]:
    """The sorted classes, and each row's number among them."""
    if y.dtype == np.int64 and len(y) and 0 <= y.min() <= y.max() < len(y):
        present = np.bincount(y) > 0  # Counting spares a sort.
        return present.nonzero()[0], (present.cumsum() - 1)[y]
    if y.dtype.kind not in "iub":
        check_classification_targets(y)
    return np.unique(y, return_inverse=True)


def number_labelled(y: Labels) -> tuple[Labels, Ints]:
    """As `number_classes`, but unlabelled rows are of no class and keep their mark."""
    if y.dtype.kind in "biuf":
        labelled = y != UNLABELLED
    else:  # Among names, NumPy and the readers of files turn the mark into text.
        labelled = ~np.isin(y.astype(str), [str(UNLABELLED), str(float(UNLABELLED))])
    if not labelled.any():
        raise ValueError(f"Every row has the label {UNLABELLED}, which means unlabelled.")
    codes = np.full(len(y), UNLABELLED)
    classes, codes[labelled] = number_classes(y[labelled])
    if len(classes) == 1 and not labelled.all():
        raise ValueError(
            f"The label {UNLABELLED} means unlabelled, so y has only one class, {classes[0]}. "
            f"If {UNLABELLED} is a class, give it another label, such as 0. If not, label some "
            "rows of a second class."
        )
    return classes, codes


def class_counts(y: Ints, n_classes: int) -> Ints:
    """The labelled rows of each class."""
    return np.bincount(y[y != UNLABELLED], minlength=n_classes)


def rarest(counts: Ints) -> int:
    """The minority class. Of equally small ones it is the last, where a positive class stands."""
    return len(counts) - 1 - int(counts[::-1].argmin())


def seeded_copy(estimator: Any, rng: np.random.Generator) -> Any:
    """An unfitted copy of `estimator` with every `random_state` in it drawn from `rng`."""
    copy = clone(estimator)
    names = [name for name in copy.get_params() if name.split("__")[-1] == "random_state"]
    return copy.set_params(**{name: draw_seed(rng) for name in names})


def class_scores(classifier: Any, X: Floats) -> Floats | None:
    """Any fitted classifier's score for each row and class, or None if it gives no scores."""
    if hasattr(classifier, "predict_proba"):
        return classifier.predict_proba(X)
    if hasattr(classifier, "decision_function"):
        scores = classifier.decision_function(X)
        return np.column_stack([-scores, scores]) if scores.ndim == 1 else scores
    return None
