"""Where outputs go: to a subfolder, if they are quick or partial and would replace better ones."""

import csv
from collections import Counter
from pathlib import Path
from typing import NamedTuple

from imbrun.report.writers.folder import SUMMARY, read_manifest
from imbrun.report.writers.summary import SummaryKey, summary_key
from imbrun.store import Store
from imbrun.study.record import Record, Value

QUICK_FOLDER, PARTIAL_FOLDER = "quick", "partial"


class Destination(NamedTuple):
    """The folder inside the store's that gets the outputs, if any, and the reason."""

    beside: str = ""
    why: str = ""


def planned_destination(folder: Path, record: Record) -> Destination:
    """Where the outputs go if no trial fails."""
    old = read_manifest(folder)
    if not old:
        return Destination()
    if record.quick and not old.quick:
        why = f"The tables in {folder} are from a full run and stay as they are."
        return Destination(QUICK_FOLDER, why)
    had = {data.name for data in old.datasets if not data.unavailable}
    if lost := [data.name for data in record.datasets if data.unavailable and data.name in had]:
        why = f"The tables in {folder} have {', '.join(lost)}, which this run lacks, and stay."
        return Destination(PARTIAL_FOLDER, why)
    return Destination()


def destination(folder: Path, store: Store, record: Record) -> Destination:
    """Where the outputs go, given the stored trials."""
    planned = planned_destination(folder, record)
    if planned.beside or not _failures_cost_scores(folder, store, record):
        return planned
    why = (
        f"The tables in {folder} have scores of trials that fail now, and stay. To replace them "
        f"anyway, delete {folder / SUMMARY}."
    )
    return Destination(PARTIAL_FOLDER, why)


def _failures_cost_scores(folder: Path, store: Store, record: Record) -> bool:
    """Whether a cell of the summary has lost trials to failures, or no trial at all is done."""
    failing = store.failing_cells()
    failing_cells = [cell for cell in record.cells if cell.key in failing]
    if not failing_cells:
        return False
    axes, before = _counts_in_summary(folder, record.axes)
    repeats = {data.name: data.repeats or record.repeats for data in record.datasets}

    def statuses(key: str | None, dataset: Value) -> Counter[str]:
        return Counter(trial.status for trial in store.trials(str(key), repeats[str(dataset)]))

    for cell in failing_cells:
        n_done, n_failed = before.get(summary_key(axes, cell.axes), (0, 0))
        now = statuses(cell.key, cell.axes["dataset"])
        if now["done"] < n_done and now["failed"] > n_failed:
            return True
    had_scores = any(n_done for n_done, _ in before.values())
    return had_scores and not any(
        statuses(cell.key, cell.axes["dataset"])["done"] for cell in record.cells
    )


def _counts_in_summary(
    folder: Path, axes: list[str]
) -> tuple[list[str], dict[SummaryKey, tuple[int, int]]]:
    """Which of these axes the folder's summary has, and its cells' done and failed trials."""
    try:
        with (folder / SUMMARY).open(encoding="utf-8-sig", newline="") as file:
            lines = csv.DictReader(file)
            shared = [axis for axis in axes if axis in (lines.fieldnames or ())]
            return shared, {
                tuple(line[axis] for axis in shared): (int(line["trials"]), int(line["failed"]))
                for line in lines
            }
    except (OSError, ValueError, LookupError, TypeError, csv.Error):
        return [], {}
