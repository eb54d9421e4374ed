"""A method is a step for each role, and a step is a name with parameters."""

import json
from collections.abc import Sequence
from copy import deepcopy
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import product
from typing import Any, NamedTuple

from imbrun.methods.registry import NONE, REGISTRY, ROLES, RegisteredClass, Role
from imbrun.study.metrics import MetricSpec
from imbrun.study.user_code.plugins import Plugin
from imbrun.study.user_code.snapshot import Snapshot

THRESHOLD = "threshold"


@dataclass(frozen=True)
class Tune:
    """The values among which inner cross-validation chooses. With none, any threshold may win."""

    values: tuple[Any, ...] = ()

    @property
    def settings(self) -> dict[str, Any]:
        """Its part in the settings of a step."""
        return {"tune": self.values}

    def __str__(self) -> str:
        return f"tune({', '.join(map(str, self.values))})" if self.values else "tune"


@dataclass(frozen=True, eq=False)
class Step:
    """An estimator with those of its parameters that differ from the defaults."""

    role: Role
    name: str
    #: A value may be a `Step`, for an inner classifier, or a `Tune`.
    params: dict[str, Any] = field(default_factory=dict)
    #: The user's class, if the name is not in the registry.
    plugin: Plugin | None = None

    @property
    def entry(self) -> RegisteredClass | Plugin:
        """Where the step's class is."""
        return self.plugin or REGISTRY[self.role][self.name]

    @cached_property
    def settings(self) -> str:
        """The step as text that is the same however the config spelt it."""
        return json.dumps([self.name, self.params], sort_keys=True, default=lambda s: s.settings)

    def build(self, seed: int, **inner: Any) -> Any:
        """The unfitted estimator. It takes `seed` unless the config fixed its `random_state`.

        A tuned parameter has its first value, and an `n_jobs` that the config leaves unset is 1.
        """
        entry = self.entry
        params = {name: _built(value, seed) for name, value in self.params.items()}
        if isinstance(entry, RegisteredClass):
            params |= entry.fixed or {}
        else:
            # A user's constructor may use its arguments at once, so they cannot be set later.
            if params.get("random_state", entry.defaults().get("random_state", 0)) is None:
                params["random_state"] = seed
            if "n_jobs" in entry.defaults() and _needs_n_jobs(entry.load(), params):
                params["n_jobs"] = 1
            if self.role == "semi_supervised" and not inner:
                params["estimator"] = Step("classifier", "naive_bayes").build(seed)
        estimator = entry.load()(**params | inner)
        if getattr(estimator, "random_state", 0) is None:
            estimator.random_state = seed
        # A constructor such as XGBoost's has this parameter among its `**kwargs`.
        has_n_jobs = "n_jobs" in getattr(estimator, "__dict__", ())
        if has_n_jobs and _needs_n_jobs(type(estimator), params):
            estimator.n_jobs = 1
        return estimator

    def parts(self) -> list["Step"]:
        """This step and those that are, or may be, inside it."""
        values = (v for value in self.params.values() for v in _values(value))
        return [self, *(part for v in values if isinstance(v, Step) for part in v.parts())]

    @cached_property
    def has_plugin(self) -> bool:
        """Whether any part is a user's."""
        return any(part.plugin for part in self.parts())

    @cached_property
    def snapshots(self) -> dict[str, Snapshot]:
        """The files of each part that may run a user's code, by that part's name."""
        found = {part.name: part.plugin.snapshot() for part in self.parts() if part.plugin}
        return {name: snapshot for name, snapshot in found.items() if snapshot}

    @cached_property
    def is_tuned(self) -> bool:
        """Whether any parameter is left to inner cross-validation."""
        return any(isinstance(v, Tune) for part in self.parts() for v in part.params.values())

    def candidates(self) -> list[tuple["Step", dict[str, Any]]]:
        """Each setting that tuning may choose, with the values of its tuned parameters."""
        if not self.is_tuned:
            return [(self, {})]
        defaults = self.entry.defaults()
        found = []
        for picked in product(*(_options(*param) for param in self.params.items())):
            params = {name: value for name, (value, _) in zip(self.params, picked, strict=True)}
            chosen = {name: value for _, values in picked for name, value in values.items()}
            found.append((replace(self, params=params).without(defaults), chosen))
        return found

    def without(self, defaults: dict[str, Any]) -> "Step":
        """The step without the parameters that equal their default. A user's step keeps all."""
        if self.plugin:
            return self
        # As `max_features`, 1 is one feature and 1.0 is all of them.
        params = {
            name: value
            for name, value in self.params.items()
            if type(value) is not type(defaults[name]) or value != defaults[name]
        }
        return replace(self, params=params)

    def __str__(self) -> str:
        listed = ", ".join(f"{name}={value}" for name, value in self.params.items())
        return f"{self.name}({listed})" if listed else self.name


