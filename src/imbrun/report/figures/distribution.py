"""How each method's scores spread, as boxes."""

from __future__ import annotations

from collections import defaultdict
from dataclasses import dataclass
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from imbrun.report.cells import CellResult
from imbrun.report.figures.chart import (
    Chart,
    figure_notes,
    metric_axis_title,
    panel_title,
    placed_results,
)
from imbrun.report.figures.panels import Panels, em, widest
from imbrun.report.grouping import has_every_score, names_on
from imbrun.report.labels import AxisValues, Labels, nested
from imbrun.report.notes.metrics import pooling_notes
from imbrun.report.notes.protocol import protocol_note
from imbrun.report.notes.trials import gap_notes
from imbrun.report.published import Published
from imbrun.report.statistics.reference import problem
from imbrun.study.record import Record
from imbrun.study.views.figures import DistributionSpec
from imbrun.words import some

if TYPE_CHECKING:
    from matplotlib.figure import Figure

#: A box with more scores than this shows only those beyond its whiskers.
_MOST_POINTS = 150


class _Panel(NamedTuple):
    title: str
    metric: str
    #: The scores of each method, in the order of `DistributionChart.names`.
    boxes: list[list[float]]


@dataclass
class DistributionChart(Chart):
    """A box for each method, with its scores as points."""

    names: list[str]
    panels: list[_Panel]

    def draw(self, figure: Figure) -> None:
        height = (1.8 * len(self.names) + 6) * em()
        panels = Panels(
            figure,
            self.size,
            [panel.title for panel in self.panels],
            # Where room is short, names need their height more than boxes need their length.
            panel=(1.2 if self.size else 3, height),
            least_height=height,
            margin=widest(self.names),
        )
        for at, (plot, panel) in enumerate(zip(panels.plots, self.panels, strict=True)):
            for y, scores in enumerate(panel.boxes):
                few = len(scores) <= _MOST_POINTS
                if len(scores) > 1:
                    plot.boxplot(
                        scores,
                        positions=[y],
                        widths=0.62,
                        orientation="horizontal",
                        manage_ticks=False,
                        showcaps=False,
                        showfliers=not few,
                        boxprops={"linewidth": 0.7},
                        whiskerprops={"linewidth": 0.7},
                        medianprops={"color": "C3", "linewidth": 1.8, "zorder": 3},
                        flierprops={"marker": ".", "markersize": 3, "markeredgecolor": "C0"},
                    )
                if few:
                    # Multiples of the golden ratio spread points evenly, with no random draw.
                    ys = y + 0.44 * ((np.arange(len(scores)) * 0.618 + 0.5) % 1 - 0.5)
                    plot.plot(scores, ys, ".", color="C0", alpha=0.5, ms=5, markeredgewidth=0)
            plot.set_yticks(range(len(self.names)), self.names)
            plot.tick_params("y", length=0, labelleft=at % panels.across == 0)
            plot.set_ylim(len(self.names) - 0.4, -0.6)
            plot.grid(axis="x")
        panels.title_axes([(panel.metric, "") for panel in self.panels])


def distribution_chart(
    record: Record, spec: DistributionSpec, results: list[CellResult], _: Published
) -> Chart:
    """The scores of the trials if `dataset` is placed, and else the means of the data sets."""
    labels, panel_axes = Labels(record, spec), spec.panels or []
    axes = [*spec.lines, *panel_axes]
    by_trial = "dataset" in axes or len({result.axes["dataset"] for result in results}) == 1
    left_out = [] if by_trial else _beyond_every_method(results)
    results = [result for result in results if result.axes["dataset"] not in left_out]
    scores: dict[AxisValues, dict[AxisValues, list[float]]] = defaultdict(lambda: defaultdict(list))
    metrics: dict[AxisValues, set[str]] = defaultdict(set)
    # Without the data sets on which it fails, a method would look better than it is.
    incomplete = {
        (panel, line)
        for panel, line, result, metric in placed_results(spec, results)
        if not by_trial and result.planned and not has_every_score(result, metric)
    }
    for panel, line, result, metric in placed_results(spec, results):
        box = scores[panel][line]
        metrics[panel].add(metric)
        if has_every_score(result, metric) and (panel, line) not in incomplete:
            box += result.samples[metric].tolist() if by_trial else [result.score(metric)[0]]
    lines = nested(dict.fromkeys(line for boxes in scores.values() for line in boxes))
    panels = [
        _Panel(
            panel_title(labels, panel_axes, panel),
            metric_axis_title(labels, metrics[panel]),
            [scores[panel][line] for line in lines],
        )
        for panel in nested(scores)
    ]
    point = "Points are the scores on" if by_trial else "A point is a data set's mean over"
    notes = [
        "Boxes show the median and the quartiles; whiskers reach up to 1.5 interquartile ranges "
        "further.",
        protocol_note(record, results, point),
        *pooling_notes(record, results, spec.metric),
        *gap_notes(results, spec.metric or []),
        *figure_notes(record, results),
    ]
    if left_out:
        notes.append(f"Not counted, as no method is complete on it: {some(left_out)}.")
    names = [labels.phrase(spec.lines, line) for line in lines]
    return DistributionChart(labels.title(axes, results), notes, names, panels)


def _beyond_every_method(results: list[CellResult]) -> list[str]:
    """The data sets on which no method is complete under a condition that others allow.

    One that is already beyond an `imbalance`, say, would else cost each method its box. If that
    goes for all data sets, none is named.
    """
    solved = {problem(result) for result in results if result.complete}
    conditions = {place[1:] for place in solved}
    unsolved = [result for result in results if result.planned and problem(result) not in solved]
    names = names_on("dataset", [r for r in unsolved if problem(r)[1:] in conditions])
    return names if len(names) < len(names_on("dataset", results)) else []
