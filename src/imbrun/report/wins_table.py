"""A table of wins, ties and losses against a reference method."""

from itertools import product

from imbrun.report.cells import CellResult
from imbrun.report.duels import TEST, Duel, Referee, by_method, matches, obstacles, tally
from imbrun.report.labels import Labels
from imbrun.report.notes import method_notes, names_on, protocol_note
from imbrun.report.published import Published
from imbrun.report.ranking import without_twins
from imbrun.report.score_table import arrange
from imbrun.report.table import Entry, Table
from imbrun.study.record import Record
from imbrun.study.view_specs import TableSpec


def wins_table(record: Record, spec: TableSpec, results: list[CellResult], _: Published) -> Table:
    """On how many data sets each method is significantly better, level, or worse."""
    results, twin_notes = without_twins(record, results)
    labels, referee, cells = Labels(record, spec), Referee(record), by_method(results)
    reference = cells.pop(str(spec.reference), [])
    placed = [axis for axis in (*spec.rows, *spec.columns) if axis != "metric"]
    entries = []
    everything: list[Duel] = []
    for own in cells.values():
        for (place, found), metric in product(
            matches(own, reference, placed).items(), labels.metrics
        ):
            duels = [referee.duel(match, metric) for match in found]
            axes = {a: v for a, v in zip(placed, place, strict=True) if v is not None}
            entries.append((axes | {"metric": metric}, Entry(tally=tally(duels))))
            everything += duels
    notes = [
        f"The data sets on which a method wins, ties and loses against {spec.reference} by {TEST}.",
        protocol_note(record, results, "The test pairs the scores of"),
        *obstacles(everything),
        *twin_notes,
        *method_notes(record, names_on("method", results)),
    ]
    title = labels.title(placed, results)
    title = title if spec.title else f"Wins/ties/losses against {spec.reference}: {title}"
    return arrange(spec, labels, title, entries, notes)
