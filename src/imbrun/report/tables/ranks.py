"""Tables of ranks over data sets, and of the tests on them."""

import math

from imbrun.report.cells import CellResult
from imbrun.report.labels import AxisValues, Labels, axis_title, nested
from imbrun.report.marks import BETTER, WORSE
from imbrun.report.notes.comparisons import UNMARKED
from imbrun.report.notes.methods import method_notes
from imbrun.report.notes.metrics import direction_notes, unscored_notes
from imbrun.report.notes.protocol import leak_notes, protocol_note
from imbrun.report.notes.trials import one_class_notes
from imbrun.report.published import Published
from imbrun.report.statistics.duplicates import without_duplicates
from imbrun.report.statistics.hypothesis_tests import friedman
from imbrun.report.statistics.ranking import WILCOXON_TEST, Ranking, ranking_notes, rankings
from imbrun.report.statistics.reference import Reference
from imbrun.report.tables.table import Table, TableEntry, mark_best
from imbrun.study.record import Record
from imbrun.study.views.tables import RankingSpec, RanksSpec
from imbrun.words import some

_FRIEDMAN = "Friedman's test, in Iman and Davenport's form, of whether any methods differ"


class _RankedTable:
    """The rankings of one table, with the title and the notes that every kind has."""

    def __init__(self, record: Record, spec: RankingSpec, results: list[CellResult]) -> None:
        results, duplicate_notes = without_duplicates(record, results)
        self.spec, self.labels = spec, Labels(record, spec)
        self.rankings = rankings(results, self.labels, spec.rows, spec.columns)
        self.methods = list(dict.fromkeys(tuple(map(r.axes.get, spec.rows)) for r in results))
        self._subject = self.labels.title(spec.placed, results)
        self._notes = [
            *ranking_notes(self.rankings, self.labels, spec.rows, spec.columns),
            *unscored_notes(results, spec.metric or []),
            *direction_notes(spec.metric or []),
            *duplicate_notes,
            protocol_note(record, results, "A data set's score is the mean over"),
            *leak_notes(results),
            *method_notes(record, results),
            *one_class_notes(results),
        ]

    def place_labels(self, place: AxisValues) -> list[str]:
        return list(map(self.labels.label, self.spec.columns, place))

    def table(
        self,
        heading: str,
        label_headings: list[str],
        columns: list[str],
        rows: list[tuple[list[str], list[TableEntry]]],
        notes: list[str],
    ) -> Table:
        title = self._subject if self.spec.title else f"{heading}: {self._subject}"
        label_headings = list(map(axis_title, label_headings))
        return Table(self.spec.file_stem, title, label_headings, columns, rows, notes + self._notes)


def ranks_table(record: Record, spec: RanksSpec, results: list[CellResult], _: Published) -> Table:
    """The mean rank of each method, with Friedman's test below each column."""
    ranked = _RankedTable(record, spec, results)
    reference = Reference(record, spec, results)
    untested: set[AxisValues] = set()
    columns, against_ranks = [], False
    for ranking in ranked.rankings.values():
        partners = _partners(ranking, reference)
        column = _mean_ranks(ranking, partners)
        columns.append(column)
        if ranking.exists:
            others = {m for m in ranking.methods if not reference.has(ranking.cells[m])}
            untested |= others - partners.keys()
        against_ranks |= any(
            column[own].sign * (column[own].value - column[other].value) > 0
            for own, other in partners.items()
        )
    rows = [
        (
            list(map(ranked.labels.label, spec.rows, method)),
            [column.get(method, TableEntry()) for column in columns],
        )
        for method in nested(ranked.methods)
    ]
    tests = list(map(_friedman, ranked.rankings.values()))
    for name, at in (("data sets", 0), ("Friedman p", -1)):
        rows.append(([name, *[""] * (len(spec.rows) - 1)], [entries[at] for entries in tests]))
    notes = [f"Mean rank over the data sets; 1 is best. Below is {_FRIEDMAN}."]
    if any(not math.isnan(entry.p) for column in columns for entry in column.values()):
        notes.append(
            f"{BETTER} better and {WORSE} worse than {reference.description} by {WILCOXON_TEST}. "
            f"{UNMARKED}"
        )
    if spec.reference and untested:
        names = [ranked.labels.phrase(spec.rows, m) for m in ranked.methods if m in untested]
        notes.append(
            f"No test of {some(names, '; ')} where a ranking lacks {reference.name}, or has "
            "no one setting of it that fits."
        )
    if against_ranks:
        notes.append(
            "That test weighs the size of each difference, so a mark can go against the ranks."
        )
    headers = [ranked.labels.phrase(spec.columns, place) for place in ranked.rankings]
    table = ranked.table("Mean ranks", spec.rows, headers, rows, notes)
    table.ruled = frozenset([len(ranked.methods)])
    return table


