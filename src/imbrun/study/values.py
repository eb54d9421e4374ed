"""The kinds of value that several parts of a config take: shares, metrics, short forms."""

import re
from decimal import Decimal
from typing import Annotated, Any, Self

from pydantic import (
    AfterValidator,
    BeforeValidator,
    Field,
    PositiveFloat,
    model_validator,
)

from imbrun.data.spec import Section, Several
from imbrun.errors import suggest
from imbrun.metrics.scores import METRICS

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


def _known_metric(name: str) -> str:
    if name not in METRICS:
        raise ValueError(f"there is no metric {name!r}. {suggest(name, METRICS)}")
    return name


def under(key: str) -> BeforeValidator:
    """Let a mapping be written as the value of its main key."""
    return BeforeValidator(
        lambda value: value if isinstance(value, dict | Section) else {key: value}
    )


NotEmpty = Field(min_length=1)


class MetricSpec(Section):
    """A metric with its parameter."""

    name: Annotated[str, AfterValidator(_known_metric)]
    beta: Annotated[PositiveFloat, Field(allow_inf_nan=False)] | None = None

    @model_validator(mode="after")
    def _beta_is_for_f(self) -> Self:
        if self.beta is not None and self.name != "f_value":
            raise ValueError("only f_value takes 'beta'")
        return self

    @property
    def label(self) -> str:
        """The metric's name in the outputs."""
        return self.name if self.beta in (None, 1) else f"{self.name}(beta={self.beta:g})"

    @property
    def is_time(self) -> bool:
        """Whether it is a time, of which the lowest is best."""
        return METRICS[self.name].is_time


Metrics = Annotated[Several[Annotated[MetricSpec, under("name")]], NotEmpty]
