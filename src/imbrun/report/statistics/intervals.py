"""The 95% interval of a cell's score, from its splits or from resamples of its one test set."""

import numpy as np

from imbrun.arrays import Floats
from imbrun.protocol.splits import Split
from imbrun.report.cells import CellResult
from imbrun.report.grouping import datasets_of, has_every_score
from imbrun.report.statistics.estimates import (
    Estimate,
    Interval,
    bootstrap_interval,
    corrected_mean,
)
from imbrun.study.metrics import MetricSpec
from imbrun.study.record import Record


def score_interval(record: Record, result: CellResult, metric: MetricSpec) -> Interval:
    """The interval of a cell's mean. A time has none, and nor has a cell that lacks a score."""
    label = metric.label
    if metric.is_time or not has_every_score(result, label):
        return Interval()
    if label in result.resampled:
        return bootstrap_interval(result.resampled[label], result.fewest_tested)
    [data] = datasets_of(record, [result])
    split = record.split(data)
    if is_pooled(split, result, label):
        return Interval()
    scores = by_split(split, result, label)
    if len(scores) < 2:
        return Interval()
    low, high = np.clip(over_splits(split, scores).interval, *metric.metric.bounds).tolist()
    return Interval(low, high)


def is_pooled(split: Split, result: CellResult, metric: str) -> bool:
    """Whether each score is of all the rows, so that their spread says nothing of other rows."""
    return split.pools_folds and metric in result.by_repeat


def by_split(split: Split, result: CellResult, metric: str) -> Floats:
    """A cell's score on each split. Repeats of the same split add no evidence, and are averaged."""
    scores = result.samples[metric]
    if split.is_random:
        return scores
    folds = np.delete(np.arange(result.done), result.gaps.get(metric, [])) % split.n_folds
    return np.array([scores[folds == fold].mean() for fold in np.unique(folds)])


def over_splits(split: Split, values: Floats) -> Estimate:
    """The mean of a value for each of two or more splits."""
    return corrected_mean(values, split.test_share / (1 - split.test_share))
