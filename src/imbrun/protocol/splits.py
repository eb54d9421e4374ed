"""The kinds of split, one class each. All keep groups and copies together; random ones stratify."""

from dataclasses import replace
from typing import Annotated, Any, ClassVar, NamedTuple, Self

import numpy as np
from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, PositiveInt, model_validator

from imbrun.arrays import Floats, Ints, Mask
from imbrun.errors import InputError, suggest
from imbrun.protocol.dealing import deal_groups
from imbrun.protocol.seeds import Seeds
from imbrun.protocol.shares import rounded, share
from imbrun.protocol.spans import span_starts

#: The fold of a row that is never tested.
ALWAYS_TRAINS = -1
#: A quick run has at most this many splits.
QUICK_SPLITS = 3


class RowInfo(NamedTuple):
    """What a split needs to know of the rows. Each field has a number for each row."""

    #: The classes; below 0 for a row without one.
    y: Ints
    groups: Ints | None = None
    copies: Ints | None = None
    #: The folds that come with the data.
    folds: Ints | None = None
    times: Floats | None = None

    @classmethod
    def of(cls, dataset: Any) -> Self:
        """That of a data set, which has an attribute of each name."""
        return cls(*(getattr(dataset, field) for field in cls._fields))


def _listed(value: Any) -> Any:
    return value if isinstance(value, list) else [value]


class Split(BaseModel):
    """A config's `protocol`. The fields of a kind are its keys there."""

    model_config = ConfigDict(extra="forbid", strict=True, frozen=True)

    kind: str
    repeats: PositiveInt = 1
    preprocess_before_split: Annotated[
        list[bool], BeforeValidator(_listed), Field(min_length=1)
    ] = [False]

    #: Whether another repeat splits the rows in another way.
    is_random: ClassVar[bool] = True
    #: Whether a repeat has test sets to pool, where one of them lacks a class.
    pools_folds: ClassVar[bool] = True
    #: Whether it has a place for the rows that the leaky protocol makes before the split.
    may_leak: ClassVar[bool] = True

    @property
    def n_folds(self) -> int:
        """The trials of one repeat."""
        return 1

    @property
    def test_share(self) -> float:
        """The share of the rows that a trial tests, which the corrected t-test needs."""
        raise NotImplementedError

    def tests_same_rows(self, repeats: int) -> bool:
        """Whether every trial of a cell with so many repeats tests the same rows."""
        return self.n_folds == 1 and (repeats == 1 or not self.is_random)

    def describe(self, repeats: int) -> str:
        """The splits in a sentence, such as `5 × 10 folds`."""
        raise NotImplementedError

    def assign(self, info: RowInfo, rng: np.random.Generator) -> Ints:
        """The fold that tests each row. Any number from `n_folds` up, or -1, stands for none."""
        raise NotImplementedError

    def for_dataset(self, info: RowInfo, name: str) -> "Split":
        """The split of this data set, or an error that says why it cannot be split so."""
        if info.folds is not None:
            raise InputError(
                f"{name} brings its own folds. Use the kind kfold, or give it fold: none."
            )
        if info.times is not None:
            raise InputError(
                f"{name} has a 'time', but the kind {self.kind} would train on later rows than it "
                "tests. Use protocol: {kind: time}, or list the column under 'drop' instead."
            )
        known, what = info.y >= 0, "labelled rows"
        n_units = int(known.sum())
        if info.groups is not None:
            n_units, what = len(np.unique(info.groups[known])), "groups"
        elif info.copies is not None:
            n_units, what = len(np.unique(info.copies[known])), "different labelled rows"
        if n_units < (needed := max(self.n_folds, 2)):
            raise InputError(
                f"{name} has {n_units} {what}, and the protocol needs at least {needed}."
            )
        return self

    def quick(self) -> Self:
        """The same kind with fewer folds, for a quick run."""
        return self

    def quick_repeats(self, repeats: int) -> int:
        """What a quick run leaves of so many repeats."""
        return min(repeats, QUICK_SPLITS) if self.n_folds == 1 and self.is_random else 1

    def rows(self, info: RowInfo, seeds: Seeds) -> tuple[Ints, Ints]:
        """The training rows and the test rows of a trial.

        A row without a class is never tested, and trains unless its group is being tested. A copy
        of a test row never trains. Both parts are shuffled: in a file sorted by class, a row's
        place would give its label away.
        """
        # The folds of a repeat share one shuffle.
        held_out = self.assign(info, replace(seeds, fold=0).generator("split")) == seeds.fold
        tested = held_out & (info.y >= 0)
        if info.copies is not None:
            held_out |= np.isin(info.copies, info.copies[tested])
        order = seeds.generator("order").permutation(len(info.y))
        return order[~held_out[order]], order[tested[order]]


