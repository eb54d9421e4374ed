"""Class weights for any classifier that takes row weights."""

from __future__ import annotations

from typing import Any, Literal, Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator, clone
from sklearn.utils import Tags, get_tags

from imbrun.arrays import UNLABELLED, Floats, Ints, Labels
from imbrun.methods.abilities import abilities
from imbrun.methods.base import class_counts, number_classes, number_labelled
from imbrun.methods.parameters import (
    Estimator,
    InnerClassifier,
    Positive,
    check_parameters,
    parameters,
)
from imbrun.methods.sklearn_bases import ClassifierMixin

ClassWeight = Literal["balanced"] | dict[Any, Positive] | None


def row_weights(class_weight: ClassWeight, classes: Labels, y: Ints) -> Floats:
    """The weight of each row's class, by its position in `classes`. An unlabelled row gets 1.

    >>> row_weights("balanced", np.array(["a", "b"]), np.array([0, 0, 1, -1])).tolist()
    [0.75, 0.75, 1.5, 1.0]
    """
    if class_weight is None:
        return np.ones(len(y))
    if class_weight == "balanced":
        counts = class_counts(y, len(classes))
        weights = counts.mean() / counts
    else:
        by_position = weights_by_position(class_weight, classes)
        weights = np.array(list(by_position.values()), float)
    return np.where(y == UNLABELLED, 1.0, weights[y])


def weights_by_position(class_weight: dict[Any, float], classes: Labels) -> dict[int, float]:
    """The weight of each of `classes`, which is 1 unless given.

    As in scikit-learn, a label that is no class is taken for a slip unless every class is named.
    """
    labels = classes.tolist()
    unknown = [label for label in class_weight if label not in labels]
    if unknown and any(label not in class_weight for label in labels):
        raise ValueError(f"class_weight names {unknown[0]!r}, but the classes are {labels}.")
    return {position: class_weight.get(label, 1) for position, label in enumerate(labels)}


@parameters
class ClassWeighted(ClassifierMixin, Estimator):
    """A classifier that is fitted with a weight for each class, as row weights.

    Its other methods and attributes, such as `predict`, are those of the classifier.

    Parameters
    ----------
    estimator : classifier
        One whose `fit` takes `sample_weight`.
    class_weight : "balanced", dict or None, default="balanced"
        A weight for each class label. "balanced" gives all classes the same total weight.

    Attributes
    ----------
    estimator_ : classifier
        The fitted classifier.

    Examples
    --------
    >>> from sklearn.naive_bayes import GaussianNB
    >>> model = ClassWeighted(estimator=GaussianNB()).fit([[0], [1], [2], [9]], list("aaab"))
    >>> model.class_prior_.tolist()
    [0.5, 0.5]
    """

    estimator: InnerClassifier
    class_weight: ClassWeight = "balanced"

    def fit(self, X: ArrayLike, y: ArrayLike, sample_weight: ArrayLike | None = None) -> Self:
        """Fit the classifier. A row counts by its class's weight times its own."""
        check_parameters(self)
        number = number_labelled if self.takes_unlabelled else number_classes
        weights = row_weights(self.class_weight, *number(np.asarray(y)))
        if sample_weight is not None:
            weights *= np.asarray(sample_weight)
        self.estimator_ = clone(self.estimator, safe=False)
        self.estimator_.fit(X, y, sample_weight=weights)
        return self

    @property
    def takes_unlabelled(self) -> bool:
        """Whether the classifier learns from rows whose label is -1."""
        return abilities(self.estimator).unlabelled

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_") or name in ("estimator", "estimator_"):
            raise AttributeError(name)
        return getattr(vars(self).get("estimator_", self.estimator), name)

    def __sklearn_tags__(self) -> Tags:
        if isinstance(self.estimator, BaseEstimator):
            return get_tags(self.estimator)
        return super().__sklearn_tags__()
