"""Imputation by one multivariate Gaussian, fitted by expectation-maximisation."""

import numpy as np

from imbrun.arrays import Floats, Mask
from imbrun.methods.compiled import kernel
from imbrun.methods.imputers.base import Imputer
from imbrun.methods.parameters import Count, NonNegative, parameters


@parameters
class EMImputer(Imputer):
    """The mean of a row's holes given its values, in a Gaussian (Dempster, Laird & Rubin 1977).

    The covariance of the standardised columns is shrunk towards the identity by d/2n, kept within
    0.01 and 0.5. Fitting stops when the filled cells move by less than `tol` deviations.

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
        rows, holes = (X - self.statistics_) / self.scale_, np.isnan(X)
        shrinkage = min(max(n_features / (2 * n_rows), 0.01), 0.5)
        self.mean_, self.precision_ = np.zeros(n_features), np.eye(n_features)
        # With the identity as covariance, the first E step needs no solving.
        filled, spread = np.where(holes, 0.0, rows), np.diag(holes.sum(axis=0) * 1.0)
        change = np.inf
        for done in range(self.max_iter):
            self.n_iter_ = done + 1
            if done:
                before, (filled, spread) = filled, self._expect(rows, holes)
                change = np.sqrt(((filled - before) ** 2).sum() / max(holes.sum(), 1))
            self.mean_ = filled.mean(axis=0)
            centred = filled - self.mean_
            covariance = (1 - shrinkage) * (centred.T @ centred + spread) / n_rows
            self.precision_ = np.linalg.inv(covariance + shrinkage * np.eye(n_features))
            if change < self.tol:
                break

    def _estimate(self, X: Floats) -> Floats:
        filled, _ = self._expect((X - self.statistics_) / self.scale_, np.isnan(X))
        return filled * self.scale_ + self.statistics_

    def _expect(self, rows: Floats, holes: Mask) -> tuple[Floats, Floats]:
        """The completed rows, and the sum of their conditional covariances."""
        residuals = np.where(holes, 0.0, rows - self.mean_)
        spread = _condition(self.precision_, holes, residuals @ self.precision_, residuals)
        return residuals + self.mean_, spread


@kernel
def _condition(precision: Floats, holes: Mask, pulls: Floats, residuals: Floats) -> Floats:
    """Set each row's holes m to -C pulls[m], with C = (precision[m, m])⁻¹; return the sum of C."""
    n_features = len(precision)
    spread, missing = np.zeros((n_features, n_features)), np.empty(n_features, np.uint64)
    # Rows of a whole number of vector registers spare each short loop its scalar remainder.
    block, pivot_row = np.zeros((n_features, n_features + 16)), np.zeros(n_features + 16)
    for i in range(len(holes)):
        n = 0
        for f in range(n_features):
            missing[n] = f
            n += holes[i, f]
        for a in range(n):
            for b in range(n):
                block[a, b] = precision[missing[a], missing[b]]
        # Sweeping every pivot turns a symmetric matrix into minus its inverse. Only the lower
        # triangle is kept right.
        for p in range(n):
            inverse = 1 / block[p, p]
            for b in range(n):
                pivot_row[b] = block[p, b] if b <= p else block[b, p]
            for a in range(n):
                factor = pivot_row[a] * inverse
                for b in range((a + 16) // 16 * 16):
                    block[a, b] -= factor * pivot_row[b]
            for b in range(n):
                block[max(p, b), min(p, b)] = pivot_row[b] * inverse
            block[p, p] = -inverse
        for a in range(n):
            for b in range(n):
                entry = block[max(a, b), min(a, b)]
                residuals[i, missing[a]] += entry * pulls[i, missing[b]]
                spread[missing[a], missing[b]] -= entry
    return spread
