"""From a store to every file of its results folder."""

import csv
import json
import math
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, TextIO

from pydantic import ValidationError

from imbrun.arrays import Floats
from imbrun.errors import InputError
from imbrun.report.cells import CellResult, selected, summarise, trial_scores
from imbrun.report.figures.cache import pictures
from imbrun.report.notes import QUICK
from imbrun.report.published import Published
from imbrun.report.tables.datasets import data_table
from imbrun.report.tables.ranks import friedman_table, ranks_table, wilcoxon_table
from imbrun.report.tables.scores import score_table
from imbrun.report.tables.significance import significance_table
from imbrun.report.tables.table import Table
from imbrun.report.tables.wins import wins_table
from imbrun.report.verdict import judge
from imbrun.report.writers.destination import axis_columns, destination, summary_place
from imbrun.report.writers.folder import (
    MANIFEST,
    PAGE,
    SUMMARY,
    TRIALS,
    OutputFolder,
    manifest_text,
    table_files,
)
from imbrun.report.writers.formats import csv_cell, csv_text, markdown, table_csv
from imbrun.report.writers.latex import latex
from imbrun.report.writers.page import page
from imbrun.store import Store, Trial, existing_store
from imbrun.study.record import STATISTICS, Record, is_leaky
from imbrun.study.views.specs import TableSpec

_FORMATS = {"md": markdown, "csv": table_csv, "tex": latex}
_KINDS = {
    "scores": score_table,
    "ranks": ranks_table,
    "wins": wins_table,
    "friedman": friedman_table,
    "wilcoxon": wilcoxon_table,
    "test": significance_table,
}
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
    #: Of a paper, in a few sentences.
    verdict: list[str] = field(default_factory=list)

    @property
    def n_failed(self) -> int:
        """The number of failed trials."""
        return sum(result.failed.total() for result in self.results)


def rebuild(folder: Path) -> Report:
    """Write the outputs of the last run in `folder` again, from its store alone."""
    with existing_store(folder) as store:
        if not (stored := store.last_run()):
            raise InputError(
                f"{folder} has no stored run. Make one with `imbrun run` or `imbrun tables`."
            )
        try:
            record = Record.model_validate_json(stored)
        except ValidationError:
            raise InputError(
                f"The record of the last run in {folder} is damaged. Run the study again, which "
                "reuses its trials."
            ) from None
        report = write_outputs(folder, store, record)
        if n_damaged := store.damaged.total():
            report.remarks.append(
                f"Stored trials that are damaged, and left out: {n_damaged:,}. The next run "
                "repeats them."
            )
        return report


def write_outputs(folder: Path, store: Store, record: Record) -> Report:
    """Write the trials, the summary, the tables, the figures, the page and the manifest."""
    beside, why_beside = destination(folder, store, record)
    output = OutputFolder(folder, store, beside)
    output.check(record)
    with output.streaming(TRIALS) as file:
        results = list(_read_cells(store, record, file))

    published = Published(record.published)
    summary = [row for result in results for row in _summary_rows(record, result, published)]
    tables = [_table(record, spec, results, published) for spec in record.tables]
    figures = pictures(output.path, record, results, published)
    verdict = judge(record, results, published)

    files = {SUMMARY: csv_text([list(summary[0]), *(row.values() for row in summary)]).encode()}
    for table in tables:
        for ending, name in table_files(table.file_stem).items():
            files[name] = _FORMATS[ending](table).encode()
    for figure in figures:
        files |= figure.files
    files[PAGE] = page(record, results, verdict, tables, figures).encode()
    seals = {figure.file_stem: figure.seal for figure in figures}
    files[MANIFEST] = manifest_text(record, seals).encode()

    remarks = [why_beside] if why_beside else []
    remarks += output.write(files)
    remarks += [figure.remark for figure in figures if figure.remark]
    if lost := published.unmatched():
        first = json.dumps(lost[0].axes, ensure_ascii=False)
        remarks.append(f"Published figures that match no cell: {len(lost)}. The first is {first}.")
    return Report(output.path, results, summary, tables, remarks, verdict.sentences)


def _read_cells(store: Store, record: Record, trials_file: TextIO) -> Iterator[CellResult]:
    """Summarise the cells and write out their trials, holding one cell's at a time."""
    metrics = [metric.label for metric in record.metrics if metric.label not in _TRIAL_FIELDS]
    columns = [*record.axes, "leaky", "repeat", "fold", "status", *metrics, *_TRIAL_FIELDS]
    trials_file.write(csv_text([[*columns, "tuned", "fallbacks", "reason"]]))
    writer = csv.writer(trials_file, lineterminator="\n")
    datasets = {data.name: data for data in record.datasets}
    for cell in record.cells:
        data = datasets[str(cell.axes["dataset"])]
        repeats = data.repeats or record.repeats
        trials = store.trials(cell.key, repeats) if cell.key else []
        scores = trial_scores([trial for trial in trials if trial.status == "done"], record.metrics)
        place = [*summary_place(record.axes, cell.axes), csv_cell(is_leaky(cell.axes))]
        writer.writerows([*place, *row] for row in _trial_rows(trials, scores, metrics))
        planned = repeats * data.folds if cell.key else 0
        yield summarise(cell.axes, planned, trials, record.metrics, scores)


def _trial_rows(
    trials: list[Trial], scores: dict[str, Floats], metrics: list[str]
) -> Iterator[Iterator[str]]:
    columns = [iter(scores[metric].tolist() if scores else ()) for metric in metrics]
    for _, repeat, fold, status, outcome in trials:
        values = [next(column) if status == "done" else None for column in columns]
        details = [getattr(outcome, name) for name in _TRIAL_FIELDS]
        tuned = json.dumps(outcome.tuned, ensure_ascii=False) if outcome.tuned else None
        remarks = tuned, "; ".join(outcome.fallbacks), outcome.reason
        yield map(csv_cell, (repeat, fold, status, *values, *details, *remarks))


def _summary_rows(
    record: Record, result: CellResult, published: Published
) -> Iterator[dict[str, Any]]:
    for metric in record.metrics:
        mean, spread = result.score(metric.label)
        figure = published.beside(result.axes | {"metric": metric.label})
        printed = figure.value if figure else math.nan
        counts = result.done, result.failed.total(), result.not_applicable.total()
        figures = (
            mean,
            spread,
            *counts,
            result.pooled and not metric.is_time,
            is_leaky(result.axes),
            printed,
            mean - printed,
        )
        row = axis_columns(record.axes, result.axes) | {"metric": metric.label}
        yield row | dict(zip(STATISTICS, figures, strict=True))


def _table(
    record: Record, spec: TableSpec, results: list[CellResult], published: Published
) -> Table:
    if spec.kind == "datasets":
        table = data_table(record, spec, published)
    else:
        table = _KINDS[spec.kind](record, spec, selected(spec, results), published)
    table.notes += ["In brackets is ours less the printed figure."] * table.printed_in_a_column
    table.notes += [spec.note] if spec.note else []
    if not record.quick:
        return table
    return replace(
        table, title=f"{table.title} (quick run)", notes=[QUICK, *table.notes], quick=True
    )
