"""Checking an estimator's input.

scikit-learn's checks cost more than a small tree does. So they are skipped for arrays that they
would pass unchanged, such as those of a study. Any other input gets their conversions and errors.
"""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from sklearn.utils.validation import check_is_fitted, validate_data

from imbrun.arrays import Floats, Labels


def training_rows(estimator: Any, X: ArrayLike, allow_nan: bool) -> Floats:
    """The rows of a fit without labels. The estimator learns their width and column names."""
    if _ready(estimator, X, allow_nan):
        estimator.n_features_in_ = np.shape(X)[1]
        return np.asarray(X)
    return validate_data(estimator, X, **_row_format(allow_nan))


def training_set(
    estimator: Any, X: ArrayLike, y: ArrayLike, allow_nan: bool, dtype: Any = np.float64
) -> tuple[Floats, Labels]:
    """The rows and labels of a fit. The estimator learns the width and column names."""
    whole_numbers = type(y) is np.ndarray and y.dtype.kind in "iub"
    if whole_numbers and _ready(estimator, X, allow_nan) and np.shape(y) == np.shape(X)[:1]:
        estimator.n_features_in_ = np.shape(X)[1]
        return np.asarray(X), np.asarray(y)
    return validate_data(estimator, X, y, **_row_format(allow_nan) | {"dtype": dtype})


def unseen_rows(estimator: Any, X: ArrayLike, allow_nan: bool) -> Floats:
    """Rows for a fitted estimator, with the columns that it was fitted on."""
    if _ready(estimator, X, allow_nan) and np.shape(X)[1] == vars(estimator).get("n_features_in_"):
        return np.asarray(X)
    check_is_fitted(estimator)
    return validate_data(estimator, X, reset=False, **_row_format(allow_nan))


def _row_format(allow_nan: bool) -> dict[str, Any]:
    """Rows always have one layout, so that each kernel is compiled once."""
    finite = "allow-nan" if allow_nan else True
    return {"dtype": np.float64, "order": "C", "force_writeable": True, "ensure_all_finite": finite}


def _ready(estimator: Any, X: ArrayLike, allow_nan: bool) -> bool:
    """Whether the rows have that layout already, and there are no column names to check."""
    return bool(
        type(X) is np.ndarray
        and X.dtype == np.float64
        and X.ndim == 2
        and X.size
        and X.flags.carray
        and "feature_names_in_" not in vars(estimator)
        and (not np.isinf(X).any() if allow_nan else np.isfinite(X).all())
    )
