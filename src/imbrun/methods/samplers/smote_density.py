"""SMOTE-density, the third stage of S2MAID."""

from typing import ClassVar

import numpy as np

from imbrun.arrays import Floats, Ints
from imbrun.methods.distances import mean_distance, squared_distances
from imbrun.methods.parameters import parameters
from imbrun.methods.samplers.smote import SMOTE, Pairs


@parameters
class SMOTEDensity(SMOTE):
    """SMOTE from the sparse rows of a class (Wang & Duan 2017; Zhao & Liu 2019, Algorithm 3).

    A row's density is the number of rows of its class within a radius, which is the mean distance
    between two rows of that class. The seeds are the rows of less than mean density, or all rows if
    they are equally dense.

    Notes
    -----
    We follow Wang & Duan where Zhao & Liu's text differs. It prints the factor of the mean distance
    upside down, adds a distance where the difference of two rows is meant, and in one sentence
    calls the seeds dense.

    References
    ----------
    .. [1] Wang & Duan (2017), the paper of DS-SMOTE.
    .. [2] Zhao & Liu (2019). "Semi-supervised classification based mixed sampling for imbalanced
       data". Open Physics 17(1). doi:10.1515/phys-2019-0103.

    Examples
    --------
    >>> from imbrun.methods import SMOTEDensity
    >>> X, y = [[0], [1], [2], [3], [4]], [0, 0, 0, 1, 1]
    >>> X_new, y_new = SMOTEDensity(random_state=0).fit_resample(X, y)
    >>> y_new
    [0, 0, 0, 1, 1, 1]
    """

    quadratic_in: ClassVar[dict[str, int]] = {"minority rows": 100_000}
    quick_in_few_dimensions = False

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
