"""Distances between all pairs of rows, a block at a time, so that memory stays bounded."""

from collections.abc import Iterator

import numpy as np

from imbrun.arrays import Floats

_BLOCK_VALUES = 2**17


class Reference:
    """Rows that are prepared once, for measuring others against them many times."""

    def __init__(self, rows: Floats) -> None:
        self._centre = rows.mean(axis=0, dtype=np.float64)
        right = _with_norms(rows - self._centre)
        # (a, |a|², 1) · (-2b, 1, |b|²) = |a - b|², so one matrix product gives a block.
        self._right = np.vstack([-2 * right[:, :-2].T, right[:, -1], right[:, -2]])
        self._step = max(16, _BLOCK_VALUES // len(rows))

    def squared_distances(self, rows: Floats) -> Iterator[Floats]:
        """For consecutive blocks of `rows`, their squared distances to every reference row."""
        left = _with_norms(rows - self._centre)
        for start in range(0, len(rows), self._step):
            block = left[start : start + self._step] @ self._right
            yield np.abs(block, out=block)


def squared_distances(rows: Floats, reference: Floats) -> Iterator[Floats]:
    """For consecutive blocks of `rows`, their squared distances to every row of `reference`."""
    return Reference(reference).squared_distances(rows)


def _with_norms(X: Floats) -> Floats:
    return np.column_stack([X, np.einsum("ij,ij->i", X, X), np.ones(len(X))])


def mean_distance(rows: Floats) -> float:
    """The mean distance between two different rows."""
    total = sum(np.sqrt(block).sum() for block in squared_distances(rows, rows))
    return float(total) / (len(rows) * (len(rows) - 1))
