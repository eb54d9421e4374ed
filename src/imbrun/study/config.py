"""The keys of a config, with their types and defaults. Methods are checked in `grid`."""

import re
from typing import Annotated, Any, Literal, Self, get_args

from pydantic import (
    BeforeValidator,
    Field,
    NonNegativeInt,
    PositiveFloat,
    PositiveInt,
    ValidationError,
    field_validator,
    model_validator,
)
from pydantic_core import ErrorDetails

from imbrun.data.spec import DataSpec, Section, Several, Text
from imbrun.errors import InputError, suggest
from imbrun.study.document import Document
from imbrun.study.values import Metrics, MetricSpec, NotEmpty, share, under
from imbrun.study.views.figures import AnyFigure
from imbrun.study.views.kinds import EXPLAINED
from imbrun.study.views.specs import ClaimSpec, ReferenceSpec
from imbrun.study.views.tables import AnyTable


def _sweep(value: Any) -> Any:
    return value["sweep"] if isinstance(value, dict) and set(value) == {"sweep"} else value


class Protocol(Section):
    """How rows are split into training and test rows."""

    kind: Literal["kfold", "holdout"] = "kfold"
    folds: Annotated[int, Field(ge=2)] | None = None
    test_size: Annotated[float, share(zero=False, one=False)] | None = None
    repeats: PositiveInt = 1
    preprocess_before_split: Annotated[Several[bool], NotEmpty] = [False]

    @model_validator(mode="before")
    @classmethod
    def _fill_in(cls, given: Any) -> Any:
        if not isinstance(given, dict):
            return given
        if given.get("kind", "holdout" if "test_size" in given else "kfold") == "holdout":
            return {"kind": "holdout", "test_size": 0.5, "repeats": 100} | given
        return {"folds": 10} | given

    @model_validator(mode="after")
    def _is_of_one_kind(self) -> Self:
        own, other = ("folds", "test_size") if self.kind == "kfold" else ("test_size", "folds")
        if getattr(self, other) is not None or getattr(self, own) is None:
            raise ValueError(f"the kind {self.kind!r} takes {own!r}, and not {other!r}")
        return self


class Pollution(Section):
    """Outliers for each training row, and their distance in standard deviations."""

    rate: Annotated[float, share(zero=True, one=True)]
    sigma: Annotated[
        Several[Annotated[PositiveFloat, Field(allow_inf_nan=False)]],
        NotEmpty,
        BeforeValidator(_sweep),
    ] = [5.0]


class TuningSpec(Section):
    """How inner cross-validation chooses tuned values."""

    metric: Annotated[MetricSpec, under("name")] = MetricSpec(name="mcc")
    folds: Annotated[int, Field(ge=2, le=1000)] = 5

    @model_validator(mode="after")
    def _is_repeatable(self) -> Self:
        if self.metric.is_time:
            raise ValueError("a time differs from run to run, so it cannot choose")
        return self


class Config(Section):
    """A whole config."""

    name: Annotated[Text, NotEmpty]
    seed: NonNegativeInt = 0
    dataset: Annotated[Several[DataSpec], NotEmpty]
    protocol: Annotated[Protocol, under("kind")] = Protocol()
    label_ratio: Annotated[Several[Annotated[float, share(zero=False, one=True)]], NotEmpty] = [1.0]
    missing_rate: Annotated[Several[Annotated[float, share(zero=True, one=False)]], NotEmpty] = [
        0.0
    ]
    pollution: Annotated[Several[Annotated[Pollution, under("rate")]], NotEmpty] = [
        Pollution(rate=0)
    ]
    imputer: Any = "none"
    scaler: Any = "minmax"
    sampler: Any = "none"
    semi_supervised: Any = "none"
    classifier: Any = None
    methods: Annotated[dict[str, dict[str, Any]], NotEmpty] | None = None
    metrics: Metrics = [MetricSpec(name=name) for name in ("f_value", "g_mean", "mcc")]
    tuning: Annotated[TuningSpec, under("metric")] = TuningSpec()
    published: str | None = None
    reference: ReferenceSpec | None = None
    verdict: Annotated[ClaimSpec, under("method")] | None = None
    tables: Annotated[Several[AnyTable], NotEmpty] | None = None
    figures: Several[AnyFigure] | None = None
    cells: Literal["all", "shown"] = "all"
    timeout: Annotated[PositiveFloat, Field(allow_inf_nan=False)] | None = None

    @field_validator("label_ratio", "missing_rate", "pollution", "metrics")
    @classmethod
    def _has_no_twins(cls, values: list[Any]) -> list[Any]:
        if any(value in values[:at] for at, value in enumerate(values)):
            raise ValueError("a value is listed twice. Remove one")
        return values


_SECTIONS: dict[str | int, type[Section]] = {
    "dataset": DataSpec,
    "protocol": Protocol,
    "pollution": Pollution,
    "metrics": MetricSpec,
    "metric": MetricSpec,
    "tuning": TuningSpec,
    "verdict": ClaimSpec,
}


def read_config(document: Document) -> Config:
    """The checked config, or an error with a line for each fault."""
    if not isinstance(document.values, dict):
        raise document.error((), "a config is a mapping with at least 'dataset' and 'classifier'.")
    name = document.path.stem if document.path else "study"
    try:
        return Config.model_validate({"name": name} | document.values)
    except ValidationError as error:
        # A misspelt key is often the reason why another is missing.
        faults = sorted(error.errors(), key=lambda fault: fault["type"] == "missing")
        lines = (str(document.error(fault["loc"], _explain(fault))) for fault in faults)
        raise InputError("\n".join(dict.fromkeys(lines))) from None


def _explain(fault: ErrorDetails) -> str:
    if fault["type"] == EXPLAINED:
        return fault["msg"]
    *above, key = [step for step in fault["loc"] if isinstance(step, str)]
    section = _SECTIONS.get(above[-1], Config) if above else Config
    if fault["type"] == "extra_forbidden":
        return f"unknown key {key!r}. {suggest(key, section.model_fields)}"
    if fault["type"] == "missing":
        return f"{key!r} is missing."
    if fault["type"] == "too_short":
        return f"{key}: give at least {fault['ctx']['min_length']}."
    if fault["type"] == "value_error":
        message = fault["msg"].removeprefix("Value error, ")
        return f"{key}: {message}{'' if message.endswith(('.', '?')) else '.'}"
    if fault["type"] == "literal_error" and key == "kind":
        kinds = get_args(section.model_fields[key].annotation)
        return f"there is no kind {fault['input']!r}. {suggest(fault['input'], kinds)}"
    wanted = re.sub(r"dictionary.*", "mapping", fault["msg"].removeprefix("Input "))
    return f"{key}: it {wanted}, not {fault['input']!r}."
