"""A paper's table or figure, fitted to a study that has less than the paper's."""

from contextlib import suppress
from typing import Any, TypeVar

from imbrun.errors import InputError
from imbrun.protocol.conditions import CONDITIONS
from imbrun.study.record import axes_of
from imbrun.study.views.axes import matching_levels
from imbrun.study.views.layout import Layout
from imbrun.study.views.specs import BAND, Selection

_Selection = TypeVar("_Selection", bound=Selection)


def fitted(view: _Selection, study: Layout) -> _Selection:
    """The view without the axes and values that the study lacks. Raises if nothing is left."""
    known = {*axes_of(study.all_cells), "metric", BAND}
    where: dict[str, list[Any]] = {}
    for axis in (axis for axis in view.where if axis in known):
        where[axis] = []
        for value in view.where[axis]:
            with suppress(InputError):
                where[axis] += matching_levels(axis, value, study.cells)
        if axis == "method":
            where[axis] += study.added_methods
    for key, condition in CONDITIONS.items():
        for option in condition.options:
            if where.get(option) == []:  # The cells without the condition are on no such axis.
                del where[option]
                where[key] = [
                    v for v in where.get(key, [condition.neutral]) if v == condition.neutral
                ]
    if not all(where.values()):
        raise InputError("the study has none of the values that it selects.")
    update: dict[str, Any] = {"where": where}
    for key in ("rows", "columns", "lines", "panels"):
        if placed := getattr(view, key, None):
            update[key] = [axis for axis in placed if axis in known] or ["method"]
    return view.model_copy(update=update)
