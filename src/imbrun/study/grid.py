"""The methods of a config: its full grid of steps, or its named pipelines."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterator
from itertools import product
from math import prod
from typing import Any, NamedTuple

from imbrun.errors import suggest
from imbrun.methods.registry import NONE, ROLES, Role
from imbrun.protocol.shares import from_percent
from imbrun.study.config import Config
from imbrun.study.document import Document, KeyPath
from imbrun.study.limits import check_size
from imbrun.study.method import Method, Tune, Tuning, both_int_and_float
from imbrun.study.record import RESERVED, Value
from imbrun.study.steps import StepChoice, n_candidates, read_step


class NamedMethod(NamedTuple):
    """A method with its name, and its value on each axis that the steps and their sweeps make."""

    name: str
    axes: dict[str, Value]
    method: Method
    #: The axes whose values the config wrote as percentages.
    percent_axes: frozenset[str]


class _RoleChoices(NamedTuple):
    """The settings that a config lists for one role, each with a label that tells it apart."""

    choices: list[tuple[str, StepChoice]]
    #: Whether the config lists several steps, which makes the role an axis.
    varies: bool


def expand_methods(
    document: Document, config: Config, step_axes: Collection[Role] = ()
) -> list[NamedMethod]:
    """Every method of the study, in the config's order. `step_axes` are axes in any case."""
    shared = {
        role: _read_role(document, (role,), role, getattr(config, role))
        for role in ROLES
        if role != "classifier" or config.classifier is not None or not config.methods
    }
    pipelines: dict[str | None, dict[Role, _RoleChoices]] = {} if config.methods else {None: shared}
    for name, steps in (config.methods or {}).items():
        roles = pipelines[name] = dict(shared)
        for key, given in steps.items():
            if key not in ROLES:
                message = f"a method has no step {key!r}. {suggest(key, ROLES)}"
                raise document.error(("methods", name, key), message)
            roles[key] = _read_role(document, ("methods", name, key), key, given)
        if "classifier" not in roles:
            message = f"{name!r} needs a 'classifier', of its own or at the top level."
            raise document.error(("methods", name), message)
    # Once a step varies anywhere, every method has a value on its axis.
    varying = [
        role
        for role in ROLES
        if role in step_axes or any(roles[role].varies for roles in pipelines.values())
    ]
    tuning = Tuning(config.tuning.metric, config.tuning.folds)
    with document.at("methods" if config.methods else "classifier"):
        sizes = ([len(role.choices) for role in roles.values()] for roles in pipelines.values())
        check_size("methods", sum(map(prod, sizes)))
        methods = [
            named
            for name, roles in pipelines.items()
            for named in _combine(name, roles, varying, tuning)
        ]
    _separate_ints_from_floats(methods)
    return methods


def _separate_ints_from_floats(methods: list[NamedMethod]) -> None:
    """Where a method is swept over both 1 and 1.0, turn both into text so that they differ."""
    swept = defaultdict(list)
    for named in methods:
        for axis, value in named.axes.items():
            swept[named.name, axis].append(value)
    ambiguous = {
        (axis, number)
        for (_, axis), values in swept.items()
        for number in both_int_and_float(values)
    }
    for named in methods:
        for axis, value in named.axes.items():
            if (axis, value) in ambiguous:
                named.axes[axis] = str(value)


def _read_role(document: Document, key_path: KeyPath, role: Role, given: Any) -> _RoleChoices:
    listed = given if isinstance(given, list) else [given]
    if not listed:
        raise document.error(key_path, f"{role}: give at least one value.")
    choices_by_step = [
        read_step(document, (*key_path, index), role, item) for index, item in enumerate(listed)
    ]
    uses = Counter(choices[0].name for choices in choices_by_step)
    labelled, seen = [], set()
    for index, choices in enumerate(choices_by_step):
        for choice in choices:
            name = choice.long_name if uses[choice.name] > 1 else choice.name
            key = name, *choice.swept, *(str(axis_value(v)) for v in choice.swept.values())
            if key in seen:
                raise document.error(
                    (*key_path, index),
                    f"{choice.long_name} is listed twice, or with two values that are equal.",
                )
            seen.add(key)
            labelled.append((name, choice))
    return _RoleChoices(labelled, len(choices_by_step) > 1)


def _combine(
    given_name: str | None, roles: dict[Role, _RoleChoices], varying: list[Role], tuning: Tuning
) -> Iterator[NamedMethod]:
    for combination in product(*(roles[role].choices for role in ROLES)):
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
    """A config's value as the value of an axis: a number, or else text."""
    value = from_percent(written)
    if isinstance(value, int | float) and not isinstance(value, bool):
        return value
    if isinstance(value, bool):
        return str(value).lower()
    return NONE if value is None else str(value)
