"""ROC and precision–recall curves."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass
from statistics import fmean
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from imbrun.arrays import Floats
from imbrun.metrics.counts import Counts, precision
from imbrun.metrics.predictions import Predictions
from imbrun.metrics.scores import average_precision, roc_auc
from imbrun.report.cells import CellResult
from imbrun.report.figures.chart import Chart, LineStyle
from imbrun.report.figures.curve_points import Curve, mean_curve, precision_recall_curve, roc_curve
from imbrun.report.figures.panels import Panels, em
from imbrun.report.figures.scored_cells import ScoredCells
from imbrun.report.grouping import datasets_of, names_on
from imbrun.report.notes.protocol import protocol_note
from imbrun.report.published import Published
from imbrun.study.record import Record
from imbrun.study.views.figures import CurveSpec
from imbrun.words import some

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure
    from matplotlib.lines import Line2D

_LIMITS = -0.02, 1.02
_LINE: LineStyle = {"marker": ""}
_POINT: LineStyle = {"markersize": 5.5, "markeredgecolor": "white", "markeredgewidth": 0.5}


class _Kind(NamedTuple):
    """All that the two kinds differ in."""

    title: str
    axis_titles: tuple[str, str]
    #: The metric that is the area under the curve, in full and in short.
    area_titles: tuple[str, str]
    area: Callable[[Predictions], Floats]
    curve: Callable[[Floats, Floats], Curve]
    in_steps: bool
    #: For each trial, where its predicted classes lie, and where chance starts and ends.
    operating_points: Callable[[Counts], tuple[Floats, Floats]]
    chance: Callable[[Counts], tuple[float, float]]


def _prevalence(counts: Counts) -> float:
    return float(counts.positive(counts.actual / counts.total).mean())


_ROC = _Kind(
    "ROC curves",
    ("false positive rate", "true positive rate"),
    ("ROC AUC", "AUC"),
    roc_auc,
    roc_curve,
    in_steps=False,
    operating_points=lambda c: (1 - c.positive(c.specificity), c.positive(c.sensitivity)),
    chance=lambda _: (0, 1),
)
_PRECISION_RECALL = _Kind(
    "Precision–recall curves",
    ("recall", "precision"),
    ("average precision", "AP"),
    average_precision,
    precision_recall_curve,
    in_steps=True,
    operating_points=lambda c: (c.positive(c.sensitivity), precision(c)),
    chance=lambda c: (_prevalence(c), _prevalence(c)),
)


class _Series(NamedTuple):
    name: str
    x: list[float]
    y: list[float]
    area: float
    operating_point: tuple[float, float]
    chance: tuple[float, float]


@dataclass
class CurveChart(Chart):
    """A curve for each method, with its area and its operating point, above the line of chance."""

    axis_titles: tuple[str, str]
    area_titles: tuple[str, str]
    in_steps: bool
    styles: dict[str, LineStyle]
    panels: dict[str, list[_Series]]

    @property
    def is_empty(self) -> bool:
        return not self.panels

    def draw(self, figure: Figure) -> None:
        if len(self.panels) == 1:
            self._draw_one(figure)
        else:
            self._draw_several(figure)

    def _draw_one(self, figure: Figure) -> None:
        """The areas stand in the legend."""
        [(title, curves)] = self.panels.items()
        names = [f"{curve.name} ({curve.area:.3f})" for curve in curves]
        panels = Panels(
            figure, self.size, [title], names, panel=(3, 2.9), legend_title=self.area_titles[0]
        )
        handles = self._draw_panel(panels.plots[0], curves)
        panels.title_axes([self.axis_titles])
        panels.add_legend(dict(zip(names, handles, strict=True)))

    def _draw_several(self, figure: Figure) -> None:
        """The areas stand beside each panel, and one legend has the names."""
        height = max(2.2, (1.4 * len(self.styles) + 6) * em())
        panels = Panels(
            figure,
            self.size,
            list(self.panels),
            list(self.styles),
            panel=(3.1, height),
            least_height=height,
            most_across=2,
        )
        named: dict[str, Line2D] = {}
        for plot, curves in zip(panels.plots, self.panels.values(), strict=True):
            handles = self._draw_panel(plot, curves)
            areas = [f"{curve.area:.3f}" for curve in curves]
            title = self.area_titles[1]
            plot.legend(handles, areas, title=title, loc="lower left", bbox_to_anchor=(1.03, 0))
            named |= {curve.name: handle for curve, handle in zip(curves, handles, strict=True)}
        panels.title_axes([self.axis_titles] * len(self.panels))
        panels.add_legend({name: named[name] for name in self.styles})

    def _draw_panel(self, plot: Axes, curves: list[_Series]) -> list[Line2D]:
        """Draw one panel's curves, and return a legend's handle for each."""
        from matplotlib.lines import Line2D

        for chance in dict.fromkeys(curve.chance for curve in curves):
            plot.plot((0, 1), chance, color="0.7", linewidth=0.7, gid="chance")
        handles = []
        for curve in curves:
            line, point = self.styles[curve.name] | _LINE, self.styles[curve.name] | _POINT
            steps = "steps-pre" if self.in_steps else "default"
            plot.plot(curve.x, curve.y, gid="curve", drawstyle=steps, **line)
            plot.plot(*curve.operating_point, gid="point", zorder=3, clip_on=False, **point)
            handles.append(Line2D([], [], **point))
        plot.set(xlim=_LIMITS, ylim=_LIMITS)
        return handles


def roc_chart(record: Record, spec: CurveSpec, results: list[CellResult], _: Published) -> Chart:
    """The true against the false positive rate, at every threshold."""
    return _chart(_ROC, record, spec, results)


def precision_recall_chart(
    record: Record, spec: CurveSpec, results: list[CellResult], _: Published
) -> Chart:
    """The precision against the recall, at every threshold."""
    return _chart(_PRECISION_RECALL, record, spec, results)


def _chart(kind: _Kind, record: Record, spec: CurveSpec, results: list[CellResult]) -> Chart:
    cells, panels = ScoredCells(record, spec, results), defaultdict(list)
    for result, trials in cells:
        if ranked := [trial for trial in trials if trial.rankings]:
            panels[cells.panel_title(result)].append(_series(kind, cells.name(result), ranked))
            cells.shown.append(result)
        elif all(trial.scores is None for trial in trials):
            cells.leave_out(result, "the method gives no scores")
        else:
            cells.leave_out(result, "no test set has two classes")
    return CurveChart(
        cells.title(kind.title),
        [*_notes(kind, record, cells.shown), *cells.notes()],
        kind.axis_titles,
        kind.area_titles,
        kind.in_steps,
        cells.styles(),
        dict(panels),
        remark=cells.remark(),
    )


def _series(kind: _Kind, name: str, trials: list[Predictions]) -> _Series:
    """The mean over classes and then over trials, which is how a table has the area."""
    curves = [
        mean_curve([kind.curve(*ranking) for ranking in trial.rankings], in_steps=kind.in_steps)
        for trial in trials
    ]
    curve = mean_curve(curves, in_steps=kind.in_steps)
    counts = Counts(np.array([trial.confusion() for trial in trials]))
    xs, ys = kind.operating_points(counts)
    area = fmean(float(kind.area(trial)) for trial in trials)
    point = float(xs.mean()), float(ys.mean())
    return _Series(name, curve.x.tolist(), curve.y.tolist(), area, point, kind.chance(counts))


def _notes(kind: _Kind, record: Record, shown: list[CellResult]) -> list[str]:
    opening = "A curve is of the test rows of"
    marker = "A marker shows the classes that the method predicted."
    if any(result.done > 1 for result in shown):
        opening = f"A curve is the mean height, at each {kind.axis_titles[0]}, of the curves from"
        marker = "A marker is the mean for the predicted classes, and need not lie on the curve."
    notes = [
        protocol_note(record, shown, opening),
        f"The number is the area under it, the {kind.area_titles[0]}.",
        marker,
        "The thin grey line is chance.",
    ]
    datasets = datasets_of(record, shown)
    if many := [data.name for data in datasets if len(data.classes) > 2]:
        notes.append(
            f"For {some(many)}, a curve and its marker are the mean of each class against the rest."
        )
    if lacking := names_on("dataset", [result for result in shown if result.pooled]):
        notes.append(
            f"Some test sets of {some(lacking)} lack a class, so only the folds and classes that "
            "define a curve count."
        )
    return notes
