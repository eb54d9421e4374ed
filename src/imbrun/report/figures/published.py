"""Our scores against the published ones."""

from __future__ import annotations

from collections import defaultdict
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from imbrun.report.cells import CellResult
from imbrun.report.figures.chart import Chart, LineStyle, figure_notes, kind_title, line_styles
from imbrun.report.figures.panels import Panels, draw_message
from imbrun.report.labels import AxisValues, Labels, nested
from imbrun.report.published import Published
from imbrun.study.record import LEAK, Record
from imbrun.study.views.figures import PublishedSpec

if TYPE_CHECKING:
    from matplotlib.figure import Figure


@dataclass
class PublishedChart(Chart):
    """A point for each cell, about the diagonal on which it would reproduce."""

    within: float
    styles: dict[str, LineStyle]
    #: By panel and name, the printed value and ours.
    points: list[tuple[str, dict[str, list[tuple[float, float]]]]]

    def draw(self, figure: Figure) -> None:
        if not self.points:
            draw_message(figure, self.size, "no published value has a score of ours")
            return
        titles, handles = [title for title, _ in self.points], {}
        panels = Panels(figure, self.size, titles, list(self.styles), panel=(3, 2.9))
        for plot, (_, series) in zip(panels.plots, self.points, strict=True):
            values = np.concatenate(list(series.values()))
            ends = np.array([values.min() - self.within, values.max() + self.within])
            plot.fill_between(ends, ends - self.within, ends + self.within, color="0.92")
            plot.plot(ends, ends, color="0.5", linewidth=0.8)
            for name, points in series.items():
                style: LineStyle = self.styles[name] | {"linestyle": "none", "alpha": 0.75}
                [handles[name]] = plot.plot(*np.array(points).T, markeredgewidth=0.6, **style)
            plot.set(xlim=ends, ylim=ends)
        panels.title_axes([("printed", "ours")] * len(titles))
        panels.add_legend({name: handles[name] for name in self.styles})


def published_chart(
    record: Record, spec: PublishedSpec, results: list[CellResult], published: Published
) -> Chart:
    """A colour for each place on `spec.lines`. Leaky cells have panels or colours of their own."""
    labels, panel_axes = Labels(record, spec), spec.panels or []
    if record.leaky and LEAK not in (*panel_axes, *spec.lines):
        panel_axes = [*panel_axes, LEAK]
    scores = published.reproduced(results, labels.metrics, spec.name)
    points: dict[AxisValues, dict[str, list[tuple[float, float]]]] = defaultdict(dict)
    names = {}
    for axes, printed, ours in scores:
        if ours is not None:
            panel, line = (tuple(map(axes.get, placed)) for placed in (panel_axes, spec.lines))
            names[line] = labels.phrase(spec.lines, line)
            points[panel].setdefault(names[line], []).append((printed.value, ours))
    styles = {
        names[line]: style | ({"markerfacecolor": "none"} if style["linestyle"] == "--" else {})
        for line, style in line_styles(spec.lines, list(names)).items()
    }
    shown = {tuple(map(score.axes.get, record.axes)) for score in scores if score.ours is not None}
    results = [r for r in results if tuple(map(r.axes.get, record.axes)) in shown]
    notes = [
        f"A point is the mean of one complete cell. In the band it is within {record.within:g} of "
        "the printed value.",
        *figure_notes(record, results),
    ]
    title = labels.title([axis for axis in record.axes if axis not in spec.where], results)
    panels = [(labels.phrase(panel_axes, panel), points[panel]) for panel in nested(points)]
    title = kind_title(spec, "Our scores against the printed ones", title)
    return PublishedChart(title, notes, record.within, styles, panels)
