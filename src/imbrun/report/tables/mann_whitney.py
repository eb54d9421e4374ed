"""A table of Mann-Whitney p-values between pairs of methods."""

from itertools import product

import numpy as np

from imbrun.report.cells import CellResult
from imbrun.report.grouping import by_method, has_every_score
from imbrun.report.labels import Labels
from imbrun.report.marks import INCOMPLETE
from imbrun.report.notes.methods import method_notes
from imbrun.report.notes.metrics import direction_notes, pooling_notes, unscored_notes
from imbrun.report.notes.protocol import leak_notes
from imbrun.report.notes.trials import one_class_notes
from imbrun.report.published import Published
from imbrun.report.statistics.comparisons import CellPair, paired_cells
from imbrun.report.statistics.hypothesis_tests import DECIMALS
from imbrun.report.tables.arrange import arrange
from imbrun.report.tables.table import Table, TableEntry
from imbrun.study.record import Record, is_leaky
from imbrun.study.views.specs import BAND
from imbrun.study.views.tables import MannWhitneySpec

_DIGITS = 5


def mann_whitney_table(
    record: Record, spec: MannWhitneySpec, results: list[CellResult], published: Published
) -> Table:
    """Two-sided Mann-Whitney tests on the scores of all trials that share a place in the table."""
    labels = Labels(record, spec)
    placed = [axis for axis in spec.placed if axis not in ("method", "metric")]
    cells, entries = by_method(results), []
    for first, second in spec.pairs:
        versus = " vs ".join(labels.label("method", name) for name in (first, second))
        by_place = paired_cells(cells[first], cells[second], placed)
        for (place, found), metric in product(by_place.items(), labels.metrics):
            entry = _test(found, metric)
            entry.leaky = any(is_leaky(cell.axes) for cell, _ in found)
            axes = {a: v for a, v in zip(placed, place, strict=True) if v is not None}
            axes |= {"metric": metric, "method": first, "against": second}
            if printed := published.beside(axes, spec.name, naming="against"):
                entry.printed = printed.value
            entries.append((axes | {"method": versus}, entry))

    if "dataset" in placed:
        samples = "the trials"
    elif BAND in placed:
        samples = "the trials of a band's data sets together"
    else:
        samples = "the trials of all data sets together"
    notes = [
        f"Two-sided p-values of the Mann-Whitney test on the scores of {samples}. It treats them "
        "as independent, although the methods share their splits, and is not corrected for the "
        "number of tests.",
        "In brackets is the first method's mean minus the second's.",
        *direction_notes(spec.metric or []),
        *unscored_notes(results, spec.metric or []),
        *pooling_notes(record, results, spec.metric),
    ]
    if any(entry.mark for _, entry in entries):
        notes.append(
            f"{INCOMPLETE} Uses only the data sets on which both methods have all their trials; "
            "n/a if that leaves fewer than two scores."
        )
    notes += leak_notes(results)
    notes += method_notes(record, results) + one_class_notes(results)
    title = labels.title([*placed, "method"], results)
    return arrange(spec, labels, title if spec.title else f"p-values: {title}", entries, notes)


def _test(found: list[CellPair], metric: str) -> TableEntry:
    from scipy.stats import mannwhitneyu

    usable = [pair for pair in found if all(has_every_score(c, metric) for c in pair)]
    ours = np.array([score for first, _ in usable for score in first.samples[metric]])
    theirs = np.array([score for _, second in usable for score in second.samples[metric]])
    if min(len(ours), len(theirs)) < 2:
        return TableEntry(digits=_DIGITS, mark="n/a")
    p_value = mannwhitneyu(ours.round(DECIMALS), theirs.round(DECIMALS)).pvalue
    return TableEntry(
        float(np.nan_to_num(p_value, nan=1)),
        digits=_DIGITS,
        mark=INCOMPLETE if len(usable) < len(found) else "",
        is_p=True,
        lead=float(ours.mean() - theirs.mean()),
    )
