"""Imputation by a non-negative matrix factorisation that ignores the missing values."""

from __future__ import annotations

import numpy as np
from numpy.typing import ArrayLike

from imbrun.arrays import Floats
from imbrun.methods.imputers.base import Imputer
from imbrun.methods.inputs import unseen_rows
from imbrun.methods.parameters import Count, NonNegative, Seed, generator, parameters

_BLOCK_VALUES = 2**15
#: A factor that decays further would reach the subnormal numbers, whose arithmetic is slow.
_LEAST = 1e-18


@parameters
class NMFImputer(Imputer):
    """Fill missing values from a non-negative matrix factorisation WH (Lee & Seung 2001).

    Columns are scaled to the range 0 to 1, and WH is fitted to the observed values. `fit_transform`
    fills the training rows from their fitted W. `transform` keeps H and fits a new W.

    Parameters
    ----------
    n_components : int >= 1 or None, default=None
        The rank. None means half the number of features or rows, whichever is less, and at most 10.
    alpha : float >= 0, default=0.3
        The weight of the penalty |W|² + |H|².
    max_iter : int >= 1, default=200
        The number of multiplicative updates.

    Attributes
    ----------
    weights_ : ndarray of shape (n_samples, rank)
        W, for the training rows.
    components_ : ndarray of shape (rank, n_observed)
        H.
    low_, range_ : ndarray of shape (n_observed,)
        The minimum and the range of each observed column.
    start_ : float
        The value from which W starts for unseen rows.
    n_iter_ : int
        The number of updates that were run, which is `max_iter`.

    Notes
    -----
    The paper's updates are for a complete matrix. We add the penalty and a mask for the missing
    values, which scikit-learn's `NMF` also lacks. Fitting is in single precision.

    References
    ----------
    .. [1] Lee & Seung (2001). "Algorithms for non-negative matrix factorization". Advances in
       Neural Information Processing Systems 13, 556-562.

    Examples
    --------
    >>> import numpy as np
    >>> from imbrun.methods import NMFImputer
    >>> X = [[x, x, x, x] for x in range(50)]
    >>> NMFImputer(random_state=0).fit(X).transform([[30, 30, 30, np.nan]]).round(-1).tolist()
    [[30.0, 30.0, 30.0, 30.0]]
    """

    n_components: Count | None = None
    alpha: NonNegative = 0.3
    max_iter: Count = 200
    random_state: Seed = None

    def fit_transform(self, X: ArrayLike, y: object = None) -> Floats:
        """Learn from the rows, and fill them from their own factors."""
        rows = unseen_rows(self.fit(X), X, allow_nan=True)
        return self._fill(rows, lambda _, places: self._product(self.weights_[places]))

    def _fit(self, X: Floats) -> None:
        self.low_ = np.nanmin(X, axis=0)
        self.range_ = np.nanmax(X, axis=0) - self.low_
        values, mask = self._scaled(X)
        rank = self.n_components or max(1, min(10, *(n // 2 for n in X.shape)))
        self.start_ = np.sqrt(values.sum() / mask.sum() / rank)
        rng = generator(self.random_state)
        W = self.start_ * rng.uniform(0.5, 1.5, (len(X), rank))
        H = self.start_ * rng.uniform(0.5, 1.5, (rank, X.shape[1]))
        values, mask, W, H = (part.astype(np.float32) for part in (values, mask, W, H))
        blocks = _blocks(values, mask, W)
        for _ in range(self.max_iter):
            above, below = np.zeros_like(H), self.alpha * H + 1e-9
            for A, M, w in blocks:
                self._update(w, H, A @ H.T, M)
                above += w.T @ A
                below += w.T @ _masked(w, H, M)
            np.maximum(H * above / below, _LEAST, out=H)
        self.weights_, self.components_ = W.astype(np.float64), H.astype(np.float64)
        self.n_iter_ = self.max_iter

    def _estimate(self, X: Floats) -> Floats:
        H = self.components_
        W = np.full((len(X), len(H)), self.start_)
        for A, M, w in _blocks(*self._scaled(X), W):
            pull = A @ H.T
            for _ in range(self.max_iter):
                self._update(w, H, pull, M)
        return self._product(W)

    def _update(self, W: Floats, H: Floats, pull: Floats, mask: Floats) -> None:
        below = _masked(W, H, mask) @ H.T + self.alpha * W + 1e-9
        np.maximum(W * pull / below, _LEAST, out=W)

    def _scaled(self, X: Floats) -> tuple[Floats, Floats]:
        scaled = (X - self.low_) / np.where(self.range_, self.range_, 1)
        return np.nan_to_num(scaled).clip(0, 1), (~np.isnan(X)).astype(np.float64)

    def _product(self, W: Floats) -> Floats:
        return (W @ self.components_).clip(0, 1) * self.range_ + self.low_


def _masked(W: Floats, H: Floats, mask: Floats) -> Floats:
    product = W @ H
    product *= mask
    return product


def _blocks(values: Floats, mask: Floats, W: Floats) -> list[tuple[Floats, Floats, Floats]]:
    """Views of a few rows at a time, whose products stay in the processor's cache."""
    step = max(16, _BLOCK_VALUES // values.shape[1])
    parts = (slice(start, start + step) for start in range(0, len(W), step))
    return [(values[part], mask[part], W[part]) for part in parts]
