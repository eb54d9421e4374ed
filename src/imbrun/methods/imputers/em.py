"""Imputation by one multivariate Gaussian, fitted by expectation-maximisation."""

import numpy as np

from imbrun.arrays import Floats, Mask
from imbrun.methods.compiled import inlined, kernel
from imbrun.methods.imputers.base import Imputer
from imbrun.methods.parameters import Count, NonNegative, parameters

#: Four pivots are swept together, so that the matrix is read and written once for all of them.
_GROUP = 4


@parameters
class EMImputer(Imputer):
    """Fill missing values with their expected values in a Gaussian (Dempster, Laird & Rubin 1977).

    One multivariate Gaussian is fitted to the standardised columns by expectation-maximisation.

    Parameters
    ----------
    max_iter : int >= 1, default=50
        The largest number of iterations.
    tol : float >= 0, default=0.001
        Fitting stops when the filled values move by less than this many standard deviations, as a
        root mean square.

    Attributes
    ----------
    scale_ : ndarray of shape (n_observed,)
        The standard deviation of each observed column, or 1 for a constant one.
    mean_ : ndarray of shape (n_observed,)
        The Gaussian's mean, in standardised units.
    precision_ : ndarray of shape (n_observed, n_observed)
        The inverse of its covariance.
    n_iter_ : int
        The number of iterations that were run.

    Notes
    -----
    Unlike in the textbook form, the covariance is shrunk towards the identity, so that it can be
    inverted however few the rows are. The identity's weight is n_features / (2 n_samples), kept
    between 0.01 and 0.5.

    References
    ----------
    .. [1] Dempster, Laird & Rubin (1977). "Maximum likelihood from incomplete data via the EM
       algorithm". Journal of the Royal Statistical Society, Series B 39(1), 1-38.

    Examples
    --------
    >>> import numpy as np
    >>> from imbrun.methods import EMImputer
    >>> X = [[x, 2 * x] for x in range(50)]
    >>> EMImputer().fit(X).transform([[10, np.nan]]).round().tolist()
    [[10.0, 21.0]]
    """

    max_iter: Count = 50
    tol: NonNegative = 1e-3

    def _fit(self, X: Floats) -> None:
        n_rows, n_features = X.shape
        deviations = np.nanstd(X, axis=0)
        self.scale_ = np.where(deviations > 1e-14 * np.abs(self.statistics_), deviations, 1.0)
        rows, missing = (X - self.statistics_) / self.scale_, np.isnan(X)
        shrinkage = min(max(n_features / (2 * n_rows), 0.01), 0.5)
        self.mean_, self.precision_ = np.zeros(n_features), np.eye(n_features)
        # With the identity as covariance, the first E step needs no solving.
        filled, spread = (
            np.where(missing, 0.0, rows),
            np.diag(missing.sum(axis=0, dtype=np.float64)),
        )
        change = np.inf
        for done in range(self.max_iter):
            self.n_iter_ = done + 1
            if done:
                before, (filled, spread) = filled, self._expect(rows, missing)
                change = np.sqrt(((filled - before) ** 2).sum() / max(missing.sum(), 1))
            self.mean_ = filled.mean(axis=0)
            centred = filled - self.mean_
            covariance = (1 - shrinkage) * (centred.T @ centred + spread) / n_rows
            self.precision_ = np.linalg.inv(covariance + shrinkage * np.eye(n_features))
            if change < self.tol:
                break

    def _estimate(self, X: Floats) -> Floats:
        filled, _ = self._expect((X - self.statistics_) / self.scale_, np.isnan(X))
        return filled * self.scale_ + self.statistics_

    def _expect(self, rows: Floats, missing: Mask) -> tuple[Floats, Floats]:
        """The completed rows, and the sum of their conditional covariances."""
        residuals = np.where(missing, 0.0, rows - self.mean_)
        spread = _condition(self.precision_, missing, residuals @ self.precision_, residuals)
        return residuals + self.mean_, spread + np.tril(spread, -1).T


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
