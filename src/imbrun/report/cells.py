"""The trials of a cell, as means and counts."""

import math
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field

import numpy as np

from imbrun.arrays import Floats
from imbrun.metrics.counts import Counts
from imbrun.metrics.packing import unpack_resampled
from imbrun.metrics.predictions import Predictions
from imbrun.metrics.table import CountMetric, RowMetric, TimeMetric
from imbrun.store import Trial
from imbrun.study.metrics import MetricSpec
from imbrun.study.record import Value
from imbrun.study.views.selection import selector
from imbrun.study.views.specs import Selection

_NOT_YET = "it has not been computed for every trial, which the next run will do"


@dataclass
class CellResult:
    """A cell's scores, and all that a reader must know to trust them."""

    axes: dict[str, Value]
    planned: int
    #: The mean and the standard deviation of each metric, by its label; NaN where undefined.
    scores: dict[str, tuple[float, float]] = field(default_factory=dict)
    done: int = 0
    #: Why trials failed or were not applicable, and where they fell back, with their number.
    failed: Counter[str] = field(default_factory=Counter)
    not_applicable: Counter[str] = field(default_factory=Counter)
    fallbacks: Counter[str] = field(default_factory=Counter)
    pooled: bool = False
    #: The scores behind each mean: one a trial or, if pooled, one a repeat.
    samples: dict[str, Floats] = field(default_factory=dict)
    #: The metrics that have a sample a repeat, and the places at which a metric has none.
    by_repeat: frozenset[str] = frozenset()
    gaps: dict[str, list[int]] = field(default_factory=dict)
    #: The metrics that lack a value on test rows of several classes, where a rival may have one.
    own_gaps: set[str] = field(default_factory=set)
    #: How often inner cross-validation chose each value of each tuned parameter.
    tuned: dict[str, Counter[Value]] = field(default_factory=dict)
    #: The trials of repeats whose test rows have a single class, and so define no score.
    undefined: int = 0
    #: The trials that gave one class to all their test rows, of which there were several.
    one_class: int = 0
    #: The mean number of labelled training rows of each class.
    labelled: list[float] = field(default_factory=list)
    #: With a single split: each metric on each bootstrap resample of the test rows, NaN where it is
    #: not defined. All cells of a data set meet the same resamples, in the same order.
    resampled: dict[str, Floats] = field(default_factory=dict)
    #: With those, the fewest test rows, or groups of them, that any tested class has.
    fewest_tested: int = 0
    #: Why a metric has no value here, by its label, and what a user's functions have raised.
    unscored: dict[str, str] = field(default_factory=dict)
    metric_errors: set[str] = field(default_factory=set)
    #: Reads the predictions of the finished trials from the store, in order: none if not all kept.
    predictions: Callable[[], list[Predictions]] = list

    @property
    def complete(self) -> bool:
        """Whether every planned trial is in the scores."""
        return 0 < self.planned == self.done and not self.undefined

    def score(self, metric: str) -> tuple[float, float]:
        """The mean and the standard deviation of a metric."""
        return self.scores.get(metric, (np.nan, np.nan))


def selected(view: Selection, results: list[CellResult]) -> list[CellResult]:
    """The cells of a table, a figure or a verdict."""
    is_selected = selector(view.where, (result.axes for result in results))
    return [result for result in results if is_selected(result.axes)]


def trial_scores(trials: list[Trial], metrics: list[MetricSpec]) -> dict[str, Floats]:
    """Each metric of each of these finished trials."""
    if not trials:
        return {}
    counts = Counts(np.array([trial.outcome.confusion for trial in trials]))
    return {spec.label: _values(spec, counts, trials) for spec in metrics}


def _values(spec: MetricSpec, counts: Counts, trials: list[Trial]) -> Floats:
    """A metric of each confusion matrix if it follows from those, and else of each trial."""
    metric = spec.metric
    if isinstance(metric, CountMetric):
        return metric.of_counts(counts, **spec.settings)
    if isinstance(metric, TimeMetric):
        times = [[getattr(trial.outcome, part) for trial in trials] for part in metric.parts]
        return np.array(times, dtype=float).sum(axis=0)
    key = spec.key
    return np.array([trial.outcome.scores.get(key) for trial in trials], dtype=float)


