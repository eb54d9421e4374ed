"""A table of data sets: their sizes and class counts."""

import math

from imbrun.report.cells import CellResult
from imbrun.report.notes import CAVEAT, data_notes
from imbrun.report.published import Published
from imbrun.report.tables.table import Table, TableValue
from imbrun.study.record import DATA_FACTS, DataRecord, Record, selects
from imbrun.study.views.tables import DatasetsSpec
from imbrun.words import some


def datasets_table(
    record: Record, spec: DatasetsSpec, _: list[CellResult], published: Published
) -> Table:
    """A row for each data set that `spec` selects."""
    datasets = [data for data in record.datasets if selects(spec.where, {"dataset": data.name})]
    rows, figures = [], []
    for data in datasets:
        entries = []
        for fact, value in zip(DATA_FACTS, _facts(data), strict=True):
            figure = published.beside({"dataset": data.name, "metric": fact}, spec.name, "metric")
            figures += [figure] if figure else []
            entries.append(
                TableValue(
                    value,
                    printed=figure.value if figure else math.nan,
                    digits=2 if fact == "ratio" else 0,
                    mark="no data" if data.unavailable else "",
                )
            )
        rows.append(([data.name + CAVEAT * bool(data.caveats)], entries))
    notes = ["Minority and majority are the rows of the smallest and of the largest class."]
    positives: dict[str, list[str]] = {}
    citations: dict[str, list[str]] = {}
    for data in datasets:
        if len(data.classes) == 2:
            positives.setdefault(data.classes[1][0], []).append(data.name)
        if data.citation:
            citations.setdefault(data.citation, []).append(data.name)
    if binary := [f"{label} in {some(names)}" for label, names in positives.items()]:
        notes.append(f"The positive class is {'; '.join(binary)}.")
    if cited := [f"{some(names)} ({citation})" for citation, names in citations.items()]:
        notes.append(f"Sources: {'; '.join(cited)}.")
    notes += data_notes(datasets, figures)
    return Table(
        spec.file_stem, spec.title or "Data sets", ["data set"], list(DATA_FACTS), rows, notes
    )


def _facts(data: DataRecord) -> list[float]:
    if data.unavailable:
        return [math.nan] * len(DATA_FACTS)
    counts = [count for _, count in data.classes]
    smallest, largest = min(counts), max(counts)
    return [data.rows, data.features, len(counts), smallest, largest, largest / smallest]
