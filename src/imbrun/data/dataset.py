"""A data set as the protocol sees it."""

from dataclasses import dataclass, replace
from functools import cached_property
from hashlib import sha256

import numpy as np

from imbrun.arrays import UNLABELLED, Floats, Ints, Mask


@dataclass(frozen=True, eq=False)
class Dataset:
    """Rows as they were read: nothing is scaled, imputed or one-hot encoded yet."""

    name: str
    #: Numbers, or the codes of categories; NaN for a hole.
    X: Floats
    #: Places in `classes`, or `UNLABELLED`. Of two classes the second is the positive one.
    y: Ints
    classes: tuple[str, ...]
    features: tuple[str, ...]
    categorical: Mask
    groups: Ints | None = None
    folds: Ints | None = None
    target: str = "class"
    source: str = ""
    citation: str = ""
    #: What a user should know about how the file was read.
    notes: tuple[str, ...] = ()
    #: What a reader must know about its scores. Tables mark the data set and print these.
    caveats: tuple[str, ...] = ()

    @property
    def class_counts(self) -> list[int]:
        """The rows of each class."""
        return np.bincount(self.y[self.y != UNLABELLED], minlength=len(self.classes)).tolist()

    @cached_property
    def n_holes(self) -> int:
        """The number of missing cells."""
        return int(np.isnan(self.X).sum())

    @cached_property
    def digest(self) -> str:
        """A hash of all that can affect a result. No name is part of it."""
        digest = sha256(repr(self.X.shape).encode())
        for part in (self.X, self.y, self.categorical, self.groups, self.folds):
            digest.update(b"-" if part is None else np.ascontiguousarray(part, "<f8").data)
        return digest.hexdigest()

    def take(self, rows: Ints) -> "Dataset":
        """The data set with only these rows."""
        return replace(
            self,
            X=self.X[rows],
            y=self.y[rows],
            groups=None if self.groups is None else self.groups[rows],
            folds=None if self.folds is None else self.folds[rows],
        )

    def thinned(self, n_rows: int, least: int) -> "Dataset":
        """About `n_rows` evenly spread rows, in the class ratio, but `least` of a small class."""
        if len(self.y) <= n_rows:
            return self
        kept = []
        for label in np.unique(self.y):
            rows = np.flatnonzero(self.y == label)
            n = min(len(rows), max(least, len(rows) * n_rows // len(self.y)))
            kept.append(rows[np.arange(n) * len(rows) // n])
        thin = self.take(np.sort(np.concatenate(kept)))
        return replace(thin, notes=(*self.notes, f"cut from {len(self.y):,} rows for a quick run"))
