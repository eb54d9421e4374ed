"""The points of a line figure, each with its standard error, and the notes that explain them."""

import math
from collections import defaultdict
from typing import NamedTuple

import numpy as np

from imbrun.arrays import Floats
from imbrun.report.cells import CellResult
from imbrun.report.labels import Labels
from imbrun.report.notes.protocol import protocol_note
from imbrun.report.notes.trials import gap_notes
from imbrun.report.published import Published
from imbrun.report.statistics.means import Mean, Means, mean_over_data_sets
from imbrun.study.record import Record, Value
from imbrun.study.views.figures import LineSpec
from imbrun.words import some

_BAND_OF_MEANS = (
    "The band is one standard error across data sets, after each one's own level is taken out "
    "(Cousineau–Morey). It is for comparing points, and does not say how well "
    "other data would score."
)


class Estimate(NamedTuple):
    """NaN stands for what is unknown."""

    #: Its place on each axis, `metric` among them.
    axes: dict[str, Value]
    mean: float
    error: float
    printed: float


def cell_estimates(
    record: Record, spec: LineSpec, results: list[CellResult], published: Published
) -> tuple[list[Estimate], list[str]]:
    """A point for each cell and metric."""
    estimates = []
    for metric in Labels(record, spec).metrics:
        for result in results:
            axes = result.axes | {"metric": metric}
            found = published.beside(axes, spec.name)
            printed = found.value if found else math.nan
            estimates.append(Estimate(axes, *_score(result, metric), printed))
    notes = [protocol_note(record, results, "Means with a band of one standard error over")]
    if any(result.resampled for result in results):
        notes.append("With a single split, the error is from a bootstrap of the test rows.")
    return estimates, [*notes, *gap_notes(results)]


def _score(result: CellResult, metric: str) -> tuple[float, float]:
    """The mean and its standard error, if the cell is complete."""
    if not result.complete or metric not in result.samples:
        return math.nan, math.nan
    mean, spread = result.score(metric)
    if metric in result.resampled:
        return mean, float(np.nanstd(result.resampled[metric], ddof=1))
    return mean, spread / math.sqrt(len(result.samples[metric]))


def mean_estimates(
    record: Record, spec: LineSpec, results: list[CellResult], published: Published
) -> tuple[list[Estimate], list[str]]:
    """A point for each mean over the data sets. All those of a metric are over the same ones."""
    labels, estimates = Labels(record, spec), []
    titles_of_note = defaultdict(list)
    for metric in labels.metrics:
        found = mean_over_data_sets(record, results, metric)
        for mean, error in zip(found.means, _errors(found.means), strict=True):
            axes, printed = mean.axes | {"metric": metric}, mean.printed(published, spec.name)
            estimates.append(Estimate(axes, mean.value, error, printed))
        for note in _mean_notes(found, labels, [*spec.lines, spec.x]):
            titles_of_note[note].append(labels.label("metric", metric))
    notes = [
        note if len(titles) == len(labels.metrics) else f"{note[:-1]} ({some(titles)})."
        for note, titles in titles_of_note.items()
    ]
    notes.append(protocol_note(record, results, "A data set's score is the mean over"))
    if not all(math.isnan(estimate.error) for estimate in estimates):
        notes.append(_BAND_OF_MEANS)
    return estimates, notes


def _mean_notes(found: Means, labels: Labels, placed: list[str]) -> list[str]:
    if not found.datasets:
        return ["There are no means, as no data set is complete for every point.", *found.notes]
    if len(found.datasets) == 1:
        opening = f"Only one data set counts: {found.datasets[0]}."
    else:
        opening = f"Each point is the mean over the same {len(found.datasets)} data sets."
    notes = [opening, *found.notes]
    gaps = [tuple(map(mean.axes.get, placed)) for mean in found.means if not mean.cells]
    if gaps:
        names = dict.fromkeys(labels.phrase(placed, gap) for gap in gaps)
        notes.append(f"Not drawn, as it is complete on no data set: {some(names, '; ')}.")
    return notes


def _errors(means: list[Mean]) -> list[float]:
    """The standard error of each of these means."""
    scored = [mean.scores for mean in means if mean.cells]
    if len(scored) < 2 or len(scored[0]) < 2:
        return [math.nan] * len(means)
    errors = iter(paired_errors(np.array(scored)).tolist())
    return [next(errors) if mean.cells else math.nan for mean in means]


def paired_errors(scores: Floats) -> Floats:
    """Cousineau–Morey standard errors of the rows' means. A column is a data set.

    Some data sets are easy for every method and some hard. That spread says nothing about the
    differences between the points, and a plain standard error would consist of little else.

    >>> paired_errors(np.array([[0.25, 0.75], [0.5, 1.0]])).tolist()
    [0.0, 0.0]
    """
    n_points, n_data_sets = scores.shape
    variances = (scores - scores.mean(axis=0)).var(axis=1, ddof=1) * n_points / (n_points - 1)
    return np.sqrt(variances / n_data_sets)
