"""Choosing tuned values by cross-validation on the labelled training rows.

Each inner fold runs the whole method, so the rows that judge a candidate have been neither sampled
nor seen by its scaler and imputer.
"""

from dataclasses import dataclass, field
from typing import Any

import numpy as np

from imbrun.arrays import UNLABELLED, Floats, Ints
from imbrun.engine.fold import Fold, Problem
from imbrun.engine.pipeline import Prediction
from imbrun.methods.base import NotApplicableError
from imbrun.metrics.counts import areas, confusion
from imbrun.metrics.scores import METRICS, score
from imbrun.protocol.seeds import Seeds
from imbrun.protocol.splits import Scheme, split
from imbrun.study.method import THRESHOLD, Method, Tune, Tuning

_AREAS = ("roc_auc", "pr_auc")


@dataclass
class _Candidate:
    """A setting of a method, and what it said of the rows that each inner fold held out."""

    method: Method
    values: dict[str, Any]
    answers: list[tuple[Ints, Prediction]] = field(default_factory=list)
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
    _cross_validate(problem, visible, candidates, tuning.folds)

    faults = [
        c.error for c in candidates if c.error and not isinstance(c.error, NotApplicableError)
    ]
    if len(faults) == len(candidates):
        raise faults[0]
    fallbacks = [
        f"tuning: values that raised {type(fault).__name__} were passed over" for fault in faults
    ]

    judged = [_judge(candidate, method.threshold, tuning, n_classes) for candidate in candidates]
    merits = np.array([merit for merit, _ in judged]).round(12)
    at = int(np.nan_to_num(merits, nan=-np.inf).argmax())
    best, threshold = candidates[at], judged[at][1]
    if np.isnan(merits[at]):
        fallback = "tuning: inner folds gave no score, so the first values were used"
        return best.method._replace(threshold=threshold), {}, [*fallbacks, fallback]
    values = best.values | ({THRESHOLD: threshold} if isinstance(method.threshold, Tune) else {})
    return best.method._replace(threshold=threshold), values, fallbacks


def _cross_validate(
    problem: Problem, visible: Ints, candidates: list[_Candidate], n_folds: int
) -> None:
    X, _, categorical, groups, outer, copies = problem
    for fold in range(n_folds):
        seeds = Seeds(outer.seed("tuning"), 0, fold)
        train, test = split(visible, groups, None, Scheme(n_folds), seeds, copies)
        if not len(test) or (visible[train] == UNLABELLED).all():
            continue
        inner, labels = Fold(Problem(X[train], X[test], categorical, None, seeds)), visible[train]
        for candidate in (candidate for candidate in candidates if not candidate.error):
            try:
                candidate.answers.append((visible[test], inner.run(candidate.method, labels)[1]))
            except Exception as error:  # Such as a k above the rows of an inner fold.
                candidate.error = error


def _judge(
    candidate: _Candidate, threshold: float | Tune | None, tuning: Tuning, n_classes: int
) -> tuple[float, float | None]:
    """A candidate's merit, NaN if it has none, at the best of the thresholds allowed."""
    listed = threshold.values if isinstance(threshold, Tune) else (threshold,)
    first = listed[0] if listed else None
    scored = [
        (truth, scores)
        for truth, prediction in candidate.answers
        if (scores := prediction.scores_of_all(n_classes)) is not None
    ]
    by_area = tuning.metric in _AREAS
    if candidate.error or not (candidate.answers if threshold is None else scored):
        return np.nan, first

    if threshold is None:
        thresholds: Any = [None]
        counts = sum(confusion(truth, p.labels, n_classes) for truth, p in candidate.answers)
        confusions = np.array([counts])
    else:
        truth, scores = (np.concatenate(parts) for parts in zip(*scored, strict=True))
        thresholds = list(listed) or _between(scores[:, 1])
        confusions = _confusions(truth, scores[:, 1], np.array(thresholds))
    # An area ranks the candidates, but is the same at every threshold.
    settings = {"beta": tuning.beta} if tuning.beta else {}
    merits = score(
        tuning.metric if METRICS[tuning.metric].formula else "mcc", confusions, **settings
    )
    if not len(merits) or np.isnan(merits).any():
        return np.nan, first
    tied = np.flatnonzero(merits.round(12) == merits.round(12).max())
    best = tied[0 if listed else len(tied) // 2]
    return _mean_area(scored, tuning.metric) if by_area else merits[best], thresholds[best]


def _mean_area(scored: list[tuple[Ints, Floats]], name: str) -> float:
    found = [areas(truth, scores)[_AREAS.index(name)] for truth, scores in scored]
    defined = [area for area in found if area is not None]
    return sum(defined) / len(defined) if defined else np.nan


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
