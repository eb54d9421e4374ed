"""A data set as the protocol sees it."""

from dataclasses import dataclass, replace
from functools import cached_property
from hashlib import sha256

import numpy as np

from imbrun.arrays import UNLABELLED, Floats, Ints, Mask
from imbrun.data.coding import ClassCoding
from imbrun.data.columns import Column
from imbrun.data.layout import Layout
from imbrun.data.notes import Note
from imbrun.data.sheet import Sheet


@dataclass(frozen=True, eq=False)
class Dataset:
    """Rows as they were read: nothing is scaled, imputed or one-hot encoded yet."""

    name: str
    #: Numbers, days since 1970, or the codes of categories; NaN for a missing value.
    X: Floats
    #: Places in `classes`, or `UNLABELLED`. Of two classes the second is the positive one.
    y: Ints
    classes: tuple[str, ...]
    columns: tuple[Column, ...]
    groups: Ints | None = None
    #: The fold that tests each row, or -1, if the data fix them.
    folds: Ints | None = None
    #: If some rows are copies of others: a number for each row, which its copies share.
    copies: Ints | None = None
    #: What `row_numbers` gives, unless that is 0, 1, 2, ...
    places: Ints | None = None
    #: When each row was observed, if a column says so: a number, or the days since 1970.
    times: Floats | None = None
    #: The name of the file whose rows come last and are the fold 0, if the config gives one.
    test_file: str = ""
    #: What it takes, beside `columns`, to read a further file of the same table.
    layout: Layout = Layout()  # noqa: RUF009
    coding: ClassCoding = ClassCoding()  # noqa: RUF009
    group_column: Column | None = None
    time_column: Column | None = None
    source: str = ""
    citation: str = ""
    #: What a user should know about how the file was read.
    notes: tuple[Note, ...] = ()
    #: What a reader must know about its scores. Tables mark the data set and print these.
    caveats: tuple[str, ...] = ()

    @property
    def target(self) -> str:
        """The name of the column of the classes."""
        return self.layout.target

    @property
    def features(self) -> tuple[str, ...]:
        """The names of the columns."""
        return tuple(column.name for column in self.columns)

    @cached_property
    def categorical(self) -> Mask:
        """Which columns hold the codes of categories."""
        return np.array([column.kind == "category" for column in self.columns])

    @property
    def class_counts(self) -> list[int]:
        """The rows of each class."""
        return np.bincount(self.y[self.y != UNLABELLED], minlength=len(self.classes)).tolist()

    @property
    def encoded_size(self) -> int:
        """The number of values that a method sees, once categories are one-hot columns."""
        return len(self.y) * sum(column.width for column in self.columns)

    @cached_property
    def n_missing(self) -> int:
        """The number of missing values."""
        return int(np.isnan(self.X).sum())

    @cached_property
    def row_numbers(self) -> Ints:
        """Each row's place from 0 among the rows of its file, whichever others were left out."""
        return np.arange(len(self.y)) if self.places is None else self.places

    @cached_property
    def digest(self) -> str:
        """`content_digest` with the rows' numbers, since a stored trial keeps those too."""
        if np.array_equal(self.row_numbers, np.arange(len(self.y))):
            return self.content_digest
        numbers = self.row_numbers.astype("<i8").tobytes()
        return sha256(self.content_digest.encode() + numbers).hexdigest()

    @cached_property
    def content_digest(self) -> str:
        """A hash of all that can affect a score. No name is part of it."""
        digest = sha256(repr(self.X.shape).encode())
        parts = [self.X, self.y, self.categorical, self.groups, self.folds]
        if self.times is not None:
            parts += [self.copies, self.times]
        elif self.copies is not None:
            parts.append(self.copies)
        for part in parts:
            digest.update(b"-" if part is None else np.ascontiguousarray(part, "<f8").data)
        return digest.hexdigest()

    def read_rows(self, sheet: Sheet) -> Floats:
        """Further rows, coded as `X` is. Their table may have more columns, in any order."""
        return self.layout.read(sheet, self.columns)

    def take(self, rows: Ints) -> "Dataset":
        """The data set with only these rows."""
        return replace(
            self,
            X=self.X[rows],
            y=self.y[rows],
            groups=None if self.groups is None else self.groups[rows],
            folds=None if self.folds is None else self.folds[rows],
            copies=None if self.copies is None else self.copies[rows],
            places=self.row_numbers[rows],
            times=None if self.times is None else self.times[rows],
        )

    @property
    def n_own_rows(self) -> int:
        """The number of rows before those of a test file."""
        if self.test_file and self.folds is not None:
            return int(np.count_nonzero(self.folds < 0))
        return len(self.y)

    def thinned(self, n_rows: int, least: int) -> "Dataset":
        """About `n_rows` evenly spread rows, in the class ratio, but `least` of a small class."""
        files = np.split(np.arange(len(self.y)), [self.n_own_rows])  # Each is cut on its own.
        if max(map(len, files)) <= n_rows:
            return self
        kept = []
        for file in files:
            for label in np.unique(self.y[file]):
                rows = file[self.y[file] == label]
                n = min(len(rows), max(least, len(rows) * n_rows // len(file)))
                kept.append(rows[np.arange(n) * len(rows) // n])
        thin = self.take(np.sort(np.concatenate(kept)))
        note = Note("note", f"cut from {len(self.y):,} rows for a quick run")
        return replace(thin, notes=(*self.notes, note))
