"""The keys of a config, with their types and defaults. Methods are checked in `grid`."""

import re
from decimal import Decimal
from typing import Annotated, Any, Literal, Self, get_args

from pydantic import (
    AfterValidator,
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
from imbrun.metrics.scores import METRICS
from imbrun.study.document import Document

_PERCENTAGE = re.compile(r"(-?(?:\d+\.?\d*|\.\d+))\s*%")


def from_percent(value: Any) -> Any:
    """The number that a text such as `5%` stands for. Any other value comes back as it is."""
    percent = _PERCENTAGE.fullmatch(value) if isinstance(value, str) else None
    return float(Decimal(percent[1]) / 100) if percent else value


def _rate(*, zero: bool, one: bool) -> BeforeValidator:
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


def _under(key: str) -> BeforeValidator:
    """Let a mapping be written as the value of its main key."""
    return BeforeValidator(
        lambda value: value if isinstance(value, dict | Section) else {key: value}
    )


def _sweep(value: Any) -> Any:
    return value["sweep"] if isinstance(value, dict) and set(value) == {"sweep"} else value


NotEmpty = Field(min_length=1)


class Protocol(Section):
    """How rows are split into training and test rows."""

    kind: Literal["kfold", "holdout"] = "kfold"
    folds: Annotated[int, Field(ge=2)] | None = None
    test_size: Annotated[float, _rate(zero=False, one=False)] | None = None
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

    rate: Annotated[float, _rate(zero=True, one=True)]
    sigma: Annotated[
        Several[Annotated[PositiveFloat, Field(allow_inf_nan=False)]],
        NotEmpty,
        BeforeValidator(_sweep),
    ] = [5.0]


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


Metrics = Annotated[Several[Annotated[MetricSpec, _under("name")]], NotEmpty]


class TuningSpec(Section):
    """How inner cross-validation chooses tuned values."""

    metric: Annotated[MetricSpec, _under("name")] = MetricSpec(name="mcc")
    folds: Annotated[int, Field(ge=2, le=1000)] = 5

    @model_validator(mode="after")
    def _is_repeatable(self) -> Self:
        if self.metric.is_time:
            raise ValueError("a time differs from run to run, so it cannot choose")
        return self


AxisList = Annotated[Several[str], NotEmpty]


#: How near to a published figure a score must be to count as reproduced, unless `verdict` says.
WITHIN = 0.05
#: The kinds of table that rank methods, and all that sum up a comparison over the data sets.
RANKING_KINDS = ("ranks", "friedman", "wilcoxon")
ACROSS_DATA_SETS = (*RANKING_KINDS, "wins")


class Selection(Section):
    """Some cells and metrics of a study."""

    metric: Metrics | None = None
    where: dict[str, Annotated[Several[Any], NotEmpty]] = {}


class View(Selection):
    """A table or a figure."""

    name: Annotated[Text, NotEmpty]
    title: Text | None = None
    note: Text | None = None

    @property
    def file_stem(self) -> str:
        """The name of its files."""
        return file_name(self.name)


class TableSpec(View):
    """A table, and the axes that it runs along.

    In a test, `method` stands for the pairs. In the kinds that rank, `rows` tell apart those who
    are ranked, and each place on `columns` has a ranking of its own.
    """

    kind: Literal["scores", "datasets", "ranks", "wins", "friedman", "wilcoxon", "test"] = "scores"
    rows: AxisList = ["dataset"]
    columns: AxisList = ["method"]
    pairs: list[Annotated[list[Text], Field(min_length=2, max_length=2)]] = []
    reference: Text | None = None

    @model_validator(mode="before")
    @classmethod
    def _lay_out_a_comparison(cls, given: Any) -> Any:
        if isinstance(given, dict) and given.get("kind") in ("test", *ACROSS_DATA_SETS):
            return {"rows": "method", "columns": "metric"} | given
        return given

    @model_validator(mode="after")
    def _has_the_keys_of_its_kind(self) -> Self:
        if self.pairs and self.kind != "test":
            raise ValueError("only a table of the kind test takes 'pairs'")
        if self.reference is not None and self.kind not in ("scores", "ranks", "wins"):
            raise ValueError("only tables of the kinds scores, ranks and wins take 'reference'")
        return self


class FigureSpec(View):
    """A figure. Each place on `lines` is a line, a ranked method, a box or a colour of points."""

    kind: Literal["line", "critical_difference", "distribution", "published"] = "line"
    x: str | None = None
    lines: AxisList = ["method"]
    #: The default depends on the kind and the data sets.
    panels: Several[str] | None = None

    @model_validator(mode="after")
    def _x_is_for_a_line(self) -> Self:
        if self.kind == "line" and self.x is None:
            raise ValueError("a figure of the kind line needs 'x', the axis to run along")
        if self.kind != "line" and self.x is not None:
            raise ValueError("only a figure of the kind line takes 'x'")
        return self


class VerdictSpec(Selection):
    """A paper's claim: that its method beats its rivals on the selected cells."""

    method: Text
    baseline: Text | None = None
    rivals: Several[Text] | None = None
    within: Annotated[float, _rate(zero=False, one=True)] = WITHIN


class Config(Section):
    """A whole config."""

    name: Annotated[Text, NotEmpty]
    seed: NonNegativeInt = 0
    dataset: Annotated[Several[DataSpec], NotEmpty]
    protocol: Annotated[Protocol, _under("kind")] = Protocol()
    label_ratio: Annotated[Several[Annotated[float, _rate(zero=False, one=True)]], NotEmpty] = [1.0]
    missing_rate: Annotated[Several[Annotated[float, _rate(zero=True, one=False)]], NotEmpty] = [
        0.0
    ]
    pollution: Annotated[Several[Annotated[Pollution, _under("rate")]], NotEmpty] = [
        Pollution(rate=0)
    ]
    imputer: Any = "none"
    scaler: Any = "minmax"
    sampler: Any = "none"
    semi_supervised: Any = "none"
    classifier: Any = None
    methods: Annotated[dict[str, dict[str, Any]], NotEmpty] | None = None
    metrics: Metrics = [MetricSpec(name=name) for name in ("f_value", "g_mean", "mcc")]
    tuning: Annotated[TuningSpec, _under("metric")] = TuningSpec()
    published: str | None = None
    reference: Text | None = None
    verdict: Annotated[VerdictSpec, _under("method")] | None = None
    tables: Annotated[Several[TableSpec], NotEmpty] | None = None
    figures: Several[FigureSpec] | None = None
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
    "tables": TableSpec,
    "figures": FigureSpec,
    "tuning": TuningSpec,
    "verdict": VerdictSpec,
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


def file_name(name: str) -> str:
    """A user's name as one harmless part of a path.

    >>> file_name("../a&b 5%")
    '_._a_b_5_'
    """
    return re.sub(r"^\.|[^\w.+-]", "_", name)[:120]
