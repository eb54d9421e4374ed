"""Reading a table or a figure as the spec class that its `kind` names."""

from typing import Any

from pydantic import BeforeValidator, ValidationError
from pydantic_core import PydanticCustomError

from imbrun.errors import suggest
from imbrun.study.views.specs import View

#: The type of a validation error whose message is ready for the user.
EXPLAINED = "explained"


def kinds_of(base: type[View]) -> dict[str, type[View]]:
    """The subclasses that give `kind` a value, by that value."""
    kinds = {}
    for spec in base.__subclasses__():
        if not spec.model_fields["kind"].is_required():
            kinds[spec.model_fields["kind"].default] = spec
        kinds |= kinds_of(spec)
    return kinds


def by_kind(base: type[View], noun: str, default: str) -> BeforeValidator:
    """A validator that makes a mapping into the subclass of `base` for its kind."""

    def read(given: Any) -> Any:
        if not isinstance(given, dict):
            return given
        kinds, kind = kinds_of(base), given.get("kind", default)
        if not isinstance(kind, str) or kind not in kinds:
            fault = _fault("kind", f"there is no kind {kind!r}. {suggest(kind, kinds)}")
            raise ValidationError.from_exception_data(noun, [fault])
        return _validate(given, kinds[kind], kinds, noun)

    return BeforeValidator(read)


def _validate(
    given: dict[str, Any], spec: type[View], kinds: dict[str, type[View]], noun: str
) -> View:
    # Stores and manifests of version 0.2.0 have the keys of every other kind too, left empty.
    foreign = {key for other in kinds.values() for key in other.model_fields}
    foreign -= spec.model_fields.keys()
    given = {k: value for k, value in given.items() if k not in foreign or value not in (None, [])}
    try:
        return spec.model_validate(given)
    except ValidationError as error:
        faults: list[Any] = []
        for fault in error.errors():
            key = str(fault["loc"][0]) if len(fault["loc"]) == 1 else None
            if key in foreign:
                faults.append(_fault(key, _who_takes(key, kinds, noun)))
            elif key is not None and fault["type"] == "extra_forbidden":
                faults.append(
                    _fault(key, f"unknown key {key!r}. {suggest(key, spec.model_fields)}")
                )
            else:
                faults.append(fault)
        raise ValidationError.from_exception_data(noun, faults) from None


def _who_takes(key: str, kinds: dict[str, type[View]], noun: str) -> str:
    *others, last = [kind for kind, spec in kinds.items() if key in spec.model_fields]
    if others:
        return f"only {noun}s of the kinds {', '.join(others)} and {last} take {key!r}."
    return f"only a {noun} of the kind {last} takes {key!r}."


def _fault(key: str, message: str) -> Any:
    error = PydanticCustomError(EXPLAINED, "{message}", {"message": message})
    return {"type": error, "loc": (key,), "input": None}
