"""What all kinds of figure have in common."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import KW_ONLY, dataclass, field
from typing import TYPE_CHECKING, Any

from imbrun.report.cells import CellResult
from imbrun.report.grouping import datasets_of, names_on
from imbrun.report.labels import AxisValues, Labels
from imbrun.report.notes.data import data_notes
from imbrun.report.notes.methods import reconstruction_notes
from imbrun.report.notes.protocol import leak_notes
from imbrun.study.record import LEAK, Record, is_leaky
from imbrun.study.views.figures import FigureSpec

if TYPE_CHECKING:
    from matplotlib.figure import Figure

_MARKERS = "os^DvP*X<"

#: A width and a height.
Inches = Sequence[float]
#: Keyword arguments of matplotlib's `plot`.
LineStyle = dict[str, Any]


@dataclass
class Chart:
    """A picture and its caption. Its `repr` must change whenever the picture would."""

    title: str = field(repr=False)
    notes: list[str] = field(repr=False)
    _: KW_ONLY
    #: The size that the config asks for. Without one, the content decides.
    size: Inches | None = None
    #: A word or two in a corner, so that scores which must not be cited show it without a caption.
    stamp: str = ""
    #: What to tell whoever runs the study, if some or all of it cannot be drawn.
    remark: str = field(default="", repr=False)

    @property
    def is_empty(self) -> bool:
        """Whether no file is to be written."""
        return False

    def draw(self, figure: Figure) -> None:
        """Give the figure its size, and draw on it."""
        raise NotImplementedError


def dots_per_inch(size: Inches | None) -> int:
    """The resolution of a PNG. One with a size is meant for print, where 300 is usual."""
    return 300 if size else 200


def placed_results(
    spec: FigureSpec, results: list[CellResult]
) -> Iterator[tuple[AxisValues, AxisValues, CellResult, str]]:
    """The panel and the line of each cell and metric."""
    for metric in dict.fromkeys(metric.label for metric in spec.metric or []):
        for result in results:
            find = (result.axes | {"metric": metric}).get
            panel, line = tuple(map(find, spec.panels or [])), tuple(map(find, spec.lines))
            yield panel, line, result, metric


def panel_title(labels: Labels, axes: list[str], panel: AxisValues) -> str:
    """A panel's place, without the metric, which stands on one of its axes."""
    values = [None if axis == "metric" else value for axis, value in zip(axes, panel, strict=True)]
    return labels.phrase(axes, tuple(values))


def metric_axis_title(labels: Labels, metrics: set[str]) -> str:
    """The title of an axis that shows these metrics."""
    if len(metrics) > 1:
        return "score"
    [metric] = metrics
    title = labels.label("metric", metric)
    if labels.metrics[metric].sign > 0:
        return title
    return f"{title} " + "(lower is better)".replace(" ", "\N{NO-BREAK SPACE}")


def kind_title(spec: FigureSpec, kind: str, content: str) -> str:
    """The words for a kind of figure before `Labels.title`, unless the config gave a title."""
    if spec.title:
        return content
    # Of cells that have nothing in common, the title is empty or says only that they leak.
    return f"{kind}: {content}" if content[:1].strip() else kind + content


def figure_notes(record: Record, results: list[CellResult]) -> list[str]:
    """The end of the caption of any figure of these cells."""
    return [
        *leak_notes(results, marked=False),
        *reconstruction_notes(record, names_on("method", results)),
        *data_notes(datasets_of(record, results), []),
    ]


def numbered_style(number: int) -> LineStyle:
    """A colour, and a marker that does its work in grey print."""
    return {"color": f"C{number}", "marker": _MARKERS[number % len(_MARKERS)]}


def line_styles(axes: list[str], lines: list[AxisValues]) -> dict[AxisValues, LineStyle]:
    """A colour and a marker for each line. A leaky line is a dashed copy of the leak-free one."""
    numbers: dict[object, int] = {}
    found = {}
    for line in lines:
        place = dict(zip(axes, line, strict=True))
        at = numbers.setdefault(tuple((place | {LEAK: None}).values()), len(numbers))
        found[line] = numbered_style(at) | {"linestyle": "--" if is_leaky(place) else "-"}
    return found
