"""Choosing tuned values by cross-validation on the labelled training rows.

Each inner fold runs the whole method, so the rows that judge a candidate have been neither sampled
nor seen by its scaler and imputer.
"""

from dataclasses import dataclass, field
from typing import Any

import numpy as np

from imbrun.arrays import UNLABELLED, Floats, Ints
from imbrun.engine.fold import Fold, Problem
from imbrun.methods.base import NotApplicableError
from imbrun.metrics.counts import Counts
from imbrun.metrics.predictions import Predictions
from imbrun.metrics.table import METRICS, CountMetric
from imbrun.protocol.seeds import Seeds
from imbrun.protocol.splits import KFold, RowInfo
from imbrun.study.method import THRESHOLD, Method, Tune, Tuning

#: Merits that agree to so many decimals are equal.
_DECIMALS = 12


@dataclass
class _Candidate:
    """A setting of a method, and what it said of the rows that each inner fold held out."""

    method: Method
    values: dict[str, Any]
    folds: list[Predictions] = field(default_factory=list)
    #: What kept it from answering on some inner fold.
    error: Exception | None = None


def choose(
    problem: Problem, visible: Ints, method: Method, tuning: Tuning
) -> tuple[Method, dict[str, Any], list[str]]:
    """The best setting of the method, the first of equal ones, with its values and fallbacks."""
    candidates = [_Candidate(*candidate) for candidate in method.candidates()]
    n_classes = max(int(visible.max()) + 1, 2)
    if n_classes > 2 and method.threshold is not None:
        raise NotApplicableError("a threshold needs two classes")
    _cross_validate(problem, visible, candidates, tuning.folds, n_classes)

    faults = [
        c.error for c in candidates if c.error and not isinstance(c.error, NotApplicableError)
    ]
    if len(faults) == len(candidates):
        raise faults[0]
    fallbacks = [
        f"tuning: values that raised {type(fault).__name__} were passed over" for fault in faults
    ]

    judged = [_judge(candidate, method.threshold, tuning) for candidate in candidates]
    merits = np.array([merit for merit, _ in judged]).round(_DECIMALS)
    at = int(np.nan_to_num(merits, nan=-np.inf).argmax())
    best, threshold = candidates[at], judged[at][1]
    if np.isnan(merits[at]):
        fallback = "tuning: inner folds gave no score, so the first values were used"
        return best.method._replace(threshold=threshold), {}, [*fallbacks, fallback]
    values = best.values | ({THRESHOLD: threshold} if isinstance(method.threshold, Tune) else {})
    return best.method._replace(threshold=threshold), values, fallbacks


def _cross_validate(
    problem: Problem, visible: Ints, candidates: list[_Candidate], n_folds: int, n_classes: int
) -> None:
    X, info = problem.X_train, RowInfo(visible, problem.groups, problem.copies)
    for fold in range(n_folds):
        seeds = Seeds(problem.seeds.seed("tuning"), 0, fold)
        train, test = KFold(folds=n_folds).rows(info, seeds)
        if not len(test) or (visible[train] == UNLABELLED).all():
            continue
        inner = Fold(Problem(X[train], X[test], problem.categorical, seeds))
        for candidate in (candidate for candidate in candidates if not candidate.error):
            try:
                _, classifier = inner.fit(candidate.method, visible[train])
                answer = classifier.answer(inner.prepared(candidate.method).test)
                candidate.folds.append(answer.against(visible[test], n_classes))
            except Exception as error:  # Such as a k above the rows of an inner fold.
                candidate.error = error


def _judge(
    candidate: _Candidate, threshold: float | Tune | None, tuning: Tuning
) -> tuple[float, float | None]:
    """A candidate's merit, NaN if it has none, at the best of the thresholds allowed."""
    metric, settings = METRICS[tuning.metric], {"beta": tuning.beta} if tuning.beta else {}
    listed = threshold.values if isinstance(threshold, Tune) else (threshold,)
    first = listed[0] if listed else None
    if candidate.error or not candidate.folds:
        return np.nan, first
    if threshold is None:
        return metric.sign * metric.of_folds(candidate.folds, **settings), None
    scored = [
        (fold.truth, fold.scores[:, 1]) for fold in candidate.folds if fold.scores is not None
    ]
    if not scored:
        return np.nan, first

    truth, scores = (np.concatenate(parts) for parts in zip(*scored, strict=True))
    thresholds = list(listed) or _between(scores)
    counts = Counts(_confusions(truth, scores, np.array(thresholds)))
    # A metric of the scores, such as ROC AUC, ranks candidates but is the same at every threshold.
    chooser = metric if isinstance(metric, CountMetric) else METRICS["mcc"]
    assert isinstance(chooser, CountMetric)
    merits = chooser.sign * chooser.of_counts(counts, **settings)
    if not len(merits) or np.isnan(merits).any():
        return np.nan, first
    tied = np.flatnonzero(merits.round(_DECIMALS) == merits.round(_DECIMALS).max())
    best = tied[0 if listed else len(tied) // 2]
    if chooser is metric:
        return merits[best], thresholds[best]
    return metric.sign * metric.of_folds(candidate.folds), thresholds[best]


def _between(scores: Floats) -> list[float]:
    """A threshold in each gap between the scores."""
    distinct = np.unique(scores)
    return (distinct[:-1] / 2 + distinct[1:] / 2).tolist()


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
