"""NearMiss."""

from typing import ClassVar, Literal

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

    The minority is the smallest class.

    Parameters
    ----------
    version : {1, 2, 3}, default=1
        Version 1 keeps the rows with the least mean distance to their nearest minority rows.
        Version 2 measures to their farthest minority rows instead. Version 3 first lists the rows
        nearest to each minority row, and keeps those of them that version 1 would keep last. That
        list can be too short to balance the classes.
    n_neighbors : int >= 1, default=3
        The number of minority rows over which the distance is averaged.
    n_neighbors_ver3 : int >= 1, default=3
        In version 3, the number of rows that each minority row adds to the list.

    Attributes
    ----------
    sampling_strategy_ : dict
        For each class that was sampled, the number of rows to keep.

    Notes
    -----
    It keeps the same rows as imbalanced-learn's `NearMiss`. That raises an error if the minority
    has too few rows; this lowers k and records it in `fallbacks_`.

    References
    ----------
    .. [1] Mani & Zhang (2003). "kNN approach to unbalanced data distributions: a case study
       involving information extraction". Workshop on Learning from Imbalanced Datasets.

    Examples
    --------
    >>> from imbrun.methods import NearMiss
    >>> NearMiss(n_neighbors=1).fit_resample([[1], [2], [3], [9]], [0, 0, 0, 1])
    ([[3.0], [9.0]], [0, 1])
    """

    quadratic_in: ClassVar[dict[str, int]] = {"minority rows": 90_000}
    quick_in_few_dimensions = True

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
