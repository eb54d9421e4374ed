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
    figure_notes,
    line_styles,
    metric_axis_title,
    panel_title,
)
from imbrun.report.figures.estimates import cell_estimates, mean_estimates
from imbrun.report.figures.panels import Panels, em, widest
from imbrun.report.grouping import names_on
from imbrun.report.labels import AxisValues, Labels, axis_title, nested
from imbrun.report.notes.metrics import pooling_notes
from imbrun.report.published import Published
from imbrun.study.record import Record
from imbrun.study.views.figures import LineSpec
from imbrun.words import some

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

#: Two levels that are nearer than this share of the axis have no room for a label each.
_HUDDLED = 0.08
_HOLLOW: LineStyle = {"linestyle": ":", "linewidth": 1, "markerfacecolor": "white", "markersize": 4}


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
    #: Its metric and data set. Panels that agree in these have the same range.
    y_range: AxisValues


@dataclass
class LineChart(Chart):
    """Means with their bands, and published series hollow and dotted."""

    axis: str
    ticks: dict[float, str]
    is_numeric: bool
    panels: list[_Panel]

    def draw(self, figure: Figure) -> None:
        ours, printed = {}, {}
        first_plots: dict[AxisValues, Axes] = {}
        names = {line.name for panel in self.panels for line in (*panel.ours, *panel.printed)}
        panels = Panels(figure, self.size, [panel.title for panel in self.panels], list(names))
        for plot, panel in zip(panels.plots, self.panels, strict=True):
            for name, style, points in panel.ours:
                x, mean, error, _ = np.array(points).T
                plot.fill_between(
                    x, mean - error, mean + error, color=style["color"], alpha=0.12, linewidth=0
                )
                [ours[name]] = plot.plot(x, mean, **style)
            for name, style, points in panel.printed:
                [printed[name]] = plot.plot(*np.array(points).T, **style | _HOLLOW)
            self._set_ticks(plot, panels.width - 7 * em())
            plot.grid(axis="y")
            if not panel.ours and not panel.printed:
                plot.text(0.5, 0.5, "no scores", ha="center", color="0.4", transform=plot.transAxes)
                plot.tick_params("y", left=False, labelleft=False)
            elif first_plots.setdefault(panel.y_range, plot) is not plot:
                plot.sharey(first_plots[panel.y_range])
                plot.autoscale(axis="y")  # Sharing alone would keep the first panel's range.
        panels.title_axes([(self.axis, panel.metric) for panel in self.panels])
        panels.add_legend(ours | printed)

    def _set_ticks(self, plot: Axes, inches: float) -> None:
        """A tick for each level. Where labels would touch, names turn and some numbers go."""
        xs = sorted(self.ticks)
        least_gap = (widest(self.ticks.values()) + 0.3 * em()) / max(inches, 0.5) * (xs[-1] - xs[0])
        labelled = xs[:1]
        for x in xs[1:]:
            if x - labelled[-1] >= least_gap:
                labelled.append(x)
        if not self.is_numeric and labelled != xs:
            plot.tick_params("x", labelrotation=90)
            labelled = xs
        if margin := 0.05 * (xs[-1] - xs[0]):
            plot.set_xlim(xs[0] - margin, xs[-1] + margin)
        plot.set_xticks(xs, [self.ticks[x] if x in labelled else "" for x in xs])


def line_chart(
    record: Record, spec: LineSpec, results: list[CellResult], published: Published
) -> Chart:
    """A line for each place on `spec.lines`, in a panel for each on `spec.panels`."""
    along, panel_axes, labels = spec.x, spec.panels or [], Labels(record, spec)
    results = [result for result in results if along in result.axes]
    levels = list(dict.fromkeys(result.axes[along] for result in results))
    numeric = not any(isinstance(level, str) for level in levels)
    xs = {level: float(level) if numeric else at for at, level in enumerate(levels)}
    is_logarithmic = _needs_logarithms(sorted(xs.values()))
    if is_logarithmic:
        xs = {level: math.log10(x) for level, x in xs.items()}
    placed = [along, *spec.lines, *panel_axes]
    if "dataset" in placed or len(names_on("dataset", results)) == 1:
        estimates, notes = cell_estimates(record, spec, results, published)
    else:
        estimates, notes = mean_estimates(record, spec, results, published)
    by_place: dict[AxisValues, list[_Point]] = defaultdict(list)
    for axes, mean, error, printed in estimates:
        place = tuple(map(axes.get, [*panel_axes, *spec.lines]))
        by_place[place].append(_Point(xs[axes[along]], mean, error, printed))
    _join_loose_points(by_place)
    points: dict[AxisValues, dict[AxisValues, list[_Point]]] = defaultdict(dict)
    for place, own in by_place.items():
        points[place[: len(panel_axes)]][place[len(panel_axes) :]] = own

    styles = line_styles(spec.lines, [line for lines in points.values() for line in lines])
    name, panels = partial(labels.phrase, spec.lines), []
    for panel in nested(points):
        ours = [
            _Series(name(line), styles[line], sorted(own))
            for line, own in points[panel].items()
            if not all(math.isnan(point.mean) for point in own)
        ]
        find = dict(zip(panel_axes, panel, strict=True)).get
        metrics = {str(find("metric"))} if "metric" in panel_axes else set(labels.metrics)
        panels.append(
            _Panel(
                panel_title(labels, panel_axes, panel),
                metric_axis_title(labels, metrics),
                ours,
                _printed(points[panel], styles, name),
                y_range=(find("metric"), find("dataset")),
            )
        )
    if is_logarithmic:
        notes.append("The horizontal axis is logarithmic.")
    notes += _printed_notes(panels)
    notes += [*pooling_notes(record, results, spec.metric), *figure_notes(record, results)]
    ticks = {x: labels.label(along, level) for level, x in xs.items()}
    title = labels.title(placed, results)
    return LineChart(title, notes, axis_title(along), ticks, numeric, panels)


def _needs_logarithms(xs: list[float]) -> bool:
    """Whether some of these sorted levels would huddle, and logarithms would part them.

    >>> _needs_logarithms([1, 2, 5, 10, 100]), _needs_logarithms([5, 10, 20, 40])
    (True, False)
    """
    if len(xs) < 3 or xs[0] <= 0:
        return False
    linear, logarithmic = (np.diff(at).min() / np.ptp(at) for at in (xs, np.log(xs)))
    return bool(linear < _HUDDLED and logarithmic > 2 * linear)


def _printed_notes(panels: list[_Panel]) -> list[str]:
    if not any(panel.printed for panel in panels):
        return []
    notes = ["Hollow markers on dotted lines are printed values."]
    lacking = [panel.title for panel in panels if panel.printed and not panel.ours]
    if not any(panel.ours for panel in panels):
        notes.append("There are no scores of ours.")
    elif any(lacking):
        notes.append(f"There are no scores of ours for {some(dict.fromkeys(lacking), '; ')}.")
    return notes


def _join_loose_points(lines: dict[AxisValues, list[_Point]]) -> None:
    """Add a point that lies on only some axes of the panels and lines to each line that it fits.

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
