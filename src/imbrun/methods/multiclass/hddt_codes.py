"""Hellinger trees on a code matrix."""

import numpy as np

from imbrun.arrays import Floats, Ints
from imbrun.methods.members import Members
from imbrun.methods.multiclass import codes
from imbrun.methods.multiclass.layer import CodeMatrixClassifier, Learner, task
from imbrun.methods.parameters import Count, Seed, parameters
from imbrun.methods.trees.cart import TwoOrMore
from imbrun.methods.trees.hellinger import HDDT, default_cutoff


@parameters
class HDDTOVA(CodeMatrixClassifier):
    """HDDT+OVA, a Hellinger tree for each class against the rest (Hoens et al. 2012).

    `bins` and `cutoff` are those of `HDDT`. If several trees or none claim a row, the first such
    class gets it.

    >>> HDDTOVA().fit([[0], [1], [2]] * 10, list("abc") * 10).predict([[1]]).tolist()
    ['b']
    """

    bins: TwoOrMore = 100
    cutoff: Count | None = None

    def _code(self, sizes: Ints, rng: np.random.Generator) -> Ints:
        return codes.one_against_all(len(sizes))

    def _learner(self, X: Floats, y: Ints, rng: np.random.Generator) -> Learner:
        members = Members(HDDT(bins=self.bins, cutoff=self.cutoff or default_cutoff(y)), X, 2)
        return lambda signs: members.fit(task(signs)[0], rng)


@parameters
class HDDTECOC(HDDTOVA):
    """HDDT+ECOC, a Hellinger tree for each column of a dense code (Hoens et al. 2012).

    The code is random from six classes on.
    """

    random_state: Seed = None

    def _code(self, sizes: Ints, rng: np.random.Generator) -> Ints:
        return codes.dense(len(sizes), rng)
