"""How a config names a data set and says what to do with its columns."""

from pathlib import PurePath
from typing import Annotated, Any, Literal, Self, TypeVar

from pydantic import BaseModel, BeforeValidator, ConfigDict, PositiveInt, model_validator

#: As a `group` or a `fold`, this turns off those that come with the data, and splits by row.
NONE = "none"

_Item = TypeVar("_Item")


def _text(value: Any) -> Any:
    return str(value) if isinstance(value, int | float) else value


def _listed(value: Any) -> Any:
    return value if isinstance(value, list) else [value]


#: A name that YAML may have taken for a number.
Text = Annotated[str, BeforeValidator(_text)]
#: A list, or its one item alone.
Several = Annotated[list[_Item], BeforeValidator(_listed)]
#: The same, where a key with nothing under it but comments is an empty list.
_Names = Annotated[Several[Text], BeforeValidator(lambda names: [] if names is None else names)]


class Section(BaseModel):
    """A part of a config. It knows its keys and converts no value silently."""

    model_config = ConfigDict(extra="forbid", strict=True, frozen=True)


class DataSpec(Section):
    """One entry under `dataset`. A column is given by name, `first`, `last` or number from 1."""

    name: Text | None = None
    label: Text | None = None
    note: Text | None = None
    path: str | None = None
    test: str | None = None
    openml: PositiveInt | None = None
    target: Text | None = None
    positive: Several[Text] = []
    drop: _Names = []
    keep: _Names = []
    categorical: _Names = []
    numeric: _Names = []
    missing: _Names = []
    class_sizes: dict[Text, PositiveInt] = {}
    fold: Text | None = None
    group: Text | None = None
    time: Text | None = None
    repeats: PositiveInt | None = None
    header: bool | None = None
    decimal: Literal[".", ","] | None = None
    day_first: bool | None = None

    @model_validator(mode="before")
    @classmethod
    def _from_name(cls, value: Any) -> Any:
        if not isinstance(value, str):
            return value
        return {"path" if PurePath(value).suffix else "name": value}

    @model_validator(mode="after")
    def _has_one_source(self) -> Self:
        if self.path and self.openml:
            raise ValueError("give either 'path' or 'openml', not both")
        if not (self.name or self.path or self.openml):
            raise ValueError("a data set needs a catalogue 'name', a 'path' or an 'openml' id")
        return self

    @model_validator(mode="after")
    def _has_one_split(self) -> Self:
        if self.fold not in (None, NONE) and (self.test or self.time):
            other = "test" if self.test else "time"
            raise ValueError(f"'fold' and {other!r} both say which rows are tested. Remove one")
        return self
