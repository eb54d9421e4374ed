"""A table of scores."""

import math
from collections import defaultdict
from typing import Any

from imbrun.report.cells import CellResult
from imbrun.report.notes import INCOMPLETE, RECONSTRUCTED, metric_title, score_notes
from imbrun.report.table import DIGITS, Entry, Table, printed_beside
from imbrun.study.config import TableSpec
from imbrun.study.record import CONDITIONS, ROLES, Printed, Record, Value, selects, show

#: Cells compete for bold type only if they agree in these.
_PROBLEM = ("dataset", *CONDITIONS, "sigma", "metric")
_PLAIN = {"label_ratio": 1, "missing_rate": 0, "pollution": 0}
_PHRASES = {
    "dataset": "{}",
    "method": "{}",
    "label_ratio": "{} labelled",
    "missing_rate": "{} missing",
    "pollution": "{} outliers",
}


def score_table(record: Record, spec: TableSpec, results: list[CellResult]) -> Table:
    """Mean ± standard deviation of the cells that `spec` selects, the best in bold."""
    results = [result for result in results if selects(spec.where, result.axes)]
    metrics = {metric.label: metric for metric in spec.metric or []}

    def label(axis: str, value: Value | None) -> str:
        if axis == "metric":
            return metric_title(metrics[str(value)])
        text = show(value, percent=axis in record.percent_axes)
        return text + RECONSTRUCTED if axis == "method" and text in record.reconstructed else text

    def phrase(axis: str, value: Value | None) -> str:
        if value is None or axis in ("metric", *ROLES):
            return label(axis, value)
        return _PHRASES.get(axis, axis + " {}").format(label(axis, value))

    grid: dict[tuple[Any, ...], dict[tuple[Any, ...], Entry]] = defaultdict(dict)
    rivals: dict[tuple[Any, ...], list[Entry]] = defaultdict(list)
    columns: dict[tuple[Any, ...], None] = {}
    figures = []
    for result in results:
        for metric in metrics:
            axes = result.axes | {"metric": metric}
            figure = printed_beside(record.published, axes, spec.name)
            entry = _entry(result, metric, figure)
            row, column, problem = (
                tuple(map(axes.get, a)) for a in (spec.rows, spec.columns, _PROBLEM)
            )
            grid[row][column], columns[column] = entry, None
            figures += [figure] if figure else []
            if not entry.mark:
                rivals[problem].append(entry)
    for entries in rivals.values():
        top = max(round(entry.value, DIGITS) for entry in entries)
        for entry in entries:
            entry.best = len(entries) > 1 and round(entry.value, DIGITS) == top

    levels = {axis: {result.axes.get(axis) for result in results} - {None} for axis in record.axes}
    single = {axis: values.pop() for axis, values in levels.items() if len(values) == 1}
    fixed = {
        axis: value
        for axis, value in single.items()
        if axis not in (*spec.rows, *spec.columns)
        and (axis in spec.where or value != _PLAIN.get(axis))
    }
    parts = [*map(metric_title, metrics.values()), *map(phrase, fixed, fixed.values())]
    return Table(
        spec.file_stem,
        spec.title or ", ".join(parts),
        stubs=[axis.replace("dataset", "data set").replace("_", " ") for axis in spec.rows],
        columns=[", ".join(filter(None, map(phrase, spec.columns, c))) or "–" for c in columns],
        rows=[
            (list(map(label, spec.rows, row)), [entries.get(c, Entry()) for c in columns])
            for row, entries in grid.items()
        ],
        notes=score_notes(record, list(metrics.values()), results, figures),
    )


def _entry(result: CellResult, metric: str, figure: Printed | None) -> Entry:
    mean, spread = result.score(metric)
    if not result.planned:
        mark = "no data"
    elif not math.isnan(mean):
        mark = "" if result.complete else INCOMPLETE
    elif result.failed:
        mark = "failed"
    else:
        mark = "n/a" if result.done or result.not_applicable else "not run"
    return Entry(mean, spread, figure.value if figure else math.nan, mark=mark)
