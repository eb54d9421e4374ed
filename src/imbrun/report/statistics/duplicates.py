"""Data sets that repeat one another, and so must not count twice."""

from collections import defaultdict

from imbrun.report.cells import CellResult
from imbrun.report.grouping import datasets_of
from imbrun.study.record import Record
from imbrun.words import some


def without_duplicates(
    record: Record, results: list[CellResult]
) -> tuple[list[CellResult], list[str]]:
    """The cells without those of a data set that repeats an earlier one, and notes on that."""
    firsts: dict[tuple[str, str], str] = {}
    duplicates: dict[str, str] = {}
    with_same_rows = defaultdict(list)
    for data in datasets_of(record, results):
        if data.unavailable:
            continue
        rows = data.values_hash or data.sha256
        first = firsts.setdefault((rows, data.labels_hash), data.name)
        if first == data.name:
            with_same_rows[rows].append(data.name)
        else:
            duplicates[data.name] = first
    notes = []
    if duplicates:
        listed = some([f"{name} repeats {first}" for name, first in duplicates.items()])
        notes.append(f"The same data count once: {listed}.")
    related = [_first_and_others(names) for names in with_same_rows.values() if len(names) > 1]
    if related:
        notes.append(
            "Some data sets label the same rows differently, and are less independent than their "
            f"number suggests: {some(related, '; ')}."
        )
    return [result for result in results if result.axes["dataset"] not in duplicates], notes


def _first_and_others(names: list[str]) -> str:
    return " and ".join(names) if len(names) == 2 else f"{names[0]} and {len(names) - 1} others"
