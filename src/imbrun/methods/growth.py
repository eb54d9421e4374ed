"""How a method's time grows, as its class declares by `quadratic_in`.

`quadratic_in = {"rows": 50_000}` says that the time grows with the square of the rows, or faster,
and that a fit on 50,000 of them takes up to about a minute.
"""

from collections.abc import Mapping
from typing import Any, NamedTuple

from imbrun.errors import InputError

#: For each size that may be declared: another one, in which the time is taken to be linear, and
#: what that is in the fit of a minute.
_MEASURED_AT = {
    "rows": ("features", 30),
    "minority rows": ("features", 30),
    "features": ("rows", 1000),
    "classes": ("rows", 5000),
}


class Cost(NamedTuple):
    """A rough time of one fit, and the size that is to blame."""

    seconds: float
    size: str


def quadratic_in(estimator_class: type) -> Mapping[str, float]:
    """What a class declares, if anything."""
    declared = getattr(estimator_class, "quadratic_in", {})
    if not isinstance(declared, Mapping) or not all(
        size in _MEASURED_AT and isinstance(limit, int | float) and limit >= 1
        for size, limit in declared.items()
    ):
        raise InputError(
            f"{estimator_class.__name__}.quadratic_in is {declared!r}. It must give the size at "
            "which a fit takes a minute, such as {'rows': 50000}, for any of "
            f"{', '.join(map(repr, _MEASURED_AT))}."
        )
    return declared


def cost_of_fit(estimator_class: Any, sizes: Mapping[str, int]) -> Cost | None:
    """The highest cost that a class's declaration gives for these sizes, if it has one.

    A class of ours whose time is far from a square has a better formula, as `fit_seconds(sizes)`.
    """
    costs = []
    for size, limit in quadratic_in(estimator_class).items():
        if hasattr(estimator_class, "fit_seconds"):
            seconds = estimator_class.fit_seconds(sizes)
        else:
            other, usual = _MEASURED_AT[size]
            seconds = 60 * (sizes[size] / limit) ** 2 * sizes[other] / usual
        costs.append(Cost(seconds, size))
    return max(costs, default=None)
