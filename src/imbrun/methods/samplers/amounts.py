"""How many rows of each class a sampler adds or keeps.

`sampling_strategy` means what it does in imbalanced-learn. That library interprets any value but
the default, and is imported only then.
"""

import math
from collections.abc import Callable
from typing import Any, Literal

import numpy as np

from imbrun.arrays import Ints, Labels
from imbrun.methods.parameters import (
    Estimator,
    NonNegative,
    ParameterError,
    Share,
    parameters,
)

SamplingStrategy = (
    Literal["auto", "all", "minority", "majority", "not minority", "not majority"]
    | Share
    | dict[Any, Any]
    | Callable[..., Any]
)
#: For the number of each class that is sampled, a number of rows.
Amounts = dict[int, int]


def whole_rows(amount: float) -> int:
    """`amount` rounded down, but not for a rounding error: 0.29 × 100 is 29."""
    return math.floor(amount + 1e-9)


@parameters
class Oversampling(Estimator):
    """The parameters of a method that adds rows to the smaller classes.

    Parameters
    ----------
    sampling_strategy : str, float, dict or callable, default="auto"
        Which classes grow, and to what size, as in imbalanced-learn. "auto" grows every class to
        the size of the largest. Give at most one of `sampling_strategy`, `ratio` and `percentage`.
    ratio : float in (0, 1] or None, default=None
        Grow each smaller class to this share of the size of the largest.
    percentage : float >= 0 or None, default=None
        Grow each smaller class by this share of its own size: 0.5 adds one row for every two.
    """

    sampling_strategy: SamplingStrategy = "auto"
    ratio: Share | None = None
    percentage: NonNegative | None = None

    def check_together(self) -> None:
        """Refuse parameters that exclude each other."""
        _refuse_two(
            ratio=self.ratio is not None,
            percentage=self.percentage is not None,
            sampling_strategy=self.sampling_strategy != "auto",
        )

    def _rows_to_add(self, classes: Labels, y: Ints) -> Amounts:
        if self.sampling_strategy != "auto":
            return _read_strategy(self.sampling_strategy, classes, y, "over-sampling")
        counts = np.bincount(y).tolist()
        smaller = {label: count for label, count in enumerate(counts) if count < max(counts)}
        if self.percentage is not None:
            return {label: whole_rows(self.percentage * count) for label, count in smaller.items()}
        size = whole_rows((self.ratio or 1) * max(counts))
        return {label: max(size - count, 0) for label, count in smaller.items()}


@parameters
class Undersampling(Estimator):
    """The parameters of a method that leaves out rows of the larger classes.

    Parameters
    ----------
    sampling_strategy : str, float, dict or callable, default="auto"
        Which classes are cut down, and to what size, as in imbalanced-learn. "auto" cuts every
        other class to the size of the smallest.
    ratio : float in (0, 1], default=1.0
        Cut each larger class to the size of the smallest divided by `ratio`: 0.5 keeps two rows for
        each of the smallest class. It needs a `sampling_strategy` of "auto" or "all".
    """

    sampling_strategy: SamplingStrategy = "auto"
    ratio: Share = 1.0

    def check_together(self) -> None:
        """Refuse parameters that exclude each other."""
        _refuse_two(
            ratio=self.ratio != 1, sampling_strategy=self.sampling_strategy not in ("auto", "all")
        )

    def _rows_to_keep(self, classes: Labels, y: Ints) -> Amounts:
        if self.sampling_strategy not in ("auto", "all"):
            return _read_strategy(self.sampling_strategy, classes, y, "under-sampling")
        counts = {label: count for label, count in enumerate(np.bincount(y).tolist()) if count}
        smallest = min(reversed(counts), key=counts.__getitem__)
        most = whole_rows(counts[smallest] / self.ratio)
        if self.sampling_strategy == "auto":
            del counts[smallest]
        return {label: min(count, most) for label, count in counts.items()}


def by_class(amounts: Amounts, classes: Labels) -> dict[Any, int]:
    """The amounts under the classes' own labels, as in `sampling_strategy_`."""
    labels = classes.tolist()
    return {labels[number]: amount for number, amount in amounts.items()}


def _refuse_two(**given: bool) -> None:
    names = [name for name in given if given[name]]
    if len(names) > 1:
        raise ParameterError(f"Give either {names[0]!r} or {names[1]!r}, not both.")


def _read_strategy(strategy: SamplingStrategy, classes: Labels, y: Ints, kind: str) -> Amounts:
    from imblearn.utils import check_sampling_strategy

    numbers = {label: number for number, label in enumerate(classes.tolist())}
    amounts = check_sampling_strategy(strategy, classes[y], kind)
    return {numbers[label]: int(amount) for label, amount in amounts.items()}
