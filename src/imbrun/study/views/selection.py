"""The cells that a `where` selects."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping

from imbrun.study.record import PROBLEM, Value, selects

#: A cell's place on each axis that it lies on.
Axes = Mapping[str, Value]
_Where = Mapping[str, list[Value]]


def selector(where: _Where, cells: Iterable[Axes]) -> Callable[[Axes], bool]:
    """The test of whether one of these cells is selected.

    A method that `where` names is never lost to a filter on a step or parameter. If it has none of
    the values asked for, it keeps its own.
    """
    by_method = defaultdict(list)
    for cell in cells if "method" in where else ():
        by_method[cell["method"]].append(cell)
    own = {name: _that_apply(where, by_method[name]) for name in where.get("method", [])}
    return lambda cell: selects(own.get(cell["method"], where), cell)


def _that_apply(where: _Where, cells: list[Axes]) -> _Where:
    """The filters that leave some of one method's cells."""
    kept = {}
    for axis, values in where.items():
        left = [cell for cell in cells if selects({axis: values}, cell)]
        if left or axis in PROBLEM:
            kept[axis], cells = values, left
    return kept
