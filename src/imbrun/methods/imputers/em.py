"""Imputation by one multivariate Gaussian, fitted by expectation-maximisation."""

from collections.abc import Mapping
from typing import ClassVar

import numpy as np

from imbrun.arrays import Floats, Mask
from imbrun.methods.imputers.base import Imputer
from imbrun.methods.imputers.gaussians import FullCovariance, LowRankCovariance
from imbrun.methods.parameters import Count, NonNegative, parameters

_MANY_FEATURES = 2000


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
        The inverse of its covariance, unless the table is very wide.
    n_iter_ : int
        The number of iterations that were run.

    Notes
    -----
    Unlike in the textbook form, the covariance is shrunk towards the identity, so that it can be
    inverted however few the rows are. The identity's weight is n_features / (2 n_samples), kept
    between 0.01 and 0.5.

    A very wide table has over 2,000 features, and over twice as many as rows. There the M step adds
    the conditional variances of a row's missing values, but not their covariances. The covariance
    is then a diagonal plus a matrix of low rank, and is never formed. This is recorded in
    `fallbacks_`.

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

    quadratic_in: ClassVar[dict[str, int]] = {"features": 2000}

    max_iter: Count = 50
    tol: NonNegative = 1e-3

    @staticmethod
    def fit_seconds(sizes: Mapping[str, int]) -> float:
        """The rough time of a fit with a fifth of the values missing."""
        n, p = sizes["rows"], sizes["features"]
        if _is_very_wide(n, p):
            return 1e-9 * n**2 * p * min(n, p / 5)
        return 1e-9 * (n * p**2 + (1.5 + n / 400) * p**3)

    def _fit(self, X: Floats) -> None:
        n_rows, n_features = X.shape
        deviations = np.nanstd(X, axis=0)
        self.scale_ = np.where(deviations > 1e-14 * np.abs(self.statistics_), deviations, 1.0)
        rows, missing = (X - self.statistics_) / self.scale_, np.isnan(X)
        shrinkage = min(max(n_features / (2 * n_rows), 0.01), 0.5)
        # With the identity as covariance, the first E step needs no solving.
        filled, spread = np.where(missing, 0.0, rows), missing.sum(axis=0, dtype=np.float64)
        form: type[FullCovariance | LowRankCovariance]
        if _is_very_wide(n_rows, n_features):
            form = LowRankCovariance
            self.fallbacks_.append(
                "the table was very wide, so covariances among a row's missing values were left out"
            )
        else:
            form, spread = FullCovariance, np.diag(spread)
        change = np.inf
        for done in range(self.max_iter):
            self.n_iter_ = done + 1
            if done:
                before, (filled, spread) = filled, self._expect(rows, missing)
                change = np.sqrt(((filled - before) ** 2).sum() / max(missing.sum(), 1))
            self.mean_ = filled.mean(axis=0)
            weight = (1 - shrinkage) / n_rows
            self._covariance = form(filled - self.mean_, spread, weight, shrinkage)
            if change < self.tol:
                break

    @property
    def precision_(self) -> Floats:
        """The inverse of the covariance."""
        if isinstance(self._covariance, LowRankCovariance):
            raise AttributeError("The table was too wide for `precision_` to be formed.")
        return self._covariance.precision

    def _estimate(self, X: Floats) -> Floats:
        filled, _ = self._expect((X - self.statistics_) / self.scale_, np.isnan(X))
        return filled * self.scale_ + self.statistics_

    def _expect(self, rows: Floats, missing: Mask) -> tuple[Floats, Floats]:
        """The completed rows, and the spread of their missing values."""
        residuals = np.where(missing, 0.0, rows - self.mean_)
        spread = self._covariance.complete(residuals, missing)
        return residuals + self.mean_, spread


def _is_very_wide(n_rows: int, n_features: int) -> bool:
    return n_features > max(_MANY_FEATURES, 2 * n_rows)
