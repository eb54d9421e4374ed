"""Two forms of a Gaussian's covariance, and what each expects of a row's missing values.

Both are built from centred rows and the `spread` that `complete` gave, as

    weight × (centredᵀ centred + spread) + shrinkage × identity.
"""

import numpy as np
from scipy.linalg import solve_triangular

from imbrun.arrays import Floats, Mask
from imbrun.methods.compiled import inlined, kernel

#: Four pivots are swept together, so that the matrix is read and written once for all of them.
_GROUP = 4


class FullCovariance:
    """A matrix of features by features, held as its inverse."""

    def __init__(self, centred: Floats, spread: Floats, weight: float, shrinkage: float) -> None:
        covariance = weight * (centred.T @ centred + spread)
        self.precision = np.linalg.inv(covariance + shrinkage * np.eye(len(covariance)))

    def complete(self, residuals: Floats, missing: Mask) -> Floats:
        """Replace the zeros at the missing places by their expected values.

        Returns the spread: the sum of the rows' conditional covariances.
        """
        spread = _condition(self.precision, missing, residuals @ self.precision, residuals)
        return spread + np.tril(spread, -1).T


class LowRankCovariance:
    """A diagonal plus a matrix whose rank is the number of rows. Its spread is only a diagonal.

    In units of the diagonal's roots, its inverse is I - B Bᵀ, where B has a column for each row.
    """

    def __init__(self, centred: Floats, spread: Floats, weight: float, shrinkage: float) -> None:
        self._units = np.sqrt(weight * spread + shrinkage)
        factors = np.sqrt(weight) * centred / self._units
        root = np.linalg.cholesky(np.eye(len(factors)) + factors @ factors.T)
        self._basis = np.ascontiguousarray(solve_triangular(root, factors, lower=True).T)

    def complete(self, residuals: Floats, missing: Mask) -> Floats:
        """Replace the zeros at the missing places by their expected values.

        Returns the spread: the sum of the rows' conditional variances.
        """
        spread, pulls = np.zeros(len(self._units)), (residuals / self._units) @ self._basis
        for row in np.flatnonzero(missing.any(axis=1)):
            columns = np.flatnonzero(missing[row])
            basis = self._basis[columns]
            gain = _gain(basis)
            residuals[row, columns] = self._units[columns] * (gain @ pulls[row])
            spread[columns] += 1 + np.einsum("ij,ij->i", gain, basis)
        return spread * self._units**2


def _gain(B: Floats) -> Floats:
    """(I - B Bᵀ)⁻¹ B, which equals B (I - Bᵀ B)⁻¹, by the smaller of the two inverses."""
    height, width = B.shape
    if height < width:
        return np.linalg.inv(np.eye(height) - B @ B.T) @ B
    return B @ np.linalg.inv(np.eye(width) - B.T @ B)


@kernel
def _condition(precision: Floats, missing: Mask, pulls: Floats, residuals: Floats) -> Floats:
    """Set each row's missing values m to -C pulls[m], with C = (precision[m, m])⁻¹.

    Returns the lower triangle of the sum of C.
    """
    n_features = len(precision)
    spread, columns = np.zeros((n_features, n_features)), np.empty(n_features, np.uint64)
    width = _padded(n_features)
    block = np.zeros((width, width))
    lines, factors = np.zeros((_GROUP, width)), np.zeros((_GROUP, width))
    for i in range(len(missing)):
        n = 0
        for f in range(n_features):
            columns[n] = f
            n += missing[i, f]
        # The matrices are symmetric, and only their lower triangles are kept right.
        for a in range(n):
            for b in range(a + 1):
                block[a, b] = precision[columns[a], columns[b]]
        _sweep(block, n, lines, factors)
        for a in range(n):
            own, pull = columns[a], pulls[i, columns[a]]
            variance = 2 - block[a, a]
            spread[own, own] += variance
            residuals[i, own] = -variance * pull
            total = 0.0
            for b in range(a):
                spread[own, columns[b]] -= block[a, b]
                residuals[i, columns[b]] += block[a, b] * pull
                total += block[a, b] * pulls[i, columns[b]]
            residuals[i, own] += total
    return spread


@inlined
def _sweep(block: Floats, n: int, lines: Floats, factors: Floats) -> None:
    """Turn the first n rows and columns, A, into 2I - A⁻¹.

    Sweeping the pivot d subtracts u uᵀ / d, where u is the pivot's line with d - 1 in its place.
    """
    for first in range(0, n, _GROUP):
        factors[:, :n] = 0
        for p in range(first, min(first + _GROUP, n)):
            q = p - first
            for b in range(n):
                lines[q, b] = block[max(p, b), min(p, b)]
            for earlier in range(q):
                factor = factors[earlier, p]
                for b in range(_padded(n)):
                    lines[q, b] -= factor * lines[earlier, b]
            inverse = 1 / lines[q, p]
            lines[q, p] -= 1
            for b in range(n):
                factors[q, b] = lines[q, b] * inverse
        for a in range(n):
            f0, f1, f2, f3 = factors[0, a], factors[1, a], factors[2, a], factors[3, a]
            for b in range(_padded(a + 1)):
                first_two = f0 * lines[0, b] + f1 * lines[1, b]
                block[a, b] -= first_two + (f2 * lines[2, b] + f3 * lines[3, b])


@inlined
def _padded(n: int) -> int:
    """A whole number of vector registers, which spares a short loop its scalar remainder."""
    return (n + 7) // 8 * 8
