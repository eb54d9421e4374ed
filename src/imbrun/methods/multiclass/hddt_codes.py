"""Hellinger trees on a code matrix."""

import numpy as np

from imbrun.arrays import Floats, Ints
from imbrun.methods.members import Members
from imbrun.methods.multiclass import codes
from imbrun.methods.multiclass.layer import CodeMatrixClassifier, Learner, task
from imbrun.methods.parameters import Seed, parameters
from imbrun.methods.trees.hellinger import HDDT, HellingerParameters, default_cutoff


@parameters
class HDDTOVA(HellingerParameters, CodeMatrixClassifier):
    """HDDT+OVA, a Hellinger tree for each class against the rest (Hoens et al. 2012).

    If several trees claim a row, the first of their classes gets it. If none does, the first class.

    Notes
    -----
    Lowering the default `cutoff` for a very small class is ours. Without it, the class could be
    outvoted in every leaf.

    References
    ----------
    .. [1] Hoens, Qian, Chawla & Zhou (2012). "Building decision trees for the multi-class imbalance
       problem". Advances in Knowledge Discovery and Data Mining, 122-134.

    Examples
    --------
    >>> from imbrun.methods import HDDTOVA
    >>> X, y = [[0], [1], [2]] * 10, ["a", "b", "c"] * 10
    >>> HDDTOVA().fit(X, y).predict([[1], [2]]).tolist()
    ['b', 'c']
    """

    def _code(self, sizes: Ints, rng: np.random.Generator) -> Ints:
        return codes.one_against_all(len(sizes))

    def _learner(self, X: Floats, y: Ints, rng: np.random.Generator) -> Learner:
        members = Members(HDDT(bins=self.bins, cutoff=self.cutoff or default_cutoff(y)), X, 2)
        return lambda signs: members.fit(task(signs)[0], rng)


@parameters
class HDDTECOC(HDDTOVA):
    """HDDT+ECOC, a Hellinger tree for each column of a dense code (Hoens et al. 2012).

    Each two-class task divides all classes into two sides; from six classes on, at random. A row
    gets the class whose code is nearest to the trees' predictions.

    Notes
    -----
    Lowering the default `cutoff` for a very small class is ours. Without it, the class could be
    outvoted in every leaf.

    References
    ----------
    .. [1] Hoens, Qian, Chawla & Zhou (2012). "Building decision trees for the multi-class imbalance
       problem". Advances in Knowledge Discovery and Data Mining, 122-134.

    Examples
    --------
    >>> from imbrun.methods import HDDTECOC
    >>> X, y = [[0], [1], [2]] * 10, ["a", "b", "c"] * 10
    >>> HDDTECOC(random_state=0).fit(X, y).predict([[1], [2]]).tolist()
    ['b', 'c']
    """

    random_state: Seed = None

    def _code(self, sizes: Ints, rng: np.random.Generator) -> Ints:
        return codes.dense(len(sizes), rng)
