"""Distances between all pairs of rows, a block at a time, so that memory stays bounded."""

from collections.abc import Iterator

import numpy as np

from imbrun.arrays import Floats

_BLOCK_VALUES = 2**17


def squared_distances(rows: Floats, reference: Floats) -> Iterator[Floats]:
    """For consecutive blocks of `rows`, their squared distances to every row of `reference`."""
    centre = reference.mean(axis=0, dtype=np.float64)
    left, right = _with_norms(rows - centre), _with_norms(reference - centre)
    # (a, |a|², 1) · (-2b, 1, |b|²) = |a - b|², so one matrix product gives a block.
    right = np.vstack([-2 * right[:, :-2].T, right[:, -1], right[:, -2]])
    step = max(16, _BLOCK_VALUES // len(reference))
    for start in range(0, len(rows), step):
        block = left[start : start + step] @ right
        yield np.abs(block, out=block)


def _with_norms(X: Floats) -> Floats:
    return np.column_stack([X, np.einsum("ij,ij->i", X, X), np.ones(len(X))])


def mean_distance(rows: Floats) -> float:
    """The mean distance between two different rows."""
    total = sum(np.sqrt(block).sum() for block in squared_distances(rows, rows))
    return float(total) / (len(rows) * (len(rows) - 1))
