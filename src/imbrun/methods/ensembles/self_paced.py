"""The self-paced ensemble."""

import math

import numpy as np

from imbrun.arrays import Floats, Ints
from imbrun.methods.ensembles.base import BalancedEnsemble
from imbrun.methods.ensembles.draws import Draws
from imbrun.methods.parameters import Count, parameters
from imbrun.methods.samplers.amounts import SamplingStrategy
from imbrun.methods.trees.cart import CART


@parameters
class SelfPacedEnsemble(BalancedEnsemble):
    """Trees on undersamples that move from easy majority rows to hard ones (Liu et al. 2020).

    Each round puts the rows of a class into bins by the ensemble's error on them so far. A bin's
    share of the sample is proportional to 1 / (its mean error + α). In round i of n, counted from
    0, α = tan(πi / 2(n − 1)), so later rounds take more of the hard rows. The first sample is
    uniform.

    Parameters
    ----------
    estimator : classifier or None, default=None
        The classifier that each member is a copy of. None means an unpruned `CART`. The ensemble
        takes missing values, and more than two classes, if it does.
    n_estimators : int >= 1, default=50
        The number of members.
    k_bins : int >= 1, default=5
        The number of bins, which have equal widths.
    sampling_strategy : str, float, dict or callable, default="all"
        Which classes are sampled, and to what size, as in imbalanced-learn. "all" draws from every
        class as many rows as the smallest has.

    Notes
    -----
    As in the authors' code, every class is drawn with replacement, even the smallest, and a bin
    gives its share rounded down, plus one row.

    References
    ----------
    .. [1] Liu, Cao, Gao, Bian, Chen, Chang & Liu (2020). "Self-paced ensemble for highly imbalanced
       massive data classification". IEEE International Conference on Data Engineering, 841-852.

    Examples
    --------
    >>> from imbrun.methods import SelfPacedEnsemble
    >>> X, y = [[0], [1], [2], [3], [9]], ["a", "a", "a", "a", "b"]
    >>> SelfPacedEnsemble(random_state=0).fit(X, y).predict([[1], [8]]).tolist()
    ['a', 'b']
    """

    n_estimators: Count = 50
    k_bins: Count = 5
    sampling_strategy: SamplingStrategy = "all"

    def _default_estimator(self) -> CART:
        return CART()

    def _add_members(self, X: Floats, y: Ints, draws: Draws, rng: np.random.Generator) -> None:
        # Each row's share for its own class, summed over the members.
        right, every_row = np.zeros(len(y)), np.arange(len(y))
        for i in range(self.n_estimators):
            if i:
                right += self._shares(self.estimators_[-1], X)[every_row, y]
            errors = 1 - right / max(i, 1)
            alpha = math.tan(math.pi / 2 * i / max(self.n_estimators - 1, 1))
            parts = list(draws.pools)
            for label, size in draws.amounts.items():
                pool = draws.pools[label]
                parts[label] = pool[paced_draw(errors[pool], size, self.k_bins, alpha, rng)]
            rows = np.concatenate(parts)
            self._add_member(X[rows], y[rows], rng)


def paced_draw(errors: Floats, n: int, k: int, alpha: float, rng: np.random.Generator) -> Ints:
    """About `n` rows, from `k` bins of equal width between the least and greatest error."""
    if n in (0, len(errors)) or not np.ptp(errors):
        return rng.integers(len(errors), size=n)
    scaled = (errors - errors.min()) / np.ptp(errors)
    bins = np.minimum((k * scaled).astype(np.int64), k - 1)
    members = [np.flatnonzero(bins == number) for number in np.flatnonzero(np.bincount(bins))]
    weights = 1 / (np.array([errors[rows].mean() for rows in members]) + alpha)
    quotas = (n * weights / weights.sum()).astype(np.int64) + 1
    return np.concatenate(list(map(rng.choice, members, quotas)))
