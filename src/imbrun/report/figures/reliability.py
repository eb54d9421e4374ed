"""Reliability diagrams: how often a class occurs, against the probability that it was given."""

from __future__ import annotations

from collections import defaultdict
from dataclasses import dataclass
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from imbrun.arrays import Floats
from imbrun.report.cells import CellResult
from imbrun.report.figures.chart import Chart, LineStyle
from imbrun.report.figures.curve_points import reliability_curve
from imbrun.report.figures.panels import Panels
from imbrun.report.figures.scored_cells import ScoredCells
from imbrun.report.grouping import datasets_of
from imbrun.report.notes.protocol import protocol_note
from imbrun.report.published import Published
from imbrun.study.record import DataRecord, Record
from imbrun.study.views.figures import ReliabilitySpec
from imbrun.words import some

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

#: Of more classes than this, only the smallest have a panel.
_MOST_CLASSES = 6
#: Most probabilities of a class with a smaller share are near 0, and need square-root axes.
_RARE = 0.1
_THIN: LineStyle = {"linewidth": 1, "markersize": 3}
_ROOT_TICKS = 0, 0.05, 0.2, 0.5, 1


class _Series(NamedTuple):
    name: str
    x: list[float]
    y: list[float]
    n_bins: int
    is_rare: bool


@dataclass
class ReliabilityChart(Chart):
    """A point for each bin, about the diagonal on which the probabilities would be right."""

    styles: dict[str, LineStyle]
    panels: dict[str, list[_Series]]

    @property
    def is_empty(self) -> bool:
        return not self.panels

    def draw(self, figure: Figure) -> None:
        titles, names, handles = list(self.panels), list(self.styles), {}
        panels = Panels(figure, self.size, titles, names, panel=(3, 2.9), most_across=3)
        for plot, curves in zip(panels.plots, self.panels.values(), strict=True):
            plot.plot((0, 1), (0, 1), color="0.7", linewidth=0.7)
            for curve in curves:
                style = self.styles[curve.name] | _THIN
                [handles[curve.name]] = plot.plot(curve.x, curve.y, clip_on=False, **style)
            if any(curve.is_rare for curve in curves):
                _use_root_scales(plot)
            plot.set(xlim=(0, 1), ylim=(0, 1))
        panels.title_axes([("predicted probability", "observed frequency")] * len(titles))
        panels.add_legend({name: handles[name] for name in names})


def _use_root_scales(plot: Axes) -> None:
    def root(values: Floats) -> Floats:
        return np.sign(values) * np.sqrt(np.abs(values))

    plot.set_xscale("function", functions=(root, np.square))
    plot.set_yscale("function", functions=(root, np.square))
    labels = [f"{tick:g}" for tick in _ROOT_TICKS]
    plot.set_xticks(_ROOT_TICKS, labels)
    plot.set_yticks(_ROOT_TICKS, labels)


def default_bins(n_of_class: int, share: float) -> int:
    """The number of bins for a class with so many test rows, which are this share of all.

    Ten is usual. The rows of a rare class would then all lie in the last, so it gets as many as
    make a bin half as large as the class. But to show a frequency, a bin needs 30 rows, and on
    average five of the class.

    >>> default_bins(500, 0.5), default_bins(500, 0.05), default_bins(40, 0.05)
    (10, 40, 8)
    """
    wanted = max(10, round(2 / share))
    possible = min(n_of_class // 5, round(n_of_class / share) // 30)
    return max(3, min(wanted, possible, 100))


def reliability_chart(
    record: Record, spec: ReliabilitySpec, results: list[CellResult], _: Published
) -> Chart:
    """A panel for each place on `spec.panels` and, with more than two classes, for each class."""
    cells, panels = ScoredCells(record, spec, results), defaultdict(list)
    datasets = {data.name: data for data in record.datasets}
    for result, trials in cells:
        scores = [t.scores for t in trials if t.probabilities and t.scores is not None]
        if len(scores) < len(trials):
            cells.leave_out(result, "the method gives no probabilities")
            continue
        cells.shown.append(result)
        data = datasets[str(result.axes["dataset"])]
        truth = np.concatenate([trial.truth for trial in trials])
        for label in _shown_classes(data):
            class_name, n_rows = data.classes[label]
            title = cells.panel_title(result)
            if len(data.classes) > 2:
                title = f"{title}, class {class_name}".removeprefix(", ")
            is_of_class = (truth == label).astype(float)
            probabilities = np.concatenate([columns[:, label] for columns in scores])
            # Repeats test the same rows again, which tells no more about a frequency.
            n_tested = min(n_rows, int(is_of_class.sum()))
            share = max(float(is_of_class.mean()), 1 / len(truth))
            n_bins = spec.bins or default_bins(n_tested, share)
            x, y = reliability_curve(is_of_class, probabilities, n_bins)
            series = _Series(cells.name(result), x.tolist(), y.tolist(), n_bins, share < _RARE)
            panels[title].append(series)
    notes = _notes(record, cells.shown, [curve for own in panels.values() for curve in own])
    return ReliabilityChart(
        cells.title("Reliability of the probabilities"),
        [*notes, *cells.notes()],
        cells.styles(),
        dict(panels),
        remark=cells.remark(),
    )


def _shown_classes(data: DataRecord) -> list[int]:
    if len(data.classes) == 2:
        return [1]
    smallest_first = sorted(range(len(data.classes)), key=lambda label: data.classes[label][1])
    return sorted(smallest_first[:_MOST_CLASSES])


def _notes(record: Record, shown: list[CellResult], curves: list[_Series]) -> list[str]:
    if not curves:
        return []
    fewest, most = min(c.n_bins for c in curves), max(c.n_bins for c in curves)
    n_bins = f"{fewest} to {most}" if fewest < most else str(most)
    opening = "Probabilities share one scale, so a curve pools all test rows of"
    if all(result.done == 1 for result in shown):
        opening = "A curve is of the test rows of"
    notes = [
        protocol_note(record, shown, opening),
        f"A point is one of {n_bins} bins of equally many rows, or of fewer bins where "
        "probabilities are equal. Below the grey diagonal, the probabilities are too high.",
    ]
    if any(curve.is_rare for curve in curves):
        notes.append(f"For a class with under {_RARE:.0%} of the rows, the axes are square roots.")
    datasets = datasets_of(record, shown)
    if many := [data.name for data in datasets if len(data.classes) > _MOST_CLASSES]:
        notes.append(f"Of {some(many)}, the {_MOST_CLASSES} smallest classes are shown.")
    return notes
