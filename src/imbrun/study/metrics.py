"""A metric as a config names it: one of ours with its parameters, or a user's function."""

import math
from functools import cached_property, partial
from hashlib import blake2b
from typing import Annotated, Any, Self

from pydantic import (
    AfterValidator,
    Field,
    InstanceOf,
    NonNegativeFloat,
    PositiveFloat,
    model_validator,
)

from imbrun.data.spec import Section, Several
from imbrun.errors import InputError, suggest
from imbrun.metrics.table import METRICS, SAME, Metric, RowMetric, TimeMetric
from imbrun.protocol.shares import share
from imbrun.study.document import Document
from imbrun.study.user_code.functions import call_metric, find_metric
from imbrun.study.user_code.plugins import Plugin, is_class_path
from imbrun.study.values import NotEmpty, under

#: The metric that takes each parameter.
PARAMETERS = {
    "beta": "f_value",
    "false_negative": "cost",
    "false_positive": "cost",
    "specificity": "sensitivity_at",
}
#: The metrics that cannot do without parameters, as a config writes them.
_EXAMPLES = {
    "cost": "{name: cost, false_negative: 5, false_positive: 1}",
    "sensitivity_at": "{name: sensitivity_at, specificity: 90%}",
}
_Finite = Field(allow_inf_nan=False)


def _known(name: str) -> str:
    if name not in METRICS and not is_class_path(name):
        raise ValueError(f"there is no metric {name!r}. {suggest(name, METRICS)}")
    return name


class MetricSpec(Section):
    """A metric with its parameters."""

    name: Annotated[str, AfterValidator(_known)]
    beta: Annotated[PositiveFloat, _Finite] | None = None
    false_negative: Annotated[NonNegativeFloat, _Finite] | None = None
    false_positive: Annotated[NonNegativeFloat, _Finite] | None = None
    specificity: Annotated[float, share(zero=False, one=True)] | None = None
    lower_is_better: bool | None = None
    #: For a user's function, `with_functions` adds it and a hash of its code. A store keeps only
    #: the hash, so a report cannot run it.
    function: InstanceOf[Plugin] | None = Field(default=None, exclude=True)
    code: str | None = None

    @model_validator(mode="after")
    def _has_its_own_parameters(self) -> Self:
        for parameter, owner in PARAMETERS.items():
            is_given = getattr(self, parameter) is not None
            if is_given and self.name != owner:
                raise ValueError(f"only {owner} takes {parameter!r}")
            if not is_given and self.name == owner and parameter != "beta":
                raise ValueError(f"{owner} needs {parameter!r}, as in {_EXAMPLES[owner]}")
        if self.name == "cost" and not (self.false_negative or self.false_positive):
            raise ValueError("at least one kind of mistake must cost something")
        if not self.is_own and (self.lower_is_better is not None or self.code):
            key = "code" if self.code else "lower_is_better"
            raise ValueError(f"only a function of your own takes {key!r}")
        return self

    @property
    def is_own(self) -> bool:
        """Whether it is a user's function."""
        return self.name not in METRICS

    @cached_property
    def label(self) -> str:
        """The metric's name in the outputs."""
        if self.is_own:
            return _label_of_function(self.name)
        listed = ", ".join(f"{name}={value:.12g}" for name, value in self.settings.items())
        return f"{self.name}({listed})" if listed else self.name

    @cached_property
    def key(self) -> str:
        """The name under which a trial keeps its value. New code is a new metric."""
        return f"{self.label} {self.code}" if self.is_own else self.label

    @property
    def title(self) -> str:
        """The metric's name for readers."""
        if self.name == "cost":
            return f"Cost a row (FN {self.false_negative:g}, FP {self.false_positive:g})"
        if self.specificity:
            return f"Sensitivity at {100 * self.specificity:g}% specificity"
        return f"{self.metric.title} (β = {self.beta:g})" if self.settings else self.metric.title

    @property
    def metric(self) -> Metric:
        """Its entry in the table of metrics, or one that is made for the user's function."""
        if not self.is_own:
            return METRICS[self.name]
        return RowMetric(
            self.label,
            f"the function {self.name}",
            SAME,
            partial(call_metric, self.function),  # type: ignore[arg-type]
            lower_is_better=bool(self.lower_is_better),
            bounds=(-math.inf, math.inf),
            reads_predicted=True,
        )

    @property
    def settings(self) -> dict[str, float]:
        """The parameters of its formula. A `beta` of 1 goes without saying."""
        given = {name: getattr(self, name) for name in PARAMETERS}
        return {n: v for n, v in given.items() if v is not None and (n, v) != ("beta", 1)}

    @property
    def sign(self) -> int:
        """Its metric's sign."""
        return self.metric.sign

    @property
    def is_time(self) -> bool:
        """Whether it is a time, which no second run gives again."""
        return isinstance(self.metric, TimeMetric)


