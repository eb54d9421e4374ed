"""The kinds of value that several parts of a config take: metrics and short forms."""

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
from imbrun.metrics.table import METRICS, Metric, TimeMetric


def _known_metric(name: str) -> str:
    if name not in METRICS:
        raise ValueError(f"there is no metric {name!r}. {suggest(name, METRICS)}")
    return name


def under(key: str) -> BeforeValidator:
    """Let a mapping be written as the value of its main key."""
    return BeforeValidator(
        lambda value: value if isinstance(value, dict | Section) else {key: value}
    )


def no_twins(values: list[Any]) -> list[Any]:
    """The values, if they all differ."""
    if any(value in values[:at] for at, value in enumerate(values)):
        raise ValueError("a value is listed twice. Remove one")
    return values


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
    def metric(self) -> Metric:
        """Its entry in the table of metrics."""
        return METRICS[self.name]

    @property
    def settings(self) -> dict[str, float]:
        """The parameters that the config gave it."""
        return self.model_dump(exclude={"name"}, exclude_none=True)

    @property
    def sign(self) -> int:
        """Its metric's sign."""
        return self.metric.sign

    @property
    def is_time(self) -> bool:
        """Whether it is a time, which no second run gives again."""
        return isinstance(self.metric, TimeMetric)


Metrics = Annotated[Several[Annotated[MetricSpec, under("name")]], NotEmpty]
