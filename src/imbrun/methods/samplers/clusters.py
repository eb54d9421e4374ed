"""Partners from a seed's own cluster, as MWMOTE and CBSO draw them."""

import numpy as np

from imbrun.arrays import Floats, Ints
from imbrun.methods.neighbours import nearest


def spacing(rows: Floats) -> float:
    """The mean distance from a row to its nearest neighbour."""
    return float(nearest(rows, 1)[0].mean())


def cluster_partners(clusters: Ints, seeds: Ints, rng: np.random.Generator) -> Ints:
    """For each seed, a row of its cluster, itself included."""
    sizes = np.bincount(clusters)
    firsts, own = sizes.cumsum() - sizes, clusters[seeds]
    return clusters.argsort(kind="stable")[firsts[own] + rng.integers(sizes[own])]
