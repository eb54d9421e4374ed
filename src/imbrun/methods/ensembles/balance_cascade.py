"""BalanceCascade."""

import numpy as np

from imbrun.arrays import Floats, Ints
from imbrun.methods.ensembles.base import BalancedEnsemble
from imbrun.methods.ensembles.draws import Draws
from imbrun.methods.parameters import parameters


@parameters
class BalanceCascade(BalancedEnsemble):
    """EasyEnsemble that drops the majority rows each member finds easiest (Liu, Wu & Zhou 2009).

    Each member learns from a balanced random sample. After it, each larger class loses the rows
    that it scored best on. A class shrinks by the same factor each time, so that the last member
    gets all that is left of it.

    Notes
    -----
    Reconstructed from descriptions by others. The members' probabilities are averaged, and the
    thresholds at which they dropped rows play no part in a prediction.

    References
    ----------
    .. [1] Liu, Wu & Zhou (2009). "Exploratory undersampling for class-imbalance learning". IEEE
       Transactions on Systems, Man, and Cybernetics, Part B 39(2), 539-550.

    Examples
    --------
    >>> from imbrun.methods import BalanceCascade
    >>> X, y = [[0], [1], [2], [3], [9]], ["a", "a", "a", "a", "b"]
    >>> BalanceCascade(random_state=0).fit(X, y).predict([[1], [8]]).tolist()
    ['a', 'b']
    """

    reconstructed = True

    def _add_members(self, X: Floats, y: Ints, draws: Draws, rng: np.random.Generator) -> None:
        first, last = list(map(len, draws.pools)), np.maximum(draws.sizes, 1)
        pool_sizes = np.geomspace(first, last, self.n_estimators)
        for sizes in pool_sizes.round().astype(np.int64):
            for label, size in enumerate(sizes):
                if size < len(draws.pools[label]):
                    # Shuffled, or a member with few distinct scores would keep the first rows.
                    pool = rng.permutation(draws.pools[label])
                    ease = self._shares(self.estimators_[-1], X[pool])[:, label]
                    draws.pools[label] = pool[ease.argsort(kind="stable")[:size]]
            rows = draws.undersample(rng)
            self._add_member(X[rows], y[rows], rng)
