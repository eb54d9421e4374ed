"""Tables that rest on printed values: a paper's own table, and methods against its best figures."""

import math
from collections import defaultdict
from statistics import fmean

from imbrun.report.cells import CellResult
from imbrun.report.grouping import datasets_of
from imbrun.report.labels import Labels, axis_title
from imbrun.report.notes.data import data_notes
from imbrun.report.notes.methods import method_notes
from imbrun.report.notes.protocol import leak_notes, protocol_note
from imbrun.report.published import Published
from imbrun.report.tables.arrange import PlacedEntry, arrange
from imbrun.report.tables.score_entries import incomplete_notes, score_entry
from imbrun.report.tables.table import Table, TableEntry
from imbrun.study.record import Record, axes_of, show
from imbrun.study.views.tables import BestPrintedSpec, PrintedSpec

_BY = "best printed by"


def printed_table(
    record: Record, spec: PrintedSpec, _: list[CellResult], published: Published
) -> Table:
    """The published values of the table of this name, with a column for each `metric`."""
    values = published.of_table(spec.name)
    axes = [axis for axis in axes_of([printed.axes for printed in values]) if axis != "metric"]
    are_ticks = all(printed.value in (0, 1) for printed in values)
    grid: dict[tuple[str, ...], dict[str, TableEntry]] = defaultdict(dict)
    for printed in values:
        tick = TableEntry(mark="yes" if printed.value else "no")
        place = tuple(show(printed.axes.get(axis)) for axis in axes)
        metric = show(printed.axes.get("metric", "value"))
        grid[place][metric] = tick if are_ticks else TableEntry(printed.value)
    columns = list(dict.fromkeys(metric for row in grid.values() for metric in row))
    rows = [([*place], [row.get(c, TableEntry()) for c in columns]) for place, row in grid.items()]
    note = "As printed. Nothing here was measured."
    if not values:
        note = f"No published value has {spec.name!r} in the column 'table'."
    headings = list(map(axis_title, axes)) or ["method"]
    return Table(spec.file_stem, spec.title or spec.name, headings, columns, rows, [note])


def best_printed_table(
    record: Record, spec: BestPrintedSpec, results: list[CellResult], published: Published
) -> Table:
    """Each method beside the best figure that any method has in print for the same problem."""
    labels = Labels(record, spec)
    entries: list[PlacedEntry] = []
    leads: dict[str, list[float]] = defaultdict(list)
    shown = []
    for result in results:
        name = labels.phrase(spec.columns, tuple(map(result.axes.get, spec.columns)))
        for label, metric in labels.metrics.items():
            axes = result.axes | {"metric": label}
            if not (best := published.best(axes, metric.sign, spec.among)):
                continue
            entry = score_entry(result, label)
            entry.spread, entry.printed = math.nan, best.value
            entries.append((axes | {_BY: best.axes.get("method", "")}, entry))
            shown.append(result)
            if not entry.mark:
                leads[name].append(metric.sign * (entry.value - best.value))
    notes = [
        protocol_note(record, shown, "Means over") if shown else "No printed figure compares.",
        "The printed figure is the best of any method and table for that data set and condition. "
        "It comes without its trials, so there is no test.",
        *leak_notes(shown),
        *method_notes(record, shown),
        *incomplete_notes([entry for _, entry in entries]),
        *data_notes(datasets_of(record, shown), []),
    ]
    title = spec.title or "Against the best printed figures"
    table = arrange(
        spec.model_copy(update={"rows": [*spec.rows, _BY]}), labels, title, entries, notes
    )
    figure = f"figure with {labels.limits(spec.among)}" if spec.among else "figure"
    table.summary = " ".join(_standing(name, own, figure) for name, own in leads.items())
    table.rows_share_printed = True
    return table


def _standing(name: str, leads: list[float], figure: str) -> str:
    n_ahead = sum(lead > 0 for lead in leads)
    return (
        f"{name} is ahead of the best printed {figure} in {n_ahead:,} of {len(leads):,} cases. Its "
        f"lead is {fmean(leads):+.3f} on average, and runs from {min(leads):+.3f} to "
        f"{max(leads):+.3f}."
    )
