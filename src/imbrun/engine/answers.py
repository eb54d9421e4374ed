"""What an estimator returns, as plain arrays. A user's may return anything."""

from typing import Any

import numpy as np

from imbrun.arrays import Floats, Ints


def as_rows(answer: Any, n_rows: int, width: int | None) -> Floats:
    """`n_rows` rows of numbers, each of this width if one is given."""
    dense = answer.toarray() if hasattr(answer, "toarray") else answer
    rows = np.require(np.asarray(dense), np.float64, ["C_CONTIGUOUS", "WRITEABLE"])
    if rows.ndim != 2 or len(rows) != n_rows:
        raise ValueError("the step must return a table with a row for each row or label")
    if width not in (None, rows.shape[1]):
        raise ValueError("the step must return as many columns as it got")
    return rows


def as_labels(answer: Any, n_rows: int | None, classes: Ints) -> Ints:
    """One of `classes` for each row."""
    labels = np.ravel(answer)
    if n_rows not in (None, len(labels)):
        raise ValueError("the step must return one label for each row")
    if not np.isin(labels, classes).all():
        raise ValueError("the step returned a label that is not among those it was given")
    return labels.astype(np.int64, copy=False)


def as_scores(answer: Any, n_rows: int, classifier: Any, classes: Ints) -> Floats | None:
    """A finite score for each row and each of `classes`, in their order."""
    if answer is None:
        return None
    scores = np.asarray(answer, np.float64)
    if scores.shape != (n_rows, len(classes)):
        raise ValueError("the classifier must give a score for each row and class")
    if not np.isfinite(scores).all():
        raise ValueError("the classifier gave a score that is not a finite number")
    own = getattr(classifier, "classes_", classes)
    return scores[:, np.argsort(own)] if len(own) == len(classes) else scores
