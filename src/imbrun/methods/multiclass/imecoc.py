"""imECOC, on each of its three codes."""

from typing import Literal

import numpy as np

from imbrun.arrays import Floats, Ints
from imbrun.methods.members import Members, check_takes_weights, estimator_or_tree
from imbrun.methods.multiclass import codes
from imbrun.methods.multiclass.column_weights import learn_column_weights
from imbrun.methods.multiclass.layer import CodeMatrixClassifier, Learner, task
from imbrun.methods.parameters import InnerClassifier, Positive, Seed, parameters


@parameters
class WeightedDecoding(CodeMatrixClassifier):
    """Weighs the tasks by how well they separate the classes of the training rows.

    Parameters
    ----------
    decoding : {"weighted", "uniform"}, default="weighted"
        Whether the tasks' weights are learnt, to maximise the training rows' margins, or equal.
    C : float > 0, default=1.0
        In learning those weights, the cost of a margin below 1. Lower values regularise more.
    """

    reconstructed = True

    decoding: Literal["weighted", "uniform"] = "weighted"
    C: Positive = 1.0
    random_state: Seed = None

    def _weigh_columns(self, X: Floats, y: Ints) -> Floats:
        if self.decoding == "uniform":
            return super()._weigh_columns(X, y)
        return learn_column_weights(self._outputs(X), y, self.code_, self.C)


@parameters
class ImECOC(WeightedDecoding):
    """Row weights that balance each task, and weighted decoding.

    Parameters
    ----------
    estimator : classifier or None, default=None
        The classifier of each task. It must take `sample_weight`. None means an unpruned `CART`
        that splits nodes of 10 rows or more, or of as few as 4 if a class has under 5 rows.
    """

    estimator: InnerClassifier = None

    def check_together(self) -> None:
        """Refuse a classifier that cannot be balanced."""
        check_takes_weights(self.estimator)

    def _learner(self, X: Floats, y: Ints, rng: np.random.Generator) -> Learner:
        members = Members(estimator_or_tree(self.estimator, y), X, 2)

        def learn(signs: Ints) -> object:
            labels, rows = task(signs)
            return members.fit(labels, rng, balancing_weights(signs, y), rows)

        return learn


def balancing_weights(signs: Ints, y: Ints) -> Floats:
    """Row weights by which both sides weigh as much as the larger, and a side's classes alike."""
    weights = np.zeros(len(y))
    larger = max(np.count_nonzero(signs > 0), np.count_nonzero(signs < 0))
    for side in (signs > 0, signs < 0):
        sizes = np.bincount(y[side])
        weights[side] = larger / (np.count_nonzero(sizes) * sizes[y[side]])
    return weights


@parameters
class ImECOCSparse(ImECOC):
    """imECOC on a sparse code: balanced tasks and weighted decoding (Liu, Li & Zhou 2013).

    Each two-class task sets some classes against others, and may leave some out. Rows are weighted
    so that the two sides of a task count the same, and so do the classes within a side. A row gets
    the class whose code is nearest to the tasks' predictions.

    Notes
    -----
    Three details of learning the tasks' weights are reconstructed: the margin of 1, the default
    `C`, and that no weight is negative.

    References
    ----------
    .. [1] Liu, Li & Zhou (2013). "Learning imbalanced multi-class data with optimal dichotomy
       weights". IEEE International Conference on Data Mining, 478-487.

    Examples
    --------
    >>> from imbrun.methods import ImECOCSparse
    >>> X, y = [[0], [1], [2]] * 10, ["a", "b", "c"] * 10
    >>> ImECOCSparse(random_state=0).fit(X, y).predict([[1], [2]]).tolist()
    ['b', 'c']
    """

    def _code(self, sizes: Ints, rng: np.random.Generator) -> Ints:
        return codes.sparse(len(sizes), rng)


@parameters
class ImECOCDense(ImECOC):
    """imECOC on a dense code (Liu, Li & Zhou 2013).

    Each two-class task divides all classes into two sides; from six classes on, at random. Rows are
    weighted so that the two sides of a task count the same, and so do the classes within a side. A
    row gets the class whose code is nearest to the tasks' predictions.

    Notes
    -----
    Three details of learning the tasks' weights are reconstructed: the margin of 1, the default
    `C`, and that no weight is negative.

    References
    ----------
    .. [1] Liu, Li & Zhou (2013). "Learning imbalanced multi-class data with optimal dichotomy
       weights". IEEE International Conference on Data Mining, 478-487.

    Examples
    --------
    >>> from imbrun.methods import ImECOCDense
    >>> X, y = [[0], [1], [2]] * 10, ["a", "b", "c"] * 10
    >>> ImECOCDense(random_state=0).fit(X, y).predict([[1], [2]]).tolist()
    ['b', 'c']
    """

    def _code(self, sizes: Ints, rng: np.random.Generator) -> Ints:
        return codes.dense(len(sizes), rng)


@parameters
class ImECOCOVA(ImECOC):
    """imECOC with each class against the rest (Liu, Li & Zhou 2013).

    Rows are weighted so that the two sides of a task count the same, and so do the classes within a
    side. A row gets the class whose code is nearest to the tasks' predictions.

    Notes
    -----
    Three details of learning the tasks' weights are reconstructed: the margin of 1, the default
    `C`, and that no weight is negative.

    References
    ----------
    .. [1] Liu, Li & Zhou (2013). "Learning imbalanced multi-class data with optimal dichotomy
       weights". IEEE International Conference on Data Mining, 478-487.

    Examples
    --------
    >>> from imbrun.methods import ImECOCOVA
    >>> X, y = [[0], [1], [2]] * 10, ["a", "b", "c"] * 10
    >>> ImECOCOVA(random_state=0).fit(X, y).predict([[1], [2]]).tolist()
    ['b', 'c']
    """

    def _code(self, sizes: Ints, rng: np.random.Generator) -> Ints:
        return codes.one_against_all(len(sizes))
