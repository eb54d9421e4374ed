"""Random undersampling as row numbers, for ensembles that draw many times from the same rows."""

import numpy as np

from imbrun.arrays import Ints, Mask
from imbrun.methods.samplers.base import whole_rows


class Draws:
    """The rows of each class, and how many of them a balanced sample takes.

    A sample holds the smallest class and, of each other, at most 1/`ratio` times as many rows.

    >>> Draws(np.array([0, 0, 0, 0, 0, 1, 1]), ratio=0.5).sizes
    [4, 2]
    """

    def __init__(self, y: Ints, ratio: float, usable: Mask | bool = True) -> None:
        self.pools = [np.flatnonzero((y == label) & usable) for label in range(y.max() + 1)]
        most = whole_rows(min(len(pool) for pool in self.pools if len(pool)) / ratio)
        self.sizes = [min(len(pool), most) for pool in self.pools]

    def undersample(self, rng: np.random.Generator, replacement: bool = False) -> Ints:
        """A draw from each class that is too large, and the other classes whole."""
        parts = [
            rng.choice(pool, size, replace=replacement) if size < len(pool) else pool
            for pool, size in zip(self.pools, self.sizes, strict=True)
        ]
        return np.concatenate(parts)

    def bootstrap(self, rng: np.random.Generator) -> Ints:
        """A draw with replacement from every class, the smallest too."""
        return np.concatenate(list(map(rng.choice, self.pools, self.sizes)))
