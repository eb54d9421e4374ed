"""Categories to one-hot columns, as the training rows define them."""

import numpy as np

from imbrun.arrays import Floats, Mask


class Encoding:
    """Numbers first, then a block of 0s and 1s for each categorical feature.

    A feature that the training rows never show is left out. A hole is a block of holes, and a
    category that training never saw is a block of zeros.
    """

    def __init__(self, X_train: Floats, categorical: Mask) -> None:
        observed = ~np.isnan(X_train).all(axis=0)
        self._numbers = np.flatnonzero(observed & ~categorical)
        self.n_numbers = self.width = len(self._numbers)
        self._blocks: list[tuple[int, Floats, slice]] = []
        for feature in np.flatnonzero(observed & categorical).tolist():
            column = X_train[:, feature]
            levels, counts = np.unique(column[~np.isnan(column)], return_counts=True)
            # With the commonest first, a tie in `snap` goes to it.
            levels = levels[np.argsort(-counts, kind="stable")]
            self._blocks.append((feature, levels, slice(self.width, self.width + len(levels))))
            self.width += len(levels)

    def transform(self, X: Floats) -> Floats:
        """The encoded rows."""
        encoded = np.empty((len(X), self.width))
        encoded[:, : self.n_numbers] = X[:, self._numbers]
        for feature, levels, block in self._blocks:
            column = X[:, [feature]]
            encoded[:, block] = np.where(np.isnan(column), np.nan, column == levels)
        return encoded

    def snap(self, X: Floats, holes: Mask | None = None) -> None:
        """Turn each block, or each block that had `holes`, into its one nearest category."""
        for _, levels, block in self._blocks:
            rows = ~np.isnan(X[:, block.start]) if holes is None else holes[:, block.start]
            X[rows, block] = X[rows, block].argmax(axis=1)[:, None] == np.arange(len(levels))
