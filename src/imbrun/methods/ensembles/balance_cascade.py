"""BalanceCascade."""

import numpy as np

from imbrun.arrays import Floats, Ints
from imbrun.methods.ensembles.base import BalancedEnsemble
from imbrun.methods.ensembles.draws import Draws
from imbrun.methods.parameters import parameters


@parameters
class BalanceCascade(BalancedEnsemble):
    """EasyEnsemble that drops the majority rows each member finds easiest (Liu, Wu & Zhou 2009).

    Each larger class shrinks by the same factor after every member, so that the last member gets
    all that is left of it.

    Reconstructed from descriptions by others. The members' probabilities are averaged, and the
    thresholds at which they dropped rows play no part in a prediction.

    >>> model = BalanceCascade(random_state=0).fit([[0], [1], [2], [3], [9]], list("aaaab"))
    >>> model.predict([[1], [8]]).tolist()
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
