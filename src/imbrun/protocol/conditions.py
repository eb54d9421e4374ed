"""The table of conditions. An entry here is a key of the config, an axis and a step of a trial."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from typing import Annotated, Any, Literal, NamedTuple

from pydantic import Field, PlainValidator

from imbrun.protocol.damage import (
    TrialRows,
    add_outliers,
    flip_labels,
    hide_labels,
    keep_labels_per_class,
    shrink_classes,
)
from imbrun.protocol.missing import AffectedRows, Mechanism, remove_values
from imbrun.protocol.seeds import Seeds
from imbrun.protocol.shares import share

#: No table that fits in memory has so many rows.
_LARGEST_LEVEL = 10**9

#: What a condition changes, in the order of a trial. Conditions on the labels come after the split
#: under every protocol, and cells that differ only in those share their scaling and imputing.
Stage = Literal["rows", "values", "labels"]


class Option(NamedTuple):
    """A further setting of a condition. It becomes an axis if a study has several of its values."""

    type: Any
    default: Any
    #: What each value does, for the notes of a study that departs from the default.
    notes: Mapping[str, str] = {}
    #: The values that treat training and test rows differently, which a leaky cell cannot do.
    needs_split: tuple[str, ...] = ()


@dataclass(frozen=True)
class Condition:
    """One way to make a problem harder."""

    #: The type of a level, as pydantic checks it, and the level at which nothing changes.
    type: Any
    neutral: float | str
    #: A level in a title.
    phrase: str
    stage: Stage
    #: It is called with the rows, the level, the seeds and the options.
    apply: Callable[..., TrialRows]
    options: dict[str, Option] = field(default_factory=dict)
    is_share: bool = True
    #: Whether it is a column of the summary even if the config does not name it.
    in_every_study: bool = False
    #: What it does, for the notes under tables and figures, unless its phrase says it all.
    note: str = ""
    #: Whether it must know the training rows before the split of a leaky cell has made them.
    needs_split: bool = False
    #: The condition that says the same in another way, so that no cell can have both.
    replaces: str | None = None


def _one_or_more(neutral: str, *, whole: bool) -> Any:
    """The type of a level that is a number from 1, or a word for leaving the rows as they are."""

    def check(given: Any) -> Any:
        if given == neutral:
            return neutral
        if type(given) in (int, float) and 1 <= given <= _LARGEST_LEVEL:
            if given == int(given):
                return int(given)
            if not whole:
                return given
        number = "a whole number" if whole else "a number"
        raise ValueError(
            f"it must be {number} from 1 to {_LARGEST_LEVEL:,}, or {neutral}, not {given!r}"
        )

    return Annotated[Any, PlainValidator(check)]


#: Those of one stage run in this order.
CONDITIONS = {
    "label_ratio": Condition(
        type=Annotated[float, share(zero=False, one=True)],
        neutral=1.0,
        phrase="{} labelled",
        stage="labels",
        apply=hide_labels,
        in_every_study=True,
    ),
    "labels_per_class": Condition(
        type=_one_or_more("all", whole=True),
        neutral="all",
        phrase="{} labels per class",
        stage="labels",
        apply=keep_labels_per_class,
        is_share=False,
        note="Labels per class: the other training labels are hidden; a smaller class keeps all.",
        replaces="label_ratio",
    ),
    "missing_rate": Condition(
        type=Annotated[float, share(zero=True, one=False)],
        neutral=0.0,
        phrase="{} missing",
        stage="values",
        apply=remove_values,
        options={
            "mechanism": Option(
                Mechanism,
                "mcar",
                notes={
                    "mcar": "Under mcar, every value is as likely to be removed.",
                    "mar": "Under mar, a value's chance of removal follows another feature, which "
                    "stays whole.",
                    "mnar": "Under mnar, a value's chance of removal follows the value itself.",
                },
            ),
            "rows": Option(
                AffectedRows,
                "all",
                notes={
                    "all": "With rows all, training and test rows lose values.",
                    "train": "With rows train, only training rows lose values.",
                },
                needs_split=("train",),
            ),
        },
        in_every_study=True,
    ),
    "imbalance": Condition(
        type=_one_or_more("none", whole=False),
        neutral="none",
        phrase="imbalance {}",
        stage="rows",
        apply=shrink_classes,
        is_share=False,
        note="Imbalance: training rows of the smaller classes are dropped until largest : smallest "
        "is that ratio; the test rows stay.",
        needs_split=True,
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
    "label_noise": Condition(
        type=Annotated[float, share(zero=True, one=False)],
        neutral=0.0,
        phrase="{} label noise",
        stage="labels",
        apply=flip_labels,
        note="Label noise: that share of each class's visible training labels goes to another "
        "class; the test labels stay true.",
    ),
}
#: The axes whose levels are shown as percentages.
SHARES = [key for key, condition in CONDITIONS.items() if condition.is_share]


class Level(NamedTuple):
    """A condition at one value, with the values of its options."""

    key: str
    value: float | str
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
