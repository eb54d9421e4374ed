"""A grown tree, and training rows in the form that the grower reads."""

from typing import NamedTuple

import numpy as np

from imbrun.arrays import Floats, Ints
from imbrun.methods.compiled import kernel
from imbrun.methods.trees.grower import LEAF


class RankedRows(NamedTuple):
    """Each value's place among the distinct values of its column. One serves a whole ensemble."""

    #: By column, then row.
    ranks: Ints
    #: Column f's sorted values are `values[starts[f]:starts[f + 1]]`. NaN sorts last.
    values: Floats
    starts: Ints


def rank_rows(X: Floats) -> RankedRows:
    """Sort each column once."""
    columns = np.ascontiguousarray(X.T)
    return RankedRows(*_dense_ranks(columns, columns.argsort(axis=1)))


@kernel
def _dense_ranks(columns: Floats, order: Ints) -> tuple[Ints, Floats, Ints]:
    ranks = np.empty(columns.shape, np.uint32)
    values = np.empty(columns.size)
    starts = np.empty(len(columns) + 1, np.int64)
    n_values = starts[0] = 0
    for f in range(len(columns)):
        for row in order[f]:
            if n_values == starts[f] or not (
                columns[f, row] == values[n_values - 1] or np.isnan(values[n_values - 1])
            ):
                values[n_values] = columns[f, row]
                n_values += 1
            ranks[f, row] = n_values - 1 - starts[f]
        starts[f + 1] = n_values
    return ranks, values[:n_values], starts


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
    #: The training weight of each class.
    counts: Floats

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
        _add_shares(self.counts, self.leaves(X), total)

    def predict(self, X: Floats) -> Ints:
        """The heaviest class in each row's leaf."""
        return self.counts.argmax(axis=1)[self.leaves(X)]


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
