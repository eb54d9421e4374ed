"""Imputation from the nearest rows."""

import numpy as np

from imbrun.arrays import Floats, Ints, Mask
from imbrun.methods.compiled import kernel
from imbrun.methods.imputers.base import Imputer
from imbrun.methods.parameters import Count, parameters

_ROWS, _DONORS = 256, 1024


@parameters
class KNNImputer(Imputer):
    """The mean of the nearest training rows that have the value (Troyanskaya et al. 2001).

    It gives the values of scikit-learn's `KNNImputer` with uniform weights, except that ties go
    to the first row. Distance is the mean squared difference over the features that both rows have.

    >>> X = [[0, 10], [1, 20], [9, 90]]
    >>> KNNImputer(n_neighbors=2).fit(X).transform([[0.2, np.nan]]).tolist()
    [[0.2, 15.0]]
    """

    n_neighbors: Count = 5

    def _fit(self, X: Floats) -> None:
        self.donors_ = X

    def _estimate(self, X: Floats) -> Floats:
        """Screen all pairs in single precision, block by block, and measure the close ones."""
        donors, k = self.donors_, self.n_neighbors
        unit = np.nanmax(np.abs(donors - self.statistics_)) or 1.0
        # Shrinking the squares by more than the rounding error makes the screen a lower bound.
        keep = 1 - 4e-7 * (X.shape[1] + 2)
        centred, has = self._centred(donors, unit)
        right = np.hstack([has, -2 * centred, keep * centred**2])
        estimates = np.empty(X.shape)
        for start in range(0, len(X), _ROWS):
            rows = X[start : start + _ROWS]
            centred, present = self._centred(rows, unit)
            left = np.hstack([keep * centred**2, centred, present])
            distances, values = np.full((*rows.shape, k), np.inf), np.zeros((*rows.shape, k))
            for first in range(0, len(donors), _DONORS):
                part = slice(first, first + _DONORS)
                screen = left @ right[part].T, present @ has[part].T
                _merge(rows, donors[part], *screen, unit**-2, distances, values)
            n_found = np.isfinite(distances).sum(axis=2)
            means = values.sum(axis=2) / np.maximum(n_found, 1)
            estimates[start : start + _ROWS] = np.where(n_found, means, self.statistics_)
        return estimates

    def _centred(self, X: Floats, unit: float) -> tuple[Floats, Floats]:
        # Clipping can only lower the bound, and keeps the squares of wild rows finite.
        centred = np.nan_to_num((X - self.statistics_) / unit).clip(-1e9, 1e9)
        return centred.astype(np.float32), (~np.isnan(X)).astype(np.float32)


@kernel
def _merge(
    rows: Floats,
    donors: Floats,
    squares: Floats,
    shared: Floats,
    scale: float,
    distances: Floats,
    values: Floats,
) -> None:
    """Let these donors into the sorted list of each hole. `squares` are scaled lower bounds."""
    n_features, last = rows.shape[1], distances.shape[2] - 1
    holes, close = np.empty(n_features, np.int64), np.empty(len(donors), np.bool_)
    for i in range(len(rows)):
        n_holes = 0
        for f in range(n_features):
            holes[n_holes] = f
            n_holes += np.isnan(rows[i, f])
        bound = _bound(distances, i, holes, n_holes) * scale
        _screen(squares, shared, i, np.float32(bound * 1.00001), close)
        for j in range(len(donors)):
            if not close[j] or squares[i, j] > bound * shared[i, j] + 1e-30:
                continue
            distance = 0.0
            for f in range(n_features):
                square = (rows[i, f] - donors[j, f]) ** 2
                distance += square if square == square else 0.0
            distance /= shared[i, j]
            for f in holes[:n_holes]:
                if distance < distances[i, f, last] and not np.isnan(donors[j, f]):
                    at = last
                    while at and distance < distances[i, f, at - 1]:
                        distances[i, f, at] = distances[i, f, at - 1]
                        values[i, f, at] = values[i, f, at - 1]
                        at -= 1
                    distances[i, f, at], values[i, f, at] = distance, donors[j, f]
            bound = _bound(distances, i, holes, n_holes) * scale


@kernel
def _bound(distances: Floats, i: int, holes: Ints, n_holes: int) -> float:
    """The distance beyond which a donor is of no use to any hole of the row."""
    bound = 0.0
    for at in range(n_holes):
        bound = max(bound, distances[i, holes[at], -1])
    return bound


@kernel
def _screen(squares: Floats, shared: Floats, i: int, bound: np.float32, close: Mask) -> None:
    for j in range(len(close)):
        close[j] = (shared[i, j] > 0) & (squares[i, j] <= bound * shared[i, j] + np.float32(1e-30))
