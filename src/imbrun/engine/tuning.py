"""Choosing tuned values by cross-validation on the labelled training rows.

Each inner fold runs the whole method, so the rows that judge a candidate have been neither sampled
nor seen by its scaler and imputer.
"""

from dataclasses import dataclass, field
from typing import Any

import numpy as np

from imbrun.arrays import UNLABELLED, Ints
from imbrun.engine.fold import Fold, Problem
from imbrun.engine.threshold import DECIMALS, best_threshold
from imbrun.methods.base import NotApplicableError
from imbrun.metrics.predictions import Predictions
from imbrun.metrics.scores import UndefinedError
from imbrun.protocol.seeds import Seeds
from imbrun.protocol.splits import KFold, RowInfo
from imbrun.study.method import THRESHOLD, Method, Tune, Tuning
from imbrun.study.metrics import MetricSpec


@dataclass
class _Candidate:
    """A setting of a method, and what it said of the rows that each inner fold held out."""

    method: Method
    values: dict[str, Any]
    folds: list[Predictions] = field(default_factory=list)
    #: What kept it from answering on some inner fold.
    error: Exception | None = None
    #: Why the metric cannot judge its answers.
    undefined: str = ""


def choose(
    problem: Problem, visible: Ints, method: Method, tuning: Tuning
) -> tuple[Method, dict[str, Any], list[str]]:
    """The best setting of the method, the first of equal ones, with its values and fallbacks."""
    candidates = [_Candidate(*candidate) for candidate in method.candidates()]
    n_classes = max(int(visible.max()) + 1, 2)
    if n_classes > 2 and method.threshold is not None:
        raise NotApplicableError("a threshold needs two classes")
    if n_classes > 2 and tuning.metric.name == "cost":
        raise NotApplicableError("tuning for the cost needs two classes")
    _cross_validate(problem, visible, candidates, tuning.folds, n_classes)

    faults = [
        c.error for c in candidates if c.error and not isinstance(c.error, NotApplicableError)
    ]
    if len(faults) == len(candidates):
        raise faults[0]
    fallbacks = [
        f"tuning: values that raised {type(fault).__name__} were passed over" for fault in faults
    ]

    judged = [_judge(candidate, method.threshold, tuning.metric) for candidate in candidates]
    fallbacks += [
        f"tuning: {tuning.metric.label} could not judge values with which {why}"
        for why in dict.fromkeys(c.undefined for c in candidates if c.undefined)
    ]
    merits = np.array([merit for merit, _ in judged]).round(DECIMALS)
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
    candidate: _Candidate, threshold: float | Tune | None, spec: MetricSpec
) -> tuple[float, float | None]:
    """A candidate's merit, NaN if it has none, at the best of the thresholds allowed."""
    listed = threshold.values if isinstance(threshold, Tune) else (threshold,)
    first = listed[0] if listed else None
    if candidate.error or not candidate.folds:
        return np.nan, first
    try:
        if threshold is None:
            return spec.sign * spec.metric.of_folds(candidate.folds, **spec.settings), None
        return best_threshold(candidate.folds, list(listed), spec) or (np.nan, first)
    except UndefinedError as error:
        candidate.undefined = str(error)
        return np.nan, first