def _partners(ranking: Ranking, reference: Reference) -> dict[AxisValues, AxisValues]:
    """For each ranked method, the one setting of the reference to test it against, if any."""
    ranked = {id(ranking.cells[method]): method for method in ranking.methods}
    partners = {}
    for method in ranking.methods:
        found = reference.partners(ranking.cells[method])
        if len(found) == 1 and id(found[0]) in ranked and not reference.has(ranking.cells[method]):
            partners[method] = ranked[id(found[0])]
    return partners


def _mean_ranks(
    ranking: Ranking, partners: dict[AxisValues, AxisValues]
) -> dict[AxisValues, TableEntry]:
    entries = {method: TableEntry(mark="n/a") for method in (*ranking.methods, *ranking.left_out)}
    if not ranking.exists:
        return entries
    means = ranking.ranks.mean(axis=0).tolist()
    ranked = [TableEntry(mean, digits=2, leaky=ranking.leaky) for mean in means]
    mark_best(ranked, lowest=True)
    if len(ranking.scores) > 1:
        for pair in partners.items():
            own, other = map(ranking.methods.index, pair)
            ranked[own].p = float(ranking.p_values[own, other])
            ranked[own].sign = ranking.sign(own, other)
    return entries | dict(zip(ranking.methods, ranked, strict=True))


def friedman_table(
    record: Record, spec: RankingSpec, results: list[CellResult], _: Published
) -> Table:
    """A row for each ranking."""
    ranked = _RankedTable(record, spec, results)
    rows = [
        (ranked.place_labels(place), _friedman(found)) for place, found in ranked.rankings.items()
    ]
    notes = [
        f"The p-value is that of {_FRIEDMAN}. χ² is corrected for ties. If all data sets give the "
        "same order, F is infinite and the p-value is the exact chance of that."
    ]
    return ranked.table(
        "Friedman's test", spec.columns, ["data sets", "methods", "χ²", "F", "p"], rows, notes
    )


def _friedman(ranking: Ranking) -> list[TableEntry]:
    """The numbers of data sets and methods, χ², F and the p-value."""
    chi_squared, f, p = friedman(ranking.ranks) if ranking.exists else [math.nan] * 3
    tests = [
        TableEntry(chi_squared, digits=2),
        TableEntry(f, digits=2),
        TableEntry(p, is_p=True, leaky=ranking.leaky),
    ]
    for entry in tests:
        if math.isnan(entry.value):
            entry.mark = "n/a"
    return [*(TableEntry(count, digits=0) for count in ranking.scores.shape), *tests]


def wilcoxon_table(
    record: Record, spec: RankingSpec, results: list[CellResult], _: Published
) -> Table:
    """The adjusted p-value of each pair of methods, in a square for each ranking."""
    ranked = _RankedTable(record, spec, results)
    rows = [
        (
            [*ranked.place_labels(place), *map(ranked.labels.label, spec.rows, first)],
            [_wilcoxon_entry(ranking, first, second) for second in ranked.methods],
        )
        for place, ranking in ranked.rankings.items()
        for first in ranked.methods
        if first in (*ranking.methods, *ranking.left_out)
    ]
    headers = [ranked.labels.phrase(spec.rows, method) for method in ranked.methods]
    notes = [
        f"Two-sided p-values over the data sets. The method of the row is {BETTER} better or "
        f"{WORSE} worse than that of the column by {WILCOXON_TEST}. {UNMARKED}"
    ]
    return ranked.table("Wilcoxon–Holm", [*spec.columns, *spec.rows], headers, rows, notes)


def _wilcoxon_entry(ranking: Ranking, first: AxisValues, second: AxisValues) -> TableEntry:
    if first == second or second not in (*ranking.methods, *ranking.left_out):
        return TableEntry()
    if first in ranking.left_out or second in ranking.left_out:
        return TableEntry(mark="n/a")
    pair = ranking.methods.index(first), ranking.methods.index(second)
    p = float(ranking.p_values[pair])
    return TableEntry(p, is_p=True, sign=ranking.sign(*pair), leaky=ranking.leaky)
