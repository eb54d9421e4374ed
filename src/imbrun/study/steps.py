"""One step of a config, checked and expanded along its sweeps."""

from itertools import product
from math import prod
from pathlib import PurePath
from typing import Any, NamedTuple

from imbrun.errors import InputError, suggest
from imbrun.methods.parameters import refusal
from imbrun.methods.registry import NONE, REGISTRY, ROLES, Role, names
from imbrun.protocol.shares import from_percent
from imbrun.study.document import Document, KeyPath
from imbrun.study.limits import check_size
from imbrun.study.method import THRESHOLD, Step, Tune
from imbrun.study.user_code.plugins import find_plugin, names_code, users_code

_WORDS = {"yes": True, "on": True, "no": False, "off": False}
#: What the engine calls on the estimator of each step.
_CALLS: dict[Role, tuple[str, ...]] = {
    "imputer": ("fit", "transform"),
    "scaler": ("fit", "transform"),
    "sampler": ("fit_resample",),
    "semi_supervised": ("fit", "predict"),
    "classifier": ("fit", "predict"),
}

#: A parameter's value, with its place on the axes that its sweeps make.
_Option = tuple[Any, dict[str, Any]]


class Choice(NamedTuple):
    """One setting of a step."""

    step: Step | None
    threshold: float | Tune | None
    #: The step's name, and that name with the parameters that are not swept.
    name: str
    long_name: str
    #: The value of each swept parameter, as the config wrote it.
    swept: dict[str, Any]


def read_step(document: Document, place: KeyPath, role: Role, given: Any) -> list[Choice]:
    """The settings that a name, or a mapping with a name and parameters, stands for."""
    params = dict(given) if isinstance(given, dict) else {"name": given}
    if "name" not in params:
        pair = "".join(f' If you mean a class, write "{k}:{v}".' for k, v in params.items())
        hint = pair if len(params) == 1 and names_code(*params) else ""
        raise document.error(place, f"a {role} with parameters needs a 'name'.{hint}")
    with document.at(*place, "name"):
        bare = _named(document, role, params.pop("name"))
    if bare is None:
        if params:
            raise document.error(place, f"'{NONE}' takes no parameters.")
        return [Choice(None, None, NONE, NONE, {})]

    defaults = bare.entry.defaults()
    # A user's classifier keeps a parameter of this name to itself.
    has_threshold = role == "classifier" and THRESHOLD not in defaults
    known = defaults | ({THRESHOLD: None} if has_threshold else {})
    options = {}
    for key, value in params.items():
        if key not in known and "**" not in known:
            message = f"{bare.name} has no parameter {key!r}. {suggest(key, known)}"
            raise document.error((*place, key), message)
        options[key] = _options(document, (*place, key), bare, key, value, known.get(key))
    with document.at(*place):
        check_size("methods", prod(map(len, options.values())))

    choices, name = [], bare.plugin.class_name if bare.plugin else bare.name
    for picked in product(*options.values()):
        values = {key: value for key, (value, _) in zip(options, picked, strict=True)}
        swept = {axis: shown for _, axes in picked for axis, shown in axes.items()}
        fixed = {
            key: values[key] for key, (_, axes) in zip(options, picked, strict=True) if not axes
        }
        with document.at(*place, THRESHOLD):
            threshold = _threshold(values.pop(THRESHOLD, None)) if has_threshold else None
        step = Step(role, bare.name, values, bare.plugin)
        _check(document, place, step)
        long_name = str(Step(role, bare.name, fixed))
        choices.append(Choice(step.without(defaults), threshold, name, long_name, swept))
    return choices


def n_candidates(value: Any) -> int:
    """Among how many settings of a step, or values of a parameter, tuning would choose."""
    if isinstance(value, Step):
        return prod(map(n_candidates, value.params.values()))
    return sum(map(n_candidates, value.values)) if isinstance(value, Tune) else 1


