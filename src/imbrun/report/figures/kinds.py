"""The function that builds each kind of figure."""

from collections.abc import Callable

from imbrun.report.cells import CellResult, selected
from imbrun.report.figures.chart import Chart
from imbrun.report.figures.critical_difference import critical_difference_chart
from imbrun.report.figures.distribution import distribution_chart
from imbrun.report.figures.lines import line_chart
from imbrun.report.figures.published import published_chart
from imbrun.report.notes.protocol import QUICK
from imbrun.report.published import Published
from imbrun.study.record import Record
from imbrun.study.views.figures import FigureSpec

#: Each takes the record, the figure's spec, the results of its cells and the published values.
CHARTS: dict[str, Callable[..., Chart]] = {
    "line": line_chart,
    "critical_difference": critical_difference_chart,
    "distribution": distribution_chart,
    "published": published_chart,
}


def build_chart(
    record: Record, spec: FigureSpec, results: list[CellResult], published: Published
) -> Chart:
    """The chart of a spec, with the notes that any kind may have."""
    chart = CHARTS[spec.kind](record, spec, selected(spec, results), published)
    if record.quick:
        chart.title += " (quick run)"
        chart.notes.insert(0, QUICK)
    if spec.note:
        chart.notes.append(spec.note)
    return chart
