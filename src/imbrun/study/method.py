"""A method is a step for each role, and a step is a name with parameters."""

import json
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, NamedTuple

from imbrun.methods.registry import NONE, REGISTRY, Entry, Role


@dataclass(frozen=True, eq=False)
class Step:
    """A registered estimator with those of its parameters that differ from the defaults."""

    role: Role
    name: str
    #: A value may be a `Step`, for an inner classifier.
    params: dict[str, Any] = field(default_factory=dict)

    @property
    def entry(self) -> Entry:
        """The step's line in the registry."""
        return REGISTRY[self.role][self.name]

    @cached_property
    def settings(self) -> str:
        """The step as text that is the same however the config spelt it."""
        return json.dumps([self.name, self.params], sort_keys=True, default=lambda s: s.settings)

    def build(self, seed: int) -> Any:
        """The unfitted estimator. It takes `seed` unless the config fixed its `random_state`."""
        params = {
            name: value.build(seed) if isinstance(value, Step) else value
            for name, value in self.params.items()
        }
        estimator = self.entry.load()(**params, **(self.entry.fixed or {}))
        if getattr(estimator, "random_state", 0) is None:
            estimator.random_state = seed
        return estimator

    def parts(self) -> list["Step"]:
        """This step and those inside it."""
        inner = [value for value in self.params.values() if isinstance(value, Step)]
        return [self, *(part for step in inner for part in step.parts())]

    def __str__(self) -> str:
        listed = ", ".join(f"{name}={value}" for name, value in self.params.items())
        return f"{self.name}({listed})" if listed else self.name


class Method(NamedTuple):
    """What one trial fits. It has no name, so that renaming it changes nothing."""

    imputer: Step | None
    scaler: Step | None
    sampler: Step | None
    semi_supervised: Step | None
    classifier: Step
    #: The score above which a row is called positive, in place of the classifier's own rule.
    threshold: float | None = None

    @property
    def steps(self) -> list[Step]:
        """The steps that are not `none`."""
        return [step for step in self if isinstance(step, Step)]


def settings_of(*steps: Step | None) -> tuple[str, ...]:
    """What tells these steps apart from others."""
    return tuple(step.settings if step else NONE for step in steps)