def _named(document: Document, role: Role, given: Any) -> Step | None:
    """The step of this name, without parameters."""
    if names_code(given):
        return Step(role, PurePath(given).as_posix(), plugin=find_plugin(given, document.folder))
    name = NONE if given is None else str(given).lower()
    if name in names(role):
        return None if name == NONE else Step(role, name)
    if given is None:
        raise InputError(f"name a {role}. {suggest('', names(role))}")
    if other := next((other for other in ROLES if name in REGISTRY[other]), None):
        raise InputError(f"{name!r} is no {role}. List it under {other!r}.")
    raise InputError(f"there is no {role} {given!r}. {suggest(name, names(role))}")


def _threshold(given: Any) -> float | Tune | None:
    if given == "tune":
        return Tune()
    for value in given.values if isinstance(given, Tune) else [0 if given is None else given]:
        if isinstance(value, bool) or not isinstance(value, int | float):
            raise InputError(f"threshold: {value!r} is no number. Give one, or say tune.")
    return given


def _check(document: Document, place: KeyPath, step: Step) -> None:
    """Refuse a step that could not be built, or that would refuse a value of a parameter."""
    with document.at(*place):
        check_size("tuning candidates", n_candidates(step))
    for candidate, _ in step.candidates() if step.params or step.plugin else ():
        with document.at(*place):
            fault = _plugin_refusal(candidate) if step.plugin else refusal(candidate.build(seed=0))
        if fault:
            culprits = [key for key in step.params if repr(key) in fault]
            if culprits and isinstance(listed := step.params[culprits[0]], list):
                fault += f" To try each value, write {{sweep: {listed}}}."
            raise document.error((*place, *culprits[:1]), fault)


def _plugin_refusal(step: Step) -> str | None:
    wraps = step.role == "semi_supervised"
    if wraps and ("estimator" not in step.entry.defaults() or "estimator" in step.params):
        return (
            f"{step.name} must leave a parameter 'estimator' for the method's classifier. A class "
            "that needs none goes under 'classifier'."
        )
    with users_code(step.name):
        estimator = step.build(seed=0)
        for call in _CALLS[step.role]:
            if not hasattr(type(estimator), call):
                return f"{step.name} is no {step.role}: it has no method {call!r}."
        # Only these libraries are known to check their parameters before they touch the data.
        checks = type(estimator).__module__.startswith(("sklearn.", "imblearn.", "imbrun."))
        return refusal(estimator) if checks and step.params else None


def _options(
    document: Document, place: KeyPath, step: Step, key: str, given: Any, default: Any
) -> list[_Option]:
    """Each value of a parameter, with its place on the axes that it makes."""
    if isinstance(given, dict) and (kind := next((k for k in ("sweep", "tune") if k in given), "")):
        listed = given[kind]
        if len(given) > 1 or not isinstance(listed, list) or not listed:
            raise document.error(place, f"{key}: write a {kind} as {{{kind}: [first, second]}}.")
        options = [
            (written, option)
            for written in listed
            for option in _options(document, place, step, key, written, default)
        ]
        if kind == "sweep":
            return [(value, {key: written, **axes}) for written, (value, axes) in options]
        if any(axes or isinstance(value, Tune) for _, (value, axes) in options):
            raise document.error(place, f"{key}: list plain values to tune among.")
        return [(Tune(tuple(value for _, (value, _) in options)), {})]
    if key == "estimator" and given is not None:
        inner = read_step(document, place, "classifier", given)
        if any(choice.threshold is not None for choice in inner):
            raise document.error(place, "an inner classifier takes no threshold.")
        return [(choice.step, choice.swept) for choice in inner]
    if step.plugin and given == NONE and isinstance(default, str):
        return [(given, {})]
    return [(_value(given, default), {})]


def _value(given: Any, default: Any) -> Any:
    """A parameter as its estimator wants it."""
    if isinstance(given, list) and isinstance(default, tuple):
        return tuple(given)
    if isinstance(given, str) and isinstance(default, bool):
        return _WORDS.get(given.lower(), given)
    return None if given in ("none", "None") else from_percent(given)
