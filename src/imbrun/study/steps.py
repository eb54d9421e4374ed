"""One step of a config, checked and expanded along its sweeps."""

from itertools import product
from math import prod
from pathlib import PurePath
from typing import Any, NamedTuple

from imbrun.errors import InputError, suggest
from imbrun.methods.registry import NONE, REGISTRY, REGRESSORS, ROLES, Role, names
from imbrun.protocol.shares import from_percent
from imbrun.study.document import Document, KeyPath
from imbrun.study.limits import check_size
from imbrun.study.method import THRESHOLD, Step, Tune
from imbrun.study.user_code.plugins import find_plugin, is_class_path, user_errors_explained
from imbrun.study.weighted_step import (
    CLASS_WEIGHT,
    WeightedStep,
    has_own_class_weight,
    takes_row_weights,
)

_BOOLEANS = {"yes": True, "on": True, "no": False, "off": False}
#: What the engine calls on the estimator of each step.
_REQUIRED_METHODS: dict[Role, tuple[str, ...]] = {
    "imputer": ("fit", "transform"),
    "scaler": ("fit", "transform"),
    "sampler": ("fit_resample",),
    "semi_supervised": ("fit", "predict"),
    "classifier": ("fit", "predict"),
}

#: A parameter's value, with its value on each axis that its sweeps make.
_Option = tuple[Any, dict[str, Any]]


class StepChoice(NamedTuple):
    """One setting of a step."""

    step: Step | None
    threshold: float | Tune | None
    #: The step's name, and that name with the parameters that are not swept.
    name: str
    long_name: str
    #: The value of each swept parameter, as the config wrote it.
    swept: dict[str, Any]


def read_step(
    document: Document, key_path: KeyPath, role: Role, given: Any, *, is_regressor: bool = False
) -> list[StepChoice]:
    """The settings that a name, or a mapping with a name and parameters, stands for.

    An imputer's regressor is read in the role of a classifier, whose methods it has.
    """
    params = dict(given) if isinstance(given, dict) else {"name": given}
    if "name" not in params:
        message = f"a {role} with parameters needs a 'name'."
        if len(params) == 1 and is_class_path(*params):
            [(file, class_name)] = params.items()
            message += f' If you mean a class, write "{file}:{class_name}".'
        raise document.error(key_path, message)
    with document.at(*key_path, "name"):
        named = params.pop("name")
        if is_regressor:
            base: Step | None = _find_regressor(document, named)
        else:
            base = _find_step(document, role, named)
    if base is None:
        if params:
            raise document.error(key_path, f"'{NONE}' takes no parameters.")
        return [StepChoice(None, None, NONE, NONE, {})]

    defaults = base.entry.defaults()
    is_classifier = role == "classifier" and not is_regressor
    # A user's classifier keeps a parameter of this name to itself.
    has_threshold = is_classifier and THRESHOLD not in defaults
    known = defaults | ({THRESHOLD: None} if has_threshold else {})
    if is_classifier:
        known.setdefault(CLASS_WEIGHT, None)
    needs_weighting = is_classifier and CLASS_WEIGHT in params and not has_own_class_weight(base)
    options = {}
    for key, value in params.items():
        if key not in known and "**" not in known:
            message = f"{base.name} has no parameter {key!r}. {suggest(key, known)}"
            raise document.error((*key_path, key), message)
        options[key] = _options(document, (*key_path, key), base, key, value, known.get(key))
    with document.at(*key_path):
        check_size("methods", prod(map(len, options.values())))

    name = base.plugin.class_name if base.plugin else base.name
    choices = []
    for picked in product(*options.values()):
        values = {key: value for key, (value, _) in zip(options, picked, strict=True)}
        swept = {axis: shown for _, axes in picked for axis, shown in axes.items()}
        fixed = {
            key: values[key] for key, (_, axes) in zip(options, picked, strict=True) if not axes
        }
        with document.at(*key_path, THRESHOLD):
            threshold = _threshold(values.pop(THRESHOLD, None)) if has_threshold else None
        step = (WeightedStep if needs_weighting else Step)(role, base.name, values, base.plugin)
        _check(document, key_path, step)
        long_name = str(Step(role, base.name, fixed))
        choices.append(StepChoice(step.without(defaults), threshold, name, long_name, swept))
    return choices


def n_candidates(value: Any) -> int:
    """How many settings of a step, or values of a parameter, tuning would try."""
    if isinstance(value, Step):
        return prod(map(n_candidates, value.params.values()))
    return sum(map(n_candidates, value.values)) if isinstance(value, Tune) else 1


def _find_step(document: Document, role: Role, given: Any) -> Step | None:
    """The step of this name, without parameters."""
    if is_class_path(given):
        return _plugin_step(document, role, given)
    name = NONE if given is None else str(given).lower()
    if name in REGISTRY[role]:
        # This refuses a library that is missing.
        REGISTRY[role][name].library_version()
        return Step(role, name)
    if name in names(role):
        return None
    if given is None:
        raise InputError(f"name a {role}. {suggest('', names(role))}")
    for other in ROLES:
        if name in REGISTRY[other]:
            raise InputError(f"{name!r} is no {role}. List it under {other!r}.")
    raise InputError(f"there is no {role} {given!r}. {suggest(name, names(role))}")


def _find_regressor(document: Document, given: Any) -> Step:
    """A regressor by its path or its short name, which stands for a class of scikit-learn."""
    if is_class_path(given):
        return _plugin_step(document, "classifier", given)
    name = str(given).lower()
    if name not in REGRESSORS:
        raise InputError(
            f"there is no regressor {given!r}. {suggest(name, REGRESSORS)} Any other goes by its "
            "path, such as sklearn.svm.SVR."
        )
    plugin = find_plugin(REGRESSORS[name], document.folder)
    return Step("classifier", plugin.class_name, plugin=plugin)


