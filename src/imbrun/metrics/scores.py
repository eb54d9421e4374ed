"""The metrics that need the test rows' scores.

Each gives a number or, of predictions with `weights`, one for each resample. That is NaN where the
rows do not define it.
"""

from collections.abc import Callable

import numpy as np

from imbrun.arrays import Floats
from imbrun.metrics.counts import Counts
from imbrun.metrics.predictions import Predictions

#: Probabilities may miss a sum of 1 by this much, as those of single precision do.
SUM_TOLERANCE = 1e-6
#: A specificity counts as reached if it falls short by less than rounding can explain.
_ROUNDING = 1e-12


class UndefinedError(Exception):
    """A method's answers are of a kind that has no such metric. The text says why."""


def roc_auc(predictions: Predictions) -> Floats:
    """The chance that a row of the class scores above another row, with half for a tie."""

    def of_class(hits: Floats, n_rows: Floats) -> Floats:
        found, false_alarms = hits.cumsum(axis=-1), n_rows - hits
        pairs = found[..., -1] * false_alarms.sum(axis=-1)
        return (false_alarms * (found - hits / 2)).sum(axis=-1) / pairs

    return _mean_over_classes(predictions, of_class)


def average_precision(predictions: Predictions) -> Floats:
    """The mean, over the rows of the class, of the precision among the rows that score as high."""

    def of_class(hits: Floats, n_rows: Floats) -> Floats:
        precisions = hits.cumsum(axis=-1) / np.maximum(n_rows.cumsum(axis=-1), 1)
        return (hits * precisions).sum(axis=-1) / hits.sum(axis=-1)

    return _mean_over_classes(predictions, of_class)


def sensitivity_at(predictions: Predictions, specificity: float) -> Floats:
    """The highest sensitivity of any threshold that keeps this specificity."""

    def of_class(hits: Floats, n_rows: Floats) -> Floats:
        false_alarms = (n_rows - hits).cumsum(axis=-1)
        is_allowed = 1 - false_alarms / false_alarms[..., -1:] >= specificity - _ROUNDING
        return (hits * is_allowed).sum(axis=-1) / hits.sum(axis=-1)

    return _mean_over_classes(predictions, of_class)


def sensitivity_if_specific(counts: Counts, specificity: float) -> Floats:
    """The sensitivity where the specificity is reached, and else minus what that falls short."""
    shortfall = specificity - counts.positive(counts.specificity)
    return np.where(shortfall > _ROUNDING, -shortfall, counts.positive(counts.sensitivity))


def brier(predictions: Predictions) -> Floats:
    """The mean squared error of the positive class's probability or, of more classes, of all."""
    errors = _probabilities(predictions).copy()
    errors[np.arange(len(errors)), predictions.truth] -= 1
    if predictions.n_classes == 2:
        errors = errors[:, 1:]
    return predictions.mean((errors**2).sum(axis=1))


def log_loss(predictions: Predictions) -> Floats:
    """The mean of -ln p, for the true class's probability p. A certain mistake counts as 36."""
    given = _probabilities(predictions)
    of_truth = given[np.arange(len(given)), predictions.truth]
    least = np.finfo(float).eps
    return predictions.mean(-np.log(of_truth.clip(least, 1 - least)))


def _probabilities(predictions: Predictions) -> Floats:
    scores = predictions.scores
    if scores is None or not predictions.probabilities:
        raise UndefinedError("the classifier gives no probabilities")
    if scores.min() < -SUM_TOLERANCE or abs(scores.sum(axis=1) - 1).max() > SUM_TOLERANCE:
        raise UndefinedError("the classifier's probabilities are negative, or do not sum to 1")
    if predictions.n_classes == 2:  # A store keeps only the second column.
        return np.column_stack([1 - scores[:, 1], scores[:, 1]])
    return scores


def _mean_over_classes(
    predictions: Predictions, of_class: Callable[[Floats, Floats], Floats]
) -> Floats:
    """The mean over the classes that have some of the rows, but not all."""
    if predictions.scores is None:
        raise UndefinedError("the classifier gives no scores")
    weights = predictions.weights
    total = n_defined = np.zeros(() if weights is None else weights.shape[1])
    with np.errstate(invalid="ignore", divide="ignore"):
        for hits, n_rows in predictions.rankings:
            n_own = hits.sum(axis=-1)
            is_defined = (n_own > 0) & (n_own < n_rows.sum(axis=-1))
            total = total + np.where(is_defined, of_class(hits, n_rows), 0)
            n_defined = n_defined + is_defined
        return total / n_defined
