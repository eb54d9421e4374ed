"""Methods ranked over data sets. A data set counts once, and folds and conditions never do."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from imbrun.arrays import Floats
from imbrun.report.cells import CellResult
from imbrun.report.grouping import has_every_score
from imbrun.report.labels import AxisValues, Labels, nested
from imbrun.report.notes.scope import scoped_notes
from imbrun.report.statistics.hypothesis_tests import (
    FEW_DATA_SETS,
    LEVEL,
    fewest_data_sets,
    ranks,
    signed_ranks,
    wilcoxon_holm,
)
from imbrun.study.record import is_leaky
from imbrun.words import some

WILCOXON_TEST = f"Wilcoxon's signed-rank test with Holm's adjustment over all pairs (p < {LEVEL})"


@dataclass
class Ranking:
    """Methods under one condition and metric."""

    methods: list[AxisValues]
    #: A row for each data set and a column for each method. Higher is better.
    scores: Floats
    #: The methods that lack trials or scores, and the data sets on which all do.
    left_out: list[AxisValues]
    unscored: list[str]
    leaky: bool
    #: A cell of each method, which shows its settings.
    cells: dict[AxisValues, CellResult]

    @property
    def exists(self) -> bool:
        """Whether there is anything to rank."""
        return len(self.methods) > 1

    @cached_property
    def ranks(self) -> Floats:
        """The rank of each method on each data set."""
        return ranks(self.scores)

    @cached_property
    def p_values(self) -> Floats:
        """The adjusted p-value of each pair of methods."""
        return wilcoxon_holm(self.scores)

    @cached_property
    def _rank_sums(self) -> Floats:
        """The sum of the signed ranks of each pair's differences."""
        return signed_ranks(self.scores.T[:, None] - self.scores.T).sum(axis=-1)

    def sign(self, first: int, second: int) -> int:
        """1 if the first method is significantly better than the second, -1 if worse, else 0."""
        if not self.p_values[first, second] < LEVEL:
            return 0
        return int(np.sign(self._rank_sums[first, second]))

    def remarks(self, labels: Labels, compared: Sequence[str]) -> list[str]:
        """Notes on what is left out, and on what the tests cannot show."""
        n, k = self.scores.shape
        remarks = []
        if self.unscored:
            remarks.append(f"Not counted, as no method is complete on it: {some(self.unscored)}.")
        if self.left_out and n:
            names = [labels.phrase(compared, method) for method in self.left_out]
            remarks.append(f"Not ranked, as trials or scores are missing: {some(names)}.")
        if not self.exists:
            remarks.append("There are no ranks: they need two methods with all their trials.")
        elif (self.ranks == self.ranks[:, :1]).all():
            remarks.append("All methods score the same on every data set, so there is no test.")
            return remarks
        elif n < fewest_data_sets(k):
            remarks.append(
                f"With {k} methods the test of pairs needs {fewest_data_sets(k)} data sets to find "
                f"any difference, and there {'are' if n > 1 else 'is'} {n}."
            )
        if k > 1 and n > 1 and (n < FEW_DATA_SETS or k == 2):
            remarks.append("On so few methods or data sets, Friedman's p is found by permutation.")
        return remarks


def rankings(
    results: list[CellResult], labels: Labels, compared: Sequence[str], apart: Sequence[str]
) -> dict[AxisValues, Ranking]:
    """For each place on the axes `apart`, a ranking of the places on the axes `compared`."""
    groups: dict[AxisValues, dict[str, list[CellResult]]] = defaultdict(lambda: defaultdict(list))
    for result in results:
        for metric in labels.metrics:
            groups[tuple(map((result.axes | {"metric": metric}).get, apart))][metric].append(result)
    return {
        place: _ranking(cells, compared, metric, labels.metrics[metric].sign)
        for place in nested(groups)
        for metric, cells in groups[place].items()
    }


def _ranking(cells: list[CellResult], compared: Sequence[str], metric: str, sign: int) -> Ranking:
    means: dict[str, dict[AxisValues, float]] = defaultdict(dict)
    first_cells: dict[AxisValues, CellResult] = {}
    for cell in cells:
        method, row = tuple(map(cell.axes.get, compared)), means[str(cell.axes["dataset"])]
        first_cells.setdefault(method, cell)
        if has_every_score(cell, metric):
            row[method] = sign * cell.score(metric)[0]
    rows = [row for row in means.values() if row]
    methods = [method for method in first_cells if rows and all(method in row for row in rows)]
    return Ranking(
        methods,
        np.array([[row[m] for m in methods] for row in rows]).reshape(len(rows), len(methods)),
        left_out=[method for method in first_cells if method not in methods],
        unscored=[name for name, row in means.items() if not row],
        leaky=any(is_leaky(cell.axes) for cell in cells),
        cells=first_cells,
    )


def ranking_notes(
    found: dict[AxisValues, Ranking], labels: Labels, compared: Sequence[str], apart: Sequence[str]
) -> list[str]:
    """Each remark once, with the rankings that it is about unless it is about all."""
    return scoped_notes(
        {labels.phrase(apart, place): own.remarks(labels, compared) for place, own in found.items()}
    )
