"""EasyEnsemble."""

import numpy as np

from imbrun.arrays import Floats, Ints
from imbrun.methods.ensembles.base import BalancedEnsemble
from imbrun.methods.ensembles.draws import Draws
from imbrun.methods.parameters import parameters


@parameters
class EasyEnsemble(BalancedEnsemble):
    """AdaBoost on each of several balanced random undersamples, averaged (Liu, Wu & Zhou 2009).

    Parameters
    ----------
    replacement : bool, default=False
        Whether the larger classes are sampled with replacement.

    Notes
    -----
    The model is that of imbalanced-learn's `EasyEnsembleClassifier`, and so are the defaults for
    two classes. With each further class the default trees grow one level deeper, since stumps
    cannot tell many classes apart.

    References
    ----------
    .. [1] Liu, Wu & Zhou (2009). "Exploratory undersampling for class-imbalance learning". IEEE
       Transactions on Systems, Man, and Cybernetics, Part B 39(2), 539-550.

    Examples
    --------
    >>> from imbrun.methods import EasyEnsemble
    >>> X, y = [[0], [1], [2], [3], [9]], ["a", "a", "a", "a", "b"]
    >>> EasyEnsemble(random_state=0).fit(X, y).predict([[1], [8]]).tolist()
    ['a', 'b']
    """

    replacement: bool = False

    def _add_members(self, X: Floats, y: Ints, draws: Draws, rng: np.random.Generator) -> None:
        for _ in range(self.n_estimators):
            rows = draws.undersample(rng, self.replacement)
            self._add_member(X[rows], y[rows], rng)
