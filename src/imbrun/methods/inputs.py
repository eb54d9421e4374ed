"""Checking an estimator's input.

scikit-learn's checks cost more than a small tree does. Arrays that they would pass unchanged, which
is what a study gives, go round them; anything else meets them, with their conversions and errors.
"""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from sklearn.utils.validation import check_is_fitted, validate_data

from imbrun.arrays import Floats, Labels


def training_rows(estimator: Any, X: ArrayLike, holes: bool) -> Floats:
    """The rows of a fit without labels. The estimator learns their width and column names."""
    if _ready(estimator, X, holes):
        estimator.n_features_in_ = np.shape(X)[1]
        return np.asarray(X)
    return validate_data(estimator, X, **_row_format(holes))


def training_set(
    estimator: Any, X: ArrayLike, y: ArrayLike, holes: bool, dtype: Any = np.float64
) -> tuple[Floats, Labels]:
    """The rows and labels of a fit. The estimator learns the width and column names."""
    whole_numbers = type(y) is np.ndarray and y.dtype.kind in "iub"
    if whole_numbers and _ready(estimator, X, holes) and np.shape(y) == np.shape(X)[:1]:
        estimator.n_features_in_ = np.shape(X)[1]
        return np.asarray(X), np.asarray(y)
    return validate_data(estimator, X, y, **_row_format(holes) | {"dtype": dtype})


def unseen_rows(estimator: Any, X: ArrayLike, holes: bool) -> Floats:
    """Rows for a fitted estimator, with the columns that it was fitted on."""
    if _ready(estimator, X, holes) and np.shape(X)[1] == vars(estimator).get("n_features_in_"):
        return np.asarray(X)
    check_is_fitted(estimator)
    return validate_data(estimator, X, reset=False, **_row_format(holes))


def _row_format(holes: bool) -> dict[str, Any]:
    """Rows always have one layout, so that each kernel is compiled once."""
    finite = "allow-nan" if holes else True
    return {"dtype": np.float64, "order": "C", "force_writeable": True, "ensure_all_finite": finite}


def _ready(estimator: Any, X: ArrayLike, holes: bool) -> bool:
    """Whether the rows have that layout already, and no column names are at stake."""
    return bool(
        type(X) is np.ndarray
        and X.dtype == np.float64
        and X.ndim == 2
        and X.size
        and X.flags.carray
        and "feature_names_in_" not in vars(estimator)
        and (not np.isinf(X).any() if holes else np.isfinite(X).all())
    )
