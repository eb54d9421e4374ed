"""Does a paper reproduce? How near our scores are to print, and whether its method wins."""

from collections import defaultdict
from dataclasses import dataclass, field
from statistics import fmean

from imbrun.report.cells import CellResult, selected
from imbrun.report.labels import AxisValues, Labels, axis_title, nested
from imbrun.report.notes import metric_title, names_on, one_class_notes, reconstruction_notes
from imbrun.report.published import Published, ScoreBesidePrint
from imbrun.report.statistics.comparisons import (
    TEST,
    Comparison,
    PairedTest,
    by_method,
    matches,
    obstacles,
    tally,
)
from imbrun.report.statistics.hypothesis_tests import DECIMALS
from imbrun.report.statistics.ranking import without_twins
from imbrun.report.tables.table import Table, TableValue
from imbrun.study.record import LEAK, PROBLEM, Record, is_leaky, selects
from imbrun.study.views.specs import ClaimSpec, View
from imbrun.words import some


@dataclass
class Verdict:
    """A few plain sentences, and the counts behind them."""

    sentences: list[str] = field(default_factory=list)
    tables: list[Table] = field(default_factory=list)


def judge(record: Record, results: list[CellResult], published: Published) -> Verdict:
    """The verdict, which is empty for a study with neither published figures nor a claim."""
    verdict = Verdict()
    labels = Labels(record, View(name="verdict", metric=record.metrics))
    metrics = [metric.label for metric in record.metrics if not metric.is_time]
    if pairs := published.pairs(results, metrics):
        _nearness(verdict, record, labels, pairs)
    if record.verdict:
        _claim(verdict, record, record.verdict, labels, results)
    return verdict


def _nearness(
    verdict: Verdict, record: Record, labels: Labels, pairs: list[ScoreBesidePrint]
) -> None:
    measured = [pair for pair in pairs if pair.ours is not None]
    for leaky in (False, True):
        if own := [pair for pair in measured if is_leaky(pair.axes) == leaky]:
            near, higher, lower = _distances(own, record.within)
            verdict.sentences.append(
                f"{'With the leak, ' if leaky else 'Without the leak, ' * record.leaky}"
                f"{near:,} of {len(own):,} scores ({near / len(own):.0%}) are within "
                f"{record.within:g} of the printed ones. "
                f"Of the rest, ours is higher in {higher:,} and lower in {lower:,}."
            )
    if lacking := {id(p.printed) for p in pairs} - {id(p.printed) for p in measured}:
        verdict.sentences.append(
            f"Printed figures with no complete score of ours, for want of data or trials: "
            f"{len(lacking):,}."
        )
    if not measured:
        return

    # A printed figure stands beside several of our cells where the paper leaves a choice open.
    named = {axis for pair in measured for axis in pair.printed.axes}
    seen: dict[tuple[int, str], set[object]] = defaultdict(set)
    for pair in measured:
        for axis, value in pair.axes.items():
            seen[id(pair.printed), axis].add(value)
    choices = {axis for (_, axis), values in seen.items() if len(values) > 1} - named
    stubs = ["method", *(a for a in record.axes if a in choices - {"method", *PROBLEM})]
    stubs = [LEAK] * record.leaky + stubs
    groups: dict[AxisValues, list[ScoreBesidePrint]] = defaultdict(list)
    for pair in measured:
        groups[tuple(map(pair.axes.get, stubs))].append(pair)
    rows = []
    for place in nested(groups):
        counts = len(groups[place]), *_distances(groups[place], record.within)
        entries = [TableValue(n, digits=0) for n in counts] + [
            TableValue(fmean(p.gap for p in groups[place]))
        ]
        rows.append((list(map(labels.label, stubs, place)), entries))
    columns = ["scores", f"within {record.within:g}", "higher", "lower", "mean difference"]
    verdict.tables.append(
        Table(
            "", "Our scores against the printed ones", list(map(axis_title, stubs)), columns, rows
        )
    )


def _distances(pairs: list[ScoreBesidePrint], within: float) -> tuple[int, int, int]:
    gaps = [round(pair.gap, DECIMALS) for pair in pairs]
    higher, lower = sum(gap > within for gap in gaps), sum(gap < -within for gap in gaps)
    return len(gaps) - higher - lower, higher, lower


