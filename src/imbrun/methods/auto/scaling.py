"""Rows on a common scale and without missing values. No label is used."""

from typing import NamedTuple

import numpy as np
from scipy.special import ndtri

from imbrun.arrays import Floats, Ints, Mask
from imbrun.methods.imputers.em import EMImputer

#: Means, ranks, covariances and the like come from at most this many rows.
_SAMPLE_ROWS = 5000
#: Two categories of a one-hot block are this far apart in each of their columns.
_FLAG_GAP = 1.5
#: A row is an outlier if over half of its numbers are this many deviations from their means.
_OUTLYING = 2.0
#: The Gaussian's cost grows with the cube of the columns. With more, the mean fills a value.
_MOST_IMPUTED = 300
#: No scaled value goes beyond this, so that squares and sums stay finite.
_FARTHEST = 1e100


class Rows(NamedTuple):
    """Some rows in each form that a member reads."""

    #: Standardised, with long tails drawn in and missing values filled.
    scaled: Floats
    #: The same, but as the normal scores of their ranks.
    ranked: Floats
    #: Which values were missing.
    missing: Mask

    def take(self, rows: Ints | Mask | slice) -> "Rows":
        """Only these rows."""
        return Rows(self.scaled[rows], self.ranked[rows], self.missing[rows])


class Scaling:
    """What turns raw rows into `Rows`. It is fitted without the outliers.

    Attributes
    ----------
    is_number : ndarray of shape (n_features,)
        Whether a column has more than two values. The others are flags, such as one-hot columns.
    sample : Rows
        The rows that it was fitted to, in random order.
    """

    def __init__(self, X: Floats, rng: np.random.Generator) -> None:
        # The extremes come from all rows, since a sample can miss a rare flag.
        low, high = np.nan_to_num(np.fmin.reduce(X)), np.nan_to_num(np.fmax.reduce(X))
        self.is_number = ((low < X) & (high > X)).any(axis=0)
        self._unit = np.where(high > low, np.maximum(np.abs(low), np.abs(high)), np.inf)
        span = np.where(high > low, high / self._unit - low / self._unit, 1.0)

        sample = X[rng.permutation(len(X))[:_SAMPLE_ROWS]]
        sample = sample[~_outliers(sample[:, self.is_number] / self._unit[self.is_number])]
        values = sample / self._unit
        self._centre, deviation = _moments(_winsorised(values))
        flag_centre, plain_deviation = _moments(values)
        is_flat = deviation <= 1e-9 * plain_deviation + 1e-15 * np.abs(self._centre)
        deviation = np.where(is_flat, plain_deviation, deviation)
        self._centre = np.where(self.is_number, self._centre, flag_centre)
        self._scale = np.where(self.is_number & (deviation > 0), deviation, span / _FLAG_GAP)

        scaled = self._standardise(sample)
        self._imputer = None
        if X.shape[1] <= _MOST_IMPUTED:
            self._imputer = EMImputer(max_iter=10 if np.isnan(scaled).any() else 1, tol=0.01).fit(
                scaled
            )
        self._ranks = {
            column: _normal_scores(values)
            for column, values in enumerate(self._fill(scaled).T)
            if self.is_number[column]
        }
        self.sample = self.transform(sample)

    def transform(self, X: Floats) -> Rows:
        """Each row on its own."""
        scaled = self._fill(self._standardise(X))
        ranked = scaled.copy()
        for column, (values, scores) in self._ranks.items():
            ranked[:, column] = np.interp(scaled[:, column], values, scores)
        return Rows(scaled, ranked, np.isnan(X))

    def _standardise(self, X: Floats) -> Floats:
        with np.errstate(over="ignore"):
            deviations = (X / self._unit - self._centre) / self._scale
        # This is nearly straight within two deviations, and logarithmic beyond. Unlike clipping,
        # it keeps the order of the extreme values, among which a rare class often lies.
        return 2 * np.arcsinh(deviations.clip(-_FARTHEST, _FARTHEST) / 2)

    def _fill(self, scaled: Floats) -> Floats:
        if not np.isnan(scaled).any():
            return scaled
        return self._imputer.transform(scaled) if self._imputer else np.nan_to_num(scaled)


def _moments(X: Floats) -> tuple[Floats, Floats]:
    """The mean and standard deviation of each column's known values, or 0 if it has none."""
    n_known = np.maximum((~np.isnan(X)).sum(axis=0), 1)
    mean = np.nansum(X, axis=0) / n_known
    return mean, np.sqrt(np.nansum((X - mean) ** 2, axis=0) / n_known)


def _winsorised(X: Floats) -> Floats:
    """Each column clipped to its 2nd and 98th percentiles."""
    ordered, columns = np.sort(X, axis=0), np.arange(X.shape[1])
    n_known = (~np.isnan(X)).sum(axis=0)
    n_clipped = n_known // 50
    return X.clip(ordered[n_clipped, columns], ordered[n_known - 1 - n_clipped, columns])


def _outliers(numbers: Floats) -> Mask:
    """The rows that are far out in most of their columns, and in three at least."""
    mean, deviation = _moments(numbers)
    n_far = (np.abs(numbers - mean) > _OUTLYING * deviation).sum(axis=1)
    is_outlier = (n_far >= 3) & (2 * n_far > (~np.isnan(numbers)).sum(axis=1))
    return is_outlier & (is_outlier.mean() < 0.5)


def _normal_scores(column: Floats) -> tuple[Floats, Floats]:
    """A column's distinct values, and the standardised normal scores of their middle ranks."""
    values, counts = np.unique(column, return_counts=True)
    shares = counts / len(column)
    scores = ndtri(shares.cumsum() - shares / 2)
    scores -= shares @ scores
    return values, scores / (np.sqrt(shares @ scores**2) or 1.0)
