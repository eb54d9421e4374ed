"""What all kinds of figure have in common."""

from __future__ import annotations

import math
from collections.abc import Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from imbrun.report.cells import CellResult
from imbrun.report.grouping import datasets_of, names_on
from imbrun.report.labels import AxisValues
from imbrun.report.notes.data import data_notes
from imbrun.report.notes.methods import reconstruction_notes
from imbrun.report.notes.protocol import leak_notes
from imbrun.study.record import LEAK, Record, is_leaky
from imbrun.study.views.figures import FigureSpec

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

#: The width of a character of a label, in inches.
CHARACTER = 0.075
_MARKERS = "os^DvP*X<"
_LEGEND_LINE = 0.19

#: A part of a figure: its left, bottom, width and height as shares of the whole.
Region = tuple[float, float, float, float]
#: Keyword arguments of matplotlib's `plot`.
LineStyle = dict[str, Any]


@dataclass
class Chart:
    """All that a figure shows. Its `repr` must change whenever the picture would."""

    title: str
    notes: list[str]

    @property
    def inches(self) -> tuple[float, float]:
        """The width and the height, without the title and the notes."""
        raise NotImplementedError

    def draw(self, figure: Figure, region: Region) -> None:
        """Draw in this part of the figure."""
        raise NotImplementedError


def placed_results(
    spec: FigureSpec, results: list[CellResult]
) -> Iterator[tuple[AxisValues, AxisValues, CellResult, str]]:
    """The panel and the line of each cell and metric."""
    for metric in dict.fromkeys(metric.label for metric in spec.metric or []):
        for result in results:
            find = (result.axes | {"metric": metric}).get
            panel, line = tuple(map(find, spec.panels or [])), tuple(map(find, spec.lines))
            yield panel, line, result, metric


def figure_notes(record: Record, results: list[CellResult]) -> list[str]:
    """The end of the caption of any figure of these cells."""
    return [
        *leak_notes(results, marked=False),
        *reconstruction_notes(record, names_on("method", results)),
        *data_notes(datasets_of(record, results), []),
    ]


def grid(n_panels: int, most: int = 4) -> tuple[int, int]:
    """How many panels go down and across."""
    if n_panels == 4:
        across = 2
    elif n_panels % 4 == 0:
        across = 4
    else:
        across = 3
    across = max(1, min(across, n_panels, most))
    return max(1, math.ceil(n_panels / across)), across


def with_legend(width: float, height: float, names: list[str]) -> tuple[float, float]:
    """The inches of panels of this size with a legend of these names to their right."""
    longest = max(map(len, names), default=0)
    return width + 0.7 + CHARACTER * longest, max(height, _LEGEND_LINE * len(names) + 0.2)


def add_panels(figure: Figure, region: Region, titles: list[str], most: int = 4) -> list[Axes]:
    """A panel for each title."""
    figure.set_layout_engine("constrained", rect=region)
    shape = figure.add_gridspec(*grid(len(titles), most))
    return [figure.add_subplot(shape[at], title=title) for at, title in enumerate(titles)]


def add_legend(figure: Figure, region: Region, handles: dict[str, Any]) -> None:
    """A legend to the right of the panels."""
    if handles:
        left, bottom, width, height = region
        legend = figure.legend(
            list(handles.values()),
            list(handles),
            loc="center right",
            bbox_to_anchor=region,
            frameon=False,
        )
        taken = legend.get_window_extent().width / figure.bbox.width + 0.01
        figure.set_layout_engine("constrained", rect=(left, bottom, width - taken, height))


def line_styles(axes: list[str], lines: list[AxisValues]) -> dict[AxisValues, LineStyle]:
    """A colour and a marker for each line. A leaky line is a dashed copy of the leak-free one."""
    numbers: dict[object, int] = {}
    found = {}
    for line in lines:
        place = dict(zip(axes, line, strict=True))
        at = numbers.setdefault(tuple((place | {LEAK: None}).values()), len(numbers))
        found[line] = {
            "color": f"C{at}",
            "marker": _MARKERS[at % len(_MARKERS)],
            "linestyle": "--" if is_leaky(place) else "-",
        }
    return found
