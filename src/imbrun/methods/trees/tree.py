"""A grown tree, and training rows in the form that the grower reads."""

from typing import Any, NamedTuple

import numpy as np
from scipy.sparse import csr_array

from imbrun.arrays import Floats, Ints
from imbrun.methods.compiled import kernel
from imbrun.methods.trees.grower import LEAF

_BLOCK_VALUES = 2**18
#: The ranks of so many cells outgrow the processor's cache. Smaller tables would not repay the
#: grower's being compiled for a second type.
_MANY_CELLS = 2**23
#: Beyond so many classes, and so many counts in all, sparse counts save much and cost little.
_FEW_CLASSES, _FEW_COUNTS = 16, 2**17


class RankedRows(NamedTuple):
    """Each value's place among the distinct values of its column. One serves a whole ensemble."""

    #: By column, then row.
    ranks: Ints
    #: Column f's sorted values are `values[starts[f]:starts[f + 1]]`. NaN sorts last.
    values: Floats
    starts: Ints


def rank_rows(X: Floats) -> RankedRows:
    """Sort each column once, a few at a time, so that the table is never copied."""
    n_rows, n_features = X.shape
    # The part of `values` that is never written takes no memory.
    ranks, values = np.empty((n_features, n_rows), np.uint32), np.empty(X.size)
    starts, step = np.zeros(n_features + 1, np.int64), max(8, _BLOCK_VALUES // max(n_rows, 1))
    for first in range(0, n_features, step):
        columns = np.ascontiguousarray(X[:, first : first + step].T)
        _dense_ranks(columns, columns.argsort(axis=1), ranks[first:], values, starts[first:])
    if X.size >= _MANY_CELLS and np.diff(starts).max() <= 256:
        return RankedRows(ranks.astype(np.uint8), values[: starts[-1]], starts)
    return RankedRows(ranks, values[: starts[-1]], starts)


@kernel
def _dense_ranks(columns: Floats, order: Ints, ranks: Ints, values: Floats, starts: Ints) -> None:
    """Fill `ranks` and `starts` for these columns, and `values` from `starts[0]` on."""
    n_values = starts[0]
    for f in range(len(columns)):
        for row in order[f]:
            if n_values == starts[f] or not (
                columns[f, row] == values[n_values - 1] or np.isnan(values[n_values - 1])
            ):
                values[n_values] = columns[f, row]
                n_values += 1
            ranks[f, row] = n_values - 1 - starts[f]
        starts[f + 1] = n_values


def rows_to_outvote(y: Ints) -> int:
    """The size from which a leaf can hold the whole smallest class and still not predict it."""
    sizes = np.bincount(y)
    return 2 * int(sizes[sizes > 0].min())


class Tree(NamedTuple):
    """Nodes as parallel arrays. The root is node 0, and children come after their parent."""

    #: The column that a node tests, or `LEAF`.
    feature: Ints
    #: Rows at or below it go left.
    threshold: Floats
    #: The left child; the right one follows it.
    left: Ints
    #: The training weight of each class, by node. A large tree of many classes that is one of an
    #: ensemble holds them as a sparse array.
    counts: Any

    def compact(self) -> "Tree":
        """The tree as an ensemble keeps it. Of many classes, most nodes hold only a few."""
        n_nodes, n_classes = self.counts.shape
        if n_classes <= _FEW_CLASSES or self.counts.size <= _FEW_COUNTS:
            return self
        places = np.flatnonzero(self.counts != 0)
        starts = places.searchsorted(np.arange(n_nodes + 1) * n_classes).astype(np.int32)
        entries = self.counts.take(places), (places % n_classes).astype(np.int32), starts
        return self._replace(counts=csr_array(entries, self.counts.shape))

    def expanded(self) -> "Tree":
        """The tree with its counts as a plain array."""
        if isinstance(self.counts, csr_array):
            return self._replace(counts=self.counts.toarray())
        return self

    def leaves(self, X: Floats) -> Ints:
        """The leaf that each row reaches."""
        return _descend(self.feature, self.threshold, self.left, X)

    def shares(self, X: Floats) -> Floats:
        """The class shares in each row's leaf."""
        shares = np.zeros((len(X), self.counts.shape[1]))
        self.add_shares(X, shares)
        return shares

    def add_shares(self, X: Floats, total: Floats) -> None:
        """Add the class shares in each row's leaf to that row of `total`."""
        _add_shares(self.expanded().counts, self.leaves(X), total)

    def predict(self, X: Floats) -> Ints:
        """The heaviest class in each row's leaf."""
        return self.expanded().counts.argmax(axis=1)[self.leaves(X)]


@kernel
def _descend(feature: Ints, threshold: Floats, left: Ints, X: Floats) -> Ints:
    leaves = np.zeros(len(X), np.int64)
    # A row's next step waits for its last one, so several rows walk side by side.
    for first in range(0, len(X), 8):
        walking = True
        while walking:
            walking = False
            for i in range(first, min(first + 8, len(X))):
                node = leaves[i]
                if feature[node] != LEAF:
                    leaves[i] = left[node] + (X[i, feature[node]] > threshold[node])
                    walking = True
    return leaves


@kernel
def _add_shares(counts: Floats, leaves: Ints, total: Floats) -> None:
    for i, leaf in enumerate(leaves):
        weight = 0.0
        for c in range(counts.shape[1]):
            weight += counts[leaf, c]
        for c in range(counts.shape[1]):
            total[i, c] += counts[leaf, c] / weight
