"""Random undersampling as row numbers, for ensembles that draw many times from the same rows."""

import numpy as np

from imbrun.arrays import Ints, Mask
from imbrun.methods.samplers.amounts import Amounts


class Draws:
    """The rows of each class, and how many of them a sample takes.

    A class that `amounts` does not list is always taken whole.

    >>> Draws(np.array([0, 0, 0, 0, 0, 1, 1]), {0: 4}).sizes
    [4, 2]
    """

    def __init__(self, y: Ints, amounts: Amounts, usable: Mask | bool = True) -> None:
        self.amounts = amounts
        self.pools = [np.flatnonzero((y == label) & usable) for label in range(y.max() + 1)]
        self.sizes = [amounts.get(label, len(pool)) for label, pool in enumerate(self.pools)]

    def undersample(self, rng: np.random.Generator, replacement: bool = False) -> Ints:
        """A draw from each class that is too large, and the other classes whole."""
        parts = [
            rng.choice(pool, size, replace=replacement) if size < len(pool) else pool
            for pool, size in zip(self.pools, self.sizes, strict=True)
        ]
        return np.concatenate(parts)

    def bootstrap(self, rng: np.random.Generator) -> Ints:
        """A draw with replacement from every listed class, even one that is not too large."""
        parts = [
            rng.choice(pool, self.amounts[label]) if label in self.amounts else pool
            for label, pool in enumerate(self.pools)
        ]
        return np.concatenate(parts)