class KFold(Split):
    """Cross-validation: each row is tested once in each repeat."""

    kind: str = "kfold"
    folds: Annotated[int, Field(ge=2)] = 10

    @property
    def n_folds(self) -> int:
        return self.folds

    @property
    def test_share(self) -> float:
        return 1 / self.folds

    def describe(self, repeats: int) -> str:
        return _repeated(repeats, f"{self.folds} folds")

    def assign(self, info: RowInfo, rng: np.random.Generator) -> Ints:
        if info.groups is not None:
            return deal_groups(info.y, info.groups, np.full(self.folds, self.test_share), rng)
        y, unit_of_row = _one_of_each_copy(info)
        folds, n_dealt = np.full(len(y), ALWAYS_TRAINS), 0
        for label in range(y.max() + 1):
            rows = rng.permutation(np.flatnonzero(y == label))
            folds[rows] = (n_dealt + np.arange(len(rows))) % self.folds
            n_dealt += len(rows)
        return folds[unit_of_row]

    def for_dataset(self, info: RowInfo, name: str) -> Split:
        if info.folds is None:
            return super().for_dataset(info, name)
        # Rows of the fold -1 always train, so with them one fold is enough.
        found, n_folds = set(info.folds[info.y >= 0].tolist()), int(info.folds.max()) + 1
        if len(found) < 2 or not found.issuperset(range(n_folds)):
            raise InputError("'fold' must give at least two folds, each with labelled rows.")
        return FixedFolds(folds=n_folds, untested=float(np.mean(info.folds == ALWAYS_TRAINS)))

    def quick(self) -> Self:
        return self.model_copy(update={"folds": min(self.folds, QUICK_SPLITS)})


class HoldOut(Split):
    """One random test set in each repeat. A class of two rows or more is on both sides."""

    kind: str = "holdout"
    repeats: PositiveInt = 100
    test_size: Annotated[float, share(zero=False, one=False)] = 0.5

    pools_folds = False

    @property
    def test_share(self) -> float:
        return self.test_size

    def describe(self, repeats: int) -> str:
        splits = "1 hold-out" if repeats == 1 else f"{repeats} hold-outs"
        return f"{splits} of {100 * self.test_size:.10g}%"

    def assign(self, info: RowInfo, rng: np.random.Generator) -> Ints:
        if info.groups is not None:
            sizes = np.array([self.test_size, 1 - self.test_size])
            return deal_groups(info.y, info.groups, sizes, rng, training=1)
        y, unit_of_row = _one_of_each_copy(info)
        folds = np.full(len(y), ALWAYS_TRAINS)
        for label in range(y.max() + 1):
            rows = rng.permutation(np.flatnonzero(y == label))
            n_tested = min(max(rounded(self.test_size * len(rows)), 1), len(rows) - 1)
            folds[rows[:n_tested]] = 0
        return folds[unit_of_row]

    def for_dataset(self, info: RowInfo, name: str) -> Split:
        split = super().for_dataset(info, name)
        if np.count_nonzero(np.bincount(info.y[info.y >= 0]) > 1) < 2:
            raise InputError(
                f"{name} needs two classes of two rows for a hold-out. Use the kind kfold."
            )
        return split


class FixedFolds(Split):
    """The folds that come with the data, which take the place of `KFold`'s."""

    kind: str = "fixed"
    folds: int
    #: The share of the rows that always train.
    untested: float

    is_random = False

    @property
    def n_folds(self) -> int:
        return self.folds

    @property
    def test_share(self) -> float:
        return (1 - self.untested) / self.folds

    def describe(self, repeats: int) -> str:
        return _repeated(repeats, f"{self.folds} folds" if self.folds > 1 else "one split")

    def assign(self, info: RowInfo, rng: np.random.Generator) -> Ints:
        return np.asarray(info.folds)


class _Unseen(Split):
    """A split whose test rows have no say in which rows train, nor in their order."""

    is_random = may_leak = False

    def sides(self, info: RowInfo, fold: int) -> tuple[Mask, Mask]:
        """Which rows train in a fold, and which are tested."""
        raise NotImplementedError

    def rows(self, info: RowInfo, seeds: Seeds) -> tuple[Ints, Ints]:
        train, test = map(np.flatnonzero, self.sides(info, seeds.fold))
        return in_training_order(train, seeds), seeds.generator("test order").permutation(test)


class HeldOutFile(_Unseen):
    """A data set's test file, which takes the place of any kind of split."""

    kind: str = "file"
    #: The share of the rows that are in the training file.
    untested: float

    pools_folds = False

    @property
    def test_share(self) -> float:
        return 1 - self.untested

    def describe(self, repeats: int) -> str:
        return "one test file" if repeats == 1 else f"one test file ({repeats} fits)"

    def sides(self, info: RowInfo, fold: int) -> tuple[Mask, Mask]:
        trains = np.asarray(info.folds) == ALWAYS_TRAINS
        return trains, ~trains


