"""The cells that a `where` selects."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping

from imbrun.study.record import PROBLEM, Value, selects

#: A cell's value on each axis that it lies on.
Axes = Mapping[str, Value]
_Where = Mapping[str, list[Value]]


def is_at(values: Mapping[str, object], cell: Mapping[str, object]) -> bool:
    """Whether a cell lies on each of these axes, at these values."""
    return values.items() <= cell.items()


def selector(where: _Where, cells: Iterable[Axes]) -> Callable[[Axes], bool]:
    """A function that says whether one of these cells is selected.

    A method that `where` names is never lost to a filter on a step or parameter. If it has none of
    the values asked for, it keeps its own.
    """
    by_method = defaultdict(list)
    if "method" in where:
        for cell in cells:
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
