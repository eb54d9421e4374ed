"""The axes and values that a config names, checked against the study's cells."""

from collections.abc import Sequence
from fnmatch import fnmatchcase

from imbrun.errors import InputError, suggest
from imbrun.study.grid import axis_value
from imbrun.study.record import Value, show
from imbrun.study.views.selection import Axes


def check_axes(axes: list[str], known: list[str]) -> None:
    """Refuse an axis that is unknown or named twice."""
    for axis in axes:
        if axis not in known:
            raise InputError(f"the study has no axis {axis!r}. {suggest(axis, known)}")
        if axes.count(axis) > 1:
            raise InputError(f"{axis!r} is placed twice, perhaps by a default. Set each direction.")


def levels(axis: str, cells: Sequence[Axes]) -> list[Value]:
    """The values that these cells have on an axis, in their order."""
    return list(dict.fromkeys(cell[axis] for cell in cells if axis in cell))


def level(axis: str, written: object, cells: Sequence[Axes]) -> Value:
    """The value on an axis that the config means."""
    known = levels(axis, cells)
    for value in (axis_value(written), str(written)):
        if value in known:
            return value
    raise InputError(f"{axis} is never {written!r}. {suggest(written, map(show, known))}")


def matching_levels(axis: str, written: object, cells: Sequence[Axes]) -> list[Value]:
    """The same or, of data sets, all that a pattern such as `keel/glass*` matches."""
    known = levels(axis, cells)
    if axis == "dataset" and written not in known:
        matches = [name for name in known if fnmatchcase(str(name), str(written))]
        if matches:
            return matches
    return [level(axis, written, cells)]
