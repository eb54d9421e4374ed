"""A table of p-values between pairs of methods."""

from collections import defaultdict

import numpy as np

from imbrun.report.cells import CellResult
from imbrun.report.labels import Labels, Place
from imbrun.report.notes import INCOMPLETE, leak_notes, method_notes
from imbrun.report.published import Published
from imbrun.report.score_table import arrange
from imbrun.report.table import LEAK_MARK, Entry, Table
from imbrun.study.config import TableSpec
from imbrun.study.record import Record, Value, is_leaky, selects

_DIGITS = 5


def significance_table(
    record: Record, spec: TableSpec, results: list[CellResult], published: Published
) -> Table:
    """Two-sided Mann-Whitney tests on the scores of all trials that share a place in the table."""
    results = [result for result in results if selects(spec.where, result.axes)]
    labels = Labels(record, spec)
    placed = [axis for axis in (*spec.rows, *spec.columns) if axis not in ("method", "metric")]
    places: dict[Place, dict[Value, dict[Value, CellResult]]] = defaultdict(
        lambda: defaultdict(dict)
    )
    for result in results:
        axes = result.axes
        places[tuple(map(axes.get, placed))][axes["method"]][axes["dataset"]] = result

    entries = []
    for first, second in spec.pairs:
        for place, methods in places.items():
            for metric in labels.metrics:
                entry = _test(methods[first], methods[second], metric)
                entry.leaky = any(is_leaky(result.axes) for result in methods[first].values())
                axes = {a: v for a, v in zip(placed, place, strict=True) if v is not None}
                axes |= {"metric": metric, "method": first, "against": second}
                if figure := published.beside(axes, spec.name, naming="against"):
                    entry.printed = figure.value
                pair = " vs ".join(labels.label("method", name) for name in (first, second))
                entries.append((axes | {"method": pair}, entry))

    notes = [
        "Two-sided p-values of the Mann-Whitney test on the scores of the trials"
        f"{'' if 'dataset' in placed else ' of all data sets together'}. It treats them as "
        "independent, although the methods share their splits, and is not corrected for the "
        "number of tests.",
        "In brackets is the first method's mean less the second's.",
    ]
    if any(entry.mark for _, entry in entries):
        notes.append(f"{INCOMPLETE} Only of the data sets on which both are complete; n/a if none.")
    notes += leak_notes(results, f"{LEAK_MARK} ")
    notes += method_notes(record, [name for pair in spec.pairs for name in pair])
    title = labels.title([*placed, "method"], results)
    return arrange(spec, labels, title if spec.title else f"p-values: {title}", entries, notes)


def _test(first: dict[Value, CellResult], second: dict[Value, CellResult], metric: str) -> Entry:
    from scipy.stats import mannwhitneyu

    shared = [
        name
        for name in first
        if all(
            name in side and side[name].complete and metric in side[name].samples
            for side in (first, second)
        )
    ]
    if not shared:
        return Entry(digits=_DIGITS, mark="n/a")
    ours, theirs = (
        np.concatenate([side[name].samples[metric] for name in shared]) for side in (first, second)
    )
    # Scores that are equal but for the order of their sums must tie.
    p_value = mannwhitneyu(ours.round(12), theirs.round(12)).pvalue
    mark = INCOMPLETE if len(shared) < len(first) else ""
    return Entry(
        float(np.nan_to_num(p_value, nan=1)),
        digits=_DIGITS,
        mark=mark,
        lead=float(ours.mean() - theirs.mean()),
    )