class ByTime(_Unseen):
    """Spans of time. Each but the first is tested, on a fit to all earlier rows."""

    kind: str = "time"
    folds: PositiveInt = 5
    #: The share of the latest rows that the folds test together. By default all spans are equal.
    test_size: Annotated[float, share(zero=False, one=False)] | None = None

    @model_validator(mode="before")
    @classmethod
    def _one_fold_for_a_test_size(cls, keys: Any) -> Any:
        return {"folds": 1} | keys if isinstance(keys, dict) and keys.get("test_size") else keys

    @property
    def n_folds(self) -> int:
        return self.folds

    def describe(self, repeats: int) -> str:
        return _repeated(
            repeats, f"{self.folds} folds by time" if self.folds > 1 else "one split by time"
        )

    def for_dataset(self, info: RowInfo, name: str) -> Split:
        if info.times is None:
            raise InputError(
                f"{name} has no 'time', which the kind time needs. Name the column that orders its "
                "rows, as in {path: visits.csv, time: admitted}."
            )
        if info.folds is not None:
            raise InputError(f"{name} brings its own folds. Give it fold: none.")
        times = info.times[info.y >= 0]
        if (n_times := len(np.unique(times))) <= self.folds:
            remedy = f"Give folds: {n_times - 1}, or a finer" if n_times > 1 else "Give another"
            raise InputError(
                f"{name} needs {self.folds + 1} different times among its labelled rows, one for "
                f"each span, and has {n_times}. {remedy} column as 'time'."
            )
        tested = self.test_size or self.folds / (self.folds + 1)
        spans = TimeSpans(folds=self.folds, starts=span_starts(times, self.folds, tested))
        sizes = np.array([np.sum(spans.sides(info, fold), axis=1) for fold in range(self.folds)])
        if not sizes.all():
            raise InputError(
                f"{name}: each row of span {sizes[:, 1].argmin() + 2} shares its group with an "
                "earlier row or is a copy of one, so none can be tested. To score such rows too, "
                "give group: none, and list the column of the groups under 'drop'."
            )
        return spans.model_copy(update={"test_to_train": float(np.mean(sizes[:, 1] / sizes[:, 0]))})

    def quick(self) -> Self:
        return self.model_copy(update={"folds": min(self.folds, QUICK_SPLITS)})


class TimeSpans(ByTime):
    """The spans of one data set."""

    #: The first time of each span that is tested.
    starts: list[float]
    #: The test rows for each training row, as a mean over the folds.
    test_to_train: float = 1.0
    #: The first and the last time that is tested, in words.
    period: str = ""

    @property
    def test_share(self) -> float:
        return self.test_to_train / (1 + self.test_to_train)

    def describe(self, repeats: int) -> str:
        return f"{super().describe(repeats)} (testing {self.period})"

    def span_of(self, info: RowInfo) -> Ints:
        """Each row's span, from 0."""
        return np.searchsorted(self.starts, np.asarray(info.times), side="right")

    def sides(self, info: RowInfo, fold: int) -> tuple[Mask, Mask]:
        """A row is not tested if its group or a copy of it trains."""
        span = self.span_of(info)
        trains, tested = span <= fold, (span == fold + 1) & (info.y >= 0)
        for units in (info.groups, info.copies):
            if units is not None:
                tested &= ~np.isin(units, units[trains])
        return trains, tested


def in_training_order(rows: Ints, seeds: Seeds) -> Ints:
    """The rows shuffled, so that a row's place says nothing of its class."""
    return seeds.generator("order").permutation(rows)


#: The kinds that a config can name.
SPLITS: dict[str, type[Split]] = {"kfold": KFold, "holdout": HoldOut, "time": ByTime}


def read_split(given: Any) -> Split:
    """The split that a config's `protocol` asks for: a kind's name, or a mapping."""
    if isinstance(given, Split):
        return given
    keys = given if isinstance(given, dict) else {"kind": given}
    keys = {key: value for key, value in keys.items() if value is not None}
    known = {key for kind in SPLITS.values() for key in kind.model_fields}
    fitting = [name for name, kind in SPLITS.items() if known & set(keys) <= set(kind.model_fields)]
    name = keys.get(
        "kind", "holdout" if "holdout" in fitting and "kfold" not in fitting else "kfold"
    )
    if not isinstance(name, str) or name not in SPLITS:
        raise ValueError(f"there is no kind {name!r}. {suggest(name, SPLITS)}")
    if name not in fitting:
        own = " and ".join(
            repr(key) for key in SPLITS[name].model_fields if key not in Split.model_fields
        )
        foreign = min(known & set(keys) - set(SPLITS[name].model_fields))
        raise ValueError(
            f"the kind {name!r} takes {own or 'no key of its own'}, and not {foreign!r}"
        )
    return SPLITS[name].model_validate(keys | {"kind": name})


def _repeated(repeats: int, splits: str) -> str:
    return f"{repeats} × {splits}" if repeats > 1 else splits


def _one_of_each_copy(info: RowInfo) -> tuple[Ints, Ints | slice]:
    """A class for each set of copies, the rarest among its rows, and the set of each row."""
    y, copies = info.y, info.copies
    # Copies among other rows than these, such as the test rows, must make no difference.
    if copies is None or np.bincount(copies).max() == 1:
        return y, slice(None)
    classes = np.full(copies.max() + 1, -1)
    for label in np.argsort(-np.bincount(y[y >= 0]), kind="stable"):
        classes[copies[y == label]] = label
    return classes, copies
