"""A metric that a user has written: `function(y_true, y_pred, y_score)`."""

from inspect import signature
from numbers import Real
from pathlib import Path

import numpy as np

from imbrun.arrays import Floats
from imbrun.errors import InputError
from imbrun.metrics.predictions import Predictions
from imbrun.study.user_code.plugins import Plugin, find_plugin, user_errors_explained


def find_metric(name: str, folder: Path) -> Plugin:
    """The function `file.py:name` or `package.module.name`, if it can be called as a metric."""
    function = find_plugin(name, folder, "function")
    try:
        signature(function.load()).bind("y_true", "y_pred", "y_score")
    except TypeError:
        raise InputError(
            f"a metric is called as {function.class_name}(y_true, y_pred, y_score), which {name} "
            "does not allow. Write a function with those three parameters."
        ) from None
    return function


def call_metric(function: Plugin, predictions: Predictions) -> Floats:
    """Its value on the test rows or, if they have weights, on each resample of them."""
    formula = function.load()
    scores = predictions.scores
    if scores is not None and predictions.n_classes == 2:
        scores = scores[:, 1]

    def of_rows(rows: np.ndarray) -> float:
        # Indexing copies, so the function cannot alter what the next metric will see.
        y_score = None if scores is None else scores[rows]
        with user_errors_explained(function.class_name):
            value = formula(predictions.truth[rows], predictions.predicted[rows], y_score)
        if value is not None and not isinstance(value, Real | np.bool_):
            kind = type(value).__name__
            raise InputError(f"{function.class_name} must return a number or None, not {kind}")
        return np.nan if value is None else float(value)

    def of_resample(times_drawn: Floats) -> float:
        rows = all_rows.repeat(times_drawn.astype(int))
        return of_rows(rows) if np.ptp(predictions.truth[rows]) else np.nan

    all_rows = np.arange(len(predictions.truth))
    if predictions.weights is None:
        # As with our own metrics, test rows of a single class define none.
        values = np.array(of_resample(np.ones(len(all_rows))))
    else:
        values = np.array([of_resample(column) for column in predictions.weights.T])
    return np.where(np.isfinite(values), values, np.nan)
