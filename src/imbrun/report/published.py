"""Finding the published figure that belongs beside a cell."""

import math
from collections import defaultdict
from collections.abc import Iterable, Mapping
from typing import NamedTuple

from imbrun.report.cells import CellResult
from imbrun.study.record import Printed, Value


class ScoreBesidePrint(NamedTuple):
    """A published figure, and our score if its cell is complete."""

    axes: dict[str, Value]
    printed: Printed
    ours: float | None

    @property
    def gap(self) -> float:
        """Ours less the published figure."""
        return math.nan if self.ours is None else self.ours - self.printed.value


class Published:
    """Published figures by their place. It remembers which of them a cell has asked for."""

    def __init__(self, figures: list[Printed]) -> None:
        self._places: dict[tuple[str, ...], dict[object, list[Printed]]] = {}
        self._unmatched = {id(figure): figure for figure in figures}
        for figure in figures:
            names = tuple(figure.axes)
            by_values = self._places.setdefault(names, defaultdict(list))
            by_values[_values(names, figure.axes)].append(figure)

    def beside(
        self, axes: Mapping[str, Value], table: str | None = None, naming: str | None = None
    ) -> Printed | None:
        """That of the same table, else the most specific; only among those `naming` an axis."""
        if not self._places:
            return None
        found = [
            figure
            for names, by_values in self._places.items()
            if naming is None or naming in names
            for figure in by_values.get(_values(names, axes), ())
        ]
        for figure in found:
            self._unmatched.pop(id(figure), None)
        return max(
            found,
            key=lambda f: (table in (f.table or "", f"table{f.table}"), len(f.axes)),
            default=None,
        )

    def pairs(
        self, results: list[CellResult], metrics: Iterable[str], table: str | None = None
    ) -> list[ScoreBesidePrint]:
        """The scores of these cells that have a published figure."""
        pairs = []
        for metric in metrics if self._places else ():
            for result in results:
                if figure := self.beside(axes := result.axes | {"metric": metric}, table):
                    known = result.complete and metric in result.scores
                    pairs.append(
                        ScoreBesidePrint(axes, figure, result.score(metric)[0] if known else None)
                    )
        return pairs

    def unmatched(self) -> list[Printed]:
        """The figures that belong to no cell, perhaps through a misspelt name."""
        return list(self._unmatched.values())


def _values(names: tuple[str, ...], axes: Mapping[str, Value]) -> tuple[Value | None, ...]:
    return tuple(v.casefold() if isinstance(v, str) else v for v in map(axes.get, names))
