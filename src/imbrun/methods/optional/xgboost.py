"""XGBoost."""

from typing import Annotated, Any, Literal

import numpy as np
from pydantic import Field

from imbrun.arrays import Floats, Ints
from imbrun.methods.optional.base import LARGEST_LEAF_LIMIT, LibraryBooster
from imbrun.methods.optional.extra import import_extra
from imbrun.methods.parameters import NonNegative, Positive, parameters

#: The library's default for the least sum of second derivatives in a leaf.
_LEAF_WEIGHT = 1.0


@parameters
class XGBoost(LibraryBooster):
    """Regularised gradient-boosted trees, from the library XGBoost (Chen & Guestrin 2016).

    Parameters
    ----------
    learning_rate : float > 0, default=0.3
        The factor on each tree's values.
    reg_lambda : float >= 0, default=1.0
        The L2 penalty on the leaves' values.
    max_depth : int >= 0, default=6
        The greatest depth of a tree. 0 means no limit.
    min_child_weight : float >= 0 or "auto", default="auto"
        The least sum of second derivatives in a leaf. "auto" is the library's 1, but at most a
        quarter of n p (1 - p), for n rows of which the largest class has the share p.
    gamma : float >= 0, default=0.0
        A split must lower the loss by this much.
    max_delta_step : float >= 0, default=0.0
        The greatest size of a leaf's value. 0 means no limit.
    max_bin : int >= 2, default=256
        The largest number of bins for a feature's values.

    Notes
    -----
    It needs the extra `boosting`. Names and defaults are those of `xgboost.XGBClassifier`, with one
    departure. Of two classes, all rows together start with second derivatives of n p (1 - p), which
    is less than the minority's rows. With two of those, the library's limit of 1 a leaf allows no
    split, so that all rows would get one score; hence "auto".

    It runs on one thread, and compares values in single precision. For other parameters, name
    `xgboost.XGBClassifier` in the config.

    References
    ----------
    .. [1] Chen & Guestrin (2016). "XGBoost: a scalable tree boosting system". KDD, 785-794.

    Examples
    --------
    >>> from imbrun.methods import XGBoost
    >>> XGBoost().fit([[1], [2], [8], [9]], list("aabb")).predict([[1], [9]]).tolist()
    ['a', 'b']
    """

    learning_rate: Positive = 0.3
    reg_lambda: NonNegative = 1.0
    max_depth: Annotated[int, Field(ge=0)] = 6
    min_child_weight: NonNegative | Literal["auto"] = "auto"
    gamma: NonNegative = 0.0
    max_delta_step: NonNegative = 0.0
    max_bin: Annotated[int, Field(ge=2)] = 256

    def _train(self, X: Floats, y: Ints, weights: Floats, settings: dict[str, Any]) -> Any:
        xgboost = import_extra("xgboost")
        if self.min_child_weight == "auto":
            share = np.bincount(y, weights).max() / weights.sum()
            limit = LARGEST_LEAF_LIMIT * weights.sum() * share * (1 - share)
            settings["min_child_weight"] = min(_LEAF_WEIGHT, limit)
            if limit < _LEAF_WEIGHT:
                self.fallbacks_.append("min_child_weight was cut to suit the few rows")
        settings["objective"] = "binary:logistic" if len(self.classes_) == 2 else "multi:softprob"
        rows = xgboost.QuantileDMatrix(X, y, weight=weights, max_bin=self.max_bin, nthread=1)
        return xgboost.train(settings, rows, self.n_estimators)

    def _probabilities(self, X: Floats) -> Floats:
        return self.booster_.inplace_predict(X)