Metrics = Annotated[Several[Annotated[MetricSpec, under("name")]], NotEmpty]


def _label_of_function(path: str) -> str:
    """A function's name, or its whole path if one of our metrics has that name."""
    name = path.replace(":", ".").rpartition(".")[2]
    return path if name in METRICS else name


def with_functions(document: Document) -> dict[str, Any]:
    """A config's values, with each user's function loaded, and each short name written out.

    Under `tuning`, a table, a figure or the verdict, `cost`, `sensitivity_at` or a function's name
    stands for the entry of `metrics` that it names. What is malformed is left as it is.
    """
    values = dict(document.values)
    declared = _entries(values.get("metrics"))
    by_label: dict[str, dict[str, Any]] = {}

    def complete(given: Any) -> Any:
        if isinstance(given, list):
            return [complete(item) for item in given]
        if not _entries(given):
            return given
        entry = _written_out(_entries(given)[0], declared)
        if not is_class_path(entry["name"]):
            return entry
        label = _label_of_function(entry["name"])
        if label not in by_label:
            function = find_metric(entry["name"], document.folder)
            code = blake2b(repr(function.code()).encode(), digest_size=12).hexdigest()
            by_label[label] = entry | {"function": function, "code": code}
        first = by_label[label]
        if any(entry.get(key) != first.get(key) for key in ("name", "lower_is_better")):
            raise InputError(
                f"two different metrics are called {label!r}. Rename a function, or write it the "
                "same way everywhere."
            )
        return entry | {"function": first["function"], "code": first["code"]}

    def in_section(section: Any) -> Any:
        if isinstance(section, dict) and "metric" in section:
            return section | {"metric": complete(section["metric"])}
        return section

    for key in ("metrics", "tuning", "verdict", "tables", "figures"):
        given = values.get(key)
        if given is None:
            continue
        if key == "metrics" or (key == "tuning" and isinstance(given, str)):
            with document.at(key):
                completed = complete(given)
            values[key] = completed if key == "metrics" else {"metric": completed}
        elif isinstance(given, list):
            values[key] = []
            for at, section in enumerate(given):
                with document.at(key, at):
                    values[key].append(in_section(section))
        else:
            with document.at(key):
                values[key] = in_section(given)
    return values


def _entries(given: Any) -> list[dict[str, Any]]:
    """One metric or a list of them as mappings, but for those that have no name."""
    listed = given if isinstance(given, list) else [given]
    mappings = [item if isinstance(item, dict) else {"name": item} for item in listed]
    return [entry for entry in mappings if isinstance(entry.get("name"), str)]


def _written_out(entry: dict[str, Any], declared: list[dict[str, Any]]) -> dict[str, Any]:
    """The declared metric that a bare name stands for, or else the entry as it is."""
    name = entry["name"]
    if len(entry) > 1 or (name in METRICS and name not in _EXAMPLES):
        return entry
    named = [d for d in declared if name in (d["name"], _label_of_function(d["name"]))]
    return named[0] if len(named) == 1 else entry
