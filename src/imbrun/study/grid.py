"""The methods of a config: its full grid of steps, or its named pipelines."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import product
from math import prod
from typing import Any, NamedTuple

from imbrun.errors import suggest
from imbrun.methods.registry import NONE, ROLES, Role
from imbrun.protocol.shares import from_percent
from imbrun.study.config import Config
from imbrun.study.document import Document, KeyPath
from imbrun.study.limits import check_size
from imbrun.study.method import Method, Tune, Tuning, number_twins
from imbrun.study.record import RESERVED, Value
from imbrun.study.steps import Choice, n_candidates, read_step


class NamedMethod(NamedTuple):
    """A method with its name and its place on the further axes."""

    name: str
    axes: dict[str, Value]
    method: Method
    #: The axes whose values the config wrote as percentages.
    percent_axes: frozenset[str]


class _Axis(NamedTuple):
    """The choices for one step, each with a name that tells it from those of other entries."""

    choices: list[tuple[str, Choice]]
    varies: bool


def expand_methods(document: Document, config: Config) -> list[NamedMethod]:
    """Every method of the study, in the config's order."""
    shared = {
        role: _read_axis(document, (role,), role, getattr(config, role))
        for role in ROLES
        if role != "classifier" or config.classifier is not None or not config.methods
    }
    pipelines: dict[str | None, dict[Role, _Axis]] = {} if config.methods else {None: shared}
    for name, steps in (config.methods or {}).items():
        axes = pipelines[name] = dict(shared)
        for key, given in steps.items():
            if key not in ROLES:
                message = f"a method has no step {key!r}. {suggest(key, ROLES)}"
                raise document.error(("methods", name, key), message)
            axes[key] = _read_axis(document, ("methods", name, key), key, given)
        if "classifier" not in axes:
            message = f"{name!r} needs a 'classifier', of its own or at the top level."
            raise document.error(("methods", name), message)
    # Once a step varies anywhere, every method has a place on its axis.
    varying = [role for role in ROLES if any(axes[role].varies for axes in pipelines.values())]
    tuning = Tuning(config.tuning.metric.name, config.tuning.metric.beta, config.tuning.folds)
    with document.at("methods" if config.methods else "classifier"):
        sizes = ([len(axis.choices) for axis in axes.values()] for axes in pipelines.values())
        check_size("methods", sum(map(prod, sizes)))
        variants = [
            variant
            for name, axes in pipelines.items()
            for variant in _variants(name, axes, varying, tuning)
        ]
    _spell_out_twins(variants)
    return variants


def _spell_out_twins(variants: list[NamedMethod]) -> None:
    """Where a method is swept over both 1 and 1.0, make them two places on the axis, as text."""
    swept = defaultdict(list)
    for variant in variants:
        for axis, value in variant.axes.items():
            swept[variant.name, axis].append(value)
    twins = {(axis, twin) for (_, axis), values in swept.items() for twin in number_twins(values)}
    for variant in variants:
        for axis, value in variant.axes.items():
            if (axis, value) in twins:
                variant.axes[axis] = str(value)


def _read_axis(document: Document, place: KeyPath, role: Role, given: Any) -> _Axis:
    listed = given if isinstance(given, list) else [given]
    if not listed:
        raise document.error(place, f"{role}: give at least one value.")
    entries = [read_step(document, (*place, at), role, item) for at, item in enumerate(listed)]
    uses = Counter(choices[0].name for choices in entries)
    named, seen = [], set()
    for at, choices in enumerate(entries):
        for choice in choices:
            name = choice.long_name if uses[choice.name] > 1 else choice.name
            key = name, *choice.swept, *(str(axis_value(v)) for v in choice.swept.values())
            if key in seen:
                raise document.error(
                    (*place, at),
                    f"{choice.long_name} is listed twice, or with two values that are equal.",
                )
            seen.add(key)
            named.append((name, choice))
    return _Axis(named, len(entries) > 1)


def _variants(
    given_name: str | None, axes: dict[Role, _Axis], varying: list[Role], tuning: Tuning
) -> Iterator[NamedMethod]:
    for combination in product(*(axes[role].choices for role in ROLES)):
        labels = {role: label for role, (label, _) in zip(ROLES, combination, strict=True)}
        choices = {role: choice for role, (_, choice) in zip(ROLES, combination, strict=True)}
        written: dict[str, Any] = {role: labels[role] for role in varying}
        shown = [role for role in ROLES if role != "scaler" or role in varying]
        name = given_name or "+".join(labels[role] for role in shown if labels[role] != NONE)
        uses = Counter(key for choice in choices.values() for key in choice.swept)
        for role, choice in choices.items():
            for key, value in choice.swept.items():
                written[f"{role}.{key}" if uses[key] > 1 or key in RESERVED else key] = value

        steps: dict[str, Any] = {role: choice.step for role, choice in choices.items()}
        method = Method(**steps, threshold=choices["classifier"].threshold)
        if isinstance(method.threshold, Tune) or any(step.is_tuned for step in method.steps):
            check_size("tuning candidates", prod(map(n_candidates, method.steps)))
            method = method._replace(tuning=tuning)
        yield NamedMethod(
            name,
            {axis: axis_value(value) for axis, value in written.items()},
            method,
            frozenset(axis for axis, value in written.items() if from_percent(value) != value),
        )


def axis_value(written: Any) -> Value:
    """A value of a config as a place on an axis: a number, or else text."""
    value = from_percent(written)
    if isinstance(value, int | float) and not isinstance(value, bool):
        return value
    return NONE if value is None else str(value).lower() if isinstance(value, bool) else str(value)
