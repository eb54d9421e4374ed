"""The short forms and checks that several parts of a config share."""

from typing import Any

from pydantic import BeforeValidator, Field

from imbrun.data.spec import Section


def under(key: str) -> BeforeValidator:
    """Let a mapping be written as the value of its main key."""
    return BeforeValidator(
        lambda value: value if isinstance(value, dict | Section) else {key: value}
    )


def no_twins(values: list[Any]) -> list[Any]:
    """The values, if they all differ."""
    if any(value in values[:at] for at, value in enumerate(values)):
        raise ValueError("a value is listed twice. Remove one")
    return values


NotEmpty = Field(min_length=1)
