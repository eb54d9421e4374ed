"""A table of Mann-Whitney p-values between pairs of methods."""

from itertools import product

import numpy as np

from imbrun.report.cells import CellResult
from imbrun.report.labels import Labels
from imbrun.report.notes import INCOMPLETE, leak_notes, method_notes, one_class_notes, pooling_notes
from imbrun.report.published import Published
from imbrun.report.statistics.comparisons import Match, matches
from imbrun.report.statistics.hypothesis_tests import DECIMALS
from imbrun.report.tables.scores import arrange
from imbrun.report.tables.table import LEAK_MARK, Table, TableValue
from imbrun.study.record import Record, is_leaky
from imbrun.study.views.tables import MannWhitneySpec

_DIGITS = 5


def mann_whitney_table(
    record: Record, spec: MannWhitneySpec, results: list[CellResult], published: Published
) -> Table:
    """Two-sided Mann-Whitney tests on the scores of all trials that share a place in the table."""
    labels = Labels(record, spec)
    placed = [axis for axis in (*spec.rows, *spec.columns) if axis not in ("method", "metric")]
    entries = []
    for first, second in spec.pairs:
        pair = " vs ".join(labels.label("method", name) for name in (first, second))
        ours, theirs = (
            [r for r in results if r.axes["method"] == name] for name in (first, second)
        )
        for (place, found), metric in product(
            matches(ours, theirs, placed).items(), labels.metrics
        ):
            entry = _test(found, metric)
            entry.leaky = any(is_leaky(cell.axes) for cell, _ in found)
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
        *pooling_notes(record, results, spec.metric),
    ]
    if any(entry.mark for _, entry in entries):
        notes.append(
            f"{INCOMPLETE} Only of the data sets on which both are complete; n/a if that leaves "
            "fewer than two scores."
        )
    notes += leak_notes(results, f"{LEAK_MARK} ")
    notes += method_notes(record, results) + one_class_notes(results)
    title = labels.title([*placed, "method"], results)
    return arrange(spec, labels, title if spec.title else f"p-values: {title}", entries, notes)


def _test(found: list[Match], metric: str) -> TableValue:
    from scipy.stats import mannwhitneyu

    usable = [m for m in found if all(cell.complete and metric in cell.samples for cell in m)]
    ours, theirs = (np.array([x for m in usable for x in m[at].samples[metric]]) for at in (0, 1))
    if min(len(ours), len(theirs)) < 2:
        return TableValue(digits=_DIGITS, mark="n/a")
    p_value = mannwhitneyu(ours.round(DECIMALS), theirs.round(DECIMALS)).pvalue
    return TableValue(
        float(np.nan_to_num(p_value, nan=1)),
        digits=_DIGITS,
        mark=INCOMPLETE if len(usable) < len(found) else "",
        is_p=True,
        lead=float(ours.mean() - theirs.mean()),
    )
