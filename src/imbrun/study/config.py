"""The keys of a config, with their types and defaults. Methods are checked in `grid`."""

import re
from typing import TYPE_CHECKING, Annotated, Any, Literal, Self, get_args

from pydantic import (
    AfterValidator,
    BeforeValidator,
    Field,
    NonNegativeInt,
    PositiveFloat,
    SerializeAsAny,
    ValidationError,
    create_model,
    model_validator,
)
from pydantic_core import ErrorDetails

from imbrun.data.spec import DataSpec, Section, Several, Text
from imbrun.errors import InputError, suggest
from imbrun.protocol.splits import SPLITS, KFold, Split, read_split
from imbrun.study.conditions import SECTIONS, Combining, condition_fields
from imbrun.study.document import Document
from imbrun.study.metrics import Metrics, MetricSpec, with_functions
from imbrun.study.values import NotEmpty, no_twins, under
from imbrun.study.views.figures import AnyFigure
from imbrun.study.views.kinds import EXPLAINED
from imbrun.study.views.specs import ClaimSpec, ReferenceSpec
from imbrun.study.views.tables import AnyTable


class TuningSpec(Section):
    """How inner cross-validation chooses tuned values."""

    metric: Annotated[MetricSpec, under("name")] = MetricSpec(name="mcc")
    folds: Annotated[int, Field(ge=2, le=1000)] = 5

    @model_validator(mode="after")
    def _is_repeatable(self) -> Self:
        if self.metric.is_time:
            raise ValueError("a time differs from run to run, so it cannot choose")
        return self


class _Problems(Section):
    """The keys that say what the methods are tried on."""

    name: Annotated[Text, NotEmpty]
    seed: NonNegativeInt = 0
    dataset: Annotated[Several[DataSpec], NotEmpty]
    protocol: Annotated[SerializeAsAny[Split], BeforeValidator(read_split)] = KFold()


if not TYPE_CHECKING:
    _Problems = create_model("_Problems", __base__=_Problems, **condition_fields())


class Config(_Problems):
    """A whole config. It has a further key for each condition."""

    conditions: Combining = "crossed"
    imputer: Any = "none"
    scaler: Any = "minmax"
    sampler: Any = "none"
    semi_supervised: Any = "none"
    classifier: Any = None
    methods: Annotated[dict[str, dict[str, Any]], NotEmpty] | None = None
    metrics: Annotated[Metrics, AfterValidator(no_twins)] = [
        MetricSpec(name=name) for name in ("f_value", "g_mean", "mcc")
    ]
    tuning: Annotated[TuningSpec, under("metric")] = TuningSpec()
    paper: str | None = None
    published: str | None = None
    reference: ReferenceSpec | None = None
    verdict: Annotated[ClaimSpec, under("method")] | None = None
    tables: Annotated[Several[AnyTable], NotEmpty] | None = None
    figures: Several[AnyFigure] | None = None
    cells: Literal["all", "shown"] = "all"
    predictions: bool = True
    timeout: Annotated[PositiveFloat, Field(allow_inf_nan=False)] | None = None


_SECTIONS: dict[str, type[Section]] = {
    "dataset": DataSpec,
    **SECTIONS,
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
    values = with_functions(document)
    try:
        return Config.model_validate({"name": name} | values)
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
        sections = SPLITS.values() if above == ["protocol"] else [section]
        return f"unknown key {key!r}. {suggest(key, (k for s in sections for k in s.model_fields))}"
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
