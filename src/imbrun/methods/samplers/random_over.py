"""Random oversampling."""

import numpy as np

from imbrun.arrays import Floats, Ints
from imbrun.methods.parameters import parameters
from imbrun.methods.samplers.base import OverSampler


@parameters
class RandomOver(OverSampler):
    """Copies of rows of the smaller classes, drawn with replacement.

    >>> RandomOver().fit_resample([[1], [2], [3], [9]], [0, 0, 0, 1])
    ([[1.0], [2.0], [3.0], [9.0], [9.0], [9.0]], [0, 0, 0, 1, 1, 1])
    """

    takes_holes = True

    def _new_rows(
        self, X: Floats, y: Ints, label: int, n_new: int, rng: np.random.Generator
    ) -> Floats:
        return X[rng.choice(np.flatnonzero(y == label), n_new)]
