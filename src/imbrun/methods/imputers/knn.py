"""Imputation from the nearest rows."""

from typing import ClassVar

import numpy as np

from imbrun.arrays import Floats, Ints
from imbrun.methods.compiled import inlined, kernel
from imbrun.methods.imputers.base import Imputer
from imbrun.methods.parameters import Count, parameters

_ROWS, _DONORS = 128, 4096
#: Fewer rows are filled at once if their lists of donors would be longer than this in all.
_LISTED = 2**21
#: Donors are divided into groups, so that finding the next nearest one means searching only one.
_GROUPS = 64
_NEVER = np.float32(np.inf)


@parameters
class KNNImputer(Imputer):
    """The mean of the nearest training rows that have the value (Troyanskaya et al. 2001).

    The distance between two rows is their mean squared difference over the features that both have.

    Parameters
    ----------
    n_neighbors : int >= 1, default=5
        The number of rows whose values are averaged.

    Attributes
    ----------
    donors_ : ndarray of shape (n_samples, n_observed)
        The training rows.

    Notes
    -----
    It gives the values of scikit-learn's `KNNImputer` with uniform weights, except that of equally
    near rows the first wins.

    References
    ----------
    .. [1] Troyanskaya et al. (2001). "Missing value estimation methods for DNA microarrays".
       Bioinformatics 17(6), 520-525.

    Examples
    --------
    >>> import numpy as np
    >>> from imbrun.methods import KNNImputer
    >>> X = [[0, 10], [1, 20], [9, 90]]
    >>> KNNImputer(n_neighbors=2).fit(X).transform([[0.2, np.nan]]).tolist()
    [[0.2, 15.0]]
    """

    quadratic_in: ClassVar[dict[str, int]] = {"rows": 130_000}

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
        estimates = np.tile(self.statistics_, (len(X), 1))
        step = min(_ROWS, _LISTED // (X.shape[1] * k) + 1)
        for start in range(0, len(X), step):
            rows = X[start : start + step]
            centred, present = self._centred(rows, unit)
            left = np.hstack([keep * centred**2, centred, present])
            distances, found = np.full((*rows.shape, k), np.inf), np.zeros((*rows.shape, k), int)
            for first in range(0, len(donors), _DONORS):
                part = slice(first, first + _DONORS)
                screen = left @ right[part].T, present @ has[part].T
                _merge(rows, donors, first, *screen, unit**-2, distances, found)
            i, f = np.isfinite(distances[:, :, 0]).nonzero()
            values, real = donors[found[i, f], f[:, None]], np.isfinite(distances[i, f])
            estimates[start + i, f] = values.mean(axis=1, where=real)
        return estimates

    def _centred(self, X: Floats, unit: float) -> tuple[Floats, Floats]:
        # Clipping can only lower the bound, and keeps the squares of wild rows finite.
        centred = np.nan_to_num((X - self.statistics_) / unit).clip(-1e9, 1e9)
        return centred.astype(np.float32), (~np.isnan(X)).astype(np.float32)


@kernel
def _merge(
    rows: Floats,
    donors: Floats,
    first: int,
    squares: Floats,
    shared: Floats,
    scale: float,
    distances: Floats,
    found: Ints,
) -> None:
    """Insert the donors from `first` on into the sorted list of each missing value.

    `squares` are scaled lower bounds of the sums over the `shared` features.
    """
    n_features, n_donors = rows.shape[1], squares.shape[1]
    missing, nearest = np.empty(n_features, np.uint64), np.empty(_GROUPS, np.float32)
    rough = np.full((n_donors // _GROUPS + 1) * _GROUPS, _NEVER)
    groups = rough.reshape(-1, _GROUPS).T
    for i in range(len(rows)):
        n_missing = 0
        for f in range(n_features):
            missing[n_missing] = f
            n_missing += np.isnan(rows[i, f])
        for j in range(n_donors):
            mean = squares[i, j] / shared[i, j]
            rough[j] = mean if shared[i, j] > 0 else _NEVER
        nearest[:] = _NEVER
        for turn in range(groups.shape[1]):
            for group in range(_GROUPS):
                nearest[group] = min(nearest[group], rough[turn * _GROUPS + group])

        # The nearest few mostly fill the whole row. If not, as with a rare column, try them all.
        bound = _bound(distances, i, missing, n_missing, scale)
        for visit in range(_GROUPS + n_donors):
            j = visit - _GROUPS
            if j < 0:
                group = _lowest(nearest)
                if nearest[group] > bound:
                    break
                j = _lowest(groups[group]) * _GROUPS + group
                rough[j] = _NEVER
                nearest[group] = groups[group, _lowest(groups[group])]
            elif rough[j] > bound:
                continue

            donor, distance = first + j, 0.0
            for f in range(n_features):
                square = (rows[i, f] - donors[donor, f]) ** 2
                distance += square if square == square else 0.0
            for at in range(n_missing):
                f = missing[at]
                if not np.isnan(donors[donor, f]):
                    _insert(distances, found, i, f, distance / shared[i, j], donor)
            bound = _bound(distances, i, missing, n_missing, scale)


@inlined
def _bound(distances: Floats, i: int, missing: Ints, n_missing: int, scale: float) -> float:
    """The scaled distance beyond which a donor is of no use to the row. It is below `_NEVER`."""
    bound = 0.0
    for at in range(n_missing):
        bound = max(bound, distances[i, missing[at], -1])
    return min(bound * scale * 1.00001 + 1e-30, 1e38)


@inlined
def _lowest(values: Floats) -> int:
    place, lowest = 0, _NEVER
    for at in range(len(values)):
        if values[at] < lowest:
            place, lowest = at, values[at]
    return place


@inlined
def _insert(distances: Floats, found: Ints, i: int, f: int, distance: float, donor: int) -> None:
    at = k = distances.shape[2]
    while at and (distance, donor) < (distances[i, f, at - 1], found[i, f, at - 1]):
        if at < k:
            distances[i, f, at], found[i, f, at] = distances[i, f, at - 1], found[i, f, at - 1]
        at -= 1
    if at < k:
        distances[i, f, at], found[i, f, at] = distance, donor
