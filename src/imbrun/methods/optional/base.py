"""What LightGBM and XGBoost share."""

from dataclasses import fields
from typing import Any

import numpy as np

from imbrun.arrays import Floats, Ints
from imbrun.methods.base import ProbabilityClassifier, WeightedClassifier
from imbrun.methods.class_weights import ClassWeight, row_weights
from imbrun.methods.parameters import (
    Count,
    NonNegative,
    Positive,
    Seed,
    Share,
    draw_seed,
    generator,
    parameters,
)

#: By default a leaf never has to hold more than this share of the training rows.
LARGEST_LEAF_LIMIT = 0.25


@parameters
class LibraryBooster(WeightedClassifier, ProbabilityClassifier):
    """Gradient-boosted trees from a library. A subclass writes `_train` and `_probabilities`.

    Parameters
    ----------
    n_estimators : int >= 1, default=100
        The number of rounds.
    learning_rate : float > 0, default=0.1
        The factor on each tree's values.
    subsample : float in (0, 1], default=1.0
        The share of the rows that a round draws.
    colsample_bytree : float in (0, 1], default=1.0
        The share of the features that a tree draws.
    reg_alpha : float >= 0, default=0.0
        The L1 penalty on the leaves' values.
    reg_lambda : float >= 0, default=0.0
        The L2 penalty on the leaves' values.
    class_weight : "balanced", dict or None, default=None
        A weight for each class label. "balanced" gives all classes the same total weight.

    Attributes
    ----------
    booster_ : Booster or None
        The library's model, which knows the classes by their positions in `classes_`. It is None
        if there was only one class.
    """

    takes_holes = True

    n_estimators: Count = 100
    learning_rate: Positive = 0.1
    subsample: Share = 1.0
    colsample_bytree: Share = 1.0
    reg_alpha: NonNegative = 0.0
    reg_lambda: NonNegative = 0.0
    class_weight: ClassWeight = None
    random_state: Seed = None

    def _fit_weighted(self, X: Floats, y: Ints, weights: Floats) -> None:
        # Both libraries know our parameters by these names.
        settings = {field.name: getattr(self, field.name) for field in fields(self)}
        for name in ("n_estimators", "class_weight", "random_state"):
            del settings[name]
        settings |= {"seed": draw_seed(generator(self.random_state)), "nthread": 1}
        if len(self.classes_) > 2:
            settings["num_class"] = len(self.classes_)
        weights = weights * row_weights(self.class_weight, self.classes_, y)
        self.booster_: Any = None
        if len(self.classes_) > 1:
            self.booster_ = self._train(X, y, weights, settings)

    def _scores(self, X: Floats) -> Floats:
        given = self._probabilities(X).astype(np.float64)
        if given.ndim == 1:
            return np.column_stack([1 - given, given])
        return given / given.sum(axis=1, keepdims=True)  # XGBoost's are in single precision.

    def _train(self, X: Floats, y: Ints, weights: Floats, settings: dict[str, Any]) -> Any:
        raise NotImplementedError

    def _probabilities(self, X: Floats) -> Floats:
        """Those of each class or, with two classes, of the second."""
        raise NotImplementedError
