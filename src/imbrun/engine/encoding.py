"""Categories to one-hot columns, as the training rows define them."""

import numpy as np

from imbrun.arrays import MOST_CATEGORIES, Floats, Ints, Mask


class Encoding:
    """Numbers first, then a block of 0s and 1s for each categorical feature.

    A feature that the training rows never show is left out, and a missing value is a block of
    NaN. Beyond the `MOST_CATEGORIES` most frequent, categories share the block's last column, with
    those that training never saw. In a block without that column, these are all zeros.
    """

    def __init__(self, X_train: Floats, categorical: Mask) -> None:
        observed = ~np.isnan(X_train).all(axis=0)
        self._numbers = np.flatnonzero(observed & ~categorical)
        self._blocks: list[tuple[int, Floats, slice]] = []
        self._n_flags = 0
        for feature in np.flatnonzero(observed & categorical).tolist():
            column = X_train[:, feature]
            levels, counts = np.unique(column[~np.isnan(column)], return_counts=True)
            # With the commonest first, a tie in `snap` goes to it.
            levels = levels[np.argsort(-counts, kind="stable")]
            start = self._n_flags
            self._n_flags += min(len(levels), MOST_CATEGORIES + 1)
            self._blocks.append((feature, levels[:MOST_CATEGORIES], slice(start, self._n_flags)))
        self.width = len(self._numbers) + self._n_flags

    def numbers(self, X: Floats) -> Floats:
        """A copy of the columns of numbers."""
        return X.take(self._numbers, axis=1)

    def join(self, numbers: Floats, X: Floats) -> Floats:
        """The encoded rows of `X`, whose numbers a scaler may have made more or fewer."""
        if not self._blocks:
            return numbers
        encoded = np.empty((len(X), numbers.shape[1] + self._n_flags))
        encoded[:, : -self._n_flags], flags = numbers, encoded[:, -self._n_flags :]
        for feature, levels, block in self._blocks:
            column = X[:, [feature]]
            is_level = column == levels
            if block.stop - block.start > len(levels):
                is_level = np.column_stack([is_level, ~is_level.any(axis=1)])
            flags[:, block] = np.where(np.isnan(column), np.nan, is_level)
        return encoded

    def snap(self, X: Floats, missing: Mask | None = None) -> None:
        """Turn each block, or each block that was `missing`, into its one nearest category."""
        flags = X[:, -self._n_flags :]
        for _, _, block in self._blocks:
            first, places = block.start - self._n_flags, range(block.stop - block.start)
            rows = ~np.isnan(X[:, first]) if missing is None else missing[:, first]
            flags[rows, block] = flags[rows, block].argmax(axis=1)[:, None] == places

    def sources(self) -> Ints:
        """The feature behind each encoded column."""
        flags = [np.full(block.stop - block.start, feature) for feature, _, block in self._blocks]
        return np.concatenate([self._numbers, *flags])
