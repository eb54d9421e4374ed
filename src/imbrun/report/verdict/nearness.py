"""How near our scores are to the printed ones."""

from collections import defaultdict
from statistics import fmean

from imbrun.report.labels import AxisValues, Labels, axis_title, nested
from imbrun.report.published import ReproducedScore
from imbrun.report.statistics.hypothesis_tests import DECIMALS
from imbrun.report.tables.table import Table, TableEntry
from imbrun.study.record import LEAK, PROBLEM, Record, is_leaky


def nearness_sentences(record: Record, scores: list[ReproducedScore]) -> list[str]:
    """How many scores are near, with and without the leak, and how many could not be measured."""
    measured = [score for score in scores if score.ours is not None]
    openings = {False: "Without the leak, " if record.leaky else "", True: "With the leak, "}
    sentences = []
    for leaky, opening in openings.items():
        if own := [score for score in measured if is_leaky(score.axes) == leaky]:
            near, higher, lower = _near_higher_lower(own, record.within)
            sentences.append(
                f"{opening}{near:,} of {len(own):,} scores ({near / len(own):.0%}) are within "
                f"{record.within:g} of the printed ones. "
                f"Of the rest, ours is higher in {higher:,} and lower in {lower:,}."
            )
    unmeasured = {id(s.printed) for s in scores} - {id(s.printed) for s in measured}
    if unmeasured:
        sentences.append(
            "Printed values with no score of ours, as data or trials are missing: "
            f"{len(unmeasured):,}."
        )
    return sentences


def nearness_table(record: Record, labels: Labels, measured: list[ReproducedScore]) -> Table:
    """The counts for each method and each choice that the paper leaves open."""
    axes = ["method", *_open_choices(record, measured)]
    if record.leaky:
        axes.insert(0, LEAK)
    groups: dict[AxisValues, list[ReproducedScore]] = defaultdict(list)
    for score in measured:
        groups[tuple(map(score.axes.get, axes))].append(score)
    rows = []
    for place in nested(groups):
        scores = groups[place]
        counts = len(scores), *_near_higher_lower(scores, record.within)
        entries = [TableEntry(count, digits=0) for count in counts]
        entries.append(TableEntry(fmean(score.difference for score in scores)))
        rows.append((list(map(labels.label, axes, place)), entries))
    columns = ["scores", f"within {record.within:g}", "higher", "lower", "mean difference"]
    title = "Our scores against the printed ones"
    return Table("", title, list(map(axis_title, axes)), columns, rows)


def _open_choices(record: Record, scores: list[ReproducedScore]) -> list[str]:
    """The axes along which one printed value stands beside several of our cells."""
    named = {axis for score in scores for axis in score.printed.axes}
    seen: dict[tuple[int, str], set[object]] = defaultdict(set)
    for score in scores:
        for axis, value in score.axes.items():
            seen[id(score.printed), axis].add(value)
    varying = {axis for (_, axis), values in seen.items() if len(values) > 1}
    return [axis for axis in record.axes if axis in varying - {*named, "method", *PROBLEM}]


def _near_higher_lower(scores: list[ReproducedScore], within: float) -> tuple[int, int, int]:
    differences = [round(score.difference, DECIMALS) for score in scores]
    higher = sum(difference > within for difference in differences)
    lower = sum(difference < -within for difference in differences)
    return len(scores) - higher - lower, higher, lower
