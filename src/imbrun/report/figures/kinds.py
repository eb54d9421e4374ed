"""The function that builds each kind of figure."""

from collections.abc import Callable

from imbrun.report.cells import CellResult
from imbrun.report.figures.chart import Chart
from imbrun.report.figures.critical_difference import critical_difference_chart
from imbrun.report.figures.curves import precision_recall_chart, roc_chart
from imbrun.report.figures.distribution import distribution_chart
from imbrun.report.figures.lines import line_chart
from imbrun.report.figures.published import published_chart
from imbrun.report.figures.reliability import reliability_chart
from imbrun.report.notes.metrics import direction_notes, unscored_notes
from imbrun.report.notes.protocol import QUICK
from imbrun.report.published import Published
from imbrun.study.record import Record, is_leaky
from imbrun.study.views.figures import FigureSpec

#: Each takes the record, the figure's spec, the results of its cells and the published values.
CHARTS: dict[str, Callable[..., Chart]] = {
    "line": line_chart,
    "critical_difference": critical_difference_chart,
    "distribution": distribution_chart,
    "published": published_chart,
    "roc": roc_chart,
    "pr": precision_recall_chart,
    "reliability": reliability_chart,
}


def build_chart(
    record: Record, spec: FigureSpec, results: list[CellResult], published: Published
) -> Chart:
    """The chart of a spec and its cells, with all that any kind may have."""
    # What all panels have in common belongs in the caption, not above each of them.
    panels = [
        axis
        for axis in spec.panels or []
        if axis == "metric" or len({result.axes.get(axis) for result in results}) > 1
    ]
    spec = spec.model_copy(update={"panels": panels})
    chart = CHARTS[spec.kind](record, spec, results, published)
    chart.size = spec.size
    metrics = spec.metric or []
    chart.notes = [*direction_notes(metrics), *chart.notes, *unscored_notes(results, metrics)]
    stamps = []
    if record.quick:
        chart.title += " (quick run)"
        chart.notes.insert(0, QUICK)
        stamps.append("quick run")
    # Where only some cells leak, their lines or panels say so.
    if results and all(is_leaky(result.axes) for result in results):
        stamps.append("leaky")
    chart.stamp = ", ".join(stamps)
    if spec.note:
        chart.notes.append(spec.note)
    return chart