def _why_unscored(spec: MetricSpec, done: list[Trial]) -> str | None:
    """Why some trial lacks a metric. A mean of the others alone could mislead, so there is none."""
    if not isinstance(spec.metric, RowMetric):
        return None
    key = spec.key
    for outcome in (trial.outcome for trial in done):
        if key not in outcome.scores:
            return outcome.undefined.get(key) or outcome.metric_errors.get(key) or _NOT_YET
    return None


def _add_resamples(result: CellResult, metrics: list[MetricSpec], done: list[Trial]) -> None:
    """Each metric on each resample of the test rows, as the mean over the repeats."""
    result.fewest_tested = done[0].outcome.fewest_tested
    for spec in metrics:
        packed = [trial.outcome.resampled.get(spec.key, "") for trial in done]
        if all(packed) and spec.label in result.scores:
            result.resampled[spec.label] = np.mean([unpack_resampled(p) for p in packed], axis=0)


def summarise(
    axes: dict[str, Value],
    planned: int,
    trials: list[Trial],
    metrics: list[MetricSpec],
    scores: dict[str, Floats] | None = None,
    *,
    single_split: bool = False,
) -> CellResult:
    """The result of a cell that should have `planned` trials and has these.

    `scores` are the `trial_scores` of the finished ones, if the caller has them already.
    """
    done = [trial for trial in trials if trial.status == "done"]
    result = CellResult(
        axes,
        planned,
        done=len(done),
        failed=Counter(str(t.outcome.reason) for t in trials if t.status == "failed"),
        not_applicable=Counter(
            str(t.outcome.reason) for t in trials if t.status == "not applicable"
        ),
        fallbacks=Counter(fallback for trial in done for fallback in trial.outcome.fallbacks),
    )
    if not done:
        return result
    result.labelled = np.array([trial.outcome.labelled for trial in done]).mean(axis=0).tolist()
    confusions = np.array([trial.outcome.confusion for trial in done])
    called = confusions.sum(axis=1)
    result.one_class = int((((called > 0).sum(axis=1) == 1) & (called.sum(axis=1) > 1)).sum())
    # A fold without a class would score a perfect model 0 for it.
    result.pooled = not confusions.sum(axis=2).all()
    tests_several = (confusions.sum(axis=2) > 0).sum(axis=1) > 1
    if result.pooled:
        _, firsts, sizes = np.unique(
            [t.repeat for t in done], return_index=True, return_counts=True
        )
        confusions = np.add.reduceat(confusions, firsts)
        result.undefined = int(sizes[(confusions.sum(axis=2) > 0).sum(axis=1) < 2].sum())
        pooled = Counts(confusions)
        scores = {spec.label: _values(spec, pooled, done) for spec in metrics}
        result.by_repeat = frozenset(m.label for m in metrics if isinstance(m.metric, CountMetric))
    result.unscored = {s.label: why for s in metrics if (why := _why_unscored(s, done))}
    result.metric_errors = {
        error for t in done for s in metrics if (error := t.outcome.metric_errors.get(s.key))
    }
    for label, values in (scores or trial_scores(done, metrics)).items():
        if label in result.unscored:
            continue
        if (gaps := np.isnan(values)).any():
            if label not in result.by_repeat and (gaps & tests_several).any():
                result.own_gaps.add(label)
            result.gaps[label], values = np.flatnonzero(gaps).tolist(), values[~gaps]
        if n := len(values):
            deviations = values - (mean := float(values.sum()) / n)
            spread = math.sqrt((deviations * deviations).sum() / (n - 1)) if n > 1 else math.nan
            result.scores[label], result.samples[label] = (mean, spread), values
    if single_split:
        _add_resamples(result, metrics, done)
    for trial in done:
        for name, value in trial.outcome.tuned.items():
            chosen = value if isinstance(value, Value) else str(value)
            result.tuned.setdefault(name, Counter())[chosen] += 1
    return result
