"""Clustering by average linkage, in memory that grows only with the rows."""

import numpy as np
from scipy.cluster.hierarchy import fcluster, linkage

from imbrun.arrays import Floats, Ints
from imbrun.methods.distances import Reference

#: SciPy holds all pairs twice, which for so many rows is 72 MB.
_FEW_ROWS = 3000
#: The clusters whose distances are kept: the last few that were used, and else the largest.
_KEPT, _RECENT = 256, 32


def average_linkage(rows: Floats, reach: float) -> Ints:
    """Each row's cluster, once none are left whose rows are on average within `reach`."""
    if len(rows) <= _FEW_ROWS:
        return fcluster(linkage(rows, "average"), reach, criterion="distance")
    return by_neighbour_chain(rows, reach)


def by_neighbour_chain(rows: Floats, reach: float) -> Ints:
    """Go from a cluster to its nearest until two are each other's, and merge them (Murtagh 1983).

    The clusters are SciPy's, unless rounding decides between equally near ones.
    """
    clusters = _Clusters(rows)
    # A cluster is not free while it is on the chain, nor once it is merged away or final.
    is_free = np.full(len(clusters.sizes), True)
    while is_free.any():
        first = int(is_free.argmax())
        is_free[first] = False
        # Each cluster with its distance from the one before.
        chain = [(first, np.nextafter(reach, np.inf))]
        while chain:
            last, link = chain[-1]
            distances = np.where(is_free, clusters.distances_from(last), np.inf)
            nearest = int(distances.argmin())
            if distances[nearest] < link:
                chain.append((nearest, distances[nearest]))
                is_free[nearest] = False
                continue
            chain.pop()
            if chain:
                before, _ = chain.pop()
                clusters.merge(before, last)
                is_free[before] = True
    return clusters.of_rows


class _Clusters:
    """Clusters, each numbered as one of its rows. Distances that are not kept are measured anew."""

    def __init__(self, rows: Floats) -> None:
        self._rows, self._reference = rows, Reference(rows)
        self.of_rows = np.arange(len(rows))
        self.sizes = np.ones(len(rows))
        self._kept: dict[int, Floats] = {}

    def distances_from(self, cluster: int) -> Floats:
        """The mean distance between this cluster's rows and those of each cluster."""
        sums = self._take_sums(cluster)
        self._keep(cluster, sums)
        return np.bincount(self.of_rows, sums, len(sums)) / (self.sizes * self.sizes[cluster])

    def merge(self, cluster: int, other: int) -> None:
        """Move the rows of `other` into `cluster`."""
        sums = self._take_sums(cluster) + self._take_sums(other)
        self.of_rows[self.of_rows == other] = cluster
        self.sizes[cluster] += self.sizes[other]
        self._keep(cluster, sums)

    def _take_sums(self, cluster: int) -> Floats:
        """For each row, the sum of its distances to the rows of the cluster."""
        if cluster in self._kept:
            return self._kept.pop(cluster)
        sums = np.zeros(len(self._rows))
        for block in self._reference.squared_distances(self._rows[self.of_rows == cluster]):
            sums += np.sqrt(block, out=block).sum(axis=0)
        return sums

    def _keep(self, cluster: int, sums: Floats) -> None:
        self._kept[cluster] = sums
        if len(self._kept) > _KEPT:
            older = list(self._kept)[:-_RECENT]
            del self._kept[older[self.sizes[older].argmin()]]
