"""EasyEnsemble."""

import numpy as np

from imbrun.arrays import Floats, Ints
from imbrun.methods.ensembles.base import BalancedEnsemble
from imbrun.methods.ensembles.draws import Draws
from imbrun.methods.parameters import parameters


@parameters
class EasyEnsemble(BalancedEnsemble):
    """AdaBoost on each of several balanced random undersamples, averaged (Liu, Wu & Zhou 2009).

    The model is that of imbalanced-learn's `EasyEnsembleClassifier`, and so are the defaults for
    two classes. With each further class, the default AdaBoost's stumps grow one level deeper.

    >>> model = EasyEnsemble(random_state=0).fit([[0], [1], [2], [3], [9]], list("aaaab"))
    >>> model.predict([[1], [8]]).tolist()
    ['a', 'b']
    """

    replacement: bool = False

    def _add_members(self, X: Floats, y: Ints, draws: Draws, rng: np.random.Generator) -> None:
        for _ in range(self.n_estimators):
            rows = draws.undersample(rng, self.replacement)
            self._add_member(X[rows], y[rows], rng)
