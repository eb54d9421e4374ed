"""A metric along an axis, as a picture."""

import math
import textwrap
from collections import defaultdict
from io import BytesIO
from typing import Any

import numpy as np
from matplotlib import rc_context
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from imbrun.report.cells import CellResult
from imbrun.report.labels import Labels, Place, axis_title
from imbrun.report.notes import QUICK, figure_notes
from imbrun.study.config import FigureSpec
from imbrun.study.record import Record, Value, selects

#: Okabe and Ito's colours, which the colour-blind can tell apart; markers do so in grey print.
COLOURS = ("#0072B2", "#E69F00", "#009E73", "#D55E00", "#CC79A7", "#56B4E9", "#000000", "#999999")
_MARKERS = "os^DvP*X<"
STYLE: dict[Any, Any] = {
    "font.size": 9,
    "axes.titlesize": 9,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "text.parse_math": False,  # A $ in a user's name stays a $.
    "pdf.fonttype": 42,
}
_PANEL_INCHES = 3.6, 2.8
_PANELS_ACROSS = 3

#: The cell and the metric at each x of a line.
_Points = dict[Value, tuple[CellResult, str]]


def line_figure(record: Record, spec: FigureSpec, results: list[CellResult]) -> dict[str, bytes]:
    """The figure's files, by their ending."""
    results = [r for r in results if selects(spec.where, r.axes) and spec.x in r.axes]
    labels = Labels(record, spec)
    panels: dict[Place, dict[Place, _Points]] = defaultdict(lambda: defaultdict(dict))
    for metric in labels.metrics:
        for result in results:
            axes = result.axes | {"metric": metric}
            panel, line = (tuple(map(axes.get, names)) for names in (spec.panels, spec.lines))
            panels[panel][line][axes[spec.x]] = result, metric
    lines = list(dict.fromkeys(line for panel in panels.values() for line in panel))
    levels = list(dict.fromkeys(result.axes[spec.x] for result in results))
    numeric = not any(isinstance(level, str) for level in levels)
    xs = {level: float(level) if numeric else at for at, level in enumerate(levels)}

    across = min(len(panels), _PANELS_ACROSS)
    down = math.ceil(len(panels) / across)
    width = _PANEL_INCHES[0] * across + 2.2
    notes = [*[QUICK] * record.quick, *figure_notes(record, results), *[spec.note or ""]]
    caption = textwrap.fill(" ".join(notes), int(width * 18))
    with rc_context(STYLE):
        height = _PANEL_INCHES[1] * down + 0.7 + 0.13 * caption.count("\n")
        figure = Figure(figsize=(width, height), layout="constrained")
        handles: dict[Place, Any] = {}
        for at, (panel, drawn) in enumerate(panels.items(), 1):
            plot = figure.add_subplot(down, across, at, title=labels.phrase(spec.panels, panel))
            for line, points in drawn.items():
                handles[line] = _draw(plot, points, xs, lines.index(line)) or handles.get(line)
            metrics = {metric for points in drawn.values() for _, metric in points.values()}
            plot.set_ylabel(labels.label("metric", metrics.pop()) if len(metrics) == 1 else "")
            plot.set_xlabel(axis_title(spec.x))
            plot.set_xticks(list(xs.values()), [labels.label(spec.x, level) for level in xs])
            plot.grid(axis="y", color="0.9")
            if not plot.lines:
                plot.text(0.5, 0.5, "no data", ha="center", transform=plot.transAxes)
        shown = {
            labels.phrase(spec.lines, line): handle for line, handle in handles.items() if handle
        }
        figure.legend(shown.values(), shown, loc="outside right center", frameon=False)
        title = labels.title([spec.x, *spec.lines, *spec.panels], results)
        title = textwrap.fill(title + " (quick run)" * record.quick, int(width * 12))
        figure.suptitle(title, x=0.01, ha="left", size=10, weight="bold")
        figure.supxlabel(caption, x=0.01, ha="left", size=7, color="0.3")
        return figure_files(figure)


def figure_files(figure: Figure) -> dict[str, bytes]:
    """A figure as PNG and PDF, with no date in them, so that a rerun gives the same bytes."""
    files = {}
    for ending, metadata in (("png", {}), ("pdf", {"CreationDate": None})):
        figure.savefig(content := BytesIO(), format=ending, dpi=150, metadata=metadata)
        files[ending] = content.getvalue()
    return files


def _draw(plot: Axes, points: _Points, xs: dict[Value, float], style: int) -> Any:
    """One line with its band of one standard error. An incomplete cell leaves a gap."""
    rows = [
        (xs[level], *result.score(metric), len(result.samples[metric]))
        if result.complete and metric in result.samples
        else (xs[level], np.nan, np.nan, 1)
        for level, (result, metric) in points.items()
    ]
    x, mean, spread, n = np.array(sorted(rows)).T
    if np.isnan(mean).all():
        return None
    colour, error = COLOURS[style % len(COLOURS)], spread / np.sqrt(n)
    plot.fill_between(x, mean - error, mean + error, color=colour, alpha=0.12, linewidth=0)
    return plot.plot(x, mean, color=colour, marker=_MARKERS[style % len(_MARKERS)], markersize=4)[0]
