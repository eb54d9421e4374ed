"""The keys that the table of conditions gives a config, and the grid that they span."""

from collections.abc import Iterator
from itertools import product
from typing import Annotated, Any, NamedTuple

from pydantic import AfterValidator, BeforeValidator, create_model

from imbrun.data.spec import Section, Several
from imbrun.protocol.conditions import CONDITIONS, Condition, Level, Levels
from imbrun.study.values import NotEmpty, no_twins, under


def _sweep(value: Any) -> Any:
    return value["sweep"] if isinstance(value, dict) and set(value) == {"sweep"} else value


def _section(key: str, condition: Condition) -> type[Section]:
    """The long form of a level, such as `{rate: 5%, sigma: [3, 5]}`."""
    fields: dict[str, Any] = {"rate": (condition.type, ...)}
    for name, option in condition.options.items():
        values: Any = Several[option.type]  # type: ignore[name-defined]
        fields[name] = Annotated[values, NotEmpty, BeforeValidator(_sweep)], [option.default]
    return create_model(key, __base__=Section, **fields)


#: The conditions that have options, and so a long form.
SECTIONS = {key: _section(key, c) for key, c in CONDITIONS.items() if c.options}


def condition_fields() -> dict[str, Any]:
    """The type and the default of each condition's key."""
    fields: dict[str, Any] = {}
    for key, condition in CONDITIONS.items():
        level: Any = condition.type
        neutral: Any = condition.neutral
        if key in SECTIONS:
            level, neutral = (
                Annotated[SECTIONS[key], under("rate")],
                SECTIONS[key].model_validate({"rate": neutral}),
            )
        levels = Annotated[Several[level], NotEmpty, AfterValidator(no_twins)]
        fields[key] = (levels, [neutral]) if condition.in_every_study else (levels | None, None)
    return fields


class GridPoint(NamedTuple):
    """One level of every condition: those that do something, and the place on the axes."""

    levels: Levels
    axes: dict[str, Any]
    option_axes: dict[str, Any]


class ConditionGrid:
    """Every combination of the levels in a config."""

    def __init__(self, config: Section) -> None:
        listed = {key: getattr(config, key) for key in CONDITIONS}
        self.levels = {
            key: list(dict.fromkeys(level for item in items for level in _levels(key, item)))
            for key, items in listed.items()
            if items is not None
        }

    def values(self) -> dict[str, list[float]]:
        """The different values of each condition, whatever their options."""
        levels = self.levels.items()
        return {key: list(dict.fromkeys(level.value for level in own)) for key, own in levels}

    def __iter__(self) -> Iterator[GridPoint]:
        options = {o for levels in self.levels.values() for level in levels for o in level.options}
        names = [name for name, _ in options]
        for point in product(*self.levels.values()):
            yield GridPoint(
                tuple(level for level in point if level.value != CONDITIONS[level.key].neutral),
                {level.key: level.value for level in point},
                {n: value for level in point for n, value in level.options if names.count(n) > 1},
            )


def _levels(key: str, item: Any) -> list[Level]:
    if key not in SECTIONS:
        return [Level(key, item)]
    if item.rate == CONDITIONS[key].neutral:  # Then the options make no difference.
        return [Level(key, item.rate)]
    choices = [[(name, value) for value in getattr(item, name)] for name in CONDITIONS[key].options]
    return [Level(key, item.rate, options) for options in product(*choices)]
