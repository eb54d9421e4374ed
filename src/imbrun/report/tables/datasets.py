"""A table of data sets: their sizes and class counts."""

import math

from imbrun.report.cells import CellResult
from imbrun.report.marks import CAVEAT
from imbrun.report.notes.data import data_notes
from imbrun.report.published import Published
from imbrun.report.tables.table import Table, TableEntry
from imbrun.study.record import DATA_FACTS, DataRecord, Record, selects
from imbrun.study.views.tables import DatasetsSpec
from imbrun.words import some


def datasets_table(
    record: Record, spec: DatasetsSpec, _: list[CellResult], published: Published
) -> Table:
    """A row for each data set that `spec` selects."""
    datasets = [data for data in record.datasets if selects(spec.where, {"dataset": data.name})]
    rows, printed_values = [], []
    for data in datasets:
        entries = []
        for fact, value in zip(DATA_FACTS, _facts(data), strict=True):
            printed = published.beside({"dataset": data.name, "metric": fact}, spec.name, "metric")
            if printed:
                printed_values.append(printed)
            entries.append(
                TableEntry(
                    value,
                    printed=printed.value if printed else math.nan,
                    digits=2 if fact == "ratio" else 0,
                    mark="no data" if data.unavailable else "",
                )
            )
        rows.append(([data.name + CAVEAT if data.caveats else data.name], entries))
    notes = ["Minority and majority are the numbers of rows in the smallest and the largest class."]
    positives: dict[str, list[str]] = {}
    citations: dict[str, list[str]] = {}
    for data in datasets:
        if len(data.classes) == 2:
            positives.setdefault(data.classes[1][0], []).append(data.name)
        if data.citation:
            citations.setdefault(data.citation, []).append(data.name)
    if positives:
        binary = [f"{label} in {some(names)}" for label, names in positives.items()]
        notes.append(f"The positive class is {'; '.join(binary)}.")
    if citations:
        cited = [f"{some(names)} ({citation})" for citation, names in citations.items()]
        notes.append(f"Sources: {'; '.join(cited)}.")
    notes += data_notes(datasets, printed_values)
    return Table(
        spec.file_stem, spec.title or "Data sets", ["data set"], list(DATA_FACTS), rows, notes
    )


def _facts(data: DataRecord) -> list[float]:
    if data.unavailable:
        return [math.nan] * len(DATA_FACTS)
    counts = [count for _, count in data.classes]
    smallest, largest = min(counts), max(counts)
    return [data.rows, data.features, len(counts), smallest, largest, largest / smallest]
