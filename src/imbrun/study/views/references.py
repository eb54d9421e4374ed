"""Which cells of a table are its reference. `report.reference` pairs the others with them."""

from collections.abc import Mapping, Sequence

from imbrun.errors import InputError, suggest
from imbrun.methods.registry import ROLES
from imbrun.study.config import Config
from imbrun.study.record import PROBLEM, Value, axes_of, show
from imbrun.study.views.axes import check_axes, level, levels
from imbrun.study.views.selection import Axes
from imbrun.study.views.specs import ACROSS_DATA_SETS, TESTED_KINDS, TableSpec, is_at

NO_REFERENCE = "none"


def read_reference(
    written: str | Mapping[str, object], cells: Sequence[Axes], placed: Sequence[str] = ("method",)
) -> dict[str, Value]:
    """The reference's place on the axes that define it.

    A name can be both a method's and a step's, as `cart` is. It then means what the table shows.
    """
    if isinstance(written, str):
        return {_axis_of(written, cells, placed): written}
    check_axes(list(written), [axis for axis in axes_of(cells) if axis not in PROBLEM])
    place = {axis: level(axis, value, cells) for axis, value in written.items()}
    if not any(is_at(place, cell) for cell in cells):
        raise InputError("no method meets all of 'reference'. Remove a part of it.")
    return place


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


def table_reference(
    table: TableSpec,
    asked: list[str],
    config: Config,
    chosen: Sequence[Axes],
    cells: Sequence[Axes],
) -> dict[str, Value] | None:
    """The reference of a table that is laid out, unless it has none or nothing else.

    `asked` are the axes that the config placed, and `chosen` the cells that the table shows.
    """
    written = config.reference if table.reference is None else table.reference
    if table.kind not in TESTED_KINDS or written == NO_REFERENCE:
        return None
    compared = table.rows if table.kind in ACROSS_DATA_SETS else [*table.rows, *table.columns]
    if table.kind == "wins" and "method" in table.columns:
        compared = [*compared, "method"]
    if written is None:
        place = _first(compared, asked, chosen)
    else:
        place = read_reference(written, cells if table.reference is None else chosen, compared)
    if isinstance(written, str) and table.kind in ACROSS_DATA_SETS and not config.methods:
        place = _among(compared, place, cells)
    if len({is_at(place, cell) for cell in chosen}) < 2:
        return None
    if table.kind == "ranks" and (apart := (place.keys() - {"method"}) & set(table.columns)):
        if table.reference is None:
            return None
        raise InputError(
            f"each {min(apart)} has a ranking of its own, so none can be the reference. Name one "
            "of those that 'rows' compares."
        )
    return place


def _first(compared: list[str], asked: list[str], cells: Sequence[Axes]) -> dict[str, Value]:
    """The first method or, in a table by steps, the first choice for a step.

    Samplers and the like are compared on each classifier, and so come before it.
    """
    steps = [axis for axis in compared if axis in ROLES and len(levels(axis, cells)) > 1]
    steps.sort(key=lambda role: (role not in asked, role == "classifier"))
    axis = steps[0] if steps and "method" not in compared else "method"
    return {axis: cells[0][axis]}


def _among(compared: list[str], place: dict[str, Value], cells: Sequence[Axes]) -> dict[str, Value]:
    """A method of the grid as the steps of it that are compared, if the methods are not."""
    steps = [axis for axis in compared if axis in ROLES]
    if "method" not in place or "method" in compared or not steps:
        return place
    cell = next(cell for cell in cells if is_at(place, cell))
    return {axis: cell[axis] for axis in steps}
