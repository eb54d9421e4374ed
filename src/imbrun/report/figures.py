"""A metric along an axis, as a picture."""

import math
import textwrap
from collections import defaultdict
from collections.abc import Callable
from functools import partial
from io import BytesIO
from typing import Any, NamedTuple

import numpy as np
from matplotlib import rc_context
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from imbrun.report.cells import CellResult
from imbrun.report.labels import Labels, Place, axis_title, nested
from imbrun.report.notes import QUICK, figure_notes
from imbrun.report.published import Published
from imbrun.study.config import FigureSpec
from imbrun.study.record import LEAK, Record, is_leaky, selects

#: Okabe and Ito's colours, which the colour-blind can tell apart; markers do so in grey print.
COLOURS = ("#0072B2", "#E69F00", "#009E73", "#D55E00", "#CC79A7", "#56B4E9", "#000000", "#999999")
_MARKERS = "os^DvP*X<"
STYLE: dict[Any, Any] = {
    "font.size": 9,
    "axes.axisbelow": True,
    "axes.titlesize": 9,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "text.parse_math": False,  # A $ in a user's name stays a $.
    "pdf.fonttype": 42,
}
_PANEL_INCHES = 3.6, 2.8


class _Point(NamedTuple):
    """NaN stands for what is unknown, and leaves a gap."""

    x: float
    mean: float
    error: float
    printed: float


def line_figure(
    record: Record, spec: FigureSpec, results: list[CellResult], published: Published
) -> dict[str, bytes]:
    """The figure's files, by their ending."""
    results = [r for r in results if selects(spec.where, r.axes) and spec.x in r.axes]
    labels = Labels(record, spec)
    levels = list(dict.fromkeys(result.axes[spec.x] for result in results))
    numeric = not any(isinstance(level, str) for level in levels)
    xs = {level: float(level) if numeric else at for at, level in enumerate(levels)}
    panels: dict[Place, dict[Place, list[_Point]]] = defaultdict(lambda: defaultdict(list))
    metrics: dict[Place, set[str]] = defaultdict(set)
    for metric in labels.metrics:
        for result in results:
            axes = result.axes | {"metric": metric}
            panel, line = (tuple(map(axes.get, names)) for names in (spec.panels, spec.lines))
            figure = published.beside(axes, spec.name)
            printed = figure.value if figure else np.nan
            panels[panel][line].append(_Point(xs[axes[spec.x]], *_score(result, metric), printed))
            metrics[panel].add(metric)

    for lines in panels.values():
        _join(lines)
    across = 2 if len(panels) == 4 else min(len(panels), 3 + (len(panels) % 4 == 0))
    down, width = math.ceil(len(panels) / across), _PANEL_INCHES[0] * across + 2.4
    notes = [*[QUICK] * record.quick, *figure_notes(record, results), spec.note or ""]
    caption = textwrap.fill(" ".join(notes), int(width * 17))
    title = (
        labels.title([spec.x, *spec.lines, *spec.panels], results) + " (quick run)" * record.quick
    )
    looks = _looks(spec, [line for panel in panels.values() for line in panel])
    with rc_context(STYLE):
        height = _PANEL_INCHES[1] * down + 0.7 + 0.13 * caption.count("\n")
        picture = Figure(figsize=(width, height), layout="constrained")
        legend: dict[str, Any] = {}
        for at, panel in enumerate(nested(panels), 1):
            plot = picture.add_subplot(down, across, at, title=labels.phrase(spec.panels, panel))
            lines = panels[panel]
            for line, points in lines.items():
                if handle := _draw_ours(plot, points, looks[line]):
                    legend[labels.phrase(spec.lines, line)] = handle
            legend |= _draw_printed(plot, lines, looks, partial(labels.phrase, spec.lines))
            [metric, *more] = metrics[panel]
            plot.set(
                xlabel=axis_title(spec.x), ylabel="" if more else labels.label("metric", metric)
            )
            plot.set_xticks(list(xs.values()), [labels.label(spec.x, level) for level in xs])
            plot.grid(axis="y", color="0.9")
            if not any(np.isfinite(point.mean) for points in lines.values() for point in points):
                plot.text(0.5, 0.93, "no data of ours", ha="center", transform=plot.transAxes)
        names = sorted(legend, key=lambda name: name.startswith("printed"))
        if names:
            picture.legend(
                [legend[name] for name in names], names, loc="outside right center", frameon=False
            )
        picture.suptitle(
            textwrap.fill(title, int(width * 12)), x=0.01, ha="left", size=10, weight="bold"
        )
        picture.supxlabel(caption, x=0.01, ha="left", size=7, color="0.3")
        return figure_files(picture)


def figure_files(figure: Figure) -> dict[str, bytes]:
    """A figure as PNG and PDF, with no date in them, so that a rerun gives the same bytes."""
    files = {}
    for ending, metadata in (("png", {}), ("pdf", {"CreationDate": None})):
        figure.savefig(content := BytesIO(), format=ending, dpi=150, metadata=metadata)
        files[ending] = content.getvalue()
    return files


def _score(result: CellResult, metric: str) -> tuple[float, float]:
    """The mean and its standard error, if the cell is complete."""
    if not result.complete or metric not in result.samples:
        return np.nan, np.nan
    mean, spread = result.score(metric)
    return mean, spread / math.sqrt(len(result.samples[metric]))


def _join(lines: dict[Place, list[_Point]]) -> None:
    """Let a point off an axis, such as no outliers off `sigma`, start each line that it fits."""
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


def _looks(spec: FigureSpec, lines: list[Place]) -> dict[Place, dict[str, Any]]:
    """A colour and a marker for each line. A leaky line is its leak-free twin, dashed."""
    twins: dict[object, int] = {}
    looks = {}
    for line in lines:
        axes = dict(zip(spec.lines, line, strict=True))
        at = twins.setdefault(tuple((axes | {LEAK: None}).values()), len(twins))
        looks[line] = {
            "color": COLOURS[at % len(COLOURS)],
            "marker": _MARKERS[at % len(_MARKERS)],
            "linestyle": "--" if is_leaky(axes) else "-",
        }
    return looks


def _draw_ours(plot: Axes, points: list[_Point], look: dict[str, Any]) -> Line2D | None:
    """One line with its band, if it has any point."""
    x, mean, error, _ = np.array(sorted(points)).T
    if np.isnan(mean).all():
        return None
    plot.fill_between(x, mean - error, mean + error, color=look["color"], alpha=0.12, linewidth=0)
    return plot.plot(x, mean, markersize=4, **look)[0]


def _draw_printed(
    plot: Axes,
    lines: dict[Place, list[_Point]],
    looks: dict[Place, dict[str, Any]],
    phrase: Callable[[Place], str],
) -> dict[str, Line2D]:
    """Each published series once, hollow and dotted; grey if it stands beside several lines."""
    owners = defaultdict(list)
    for line, points in lines.items():
        if series := tuple(sorted((p.x, p.printed) for p in points if not math.isnan(p.printed))):
            owners[series].append(line)
    handles = {}
    for series, own in owners.items():
        look: dict[str, Any] = (
            looks[own[0]] if len(own) == 1 or len(owners) > 1 else {"color": "0.3", "marker": "o"}
        )
        look = look | {
            "linestyle": ":",
            "markerfacecolor": "white",
            "markersize": 5,
            "linewidth": 1,
        }
        common = tuple(
            values[0] if len(set(values)) == 1 else None for values in zip(*own, strict=True)
        )
        [handles[f"printed {phrase(common)}".strip()]] = plot.plot(*np.array(series).T, **look)
    return handles
