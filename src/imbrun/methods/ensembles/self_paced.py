"""The self-paced ensemble."""

import math

import numpy as np

from imbrun.arrays import Floats, Ints
from imbrun.methods.ensembles.base import BalancedEnsemble
from imbrun.methods.ensembles.draws import Draws
from imbrun.methods.parameters import Count, parameters
from imbrun.methods.samplers.smote import apportion
from imbrun.methods.trees.cart import CART

_LEAST_HARDNESS = 1e-12


@parameters
class SelfPacedEnsemble(BalancedEnsemble):
    """Trees on undersamples that move from easy majority rows to hard ones (Liu et al. 2020).

    Round i of n puts the rows of each larger class into `k_bins` bins by the ensemble's error on
    them so far. A bin's part of the sample goes with 1 / (its mean error + α), where
    α = tan(πi / 2n). Before the first member all errors are equal, so its sample is uniform.

    >>> model = SelfPacedEnsemble(random_state=0).fit([[0], [1], [2], [3], [9]], list("aaaab"))
    >>> model.predict([[1], [8]]).tolist()
    ['a', 'b']
    """

    n_estimators: Count = 50
    k_bins: Count = 5

    def _default_estimator(self) -> CART:
        return CART()

    def _add_members(self, X: Floats, y: Ints, draws: Draws, rng: np.random.Generator) -> None:
        # Each row's share for its own class, summed over the members.
        right, every_row = np.zeros(len(y)), np.arange(len(y))
        for i in range(self.n_estimators):
            if i:
                right += self._shares(self.estimators_[-1], X)[every_row, y]
            errors, alpha = 1 - right / max(i, 1), math.tan(math.pi * i / (2 * self.n_estimators))
            parts = [
                pool[paced_draw(errors[pool], size, self.k_bins, alpha, rng)]
                for pool, size in zip(draws.pools, draws.sizes, strict=True)
            ]
            rows = np.concatenate(parts)
            self._add_member(X[rows], y[rows], rng)


def paced_draw(errors: Floats, n: int, k: int, alpha: float, rng: np.random.Generator) -> Ints:
    """`n` different rows, from `k` bins of equal width between the least and greatest error."""
    if n == len(errors):
        return np.arange(n)
    scaled = (errors - errors.min()) / (np.ptp(errors) or 1)
    bins = np.minimum((k * scaled).astype(np.int64), k - 1)
    sizes = np.bincount(bins)
    hardness = np.bincount(bins, errors) / np.maximum(sizes, 1)
    weights = 1 / np.maximum(hardness + alpha, _LEAST_HARDNESS)
    # What a small bin cannot supply is shared out again among the others.
    quotas = np.zeros_like(sizes)
    while short := n - int(quotas.sum()):
        quotas = np.minimum(quotas + apportion(weights * (quotas < sizes), short), sizes)
    parts = [
        rng.choice(np.flatnonzero(bins == b), quotas[b], replace=False)
        for b in np.flatnonzero(quotas)
    ]
    return np.concatenate(parts)
