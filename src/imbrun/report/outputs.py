"""From a store to every file of its results folder."""

import json
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from imbrun.remembered import remembering
from imbrun.report.cells import CellResult
from imbrun.report.figures.cache import drawn_figures
from imbrun.report.notes.metrics import metric_error_notes
from imbrun.report.published import Published
from imbrun.report.stored import last_record
from imbrun.report.tables.kinds import build_table
from imbrun.report.tables.table import Table
from imbrun.report.verdict import judge
from imbrun.report.writers.destination import destination
from imbrun.report.writers.folder import (
    MANIFEST,
    PAGE,
    PREDICTIONS,
    SUMMARY,
    TRIALS,
    OutputFolder,
    manifest_text,
    table_files,
)
from imbrun.report.writers.formats import markdown, table_csv
from imbrun.report.writers.latex import latex
from imbrun.report.writers.page import page
from imbrun.report.writers.summary import summary_csv, summary_rows
from imbrun.report.writers.trials import write_trials
from imbrun.store import Store, existing_store
from imbrun.study.record import Record
from imbrun.words import some

_FORMATS = {"md": markdown, "csv": table_csv, "tex": latex}


@dataclass(frozen=True)
class Report:
    """What was written, for the command line and for `imbrun.run`."""

    folder: Path
    results: list[CellResult]
    summary: list[dict[str, Any]]
    tables: list[Table]
    remarks: list[str]
    #: The sentences of the verdict.
    verdict: list[str] = field(default_factory=list)

    @property
    def n_failed(self) -> int:
        """The number of failed trials, and of errors in a user's metrics."""
        return sum(result.failed.total() + len(result.metric_errors) for result in self.results)


def rebuild(folder: Path, *, predictions: bool = False) -> Report:
    """Write the outputs of the last run in `folder` again, from its store alone."""
    with existing_store(folder) as store:
        report = write_outputs(folder, store, last_record(folder, store), predictions=predictions)
        if store.format == 1:
            report.remarks.append(
                "This store is of format 1, which keeps no predictions. A new metric or a curve "
                "needs its trials run again."
            )
        if n_damaged := store.damaged.total():
            report.remarks.append(
                f"Stored trials that are damaged, and left out: {n_damaged:,}. The next run "
                "repeats them."
            )
        return report


@remembering()
def write_outputs(
    folder: Path, store: Store, record: Record, *, predictions: bool = False
) -> Report:
    """Write the trials, the summary, the tables, the figures, the page and the manifest."""
    beside, why_beside = destination(folder, store, record)
    output = OutputFolder(folder, store, beside)
    output.check(record)
    with output.streaming(TRIALS) as file:
        results = list(write_trials(store, record, file))

    paper = record.against_paper
    published = Published(record.published, paper)
    summary = [row for result in results for row in summary_rows(record, result, published)]
    tables = [build_table(record, spec, results, published) for spec in record.tables]
    figures, figure_remarks = drawn_figures(output.path, record, results, published)
    verdict = judge(record, results, published)

    files = {SUMMARY: summary_csv(summary).encode()}
    for table in tables:
        for ending, name in table_files(table.file_stem).items():
            files[name] = _FORMATS[ending](table).encode()
    for figure in figures:
        files |= figure.files
    files[PAGE] = page(record, results, verdict, tables, figures).encode()
    digests = {figure.spec.file_stem: figure.digest for figure in figures}
    captions = {figure.spec.file_stem: figure.caption for figure in figures}
    files[MANIFEST] = manifest_text(record, digests, captions).encode()

    remarks = [why_beside] if why_beside else []
    remarks += output.write(files)
    remarks += _export(output, store, record, results, is_asked=predictions)
    remarks += metric_error_notes(results)
    remarks += figure_remarks
    if paper and paper.left_out:
        remarks.append(f"This study has no cells for the paper's {some(paper.left_out)}.")
    # A study may well run only a part of its paper.
    if not paper and (unmatched := published.unmatched()):
        first = json.dumps(unmatched[0].axes, ensure_ascii=False)
        remarks.append(
            f"Published values that match no cell: {len(unmatched)}. The first is {first}."
        )
    return Report(output.path, results, summary, tables, remarks, verdict.sentences)


def _export(
    output: OutputFolder, store: Store, record: Record, results: list[CellResult], *, is_asked: bool
) -> list[str]:
    """Write the predictions if that is asked, or else say if their file is out of date."""
    sources = repr((record.cells, [result.done for result in results])).encode()
    path = output.path / PREDICTIONS
    if is_asked:
        from imbrun.report.predictions import write_predictions  # PyArrow takes long to load.

        output.check_file(PREDICTIONS)
        with output.streaming(PREDICTIONS) as file:
            write_predictions(store, record, file.buffer)
        output.note_sources(PREDICTIONS, sources)
        return [f"The predictions are in {path}."]
    if output.is_outdated(PREDICTIONS, sources):
        return [f"{path} is from an earlier run. `imbrun report --predictions` renews it."]
    return []
