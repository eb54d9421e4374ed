"""The mean over data sets. Each counts once, and a condition is never a further data set."""

import math
from collections import defaultdict
from statistics import fmean
from typing import NamedTuple

import numpy as np

from imbrun.arrays import Floats
from imbrun.report.cells import CellResult
from imbrun.report.grouping import has_every_score, names_on
from imbrun.report.labels import AxisValues
from imbrun.report.published import Published
from imbrun.report.statistics.duplicates import without_duplicates
from imbrun.study.record import Record, Value
from imbrun.words import some


class Mean(NamedTuple):
    """One method under one condition and protocol, on the data sets that count."""

    #: The axes of its cells, without `dataset`.
    axes: dict[str, Value]
    metric: str
    #: A cell for each data set that counts. It has none if it is complete on no data set.
    cells: list[CellResult]

    @property
    def scores(self) -> Floats:
        """Its score on each data set."""
        return np.array([cell.score(self.metric)[0] for cell in self.cells])

    @property
    def value(self) -> float:
        """The mean, or NaN if there is none."""
        return fmean(self.scores) if self.cells else math.nan

    def printed(self, published: Published, view: str) -> float:
        """The mean of the published values for the same data sets, or NaN if one has none."""
        found = [published.beside(c.axes | {"metric": self.metric}, view) for c in self.cells]
        values = [printed.value if printed else math.nan for printed in found]
        return fmean(values) if values else math.nan


class Means(NamedTuple):
    """Means that may be compared with one another, since all are over the same data sets."""

    means: list[Mean]
    datasets: list[str]
    #: Which data sets do not count, and why.
    notes: list[str]


def mean_over_data_sets(record: Record, results: list[CellResult], metric: str) -> Means:
    """A mean for each set of these cells that differ in nothing but their data set.

    A data set counts only if it is complete for every mean. A method that is complete on none, as
    when it does not define the metric, has no mean and takes no data set from the others.
    """
    results, notes = without_duplicates(record, results)
    other_axes = [axis for axis in record.axes if axis != "dataset"]
    complete: dict[AxisValues, dict[str, CellResult]] = defaultdict(dict)
    for result in results:
        by_dataset = complete[tuple(map(result.axes.get, other_axes))]
        if has_every_score(result, metric):
            by_dataset[str(result.axes["dataset"])] = result

    scored = [by_dataset for by_dataset in complete.values() if by_dataset]
    names = names_on("dataset", results)
    counted = [name for name in names if scored and all(name in own for own in scored)]
    left_out = [name for name in names if name not in counted]
    if left_out:
        notes.append(f"Left out of the means, as trials or scores are missing: {some(left_out)}.")

    means = []
    for place, by_dataset in complete.items():
        axes = {a: value for a, value in zip(other_axes, place, strict=True) if value is not None}
        cells = [by_dataset[name] for name in counted] if by_dataset else []
        means.append(Mean(axes, metric, cells))
    return Means(means, counted, notes)
