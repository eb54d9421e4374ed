"""The points of a line figure, each with its standard error, and the notes that explain them."""

import math
from typing import NamedTuple

import numpy as np

from imbrun.arrays import Floats
from imbrun.report.cells import CellResult
from imbrun.report.grouping import has_every_score
from imbrun.report.labels import Labels
from imbrun.report.notes.protocol import protocol_note
from imbrun.report.notes.scope import scoped_notes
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


class PlacedScore(NamedTuple):
    """NaN stands for what is unknown."""

    #: Its place on each axis, `metric` among them.
    axes: dict[str, Value]
    mean: float
    error: float
    printed: float


def cell_estimates(
    record: Record, spec: LineSpec, results: list[CellResult], published: Published
) -> tuple[list[PlacedScore], list[str]]:
    """A point for each cell and metric."""
    estimates = []
    for metric in Labels(record, spec).metrics:
        for result in results:
            axes = result.axes | {"metric": metric}
            found = published.beside(axes, spec.name)
            printed = found.value if found else math.nan
            estimates.append(PlacedScore(axes, *_score(result, metric), printed))
    notes = [protocol_note(record, results, "Means with a band of one standard error over")]
    if any(result.resampled for result in results):
        notes.append("With a single split, the error is from a bootstrap of the test rows.")
    return estimates, [*notes, *gap_notes(results, spec.metric or [])]


def _score(result: CellResult, metric: str) -> tuple[float, float]:
    """The mean and its standard error, if the cell is complete."""
    if not has_every_score(result, metric):
        return math.nan, math.nan
    mean, spread = result.score(metric)
    if metric in result.resampled:
        return mean, float(np.nanstd(result.resampled[metric], ddof=1))
    return mean, spread / math.sqrt(len(result.samples[metric]))


def mean_estimates(
    record: Record, spec: LineSpec, results: list[CellResult], published: Published
) -> tuple[list[PlacedScore], list[str]]:
    """A point for each mean over the data sets. All those of a metric are over the same ones."""
    labels, estimates = Labels(record, spec), []
    notes_of = {}
    for metric in labels.metrics:
        found = mean_over_data_sets(record, results, metric)
        for mean, error in zip(found.means, _errors(found.means), strict=True):
            axes, printed = mean.axes | {"metric": metric}, mean.printed(published, spec.name)
            estimates.append(PlacedScore(axes, mean.value, error, printed))
        notes_of[labels.label("metric", metric)] = _mean_notes(found, labels, spec)
    notes = scoped_notes(notes_of)
    notes.append(protocol_note(record, results, "A data set's score is the mean over"))
    if not all(math.isnan(estimate.error) for estimate in estimates):
        notes.append(_BAND_OF_MEANS)
    return estimates, notes


def _mean_notes(found: Means, labels: Labels, spec: LineSpec) -> list[str]:
    if not found.datasets:
        return ["There are no means, as no data set is complete for every point.", *found.notes]
    if len(found.datasets) == 1:
        opening = f"Only one data set counts: {found.datasets[0]}."
    else:
        opening = f"Each point is the mean over the same {len(found.datasets)} data sets."
    notes = [opening, *found.notes]
    if gaps := _gaps(found.means, labels, spec):
        notes.append(f"Not drawn, as it is complete on no data set: {some(gaps, '; ')}.")
    return notes


def _gaps(means: list[Mean], labels: Labels, spec: LineSpec) -> list[str]:
    """The points that have no mean. A line that has none at all is named once."""

    def name(mean: Mean, axes: list[str]) -> str:
        return labels.phrase(axes, tuple(map(mean.axes.get, axes)))

    drawn = {name(mean, spec.lines) for mean in means if mean.cells}
    gaps = []
    for mean in means:
        if not mean.cells:
            line = name(mean, spec.lines)
            gaps.append(name(mean, [*spec.lines, spec.x]) if line in drawn else line)
    return list(dict.fromkeys(gaps))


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