def _needs_n_jobs(cls: Any, params: dict[str, Any]) -> bool:
    """Whether a class's `n_jobs` must be set to 1, to keep it on one core."""
    # These libraries pass it to joblib, which trials confine, or warn that it is deprecated.
    confined = getattr(cls.__init__, "__module__", "").startswith(("sklearn.", "imblearn."))
    return params.get("n_jobs") is None and not confined


def both_int_and_float(values: Sequence[Any]) -> list[int]:
    """The numbers that occur both as an int and as a float, which only their text tells apart.

    >>> both_int_and_float([1, 2, 0.5, 1.0, 3.0])
    [1]
    """
    floats = {value for value in values if isinstance(value, float)}
    return [value for value in values if isinstance(value, int) and value in floats]


def _values(value: Any) -> tuple[Any, ...]:
    return value.values if isinstance(value, Tune) else (value,)


def _built(value: Any, seed: int) -> Any:
    first = _values(value)[0]
    return first.build(seed) if isinstance(first, Step) else deepcopy(first)


def _options(name: str, value: Any) -> list[tuple[Any, dict[str, Any]]]:
    if isinstance(value, Tune):
        ambiguous = both_int_and_float(value.values)
        return [
            (
                option,
                {name: str(option) if isinstance(option, Step) or option in ambiguous else option},
            )
            for listed in value.values
            for option, _ in _options(name, listed)
        ]
    if isinstance(value, Step):
        return [
            (step, {f"{name}.{key}": inner for key, inner in chosen.items()})
            for step, chosen in value.candidates()
        ]
    return [(value, {})]


class Tuning(NamedTuple):
    """How tuned values are chosen: by this metric, over so many inner folds."""

    metric: MetricSpec
    folds: int

    @property
    def settings(self) -> list[Any]:
        """What its choice depends on."""
        return [self.metric.key, self.metric.sign, self.folds]


class Method(NamedTuple):
    """What one trial fits. It has no name, so that renaming it changes nothing."""

    imputer: Step | None
    scaler: Step | None
    sampler: Step | None
    semi_supervised: Step | None
    classifier: Step
    #: The score above which a row is called positive, in place of the classifier's own rule.
    threshold: float | Tune | None = None
    #: None if nothing is tuned.
    tuning: Tuning | None = None

    @property
    def steps(self) -> list[Step]:
        """The steps that are not `none`."""
        return [step for step in self if isinstance(step, Step)]

    @property
    def has_plugin(self) -> bool:
        """Whether any step is, or holds, a user's."""
        return any(step.has_plugin for step in self.steps)

    @property
    def snapshots(self) -> dict[str, Snapshot]:
        """The user's files behind all its steps, by the name of the step that runs them."""
        return {name: files for step in self.steps for name, files in step.snapshots.items()}

    def candidates(self) -> list[tuple["Method", dict[str, Any]]]:
        """Each combination of its steps' candidates, the classifier changing fastest."""
        found = []
        for picked in product(*(step.candidates() for step in self.steps)):
            steps: dict[str, Any] = dict.fromkeys(ROLES) | {step.role: step for step, _ in picked}
            keys = [key for _, values in picked for key in values]
            chosen = {
                f"{step.role}.{key}" if keys.count(key) > 1 else key: value
                for step, values in picked
                for key, value in values.items()
            }
            found.append((Method(**steps), chosen))
        return found


def settings_of(*steps: Step | None) -> tuple[str, ...]:
    """What tells these steps apart from others."""
    return tuple(step.settings if step else NONE for step in steps)
