"""SMOTE-density, the third stage of S2MAID."""

import numpy as np

from imbrun.arrays import Floats, Ints
from imbrun.methods.distances import mean_distance, squared_distances
from imbrun.methods.parameters import parameters
from imbrun.methods.samplers.smote import SMOTE, Pairs


@parameters
class SMOTEDensity(SMOTE):
    """SMOTE from the sparse rows of a class (Wang & Duan 2017; Zhao & Liu 2019, Algorithm 3).

    A row's density is the number of rows of its class within the mean distance between two of
    them. Seeds are the rows of less than mean density, or all rows if there is none.

    Zhao & Liu print the factor of the mean distance upside down, add a scalar distance where a
    difference of rows is meant, and call the seeds dense in one sentence; we follow Wang & Duan.

    >>> X = [[0]] * 6 + [[10], [11], [12], [30]]
    >>> SMOTEDensity().fit_resample(X, [0] * 6 + [1] * 4)[1].count(1)
    6
    """

    def _pairs(self, X: Floats, y: Ints, label: int, n_new: int, rng: np.random.Generator) -> Pairs:
        rows = X[y == label]
        return self._with_neighbours(rows, rng.choice(sparse_rows(rows), n_new), rng)


def sparse_rows(rows: Floats) -> Ints:
    """The rows of less than mean density, or all if they are equally dense."""
    # The slack keeps a distance that equals the mean, as with two rows, inside the radius.
    radius = mean_distance(rows) * (1 + 1e-7)
    density = np.concatenate(
        [(block <= radius**2).sum(axis=1) for block in squared_distances(rows, rows)]
    )
    sparse = np.flatnonzero(density < density.mean())
    return sparse if len(sparse) else np.arange(len(rows))