def _plugin_step(document: Document, role: Role, path: str) -> Step:
    return Step(role, PurePath(path).as_posix(), plugin=find_plugin(path, document.folder))


def _threshold(given: Any) -> float | Tune | None:
    if given == "tune":
        return Tune()
    if given is None:
        return None
    values = given.values if isinstance(given, Tune) else [given]
    for value in values:
        if isinstance(value, bool) or not isinstance(value, int | float):
            raise InputError(f"threshold: {value!r} is no number. Give one, or say tune.")
    return given


def _check(document: Document, key_path: KeyPath, step: Step) -> None:
    """Refuse a step that could not be built, or that would refuse a value of a parameter."""
    with document.at(*key_path):
        check_size("tuning candidates", n_candidates(step))
    if not (step.params or step.plugin):
        return
    for candidate, _ in step.candidates():
        with document.at(*key_path):
            problem = candidate.ask(_refusal)
        if problem:
            named_keys = [key for key in step.params if repr(key) in problem]
            if named_keys and isinstance(step.params[named_keys[0]], list):
                problem += f" To try each value, write {{sweep: {step.params[named_keys[0]]}}}."
            raise document.error((*key_path, *named_keys[:1]), problem)


def _refusal(step: Step) -> str | None:
    if isinstance(step, WeightedStep):
        return _refusal(step.unweighted()) or _weights_refusal(step)
    return _plugin_refusal(step) if step.plugin else _refused_parameter(step.build(seed=0))


def _refused_parameter(estimator: Any) -> str | None:
    from imbrun.methods.parameters import refusal  # This imports scikit-learn.

    return refusal(estimator)


def _weights_refusal(step: WeightedStep) -> str | None:
    if step.params[CLASS_WEIGHT] is None:
        return None
    if not takes_row_weights(step.unweighted().build(seed=0)):
        return (
            f"{step.name} cannot take {CLASS_WEIGHT!r}, because its `fit` has no `sample_weight`. "
            "Use a sampler, such as random_over, or a threshold."
        )
    if _refused_parameter(step.build(seed=0)):
        return (
            f"{CLASS_WEIGHT!r} must be balanced, none, or a weight above 0 for some classes, as in "
            f"{{sick: 5}}. Got {step.params[CLASS_WEIGHT]!r} instead."
        )
    return None


def _plugin_refusal(step: Step) -> str | None:
    is_wrapper = step.role == "semi_supervised"
    if is_wrapper and ("estimator" not in step.entry.defaults() or "estimator" in step.params):
        return (
            f"{step.name} must leave a parameter 'estimator' for the method's classifier. A class "
            "that needs none goes under 'classifier'."
        )
    with user_errors_explained(step.name):
        estimator = step.build(seed=0)
        for call in _REQUIRED_METHODS[step.role]:
            if not hasattr(type(estimator), call):
                return f"{step.name} is no {step.role}: it has no method {call!r}."
        # Only these libraries are known to check their parameters before they touch the data.
        validates = type(estimator).__module__.startswith(("sklearn.", "imblearn.", "imbrun."))
        return _refused_parameter(estimator) if validates and step.params else None


def _options(
    document: Document, key_path: KeyPath, step: Step, key: str, given: Any, default: Any
) -> list[_Option]:
    """Each value of a parameter, with its value on each axis that it makes."""
    if isinstance(given, dict) and ("sweep" in given or "tune" in given):
        kind = "sweep" if "sweep" in given else "tune"
        listed = given[kind]
        if len(given) > 1 or not isinstance(listed, list) or not listed:
            raise document.error(key_path, f"{key}: write a {kind} as {{{kind}: [first, second]}}.")
        options = [
            (written, option)
            for written in listed
            for option in _options(document, key_path, step, key, written, default)
        ]
        if kind == "sweep":
            return [(value, {key: written, **axes}) for written, (value, axes) in options]
        if any(axes or isinstance(value, Tune) for _, (value, axes) in options):
            raise document.error(key_path, f"{key}: list plain values to tune among.")
        return [(Tune(tuple(value for _, (value, _) in options)), {})]
    if key in (CLASS_WEIGHT, "sampling_strategy") and isinstance(given, dict):
        _refuse_list_for_one_class(document, key_path, key, given)
    if key == "estimator" and given is not None:
        is_regressor = step.role == "imputer" and not step.plugin
        inner = read_step(document, key_path, "classifier", given, is_regressor=is_regressor)
        if any(choice.threshold is not None for choice in inner):
            raise document.error(key_path, "an inner classifier takes no threshold.")
        return [(choice.step, choice.swept) for choice in inner]
    if step.plugin and given == NONE and isinstance(default, str):
        return [(given, {})]
    return [(_convert(given, default), {})]


def _refuse_list_for_one_class(
    document: Document, key_path: KeyPath, key: str, by_class: dict[str, Any]
) -> None:
    """Say how to write what `{sick: {sweep: [1, 5]}}` is meant to say."""
    for label, value in by_class.items():
        for kind in ("sweep", "tune"):
            if isinstance(value, dict) and kind in value:
                raise document.error(
                    key_path,
                    f"{key}: list whole values, not those of one class, as in "
                    f"{{{kind}: [{{{label}: 2}}, {{{label}: 5}}]}}.",
                )


def _convert(given: Any, default: Any) -> Any:
    """A parameter as its estimator wants it."""
    if isinstance(given, list) and isinstance(default, tuple):
        return tuple(given)
    if isinstance(given, str) and isinstance(default, bool):
        return _BOOLEANS.get(given.lower(), given)
    return None if given in ("none", "None") else from_percent(given)
