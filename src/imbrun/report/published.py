"""Finding the published value that belongs beside a cell."""

import math
from collections import defaultdict
from collections.abc import Iterable, Mapping
from typing import NamedTuple

from imbrun.report.cells import CellResult
from imbrun.report.grouping import has_every_score
from imbrun.study.record import PROBLEM, AgainstPaper, Printed, Value, selects

_Values = tuple[Value | None, ...]


class ReproducedScore(NamedTuple):
    """A published value, and our score if its cell is complete."""

    axes: dict[str, Value]
    printed: Printed
    ours: float | None

    @property
    def difference(self) -> float:
        """Ours minus the published value."""
        return math.nan if self.ours is None else self.ours - self.printed.value


class Published:
    """Published values by their place. It remembers which of them a cell has asked for."""

    def __init__(self, values: list[Printed], paper: AgainstPaper | None = None) -> None:
        self._values = values
        self._other_problems = paper.other_problems if paper else []
        self._added_methods = paper.added_methods if paper else []
        self._places: dict[tuple[str, ...], dict[_Values, list[Printed]]] = {}
        self._unmatched = {id(printed): printed for printed in values}
        for printed in values:
            names = tuple(printed.axes)
            by_values = self._places.setdefault(names, defaultdict(list))
            by_values[_values(names, printed.axes)].append(printed)

    def compares_with(self, axes: Mapping[str, Value]) -> bool:
        """Whether every cell at this place poses a problem that the published values are of."""
        return not any(
            all(problem.get(axis) == axes[axis] for axis in PROBLEM if axis in axes)
            for problem in self._other_problems
        )

    def beside(
        self, axes: Mapping[str, Value], table: str | None = None, naming: str | None = None
    ) -> Printed | None:
        """The value to print beside a cell: that of the same table, or else the most specific.

        With `naming`, only the values that are given for that axis count.
        """
        if not self._places:
            return None
        found = [
            printed
            for names, by_values in self._places.items()
            if naming is None or naming in names
            for printed in by_values.get(_values(names, axes), ())
        ]
        for printed in found:
            self._unmatched.pop(id(printed), None)
        if not found or axes.get("method") in self._added_methods or not self.compares_with(axes):
            return None
        return max(found, key=lambda printed: (_is_in(table, printed), len(printed.axes)))

    def best(
        self, axes: Mapping[str, Value], sign: int, among: Mapping[str, list[Value]]
    ) -> Printed | None:
        """The best value of any method for a cell's problem and metric."""
        if not self.compares_with(axes):
            return None
        rivals = []
        for names, by_values in self._places.items():
            if "against" not in names:
                shared = tuple(name for name in names if name in (*PROBLEM, "metric"))
                at, wanted = list(map(names.index, shared)), _values(shared, axes)
                for values, found in by_values.items():
                    if tuple(values[i] for i in at) == wanted:
                        rivals += [printed for printed in found if selects(among, printed.axes)]
        return max(rivals, key=lambda printed: sign * printed.value, default=None)

    def of_table(self, table: str) -> list[Printed]:
        """The values that belong to the table of this name."""
        found = [printed for printed in self._values if _is_in(table, printed)]
        for printed in found:
            self._unmatched.pop(id(printed), None)
        return found

    def reproduced(
        self, results: list[CellResult], metrics: Iterable[str], table: str | None = None
    ) -> list[ReproducedScore]:
        """The scores of these cells that have a published value."""
        if not self._places:
            return []
        scores = []
        for metric in metrics:
            for result in results:
                axes = result.axes | {"metric": metric}
                if printed := self.beside(axes, table):
                    is_known = has_every_score(result, metric)
                    ours = result.score(metric)[0] if is_known else None
                    scores.append(ReproducedScore(axes, printed, ours))
        return scores

    def unmatched(self) -> list[Printed]:
        """The values that belong to no cell, perhaps through a misspelt name."""
        return list(self._unmatched.values())


def _is_in(table: str | None, printed: Printed) -> bool:
    return table in (printed.table or "", f"table{printed.table}")


def _values(names: tuple[str, ...], axes: Mapping[str, Value]) -> _Values:
    return tuple(v.casefold() if isinstance(v, str) else v for v in map(axes.get, names))
