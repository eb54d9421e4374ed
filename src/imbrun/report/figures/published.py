"""Our scores against the published ones."""

from __future__ import annotations

from collections import defaultdict
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from imbrun.report.cells import CellResult
from imbrun.report.figures.chart import (
    Area,
    Chart,
    Look,
    add_legend,
    grid,
    looks,
    plots,
    with_legend,
)
from imbrun.report.labels import AxisValues, Labels, nested
from imbrun.report.notes import figure_notes
from imbrun.report.published import Published
from imbrun.study.record import LEAK, Record
from imbrun.study.views.figures import PublishedSpec

if TYPE_CHECKING:
    from matplotlib.figure import Figure

_PANEL_INCHES = 3.3


@dataclass
class PublishedChart(Chart):
    """A point for each cell, about the diagonal on which it would reproduce."""

    within: float
    styles: dict[str, Look]
    #: By panel and name, the printed figure and ours.
    points: list[tuple[str, dict[str, list[tuple[float, float]]]]]

    @property
    def inches(self) -> tuple[float, float]:
        down, across = grid(len(self.points))
        return with_legend(_PANEL_INCHES * across, _PANEL_INCHES * down, list(self.styles))

    def draw(self, figure: Figure, area: Area) -> None:
        if not self.points:
            figure.text(
                0.5, area[1] + area[3] / 2, "no published figure has a score of ours", ha="center"
            )
            return
        handles = {}
        drawn = plots(figure, area, [title for title, _ in self.points])
        for plot, (_, series) in zip(drawn, self.points, strict=True):
            values = np.concatenate(list(series.values()))
            ends = np.array([values.min() - self.within, values.max() + self.within])
            plot.fill_between(ends, ends - self.within, ends + self.within, color="0.92")
            plot.plot(ends, ends, color="0.5", linewidth=0.8)
            for name, points in series.items():
                look: Look = self.styles[name] | {
                    "linestyle": "none",
                    "markersize": 4,
                    "alpha": 0.75,
                }
                [handles[name]] = plot.plot(*np.array(points).T, markeredgewidth=0.6, **look)
            plot.set(xlim=ends, ylim=ends, xlabel="printed", ylabel="ours")
        add_legend(figure, area, {name: handles[name] for name in self.styles})


def published_chart(
    record: Record, spec: PublishedSpec, results: list[CellResult], published: Published
) -> Chart:
    """A colour for each place on `spec.lines`. Leaky cells have panels or colours of their own."""
    labels, split = Labels(record, spec), spec.panels or []
    split = split + [LEAK] * (record.leaky and LEAK not in (*split, *spec.lines))
    pairs = published.pairs(results, labels.metrics, spec.name)
    points: dict[AxisValues, dict[str, list[tuple[float, float]]]] = defaultdict(dict)
    names = {}
    for axes, printed, ours in pairs:
        if ours is not None:
            panel, line = (tuple(map(axes.get, placed)) for placed in (split, spec.lines))
            names[line] = labels.phrase(spec.lines, line)
            points[panel].setdefault(names[line], []).append((printed.value, ours))
    styles = {
        names[line]: look | ({"markerfacecolor": "none"} if look["linestyle"] == "--" else {})
        for line, look in looks(spec.lines, list(names)).items()
    }
    shown = {tuple((pair.axes | {"metric": ""}).items()) for pair in pairs if pair.ours is not None}
    results = [r for r in results if tuple((r.axes | {"metric": ""}).items()) in shown]
    notes = [
        f"A point is the mean of one complete cell. In the band it is within {record.within:g} of "
        "the printed figure.",
        *figure_notes(record, results),
    ]
    title = labels.title([axis for axis in record.axes if axis not in spec.where], results)
    panels = [(labels.phrase(split, panel), points[panel]) for panel in nested(points)]
    title = title if spec.title else f"Ours against the printed figures: {title}"
    return PublishedChart(title, notes, record.within, styles, panels)
