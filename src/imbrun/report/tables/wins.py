"""A table of wins and losses against a reference method."""

from collections import defaultdict

from imbrun.report.cells import CellResult
from imbrun.report.grouping import names_on
from imbrun.report.labels import AxisValues, Labels
from imbrun.report.notes.comparisons import TALLY_TITLE, name_of_test, tally_notes, untested_notes
from imbrun.report.notes.methods import method_notes
from imbrun.report.notes.metrics import unscored_notes
from imbrun.report.notes.protocol import protocol_note
from imbrun.report.notes.trials import one_class_notes
from imbrun.report.published import Published
from imbrun.report.statistics.comparisons import Comparison, PairedTest, tally
from imbrun.report.statistics.duplicates import without_duplicates
from imbrun.report.statistics.reference import Reference, unpaired
from imbrun.report.tables.arrange import arrange
from imbrun.report.tables.table import Table, TableEntry
from imbrun.study.record import Record
from imbrun.study.views.tables import WinsSpec
from imbrun.words import some


def wins_table(record: Record, spec: WinsSpec, results: list[CellResult], _: Published) -> Table:
    """On how many data sets each method is shown to be better, neither, or worse."""
    results, duplicate_notes = without_duplicates(record, results)
    labels, paired_test = Labels(record, spec), PairedTest(record)
    reference = Reference(record, spec, results)
    placed = spec.placed
    comparisons: dict[AxisValues, list[Comparison]] = defaultdict(list)
    meets_several: dict[str, None] = {}
    for cell in (result for result in results if result.planned and not reference.has(result)):
        partners = reference.partners(cell)
        paired = len(names_on("method", partners)) == 1
        if paired and len(partners) > 1:
            meets_several[str(cell.axes["method"])] = None
        for metric in labels.metrics:
            axes = cell.axes | {"metric": metric}
            if not paired:
                comparisons[tuple(map(axes.get, placed))].append(unpaired(cell, partners))
                continue
            theirs = [a for a in placed if len({other.axes.get(a) for other in partners}) > 1]
            for other in partners:
                place = tuple((other.axes if a in theirs else axes).get(a) for a in placed)
                comparisons[place].append(paired_test.compare((cell, other), metric))
    entries = [
        (dict(zip(placed, place, strict=True)), TableEntry(tally=tally(own)))
        for place, own in comparisons.items()
    ]
    every = [comparison for own in comparisons.values() for comparison in own]
    notes = [
        f"The data sets on which a method wins and loses against {reference.description} by "
        f"{name_of_test(every)}.",
        *tally_notes(every),
        protocol_note(record, results, "The test pairs the scores of"),
    ]
    if meets_several:
        notes.append(
            f"Where several settings of the reference fit, the labels give the reference's "
            f"setting, and not that of {some(meets_several)}."
        )
    notes += untested_notes(every) + unscored_notes(results, spec.metric or [])
    notes += duplicate_notes + method_notes(record, results) + one_class_notes(results)
    title = labels.title(placed, results)
    title = title if spec.title else f"{TALLY_TITLE} against {reference.name}: {title}"
    return arrange(spec, labels, title, entries, notes)
