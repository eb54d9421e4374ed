"""What the methods share that make any classifier learn from unlabelled rows."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import clone
from sklearn.utils import Tags
from sklearn.utils.metaestimators import available_if

from imbrun.arrays import Floats
from imbrun.methods.abilities import abilities
from imbrun.methods.base import Classifier, seeded_copy
from imbrun.methods.class_weights import weights_by_position
from imbrun.methods.parameters import InnerClassifier, parameters


def _inner_has(name: str) -> Callable[[Wrapper], bool]:
    return lambda wrapper: hasattr(wrapper._inner(), name)


@parameters
class Wrapper(Classifier):
    """A semi-supervised method around a classifier. A subclass writes `_fit` and `_output`.

    Parameters
    ----------
    estimator : classifier or None, default=None
        The classifier that is trained. None means scikit-learn's `LogisticRegression`. Its
        `class_weight` goes by the labels in `y`, and "balanced" also counts the guessed labels.
    """

    takes_unlabelled = True

    estimator: InnerClassifier = None

    @available_if(_inner_has("predict_proba"))  # type: ignore[untyped-decorator]
    def predict_proba(self, X: ArrayLike) -> Floats:
        """For each row, the probability of each class of `classes_`."""
        return self._output(self._check_rows(X), "predict_proba")

    @available_if(_inner_has("decision_function"))  # type: ignore[untyped-decorator]
    def decision_function(self, X: ArrayLike) -> Floats:
        """The decision values, in the form that the classifier gives them."""
        return self._output(self._check_rows(X), "decision_function")

    def _output(self, X: Floats, method: str) -> Floats:
        """What the fitted classifiers together give for their method of this name."""
        raise NotImplementedError

    def _inner(self) -> Any:
        if self.estimator is not None:
            return self.estimator
        from sklearn.linear_model import LogisticRegression

        return LogisticRegression()

    def _new_model(self, rng: np.random.Generator | None = None) -> Any:
        """An unfitted classifier for classes that are numbered from 0, perhaps with a new seed."""
        inner = self._inner()
        if rng is not None and hasattr(inner, "get_params"):
            model = seeded_copy(inner, rng)
        else:
            model = clone(inner, safe=False)  # A user's class need not be scikit-learn's.
        if isinstance(getattr(model, "class_weight", None), dict):
            model.class_weight = weights_by_position(model.class_weight, self.classes_)
        return model

    def _note_fallbacks_of(self, *models: Any) -> None:
        noted = [text for model in models for text in getattr(model, "fallbacks_", [])]
        self.fallbacks_ += dict.fromkeys(noted)

    def _allows_nan(self) -> bool:
        return abilities(self._inner()).missing_values

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.classifier_tags.multi_class = abilities(self._inner()).multi_class
        return tags
