"""Which cells of a table are its reference. The report pairs the others with them."""

from collections.abc import Mapping, Sequence

from imbrun.errors import InputError, suggest
from imbrun.methods.registry import ROLES
from imbrun.study.record import PROBLEM, Value, axes_of, show
from imbrun.study.views.axes import check_axes, level, levels
from imbrun.study.views.selection import Axes, is_at


def read_reference(
    written: str | Mapping[str, object], cells: Sequence[Axes], placed: Sequence[str] = ("method",)
) -> dict[str, Value]:
    """The reference's value on each axis that defines it.

    A name can be both a method's and a step's, as `cart` is. It then means what the table shows.
    """
    if isinstance(written, str):
        return {_axis_of(written, cells, placed): written}
    if set(written) & set(PROBLEM):
        raise InputError("a reference must be a method, a step or a swept value.")
    check_axes(list(written), [axis for axis in axes_of(cells) if axis not in PROBLEM])
    reference = {axis: level(axis, value, cells) for axis, value in written.items()}
    if not any(is_at(reference, cell) for cell in cells):
        raise InputError("no method meets all of 'reference'. Remove a part of it.")
    return reference


def _axis_of(name: str, cells: Sequence[Axes], placed: Sequence[str]) -> str:
    names = {axis: levels(axis, cells) for axis in ("method", *ROLES)}
    having = [axis for axis in names if name in names[axis]]
    if not having:
        known = [show(value) for values in names.values() for value in values]
        raise InputError(f"method is never {name!r}. {suggest(name, known)}")
    having = [axis for axis in having if axis in placed] or having
    if len(having) > 1 and "method" not in having:
        raise InputError(
            f"{name!r} is both the {having[0]} and the {having[1]}. Say which is the reference, "
            f"as in {{{having[1]}: {name}}}."
        )
    return having[0]


def default_reference(
    compared: list[str], asked: list[str], cells: Sequence[Axes]
) -> dict[str, Value]:
    """The first method or, in a table by steps, the first choice for a step.

    Samplers and the like are compared on each classifier, and so come before it.
    """
    steps = [axis for axis in compared if axis in ROLES and len(levels(axis, cells)) > 1]
    steps.sort(key=lambda role: (role not in asked, role == "classifier"))
    axis = steps[0] if steps and "method" not in compared else "method"
    return {axis: cells[0][axis]}


def as_compared_steps(
    reference: dict[str, Value], compared: list[str], cells: Sequence[Axes]
) -> dict[str, Value]:
    """A method of the grid as the steps of it that are compared, if the methods are not."""
    steps = [axis for axis in compared if axis in ROLES]
    if "method" not in reference or "method" in compared or not steps:
        return reference
    cell = next(cell for cell in cells if is_at(reference, cell))
    return {axis: cell[axis] for axis in steps}
