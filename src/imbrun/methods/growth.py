"""How a method's time grows, as its class declares by `quadratic_in`.

`quadratic_in = {"rows": 50_000}` says that the time grows with the square of the rows, or faster,
and that a fit on 50,000 of them takes up to about a minute. A class whose time goes into the
neighbour search also sets `quick_in_few_dimensions = True`.
"""

from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np

from imbrun.arrays import Floats
from imbrun.errors import InputError

#: For each size that may be declared: another one, in which the time is taken to be linear, and
#: what that is in the fit of a minute.
_MEASURED_AT = {
    "rows": ("features", 30),
    "minority rows": ("features", 30),
    "features": ("rows", 1000),
    "classes": ("rows", 5000),
}
#: In so few dimensions, the neighbour search of a large table is about so many times as fast.
_FEW_DIMENSIONS, _SPEED_UP = 12, 20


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


def speed_up(estimator_class: type, X: Floats) -> float:
    """How many times as fast as it declares a class will be on these rows."""
    is_quick = getattr(estimator_class, "quick_in_few_dimensions", False)
    return _SPEED_UP if is_quick and _dimensions(X) <= _FEW_DIMENSIONS else 1


def _dimensions(X: Floats) -> int:
    """The number of principal components that hold 90% of the variance of the scaled rows."""
    sample = np.ma.masked_invalid(X[:: len(X) // 500 + 1])
    scaled = ((sample - sample.mean(axis=0)) / np.ma.ptp(sample, axis=0)).filled(0)
    variances = np.linalg.svd(scaled, compute_uv=False) ** 2
    return int(variances.cumsum().searchsorted(0.9 * variances.sum())) + 1
