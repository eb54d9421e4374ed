"""A cell's score as the entry of a table, and the best among such entries."""

import math

from imbrun.report.cells import CellResult
from imbrun.report.grouping import has_every_score
from imbrun.report.marks import INCOMPLETE
from imbrun.report.tables.table import DIGITS, TableEntry, mark_best
from imbrun.study.metrics import MetricSpec
from imbrun.study.record import is_leaky

_MOST_DIGITS = 5


def score_entry(result: CellResult, metric: str) -> TableEntry:
    """The mean and the standard deviation, or why there is none."""
    mean, spread = result.score(metric)
    return TableEntry(mean, spread, mark=_mark(result, metric), leaky=is_leaky(result.axes))


def _mark(result: CellResult, metric: str) -> str:
    if not result.planned:
        return "no data"
    if not math.isnan(result.score(metric)[0]):
        return "" if has_every_score(result, metric) else INCOMPLETE
    if result.failed:
        return "failed"
    return "n/a" if result.done or result.not_applicable else "not run"


def mark_best_score(rivals: list[TableEntry], metric: MetricSpec) -> None:
    """Give these entries the digits that tell them apart, and mark the best that is complete."""
    scored = [entry for entry in rivals if not math.isnan(entry.value)]
    if scored and metric.sign < 0:
        digits = _digits([entry.value for entry in scored], metric)
        for entry in scored:
            entry.digits = digits
    if complete := [entry for entry in scored if not entry.mark]:
        mark_best(complete, lowest=metric.sign < 0)


def _digits(values: list[float], metric: MetricSpec) -> int:
    """The decimals that give the smallest time or loss two significant digits."""
    smallest = min((abs(value) for value in values if value), default=1)
    needed = 1 - math.floor(math.log10(smallest))
    return min(max(needed, 0 if metric.is_time else DIGITS), _MOST_DIGITS)


def incomplete_notes(entries: list[TableEntry]) -> list[str]:
    """What the mark on an incomplete score means, if any of these has it."""
    if any(entry.mark == INCOMPLETE for entry in entries):
        return [f"{INCOMPLETE} Some trials or scores are missing, and the mean is of the others."]
    return []
