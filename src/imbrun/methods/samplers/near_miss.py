"""NearMiss."""

from typing import Literal

import numpy as np

from imbrun.arrays import Floats, Ints
from imbrun.methods.base import rarest
from imbrun.methods.distances import squared_distances
from imbrun.methods.neighbours import nearest
from imbrun.methods.parameters import Count, parameters
from imbrun.methods.samplers.amounts import Undersampling, by_class
from imbrun.methods.samplers.base import UnderSampler


@parameters
class NearMiss(Undersampling, UnderSampler):
    """Keep the rows of each larger class that lie closest to the minority (Mani & Zhang 2003).

    Version 1 measures a row against its `n_neighbors` nearest minority rows, version 2 against
    its farthest. Version 3 lists the `n_neighbors_ver3` nearest rows of each minority row, and
    keeps those of them that version 1 would keep last; the list can be too short to balance.

    It keeps the rows of imbalanced-learn's `NearMiss`. Where that raises for a small class, this
    cuts k and records the fallback.

    >>> NearMiss(n_neighbors=1).fit_resample([[1], [2], [3], [9]], [0, 0, 0, 1])
    ([[3.0], [9.0]], [0, 1])
    """

    version: Literal[1, 2, 3] = 1
    n_neighbors: Count = 3
    n_neighbors_ver3: Count = 3

    def _kept_rows(self, X: Floats, y: Ints) -> Ints:
        minority, sizes = X[y == rarest(np.bincount(y))], self._rows_to_keep(self.classes_, y)
        self.sampling_strategy_ = by_class(sizes, self.classes_)
        if len(minority) < self.n_neighbors:
            self.fallbacks_.append("k was cut to fit a small class")
        kept = ~np.isin(y, list(sizes))
        for label, size in sizes.items():
            rows = np.flatnonzero(y == label)
            kept[rows[self._best_first(X[rows], minority)[:size]]] = True
        if any(np.count_nonzero(y[kept] == label) < size for label, size in sizes.items()):
            self.fallbacks_.append("too few rows were near the minority to balance it")
        return np.flatnonzero(kept)

    def _best_first(self, rows: Floats, minority: Floats) -> Ints:
        k = min(self.n_neighbors, len(minority))
        if self.version == 1:
            return nearest(minority, k, rows)[0].sum(axis=1).argsort(kind="stable")
        if self.version == 2:
            sums = [
                np.sqrt(np.partition(block, -k, axis=1)[:, -k:]).sum(axis=1)
                for block in squared_distances(rows, minority)
            ]
            return np.concatenate(sums).argsort(kind="stable")
        listed = np.unique(nearest(rows, self.n_neighbors_ver3, minority)[1])
        return listed[np.argsort(-nearest(minority, k, rows[listed])[0].sum(axis=1), kind="stable")]
