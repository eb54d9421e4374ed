"""Choosing a threshold by the scores of the rows that inner folds held out."""

from dataclasses import replace

import numpy as np

from imbrun.arrays import Floats, Ints
from imbrun.metrics.counts import Counts
from imbrun.metrics.predictions import Predictions
from imbrun.metrics.table import CountMetric, RowMetric
from imbrun.study.metrics import MetricSpec

#: Merits that agree to so many decimals are equal.
DECIMALS = 12
#: A user's function is called once for each threshold, so it tries at most so many.
_MOST_CALLS = 500


def best_threshold(
    folds: list[Predictions], listed: list[float], spec: MetricSpec
) -> tuple[float, float] | None:
    """The merit and the value of the best threshold, if the rows can tell.

    Of equally good ones it is the first listed or, if none are listed, the middle one.
    """
    scored = [(fold.truth, fold.scores) for fold in folds if fold.scores is not None]
    if not scored:
        return None
    truth, scores = (np.concatenate(parts) for parts in zip(*scored, strict=True))
    thresholds = np.array(listed) if listed else _between(scores[:, 1])
    counts = Counts(_confusions(truth, scores[:, 1], thresholds))
    if not len(thresholds) or not counts.defined.all():
        return None

    def best(merits: Floats) -> int:
        rounded = np.nan_to_num(merits, nan=-np.inf).round(DECIMALS)
        tied = np.flatnonzero(rounded == rounded.max())
        return int(tied[0 if listed else len(tied) // 2])

    def threshold(at: int) -> float:
        return listed[at] if listed else float(thresholds[at])

    metric = spec.metric
    if isinstance(metric, CountMetric):
        merits = spec.sign * metric.of_counts(counts, **spec.settings)
        return merits[best(merits)], threshold(best(merits))
    assert isinstance(metric, RowMetric)
    if metric.reads_predicted:
        pooled = Predictions(truth, truth, scores, n_classes=2)
        merits = spec.sign * _at_thresholds(metric, pooled, thresholds, counts)
        merit = merits[best(merits)]
        if (merits < merit).any():
            return merit, threshold(best(merits))
    else:
        merit = spec.sign * metric.of_folds(folds, **spec.settings)
    # The metric, such as ROC AUC, ranks the candidates but is the same at every threshold.
    return merit, threshold(best(metric.of_threshold(counts, **spec.settings)))


def _at_thresholds(
    metric: RowMetric, predictions: Predictions, thresholds: Floats, counts: Counts
) -> Floats:
    """A metric at some of the thresholds, and NaN at the others.

    Of too many, half of those tried are spread evenly over the rows, and half over the positives.
    """
    tried = np.arange(len(thresholds))
    if len(tried) > _MOST_CALLS:
        before_a_positive = np.flatnonzero(np.diff(counts.hits[:, 1], append=0))
        tried = np.union1d(_evenly(tried), _evenly(before_a_positive))
    values = np.full(len(thresholds), np.nan)
    values[tried] = [metric.of_rows(_called_at(predictions, thresholds[at])) for at in tried]
    return values


def _evenly(places: Ints) -> Ints:
    n_kept = min(len(places), _MOST_CALLS // 2)
    return places[np.linspace(0, len(places) - 1, n_kept).round().astype(int)]


def _called_at(predictions: Predictions, threshold: float) -> Predictions:
    assert predictions.scores is not None
    return replace(predictions, predicted=(predictions.scores[:, 1] > threshold).astype(int))


def _between(scores: Floats) -> Floats:
    """A threshold in each gap between the scores."""
    distinct = np.unique(scores)
    return distinct[:-1] / 2 + distinct[1:] / 2


def _confusions(truth: Ints, scores: Floats, thresholds: Floats) -> Ints:
    """The confusion matrix at each threshold.

    >>> _confusions(np.array([0, 0, 1]), np.array([0.1, 0.6, 0.9]), np.array([0.5])).tolist()
    [[[1, 1], [0, 1]]]
    """
    confusions = np.empty((len(thresholds), 2, 2), np.int64)
    for label in (0, 1):
        own = np.sort(scores[truth == label])
        confusions[:, label, 0] = own.searchsorted(thresholds, side="right")
        confusions[:, label, 1] = len(own) - confusions[:, label, 0]
    return confusions
