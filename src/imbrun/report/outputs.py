"""From a store to every file of its results folder."""

import json
import math
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, TextIO

from imbrun.errors import InputError
from imbrun.report.cells import CellResult, summarise, trial_scores
from imbrun.report.data_table import data_table
from imbrun.report.folder import SUMMARY, TABLES, TRIALS, destination, replacing, write_manifest
from imbrun.report.formats import csv_text, latex, markdown, table_csv
from imbrun.report.score_table import score_table
from imbrun.report.table import Table, printed_beside
from imbrun.store import FILE_NAME, Store, Trial, open_store
from imbrun.study.config import TableSpec
from imbrun.study.published import matches
from imbrun.study.record import DATA_FACTS, FIGURES, Record, Value

_FORMATS = {"md": markdown, "csv": table_csv, "tex": latex}
_TRIAL_FIELDS = (
    "confusion",
    "labelled",
    "sampled",
    "prepare_seconds",
    "fit_seconds",
    "predict_seconds",
)


@dataclass(frozen=True)
class Report:
    """What was written, for the command line and for `imbrun.run`."""

    folder: Path
    results: list[CellResult]
    summary: list[dict[str, Any]]
    tables: list[Table]
    remarks: list[str]

    @property
    def n_failed(self) -> int:
        """The number of failed trials."""
        return sum(result.failed.total() for result in self.results)


def rebuild(folder: Path) -> Report:
    """Write the outputs of the last run in `folder` again, from its store alone."""
    if (folder / FILE_NAME).is_file():
        with open_store(folder) as store:
            if record := store.last_run():
                return write_outputs(folder, store, Record.model_validate_json(record))
    raise InputError(f"{folder} has no stored run. Make one with `imbrun run` or `imbrun tables`.")


def write_outputs(folder: Path, store: Store, record: Record) -> Report:
    """Write the trials, the summary, the tables and the manifest."""
    folder, why_beside = destination(folder, record)
    with replacing(folder / TRIALS) as file:
        results = list(_read_cells(store, record, file))

    summary = [row for result in results for row in _summary_rows(record, result)]
    with replacing(folder / SUMMARY) as file:
        file.write(csv_text([list(summary[0]), *(row.values() for row in summary)]))

    tables = [_table(record, spec, results) for spec in record.tables]
    files = {f"{t.file_stem}.{ending}": f(t) for t in tables for ending, f in _FORMATS.items()}
    for name, text in files.items():
        with replacing(folder / TABLES / name) as file:
            file.write(text)
    write_manifest(folder, record, files)
    remarks = [remark for remark in (why_beside, _unmatched(record, summary)) if remark]
    return Report(folder, results, summary, tables, remarks)


def _read_cells(store: Store, record: Record, trials_file: TextIO) -> Iterator[CellResult]:
    """Summarise the cells and write out their trials, holding one cell's at a time."""
    metrics = [metric.label for metric in record.metrics]
    columns = [*record.axes, "repeat", "fold", "status", *metrics, *_TRIAL_FIELDS]
    trials_file.write(csv_text([[*columns, "fallbacks", "reason"]]))
    folds = {data.name: data.folds for data in record.datasets}
    for cell in record.cells:
        trials = store.trials(cell.key, record.repeats) if cell.key else []
        trials_file.write(csv_text(_trial_rows(record, cell.axes, trials)))
        planned = record.repeats * folds[str(cell.axes["dataset"])] if cell.key else 0
        yield summarise(cell.axes, planned, trials, record.metrics)


def _trial_rows(record: Record, axes: dict[str, Value], trials: list[Trial]) -> Iterator[list[Any]]:
    done = [trial for trial in trials if trial.status == "done"]
    scores = zip(*trial_scores(done, record.metrics).values(), strict=True) if done else iter(())
    place = [axes.get(axis) for axis in record.axes]
    for _, repeat, fold, status, outcome in trials:
        values = next(scores) if status == "done" else [None] * len(record.metrics)
        details = (getattr(outcome, name) for name in _TRIAL_FIELDS)
        yield [
            *place,
            repeat,
            fold,
            status,
            *values,
            *details,
            "; ".join(outcome.fallbacks),
            outcome.reason,
        ]


def _summary_rows(record: Record, result: CellResult) -> Iterator[dict[str, Any]]:
    for metric in record.metrics:
        mean, spread = result.score(metric.label)
        figure = printed_beside(record.published, result.axes | {"metric": metric.label})
        printed = figure.value if figure else math.nan
        counts = result.done, result.failed.total(), result.not_applicable.total()
        figures = mean, spread, *counts, result.pooled, printed, mean - printed
        row = {axis: result.axes.get(axis) for axis in record.axes} | {"metric": metric.label}
        yield row | dict(zip(FIGURES, figures, strict=True))


def _table(record: Record, spec: TableSpec, results: list[CellResult]) -> Table:
    table = (
        data_table(record, spec) if spec.kind == "datasets" else score_table(record, spec, results)
    )
    table.notes += [spec.note] if spec.note else []
    if not record.quick:
        return table
    warning = "A quick run has fewer repeats and rows than the study. Do not cite its figures."
    return replace(
        table, title=f"{table.title} (quick run)", notes=[warning, *table.notes], quick=True
    )


def _unmatched(record: Record, summary: list[dict[str, Any]]) -> str | None:
    """A misspelt name in the published figures would otherwise just leave a gap."""
    facts = [{"dataset": d.name, "metric": fact} for d in record.datasets for fact in DATA_FACTS]
    lost = [
        figure
        for figure in record.published
        if not any(matches(figure, axes) for axes in (*summary, *facts))
    ]
    if not lost:
        return None
    first = json.dumps(lost[0].axes, ensure_ascii=False)
    return f"Published figures that match no cell: {len(lost)}. The first is {first}."
