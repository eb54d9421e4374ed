"""A metric along an axis."""

from __future__ import annotations

import math
from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from imbrun.report.cells import CellResult
from imbrun.report.figures.chart import (
    Chart,
    LineStyle,
    Region,
    add_legend,
    add_panels,
    figure_notes,
    grid,
    line_styles,
    with_legend,
)
from imbrun.report.figures.estimates import cell_estimates, mean_estimates
from imbrun.report.grouping import names_on
from imbrun.report.labels import AxisValues, Labels, axis_title, nested
from imbrun.report.notes.metrics import pooling_notes
from imbrun.report.published import Published
from imbrun.study.record import Record
from imbrun.study.views.figures import LineSpec

if TYPE_CHECKING:
    from matplotlib.figure import Figure

_PANEL_INCHES = 3.6, 2.8
_HOLLOW: LineStyle = {"linestyle": ":", "linewidth": 1, "markerfacecolor": "white", "markersize": 5}


class _Point(NamedTuple):
    """NaN stands for what is unknown, and leaves a gap."""

    x: float
    mean: float
    error: float
    printed: float


class _Series(NamedTuple):
    name: str
    style: LineStyle
    points: list[tuple[float, ...]]


class _Panel(NamedTuple):
    title: str
    metric: str
    ours: list[_Series]
    printed: list[_Series]


@dataclass
class LineChart(Chart):
    """Means with their bands, and published series hollow and dotted."""

    axis: str
    ticks: dict[float, str]
    panels: list[_Panel]

    @property
    def inches(self) -> tuple[float, float]:
        down, across = grid(len(self.panels))
        names = {line.name for panel in self.panels for line in (*panel.ours, *panel.printed)}
        return with_legend(_PANEL_INCHES[0] * across, _PANEL_INCHES[1] * down, list(names))

    def draw(self, figure: Figure, region: Region) -> None:
        ours, printed = {}, {}
        titles = [panel.title for panel in self.panels]
        for plot, panel in zip(add_panels(figure, region, titles), self.panels, strict=True):
            for name, style, points in panel.ours:
                x, mean, error, _ = np.array(points).T
                plot.fill_between(
                    x, mean - error, mean + error, color=style["color"], alpha=0.12, linewidth=0
                )
                [ours[name]] = plot.plot(x, mean, markersize=4, **style)
            for name, style, points in panel.printed:
                [printed[name]] = plot.plot(*np.array(points).T, **style | _HOLLOW)
            plot.set(xlabel=self.axis, ylabel=panel.metric)
            plot.set_xticks(list(self.ticks), list(self.ticks.values()))
            if sum(map(len, self.ticks.values())) > 32:
                plot.tick_params("x", labelrotation=90)
            plot.grid(axis="y", color="0.9")
            if not panel.ours:
                plot.text(0.5, 0.93, "no data of ours", ha="center", transform=plot.transAxes)
        add_legend(figure, region, ours | printed)


def line_chart(
    record: Record, spec: LineSpec, results: list[CellResult], published: Published
) -> Chart:
    """A line for each place on `spec.lines`, in a panel for each on `spec.panels`."""
    along, panel_axes, labels = spec.x, spec.panels or [], Labels(record, spec)
    results = [result for result in results if along in result.axes]
    levels = list(dict.fromkeys(result.axes[along] for result in results))
    numeric = not any(isinstance(level, str) for level in levels)
    xs = {level: float(level) if numeric else at for at, level in enumerate(levels)}
    placed = [along, *spec.lines, *panel_axes]
    if "dataset" in placed or len(names_on("dataset", results)) == 1:
        estimates, notes = cell_estimates(record, spec, results, published)
    else:
        estimates, notes = mean_estimates(record, spec, results, published)
    points: dict[AxisValues, dict[AxisValues, list[_Point]]] = defaultdict(
        lambda: defaultdict(list)
    )
    metrics: dict[AxisValues, set[str]] = defaultdict(set)
    for axes, mean, error, printed in estimates:
        panel, line = tuple(map(axes.get, panel_axes)), tuple(map(axes.get, spec.lines))
        points[panel][line].append(_Point(xs[axes[along]], mean, error, printed))
        metrics[panel].add(str(axes["metric"]))

    for lines in points.values():
        _join_loose_points(lines)
    styles = line_styles(spec.lines, [line for lines in points.values() for line in lines])
    name, panels = partial(labels.phrase, spec.lines), []
    for panel in nested(points):
        ours = [
            _Series(name(line), styles[line], sorted(own))
            for line, own in points[panel].items()
            if not all(math.isnan(point.mean) for point in own)
        ]
        [metric, *more] = metrics[panel]
        title, measure = (
            labels.phrase(panel_axes, panel),
            "" if more else labels.label("metric", metric),
        )
        panels.append(_Panel(title, measure, ours, _printed(points[panel], styles, name)))
    notes += [*pooling_notes(record, results, spec.metric), *figure_notes(record, results)]
    ticks = {x: labels.label(along, level) for level, x in xs.items()}
    title = labels.title(placed, results)
    return LineChart(title, notes, axis_title(along), ticks, panels)


def _join_loose_points(lines: dict[AxisValues, list[_Point]]) -> None:
    """Add a point that lies on only some of the lines' axes to each line that it fits.

    The point without outliers, for example, has no `sigma`, and starts the line of each.
    """
    for loose in [line for line in lines if None in line]:
        xs = {point.x for point in lines[loose]}
        fitting = [
            points
            for line, points in lines.items()
            if all(own in (None, other) for own, other in zip(loose, line, strict=True))
            and xs.isdisjoint(point.x for point in points)
        ]
        for points in fitting:
            points += lines[loose]
        if fitting:
            del lines[loose]


def _printed(
    lines: dict[AxisValues, list[_Point]],
    styles: dict[AxisValues, LineStyle],
    phrase: Callable[[AxisValues], str],
) -> list[_Series]:
    """Each published series once; grey if it stands beside several lines."""
    owners = defaultdict(list)
    for line, points in lines.items():
        series = tuple(sorted((p.x, p.printed) for p in points if not math.isnan(p.printed)))
        if series:
            owners[series].append(line)
    found = []
    for series, own in owners.items():
        style = (
            styles[own[0]] if len(own) == 1 or len(owners) > 1 else {"color": "0.3", "marker": "o"}
        )
        common = tuple(
            values[0] if len(set(values)) == 1 else None for values in zip(*own, strict=True)
        )
        found.append(_Series(f"printed {phrase(common)}".strip(), style, list(series)))
    return found
