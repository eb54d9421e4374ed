"""The RBF SVM that `EvidenceSVM` fits some fifty times, mostly on few rows.

There `SVC` spends longer on checking its input than on solving. Small problems are therefore solved
here by the steps of libsvm (Fan, Chen & Lin 2005), and large ones, which need its bounded cache
and its shrinking, by `SVC`.
"""

from typing import NamedTuple

import numpy as np

from imbrun.arrays import Floats, Ints, Mask
from imbrun.methods.compiled import inlined, kernel
from imbrun.methods.distances import rbf_sums

#: Up to so many rows, the kernel's values take at most 64 MB.
_SMALL = 4096
_TOLERANCE = 1e-3


class SVM(NamedTuple):
    """A fitted RBF SVM. Matrix products give its margins several times as fast as libsvm does."""

    support: Floats
    coefficients: Floats
    intercept: float
    gamma: float

    def margin(self, X: Floats) -> Floats:
        """Above 0 for the positive class."""
        return rbf_sums(X, self.support, self.gamma, self.coefficients) + self.intercept


def biased_svm(X: Floats, positive: Mask) -> SVM:
    """An RBF SVM for which all positives together cost as much as all negatives."""
    gamma = 1 / (X.shape[1] * float(X.var()) or 1)
    costs = np.where(positive, np.count_nonzero(~positive) / np.count_nonzero(positive), 1.0)
    if len(X) > _SMALL:
        from sklearn.svm import SVC

        svm = SVC(gamma=gamma, random_state=0).fit(X, positive, sample_weight=costs)
        return SVM(svm.support_vectors_, svm.dual_coef_[0], svm.intercept_[0], gamma)
    # Ties fall as in libsvm if the negatives come first and have the sign +1.
    order = positive.argsort(kind="stable")
    X, limits = X[order], np.where(positive, -costs, costs)[order]
    weights, intercept = _solve(np.ascontiguousarray(X.T), limits, gamma)
    return SVM(X[weights != 0], -weights[weights != 0], -intercept, gamma)


@kernel
def _solve(columns: Floats, limits: Floats, gamma: float) -> tuple[Floats, float]:
    """Each row's weight, between 0 and its signed limit, and the intercept.

    A step moves weight to the row with the highest residual that can take some, from the row for
    which that gains most.
    """
    n = len(limits)
    weights, residuals = np.zeros(n), np.sign(limits)
    lines, places = np.empty((n, n), np.float32), np.full(n + 1, -1)
    while True:
        i, top, bottom = 0, -np.inf, np.inf
        for row in range(n):
            if weights[row] < max(limits[row], 0) and residuals[row] >= top:
                i, top = row, residuals[row]
        to_i = _line(columns, i, gamma, lines, places)
        j, best = 0, 0.0
        for row in range(n):
            if weights[row] > min(limits[row], 0):
                bottom = min(bottom, residuals[row])
                gain = max(top - residuals[row], 0) ** 2 / _curvature(to_i[row])
                if gain >= best:
                    j, best = row, gain
        if not top - bottom >= _TOLERANCE:
            break
        to_j = _line(columns, j, gamma, lines, places)
        high, low = max(limits[i], 0), min(limits[j], 0)
        step = min((top - residuals[j]) / _curvature(to_i[j]), high - weights[i], weights[j] - low)
        weights[i] = high if step == high - weights[i] else weights[i] + step
        weights[j] = low if step == weights[j] - low else weights[j] - step
        for row in range(n):
            residuals[row] -= step * to_i[row] - step * to_j[row]

    total, n_free = 0.0, 0
    for row in range(n):
        if 0 != weights[row] != limits[row]:
            total, n_free = total + residuals[row], n_free + 1
    return weights, total / n_free if n_free else (top + bottom) / 2


@inlined
def _curvature(similarity: float) -> float:
    return max(2 - 2 * similarity, 1e-12)


@kernel
def _line(columns: Floats, i: int, gamma: float, lines: Floats, places: Ints) -> Floats:
    """The kernel between row `i` and all rows, computed once. The last place is the last used."""
    if places[i] < 0:
        places[i] = places[-1] = places[-1] + 1
        squares = np.zeros(len(lines))
        for f in range(len(columns)):
            own = columns[f, i]
            for row in range(len(squares)):
                squares[row] += (columns[f, row] - own) ** 2
        for row in range(len(squares)):
            lines[places[i], row] = np.exp(-gamma * squares[row])
    return lines[places[i]]
