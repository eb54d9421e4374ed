"""`summary.csv`: a row for each cell and metric."""

import math
from collections.abc import Iterator
from typing import Any

from imbrun.report.cells import CellResult
from imbrun.report.published import Published
from imbrun.report.statistics.intervals import score_interval
from imbrun.report.writers.formats import csv_field, csv_text
from imbrun.study.record import LEAK, STATISTICS, Record, Value, is_leaky

#: A cell's value on each axis, as the summary writes it.
SummaryKey = tuple[str, ...]


def summary_rows(
    record: Record, result: CellResult, published: Published
) -> Iterator[dict[str, Any]]:
    """The rows of one cell."""
    for metric in record.metrics:
        mean, spread = result.score(metric.label)
        printed = published.beside(result.axes | {"metric": metric.label})
        printed_value = printed.value if printed else math.nan
        statistics = (
            mean,
            spread,
            result.done,
            result.failed.total(),
            result.not_applicable.total(),
            result.pooled and not metric.is_time,
            is_leaky(result.axes),
            printed_value,
            mean - printed_value,
            *score_interval(record, result, metric),
        )
        row = axis_columns(record.axes, result.axes) | {"metric": metric.label}
        yield row | dict(zip(STATISTICS, statistics, strict=True))


def summary_csv(rows: list[dict[str, Any]]) -> str:
    """The content of the file."""
    return csv_text([list(rows[0]), *(row.values() for row in rows)])


def summary_key(all_axes: list[str], axes: dict[str, Value]) -> SummaryKey:
    """The fields by which a cell's rows are found in the summary and the trials."""
    return tuple(map(csv_field, axis_columns(all_axes, axes).values()))


def axis_columns(all_axes: list[str], axes: dict[str, Value]) -> dict[str, object]:
    """A cell's value on each axis, and None on those that it is not on."""
    return {axis: is_leaky(axes) if axis == LEAK else axes.get(axis) for axis in all_axes}
