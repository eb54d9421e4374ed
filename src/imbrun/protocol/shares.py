"""Shares, as a config writes them and as they turn into numbers of rows."""

import math
import re
from decimal import Decimal
from typing import Any

import numpy as np
from pydantic import BeforeValidator

_PERCENTAGE = re.compile(r"(-?(?:\d+\.?\d*|\.\d+))\s*%")


def from_percent(value: Any) -> Any:
    """The number that a text such as `5%` stands for. Any other value comes back as it is."""
    percent = _PERCENTAGE.fullmatch(value) if isinstance(value, str) else None
    return float(Decimal(percent[1]) / 100) if percent else value


def share(*, zero: bool, one: bool) -> BeforeValidator:
    """A number from 0 to 1, or a percentage. `zero` and `one` say whether the ends are allowed."""

    def check(given: Any) -> float:
        rate = from_percent(given)
        if isinstance(rate, bool) or not isinstance(rate, int | float):
            raise ValueError(f"{given!r} is no share. Write it as 0.05 or 5%")
        if 0 < rate < 1 or (zero and rate == 0) or (one and rate == 1):
            return float(rate)
        allowed = f"{'0 or more' if zero else 'above 0'} and {'at most' if one else 'below'} 100%"
        if rate is given and 1 <= rate <= 100:
            raise ValueError(
                f"{given} means {rate:.0%}, but it must be {allowed}. Did you mean {given}%?"
            )
        raise ValueError(f"it must be {allowed}, not {given}")

    return BeforeValidator(check)


def rounded(amount: float) -> int:
    """The nearest whole number. A half goes up, even one that floating point has shaved."""
    return math.floor(amount + 0.5 + 1e-9)


def rounded_at_random(amount: float, rng: np.random.Generator) -> int:
    """A whole number whose mean is `amount`: 2.3 gives 3 in 30% of the draws, and else 2."""
    return math.floor(amount + rng.random())
