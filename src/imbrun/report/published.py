"""Finding the published value that belongs beside a cell."""

import math
from collections import defaultdict
from collections.abc import Iterable, Mapping
from typing import NamedTuple

from imbrun.report.cells import CellResult
from imbrun.report.grouping import has_every_score
from imbrun.study.record import Printed, Value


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

    def __init__(self, values: list[Printed]) -> None:
        self._places: dict[tuple[str, ...], dict[object, list[Printed]]] = {}
        self._unmatched = {id(printed): printed for printed in values}
        for printed in values:
            names = tuple(printed.axes)
            by_values = self._places.setdefault(names, defaultdict(list))
            by_values[_values(names, printed.axes)].append(printed)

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
        return max(
            found,
            key=lambda f: (table in (f.table or "", f"table{f.table}"), len(f.axes)),
            default=None,
        )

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


def _values(names: tuple[str, ...], axes: Mapping[str, Value]) -> tuple[Value | None, ...]:
    return tuple(v.casefold() if isinstance(v, str) else v for v in map(axes.get, names))
