"""The keys that the table of conditions gives a config, and the grid that they span."""

from collections import Counter
from collections.abc import Collection, Iterator
from functools import cached_property
from itertools import product
from math import prod
from typing import Annotated, Any, Literal, NamedTuple

from pydantic import AfterValidator, BeforeValidator, TypeAdapter, create_model

from imbrun.data.spec import Section, Several
from imbrun.protocol.conditions import CONDITIONS, Condition, Level, Levels
from imbrun.study.document import Document
from imbrun.study.values import NotEmpty, no_twins

#: The key `conditions`: how the levels of several conditions are combined.
Combining = Literal["crossed", "one_at_a_time"]


def _sweep(value: Any) -> Any:
    return value["sweep"] if isinstance(value, dict) and set(value) == {"sweep"} else value


def _section(key: str, condition: Condition) -> type[Section]:
    """The long form of a level, such as `{rate: 5%, sigma: [3, 5]}`."""
    fields: dict[str, Any] = {"rate": (condition.type, ...)}
    for name, option in condition.options.items():
        values: Any = Several[option.type]  # type: ignore[name-defined]
        fields[name] = Annotated[values, NotEmpty, BeforeValidator(_sweep)], [option.default]
    return create_model(key, __base__=Section, **fields)


def _short_form(condition: Condition) -> BeforeValidator:
    """Let a level be written as its rate. A fault in that is then the condition's, not `rate`'s."""
    rate = TypeAdapter(condition.type)
    return BeforeValidator(
        lambda value: value if isinstance(value, dict) else {"rate": rate.validate_python(value)}
    )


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
                Annotated[SECTIONS[key], _short_form(condition)],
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
    """The combinations of levels that a config asks for."""

    def __init__(self, config: Section, option_axes: Collection[str] = ()) -> None:
        """The options in `option_axes` are axes even if they have one value."""
        settings = dict(config)
        self._option_axes = option_axes
        self.one_at_a_time = settings["conditions"] == "one_at_a_time"
        self.levels = {
            key: list(dict.fromkeys(lv for item in settings[key] for lv in _levels(key, item)))
            for key in CONDITIONS
            if settings[key] is not None
        }

    def varying(self) -> list[str]:
        """The conditions that have several values, whatever their options."""
        return [key for key, own in self.levels.items() if len({lv.value for lv in own}) > 1]

    @property
    def size(self) -> int:
        """The number of combinations."""
        sizes = [len(own) for own in self.levels.values()]
        return 1 + sum(size - 1 for size in sizes) if self.one_at_a_time else prod(sizes)

    def __iter__(self) -> Iterator[GridPoint]:
        for point in self._combinations():
            yield GridPoint(
                tuple(level for level in point if level.value != CONDITIONS[level.key].neutral),
                {level.key: level.value for level in point},
                {name: v for level in point for name, v in level.options if name in self.swept},
            )

    @cached_property
    def swept(self) -> set[str]:
        """The options that have several values, and so are axes."""
        options = {o for levels in self.levels.values() for level in levels for o in level.options}
        n_values = Counter(name for name, _ in options)
        return {name for name in n_values if n_values[name] > 1 or name in self._option_axes}

    def _combinations(self) -> Iterator[tuple[Level, ...]]:
        if not self.one_at_a_time:
            yield from product(*self.levels.values())
            return
        firsts = {key: own[0] for key, own in self.levels.items()}
        yield tuple(firsts.values())
        for key, own in self.levels.items():
            for level in own[1:]:
                yield tuple((firsts | {key: level}).values())

    def held_still(self, named: Collection[str]) -> dict[str, list[Any]]:
        """The `where` that keeps the conditions at their first level, but for the `named` axes.

        It is empty for crossed conditions, of which any level is as good as another.
        """
        where: dict[str, list[Any]] = {}
        for key, (first, *further) in self.levels.items():
            is_named = any(axis in named for axis in (key, *CONDITIONS[key].options))
            if self.one_at_a_time and further and not is_named:
                where[key] = [first.value]
                where |= {name: [value] for name, value in first.options if name in self.swept}
        return where

    def check(self, document: Document, *, leaky: bool) -> None:
        """Refuse levels that contradict each other or the protocol."""
        for point in self:
            keys = [level.key for level in point.levels]
            for level in point.levels:
                replaced = CONDITIONS[level.key].replaces
                if replaced in keys:
                    message = f"{level.key} stands in place of {replaced}. Remove one of them."
                    raise document.error((level.key,), message)
                if leaky and _needs_split(level):
                    raise document.error(
                        (level.key,),
                        f"{level.key} is to leave the test rows as they are, but "
                        "preprocess_before_split changes all rows before any is a test row. "
                        "Give each a study of its own.",
                    )


def _needs_split(level: Level) -> bool:
    condition = CONDITIONS[level.key]
    by_option = any(value in condition.options[name].needs_split for name, value in level.options)
    return condition.needs_split or by_option


def _levels(key: str, item: Any) -> list[Level]:
    if key not in SECTIONS:
        return [Level(key, item)]
    if item.rate == CONDITIONS[key].neutral:  # Then the options make no difference.
        return [Level(key, item.rate)]
    choices = [[(name, value) for value in getattr(item, name)] for name in CONDITIONS[key].options]
    return [Level(key, item.rate, options) for options in product(*choices)]
