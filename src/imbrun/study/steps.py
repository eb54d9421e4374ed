"""One step of a config, checked and expanded along its sweeps."""

from itertools import product
from typing import Any, NamedTuple

from imbrun.errors import InputError, suggest
from imbrun.methods.parameters import refusal
from imbrun.methods.registry import NONE, REGISTRY, ROLES, Role, names
from imbrun.study.config import from_percent
from imbrun.study.document import Document, Place
from imbrun.study.method import Step

THRESHOLD = "threshold"
_WORDS = {"yes": True, "on": True, "no": False, "off": False}


class Choice(NamedTuple):
    """One setting of a step."""

    step: Step | None
    threshold: float | None
    #: The step's name, and that name with the parameters that are not swept.
    name: str
    long_name: str
    #: The value of each swept parameter, as the config wrote it.
    swept: dict[str, Any]


def read_step(document: Document, place: Place, role: Role, given: Any) -> list[Choice]:
    """The settings that a name, or a mapping with a name and parameters, stands for."""
    params = dict(given) if isinstance(given, dict) else {"name": given}
    if "name" not in params:
        raise document.error(place, f"a {role} with parameters needs a 'name'.")
    with document.at(*place, "name"):
        name = _known_name(role, params.pop("name"))
    if name == NONE:
        if params:
            raise document.error(place, f"'{NONE}' takes no parameters.")
        return [Choice(None, None, NONE, NONE, {})]

    defaults = REGISTRY[role][name].defaults() | ({THRESHOLD: None} if role == "classifier" else {})
    options = {}
    for key, value in params.items():
        if key not in defaults:
            message = f"{name} has no parameter {key!r}. {suggest(key, defaults)}"
            raise document.error((*place, key), message)
        options[key] = _options(document, (*place, key), key, value, defaults[key])

    choices = []
    for picked in product(*options.values()):
        values = {key: value for key, (value, _) in zip(options, picked, strict=True)}
        swept = {axis: shown for _, axes in picked for axis, shown in axes.items()}
        fixed = {
            key: values[key] for key, (_, axes) in zip(options, picked, strict=True) if not axes
        }
        threshold = values.pop(THRESHOLD, None)
        if isinstance(threshold, bool) or not isinstance(threshold, int | float | None):
            raise document.error((*place, THRESHOLD), f"threshold: {threshold!r} is no number.")
        if values and (fault := refusal(Step(role, name, values).build(seed=0))):
            culprits = [key for key in values if repr(key) in fault]
            if culprits and isinstance(listed := values[culprits[0]], list):
                fault += f" To try each value, write {{sweep: {listed}}}."
            raise document.error((*place, *culprits[:1]), fault)
        changed = {key: value for key, value in values.items() if value != defaults[key]}
        long_name = str(Step(role, name, fixed))
        choices.append(Choice(Step(role, name, changed), threshold, name, long_name, swept))
    return choices


def _known_name(role: Role, given: Any) -> str:
    name = NONE if given is None else str(given).lower()
    if name in names(role):
        return name
    if given is None:
        raise InputError(f"name a {role}. {suggest('', names(role))}")
    if other := next((other for other in ROLES if name in REGISTRY[other]), None):
        raise InputError(f"{name!r} is no {role}. List it under {other!r}.")
    raise InputError(f"there is no {role} {given!r}. {suggest(name, names(role))}")


def _options(
    document: Document, place: Place, key: str, given: Any, default: Any
) -> list[tuple[Any, dict[str, Any]]]:
    """Each value of a parameter, with its place on the axes that it makes."""
    if isinstance(given, dict) and "sweep" in given:
        listed = given["sweep"]
        if len(given) > 1 or not isinstance(listed, list) or not listed:
            raise document.error(place, f"{key}: write a sweep as {{sweep: [first, second]}}.")
        return [
            (value, {key: written, **axes})
            for written in listed
            for value, axes in _options(document, place, key, written, default)
        ]
    if key == "estimator" and given is not None:
        inner = read_step(document, place, "classifier", given)
        if any(choice.threshold is not None for choice in inner):
            raise document.error(place, "an inner classifier takes no threshold.")
        return [(choice.step, choice.swept) for choice in inner]
    return [(_value(given, default), {})]


def _value(given: Any, default: Any) -> Any:
    """A parameter as its estimator wants it."""
    if isinstance(given, list) and isinstance(default, tuple):
        return tuple(given)
    if isinstance(given, str) and isinstance(default, bool):
        return _WORDS.get(given.lower(), given)
    return None if given in ("none", "None") else from_percent(given)
