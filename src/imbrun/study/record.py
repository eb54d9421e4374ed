"""What a run leaves in the store for the report, which needs no config, data or method."""

from collections.abc import Mapping, Sequence
from typing import Any

from pydantic import BaseModel

from imbrun.methods.registry import ROLES
from imbrun.protocol.conditions import CONDITIONS
from imbrun.protocol.splits import FixedFolds, HeldOutFile, Split, TimeSpans, read_split
from imbrun.study.metrics import MetricSpec
from imbrun.study.views.figures import AnyFigure
from imbrun.study.views.specs import WITHIN, ClaimSpec
from imbrun.study.views.step_names import Steps
from imbrun.study.views.tables import AnyTable

#: A place on an axis.
Value = str | int | float

#: The axes that every study has, as `summary.csv` orders them.
AXES = ("dataset", *(key for key, c in CONDITIONS.items() if c.in_every_study), "method")
#: The axis of a study that has cells which leak. Its values are "true" and "false".
LEAK = "preprocess_before_split"
#: Cells pose the same problem if they agree in these.
PROBLEM = ("dataset", *CONDITIONS, *(o for c in CONDITIONS.values() for o in c.options), LEAK)
#: The axes whose values are names, which a reader understands without the axis.
NAMING = ("dataset", "method", "metric", LEAK, *ROLES)
#: What `summary.csv` says of a cell and metric.
STATISTICS = (
    "mean",
    "std",
    "trials",
    "failed",
    "not_applicable",
    "pooled",
    "leaky",
    "published",
    "difference",
    "low",
    "high",
)
#: Columns that a swept parameter must not be named like.
RESERVED = frozenset(
    {
        *PROBLEM,
        *STATISTICS,
        "method",
        "against",
        "metric",
        "value",
        "table",
        "note",
        "repeat",
        "fold",
        "tuned",
    }
)
#: What a table of data sets shows, and a `published` file may give as its `metric`.
DATA_FACTS = ("rows", "features", "classes", "minority", "majority", "ratio")


class DataRecord(BaseModel):
    """A data set as it was read, or why it could not be had."""

    name: str
    unavailable: str | None = None
    sha256: str = ""
    #: Hashes of its rows in any order, without and with their classes. They show when a study has
    #: the same data twice.
    values_hash: str = ""
    labels_hash: str = ""
    source: str = ""
    citation: str = ""
    rows: int = 0
    features: int = 0
    categorical: list[str] = []
    #: The missing values.
    holes: int = 0
    target: str = ""
    #: Names with their rows. Of two classes the second is the positive one.
    classes: list[tuple[str, int]] = []
    groups: int | None = None
    #: The folds of one repeat, and whether a column of the data fixes them.
    folds: int = 1
    #: Its own number of repeats, in place of the study's.
    repeats: int | None = None
    fixed_folds: bool = False
    #: The share of the rows that are in no fixed fold, and so always train.
    untested: float = 0.0
    #: The name of its test file, or its spans of time, if it has either.
    test_file: str = ""
    spans: TimeSpans | None = None
    #: How it was read. Each line opens with its topic and a colon.
    notes: list[str] = []
    caveats: list[str] = []


class CellRecord(BaseModel):
    """One method on one data set under one condition."""

    #: Its trials' key in the store; None if its data set could not be had.
    key: str | None
    axes: dict[str, Value]


class Printed(BaseModel):
    """A published value. It stands beside every cell that has the values of `axes`."""

    axes: dict[str, Value]
    value: float
    table: str | None = None
    note: str | None = None


class AgainstPaper(BaseModel):
    """How a study differs from the shipped one that it names under `paper`."""

    #: The methods that the paper lacks. No printed value is theirs, whatever their names.
    added_methods: list[str]
    #: The cells of the paper's methods that are not run here, and have only their printed values.
    not_run: list[dict[str, Value]]
    #: The problems that are not the paper's, by their axes, and what makes them so.
    other_problems: list[dict[str, Value]]
    departures: list[str]
    #: The data sets that have fewer repeats than in the paper's study.
    fewer_repeats: list[str]
    #: The paper's tables and figures that this study has no cells for.
    left_out: list[str]


class Manifest(BaseModel):
    """What was run, on what, with what: the content of `manifest.json`."""

    name: str
    quick: bool
    #: Whether some cells were preprocessed before the split.
    leaky: bool = False
    repeats: int
    config: dict[str, Any]
    versions: dict[str, str]
    datasets: list[DataRecord]
    #: The steps behind each method's name, and the methods with a reconstructed step.
    methods: dict[str, str]
    reconstructed: list[str]
    #: The way from the results folder to where the config's paths start, if it names any file.
    config_folder: str | None = None
    #: The way to the config file that the folder belongs to, and the shipped paper that it is.
    config_file: str | None = None
    paper: str | None = None


class Record(Manifest):
    """The manifest with the study's cells and tables. A new field needs a default."""

    axes: list[str]
    percent_axes: list[str]
    metrics: list[MetricSpec]
    tables: list[AnyTable]
    figures: list[AnyFigure] = []
    cells: list[CellRecord]
    published: list[Printed]
    verdict: ClaimSpec | None = None
    #: The choices behind each method's name, of which a table may show only some.
    steps: dict[str, Steps] = {}
    against_paper: AgainstPaper | None = None

    def split(self, data: DataRecord) -> Split:
        """How a data set was split."""
        if data.test_file:
            return HeldOutFile(untested=data.untested)
        if data.spans:
            return data.spans
        if data.fixed_folds:
            return FixedFolds(folds=data.folds, untested=data.untested)
        split = read_split(self.config["protocol"])
        return split.quick() if self.quick else split

    @property
    def within(self) -> float:
        """How near to a published value a score must be to count as reproduced."""
        return self.verdict.within if self.verdict else WITHIN


def is_leaky(axes: Mapping[str, Value | None]) -> bool:
    """Whether a cell was preprocessed before the split."""
    return axes.get(LEAK) == "true"


def selects(where: Mapping[str, list[Value]], axes: Mapping[str, Value]) -> bool:
    """Whether a cell belongs to a table. One that is not on an axis passes that axis's filter."""
    return all(axis not in axes or axes[axis] in values for axis, values in where.items())


def axes_of(cells: Sequence[Mapping[str, Value]]) -> list[str]:
    """The axes that any of these cells lies on."""
    return list(dict.fromkeys(axis for cell in cells for axis in cell))


def separating(placed: Sequence[str], cells: Sequence[Mapping[str, Value]]) -> list[str]:
    """The further axes that it takes to give each cell a place of its own."""

    def n_places(axes: Sequence[str]) -> int:
        return len({tuple(map(cell.get, axes)) for cell in cells})

    needed: list[str] = []
    reached = n_places(placed)
    for axis in axes_of(cells):
        if reached < len(cells) and (more := n_places([*placed, *needed, axis])) > reached:
            needed.append(axis)
            reached = more
    return needed


def show(value: Value | None, *, percent: bool = False) -> str:
    """A place on an axis as a table prints it."""
    if value is None or isinstance(value, str):
        return value or ""
    return f"{100 * value:.10g}%" if percent else f"{value:.10g}"
