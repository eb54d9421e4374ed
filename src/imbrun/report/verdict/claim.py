"""Whether a paper's method beats its rivals and its baseline."""

import math

from imbrun.report.cells import CellResult, selected
from imbrun.report.grouping import by_method, names_on
from imbrun.report.labels import Labels
from imbrun.report.notes.comparisons import TALLY_TITLE, name_of_test, tally_notes, untested_notes
from imbrun.report.notes.methods import reconstruction_notes
from imbrun.report.notes.metrics import unscored_notes
from imbrun.report.notes.trials import one_class_notes
from imbrun.report.statistics.comparisons import Comparison, PairedTest, paired_cells, tally
from imbrun.report.statistics.duplicates import without_duplicates
from imbrun.report.tables.table import Table, TableEntry
from imbrun.study.record import Record, is_leaky, selects
from imbrun.study.views.specs import ClaimSpec
from imbrun.words import some


class ClaimTest:
    """The paper's method, compared with each opponent on the leak-free cells of the claim."""

    def __init__(self, record: Record, claim: ClaimSpec, results: list[CellResult]) -> None:
        self._record, self._claim = record, claim
        self._metrics, self._rivals = claim.metric or [], claim.rivals or []
        leak_free = [result for result in selected(claim, results) if not is_leaky(result.axes)]
        self._results, self._duplicate_notes = without_duplicates(record, leak_free)
        self._cells = by_method(result for result in self._results if result.planned)
        opponents = self._rivals if claim.baseline is None else [*self._rivals, claim.baseline]
        #: For each opponent, a list of comparisons for each metric.
        self._comparisons = {name: self._compare_with(name) for name in opponents}

    def _compare_with(self, opponent: str) -> list[list[Comparison]]:
        test = PairedTest(self._record)
        by_place = paired_cells(
            self._cells[self._claim.method], self._cells[opponent], self._record.axes
        )
        pairs = [pair for at_place in by_place.values() for pair in at_place]
        return [[test.compare(pair, metric.label) for pair in pairs] for metric in self._metrics]

    def _against(self, *opponents: str) -> list[Comparison]:
        by_metric = [own for name in opponents for own in self._comparisons[name]]
        return [comparison for own in by_metric for comparison in own]

    @property
    def has_comparisons(self) -> bool:
        """Whether the method meets any opponent."""
        return bool(self._against(*self._comparisons))

    def sentences(self) -> list[str]:
        """How the method fares, and the reasons to read that with care."""
        method, baseline = self._claim.method, self._claim.baseline
        if not self.has_comparisons:
            return [f"No leak-free cell sets {method} against another method."]
        sentences = []
        rivals = [name for name in self._rivals if self._against(name)] or self._rivals
        if rivals:
            noun = "rivals" if len(rivals) > 1 else "rival"
            whom = f"its {noun} ({some(rivals)})"
            sentences.append(_outcome(method, whom, self._against(*rivals)))
        if baseline is not None:
            whom = f"the plain baseline ({baseline})"
            sentences.append(_outcome(method, whom, self._against(baseline)))
        if incomplete := [cell for cell in self._cells[method] if not cell.complete]:
            sentences.append(
                f"{method} itself has failed or missing trials in {len(incomplete):,} of its "
                f"{len(self._cells[method]):,} cells, which these counts leave out."
            )
        if method in self._record.reconstructed:
            sentences.append(
                f"{method} is reconstructed without a full description, so its authors' code may "
                "behave otherwise."
            )
        return sentences

    def table(self, labels: Labels) -> Table:
        """Wins and losses against each opponent, by metric."""
        has_total = len(self._metrics) > 1
        rows = []
        for name, by_metric in self._comparisons.items():
            label = labels.label("method", name)
            if name == self._claim.baseline:
                label += " (baseline)"
            groups = [*by_metric, self._against(name)] if has_total else by_metric
            rows.append(([label], [TableEntry(tally=tally(group)) for group in groups]))
        columns = [metric.title for metric in self._metrics]
        if has_total:
            columns.append("all")
        title = f"{TALLY_TITLE} of {self._claim.method}"
        return Table("", title, ["against"], columns, rows, self._notes(labels))

    def _notes(self, labels: Labels) -> list[str]:
        methods = self._claim.method, *self._comparisons
        cells = [cell for name in methods for cell in self._cells[name]]
        comparisons = self._against(*self._comparisons)
        return [
            "A comparison is one data set, condition, setting and metric, without any leak, judged "
            f"by {name_of_test(comparisons)}. Those on one data set are not independent.",
            *tally_notes(comparisons),
            *self._where_notes(labels),
            *untested_notes(comparisons),
            *unscored_notes(cells, self._metrics),
            *self._duplicate_notes,
            *reconstruction_notes(self._record, self._comparisons),
            *one_class_notes(cells),
        ]

    def _where_notes(self, labels: Labels) -> list[str]:
        where = self._claim.where
        if not where:
            return []
        note = f"Only cells with {labels.limits(where)}."
        if exempt := names_on("method", [r for r in self._results if not selects(where, r.axes)]):
            note += f" With settings of its own: {some(exempt)}."
        return [note]


def _outcome(method: str, whom: str, comparisons: list[Comparison]) -> str:
    wins, undecided, losses, untested, won = tally(comparisons)
    tested = wins + undecided + losses
    if not tested:
        return f"No test of {method} against {whom} is possible."
    if wins > tested / 2:
        finding = f"{method} mostly beats {whom}"
    elif losses > tested / 2:
        finding = f"{method} mostly loses to {whom}"
    elif undecided > tested / 2:
        finding = f"{method} is mostly not shown to differ from {whom}"
    else:
        finding = f"{method} neither mostly beats nor mostly loses to {whom}"
    ahead = sum(comparison.lead > 0 for comparison in comparisons if not comparison.why_untested)
    splits = "" if math.isnan(won) else f", and wins {won:.0%} of the splits"
    sentence = (
        f"{finding}: it wins {wins:,} and loses {losses:,} of {tested:,} comparisons, with no "
        f"difference shown in {undecided:,}. It has the better mean in {ahead:,}{splits}."
    )
    return f"{sentence} Untested: {untested:,} more." if untested else sentence
