"""A table of p-values between pairs of methods."""

from collections import defaultdict
from itertools import product

import numpy as np

from imbrun.report.cells import CellResult
from imbrun.report.labels import Labels, Place
from imbrun.report.notes import INCOMPLETE, leak_notes, method_notes, pooling_notes
from imbrun.report.published import Published
from imbrun.report.score_table import arrange
from imbrun.report.table import LEAK_MARK, Entry, Table
from imbrun.study.config import TableSpec
from imbrun.study.record import PROBLEM, Record, is_leaky, selects

_DIGITS = 5

#: The cells of two methods on the same problem.
Match = tuple[CellResult, CellResult]


def significance_table(
    record: Record, spec: TableSpec, results: list[CellResult], published: Published
) -> Table:
    """Two-sided Mann-Whitney tests on the scores of all trials that share a place in the table."""
    results = [result for result in results if selects(spec.where, result.axes)]
    labels = Labels(record, spec)
    placed = [axis for axis in (*spec.rows, *spec.columns) if axis not in ("method", "metric")]
    entries = []
    for first, second in spec.pairs:
        pair = " vs ".join(labels.label("method", name) for name in (first, second))
        ours, theirs = (
            [r for r in results if r.axes["method"] == name] for name in (first, second)
        )
        for (place, matches), metric in product(
            _matches(ours, theirs, placed).items(), labels.metrics
        ):
            entry = _test(matches, metric)
            entry.leaky = any(is_leaky(cell.axes) for cell, _ in matches)
            axes = {a: v for a, v in zip(placed, place, strict=True) if v is not None}
            axes |= {"metric": metric, "method": first, "against": second}
            if figure := published.beside(axes, spec.name, naming="against"):
                entry.printed = figure.value
            entries.append((axes | {"method": pair}, entry))

    notes = [
        "Two-sided p-values of the Mann-Whitney test on the scores of the trials"
        f"{'' if 'dataset' in placed else ' of all data sets together'}. It treats them as "
        "independent, although the methods share their splits, and is not corrected for the "
        "number of tests.",
        "In brackets is the first method's mean less the second's.",
        *pooling_notes(record, results),
    ]
    if any(entry.mark for _, entry in entries):
        notes.append(
            f"{INCOMPLETE} Only of the data sets on which both are complete; n/a if that leaves "
            "fewer than two scores."
        )
    notes += leak_notes(results, f"{LEAK_MARK} ")
    notes += method_notes(record, [name for pair in spec.pairs for name in pair])
    title = labels.title([*placed, "method"], results)
    return arrange(spec, labels, title if spec.title else f"p-values: {title}", entries, notes)


def _matches(
    first: list[CellResult], second: list[CellResult], placed: list[str]
) -> dict[Place, list[Match]]:
    """The cells to compare at each place. A method with one setting meets each of the other's."""
    varies = [
        {axis for axis in placed if len({cell.axes.get(axis) for cell in side}) > 1}
        for side in (first, second)
    ]
    common = [*PROBLEM, *(varies[0] & varies[1])]
    partners = defaultdict(list)
    for cell in second:
        partners[tuple(map(cell.axes.get, common))].append(cell)
    places = defaultdict(list)
    for cell in first:
        for other in partners[tuple(map(cell.axes.get, common))]:
            place = tuple((other if axis in varies[1] else cell).axes.get(axis) for axis in placed)
            places[place].append((cell, other))
    return places


def _test(matches: list[Match], metric: str) -> Entry:
    from scipy.stats import mannwhitneyu

    usable = [m for m in matches if all(cell.complete and metric in cell.samples for cell in m)]
    ours, theirs = (np.array([x for m in usable for x in m[at].samples[metric]]) for at in (0, 1))
    if min(len(ours), len(theirs)) < 2:
        return Entry(digits=_DIGITS, mark="n/a")
    # Scores that are equal but for the order of their sums must tie.
    p_value = mannwhitneyu(ours.round(12), theirs.round(12)).pvalue
    return Entry(
        float(np.nan_to_num(p_value, nan=1)),
        digits=_DIGITS,
        mark=INCOMPLETE if len(usable) < len(matches) else "",
        lead=float(ours.mean() - theirs.mean()),
    )
