"""Random undersampling."""

import numpy as np

from imbrun.arrays import Floats, Ints
from imbrun.methods.parameters import Seed, Share, generator, parameters
from imbrun.methods.samplers.base import UnderSampler, whole_rows


@parameters
class RandomUnder(UnderSampler):
    """A random part of each larger class, so that the smallest is `ratio` times its size.

    >>> RandomUnder().fit_resample([[1], [2], [3], [9]], [0, 0, 0, 1])[1]
    [0, 1]
    """

    takes_holes = True

    ratio: Share = 1.0
    random_state: Seed = None

    def _kept_rows(self, X: Floats, y: Ints) -> Ints:
        rng = generator(self.random_state)
        counts = np.bincount(y)
        most = whole_rows(counts.min() / self.ratio)
        kept = [rng.permutation(np.flatnonzero(y == label))[:most] for label in range(len(counts))]
        return np.sort(np.concatenate(kept))
