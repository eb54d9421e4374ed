"""The table of conditions. An entry here is a key of the config, an axis and a step of a trial."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from typing import Annotated, Any, Literal, NamedTuple

from pydantic import Field

from imbrun.protocol.damage import TrialRows, add_outliers, hide_labels, remove_values
from imbrun.protocol.seeds import Seeds
from imbrun.protocol.shares import share

#: What a condition changes, in the order of a trial. Conditions on the labels come after the split
#: under every protocol, and cells that differ only in those share their scaling and imputing.
Stage = Literal["rows", "values", "labels"]


class Option(NamedTuple):
    """A further setting of a condition. It becomes an axis if a study has several of its values."""

    type: Any
    default: Any


@dataclass(frozen=True)
class Condition:
    """One way to make a problem harder."""

    #: The type of a level, as pydantic checks it, and the level at which nothing changes.
    type: Any
    neutral: float
    #: A level in a title.
    phrase: str
    stage: Stage
    #: It is called with the rows, the level, the seeds and the options.
    apply: Callable[..., TrialRows]
    options: dict[str, Option] = field(default_factory=dict)
    is_share: bool = True
    #: Whether it is a column of the summary even if the config does not name it.
    in_every_study: bool = False


CONDITIONS = {
    "label_ratio": Condition(
        type=Annotated[float, share(zero=False, one=True)],
        neutral=1.0,
        phrase="{} labelled",
        stage="labels",
        apply=hide_labels,
        in_every_study=True,
    ),
    "missing_rate": Condition(
        type=Annotated[float, share(zero=True, one=False)],
        neutral=0.0,
        phrase="{} missing",
        stage="values",
        apply=remove_values,
        in_every_study=True,
    ),
    "pollution": Condition(
        type=Annotated[float, share(zero=True, one=True)],
        neutral=0.0,
        phrase="{} outliers",
        stage="rows",
        apply=add_outliers,
        options={"sigma": Option(Annotated[float, Field(gt=0, allow_inf_nan=False)], 5.0)},
        in_every_study=True,
    ),
}
#: The axes whose levels are shown as percentages.
SHARES = [key for key, condition in CONDITIONS.items() if condition.is_share]


class Level(NamedTuple):
    """A condition at one value, with the values of its options."""

    key: str
    value: float
    options: tuple[tuple[str, Any], ...] = ()


#: The levels of a cell that are not neutral, in the order of the table.
Levels = tuple[Level, ...]


def of_stages(levels: Iterable[Level], *stages: Stage) -> Levels:
    """The levels that belong to these stages, stage by stage."""
    return tuple(lv for stage in stages for lv in levels if CONDITIONS[lv.key].stage == stage)


def apply(levels: Levels, rows: TrialRows, seeds: Seeds, *stages: Stage) -> TrialRows:
    """The rows after the conditions of these stages."""
    for key, value, options in of_stages(levels, *stages):
        rows = CONDITIONS[key].apply(rows, value, seeds, **dict(options))
    return rows