def _claim(
    verdict: Verdict, record: Record, spec: ClaimSpec, labels: Labels, results: list[CellResult]
) -> None:
    chosen = [result for result in selected(spec, results) if not is_leaky(result.axes)]
    chosen, twin_notes = without_twins(record, chosen)
    paired_test, cells, metrics = PairedTest(record), by_method(chosen), spec.metric or []
    baselines = [] if spec.baseline is None else [spec.baseline]
    comparisons = {}
    for name in (*(spec.rivals or []), *baselines):
        met = matches(cells[spec.method], cells[name], record.axes).values()
        comparisons[name] = [
            [paired_test.comparison(m, x.label) for found in met for m in found] for x in metrics
        ]
    totals = {
        name: [comparison for some_ in lists for comparison in some_]
        for name, lists in comparisons.items()
    }
    if not any(totals.values()):
        verdict.sentences.append(f"No leak-free cell sets {spec.method} against another method.")
        return
    if rivals := [name for name in spec.rivals or [] if totals[name]] or spec.rivals:
        whom = f"its rival{'s' * (len(rivals) > 1)} ({some(rivals)})"
        verdict.sentences.append(
            _sentence(spec.method, whom, [d for r in rivals for d in totals[r]])
        )
    for name in baselines:
        verdict.sentences.append(
            _sentence(spec.method, f"the plain baseline ({name})", totals[name])
        )
    if lacking := [cell for cell in cells[spec.method] if not cell.complete]:
        verdict.sentences.append(
            f"{spec.method} itself has failed or missing trials in {len(lacking):,} of its "
            f"{len(cells[spec.method]):,} cells, which these counts leave out."
        )
    if spec.method in record.reconstructed:
        verdict.sentences.append(
            f"{spec.method} is reconstructed without a full description, so its authors' code may "
            "behave otherwise."
        )

    rows = [
        (
            [labels.label("method", name) + " (baseline)" * (name in baselines)],
            [
                TableValue(tally=tally(own))
                for own in (*lists, *[totals[name]] * (len(metrics) > 1))
            ],
        )
        for name, lists in comparisons.items()
    ]
    limits = [
        f"{axis_title(axis)} {some([labels.label(axis, value) for value in values])}"
        for axis, values in spec.where.items()
    ]
    only = f"Only cells with {'; '.join(limits)}."
    if exempt := names_on("method", [r for r in chosen if not selects(spec.where, r.axes)]):
        only += f" With settings of its own: {some(exempt)}."
    notes = [
        f"A comparison is one data set, condition, setting and metric, without any leak, judged by "
        f"{TEST}. Those on one data set are not independent.",
        *([only] if limits else []),
        *obstacles(comparison for own in totals.values() for comparison in own),
        *twin_notes,
        *reconstruction_notes(record, comparisons),
        *one_class_notes([cell for name in (spec.method, *comparisons) for cell in cells[name]]),
    ]
    columns = [*map(metric_title, metrics), *["all"] * (len(metrics) > 1)]
    title = f"Wins/ties/losses of {spec.method}"
    verdict.tables.append(Table("", title, ["against"], columns, rows, notes))


def _sentence(method: str, whom: str, comparisons: list[Comparison]) -> str:
    wins, ties, losses, untested = tally(comparisons)
    if not (tested := wins + ties + losses):
        return f"No test of {method} against {whom} is possible."
    verb = "beats" if 2 * wins > tested else "loses to" if 2 * losses > tested else ""
    finding = f"mostly {verb}" if verb else "neither mostly beats nor mostly loses to"
    if 2 * ties > tested:
        finding = "mostly cannot be told apart from"
    ahead = sum(comparison.lead > 0 for comparison in comparisons if not comparison.obstacle)
    sentence = (
        f"{method} {finding} {whom}: it wins {wins:,}, ties {ties:,} and loses {losses:,} of "
        f"{tested:,} comparisons, and has the higher mean in {ahead:,}."
    )
    return f"{sentence} Untested: {untested:,} more." if untested else sentence
