"""A table of scores."""

import math
from collections import defaultdict

from imbrun.report.cells import CellResult
from imbrun.report.grouping import datasets_of
from imbrun.report.labels import AxisValues, Labels, axis_title
from imbrun.report.marks import BETTER, INCOMPLETE, WORSE
from imbrun.report.notes.data import data_notes
from imbrun.report.notes.methods import method_notes, tuning_notes
from imbrun.report.notes.metrics import definitions, pooling_notes
from imbrun.report.notes.protocol import labelled_row_notes, leak_notes, protocol_note
from imbrun.report.notes.trials import trouble_notes
from imbrun.report.published import Published
from imbrun.report.statistics.comparisons import T_TEST, Comparison, PairedTest, untested_notes
from imbrun.report.statistics.reference import Reference, problem, unpaired
from imbrun.report.tables.arrange import arrange
from imbrun.report.tables.table import Table, TableEntry, mark_best
from imbrun.study.record import PROBLEM, Record, is_leaky
from imbrun.study.views.tables import ScoresSpec

_MOST_DIGITS = 5


def score_table(
    record: Record, spec: ScoresSpec, results: list[CellResult], published: Published
) -> Table:
    """Mean ± standard deviation, the best in bold, and marks against the reference."""
    labels, paired_test = Labels(record, spec), PairedTest(record)
    reference = Reference(record, spec, results)
    rivals: dict[tuple[AxisValues, str], list[TableEntry]] = defaultdict(list)
    entries, printed_values, comparisons = [], [], []
    for result in results:
        partners = reference.partners(result)
        for label, metric in labels.metrics.items():
            axes = result.axes | {"metric": label}
            entry = TableEntry(
                *result.score(label), mark=_mark(result, label), leaky=is_leaky(axes)
            )
            entries.append((axes, entry))
            if printed := published.beside(axes, spec.name):
                entry.printed = printed.value
                printed_values.append(printed)
            if not math.isnan(entry.value):
                rivals[problem(result), label].append(entry)
            if spec.reference and not (entry.mark or metric.is_time or reference.has(result)):
                comparison = _against(paired_test, result, partners, label)
                comparisons.append(comparison)
                entry.p, entry.sign = comparison.p, comparison.sign
    for (_, label), group in rivals.items():
        if labels.metrics[label].is_time:
            _fit_digits(group)
        if complete := [entry for entry in group if not entry.mark]:
            mark_best(complete, lowest=labels.metrics[label].sign < 0)

    metrics, datasets = list(labels.metrics.values()), datasets_of(record, results)
    notes = [
        _legend(record, spec, results, [entry for _, entry in entries]),
        " ".join(definitions(metrics, datasets)),
        *pooling_notes(record, results, metrics),
        *_test_notes(comparisons, reference, labels),
        *tuning_notes(results),
        *leak_notes(results),
        *labelled_row_notes(results),
        *method_notes(record, results),
    ]
    if any(result.scores and not result.complete for result in results):
        notes.append(f"{INCOMPLETE} Some trials are missing, and the mean is of the others.")
    notes += trouble_notes(results) + data_notes(datasets, printed_values)
    return arrange(spec, labels, labels.title(spec.placed, results), entries, notes)


def _test_notes(comparisons: list[Comparison], reference: Reference, labels: Labels) -> list[str]:
    """What the marks against the reference mean, and where there is no test."""
    untested = untested_notes(comparisons)
    if all(comparison.why_untested for comparison in comparisons):
        return untested
    notes = [
        f"{BETTER} better and {WORSE} worse than {reference.description} by {T_TEST}.",
        *untested,
    ]
    if any(metric.is_time for metric in labels.metrics.values()):
        notes.append("Times are not tested.")
    return notes


def _legend(
    record: Record, spec: ScoresSpec, results: list[CellResult], entries: list[TableEntry]
) -> str:
    """What the numbers are, and among which of them the bold one is the best."""
    scored = [entry for entry in entries if not math.isnan(entry.value)]
    single = scored and all(math.isnan(entry.spread) for entry in scored)
    legend = protocol_note(
        record, results, "Scores on" if single else "Mean ± standard deviation over"
    )
    if not any(entry.best for entry in entries):
        return legend
    best = "lowest" if all(metric.sign < 0 for metric in spec.metric or []) else "best"
    apart = [axis_title(a) for a in PROBLEM if len({r.axes.get(a) for r in results}) > 1]
    if len(apart) > 2:
        apart = [", ".join(apart[:-1]), apart[-1]]
    among = f" for each {' and '.join(apart)}" if apart else ""
    return f"{legend} The {best}{among} is bold."


def _against(
    paired_test: PairedTest, cell: CellResult, partners: list[CellResult], metric: str
) -> Comparison:
    if len(partners) == 1:
        return paired_test.compare((cell, partners[0]), metric)
    return unpaired(cell, partners)


def _fit_digits(times: list[TableEntry]) -> None:
    """Give the shortest time two significant digits, and its rivals as many decimals."""
    shortest = max(min(entry.value for entry in times), 10**-_MOST_DIGITS)
    for entry in times:
        entry.digits = min(max(1 - math.floor(math.log10(shortest)), 0), _MOST_DIGITS)


def _mark(result: CellResult, metric: str) -> str:
    if not result.planned:
        return "no data"
    if not math.isnan(result.score(metric)[0]):
        return "" if result.complete else INCOMPLETE
    if result.failed:
        return "failed"
    return "n/a" if result.done or result.not_applicable else "not run"
