"""imECOC, on each of its three codes."""

from typing import Literal

import numpy as np

from imbrun.arrays import Floats, Ints
from imbrun.methods.members import Members, check_takes_weights, or_full_tree
from imbrun.methods.multiclass import codes
from imbrun.methods.multiclass.column_weights import learn_column_weights
from imbrun.methods.multiclass.layer import CodeMatrixClassifier, Learner, task
from imbrun.methods.parameters import InnerClassifier, Positive, Seed, parameters


@parameters
class WeightedDecoding(CodeMatrixClassifier):
    """Columns weighed by how well they part the training rows, with `C` the price of a miss."""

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
    """Row weights that balance each task, and weighted decoding."""

    estimator: InnerClassifier = None

    def check_together(self) -> None:
        """Refuse a classifier that cannot be balanced."""
        check_takes_weights(self.estimator)

    def _learner(self, X: Floats, y: Ints, rng: np.random.Generator) -> Learner:
        members = Members(or_full_tree(self.estimator, y), X, 2)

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

    Rows are weighted so that the two sides of a task, and the classes within a side, count the
    same. `column_weights_` maximise the margins of the training rows; the margin of 1, `C` and
    the bound at 0 are reconstructed. The default `estimator` is that of `AdaBoostM1`.

    >>> ImECOCSparse().fit([[0], [1], [2]] * 10, list("abc") * 10).predict([[1.1]]).tolist()
    ['b']
    """

    def _code(self, sizes: Ints, rng: np.random.Generator) -> Ints:
        return codes.sparse(len(sizes), rng)


@parameters
class ImECOCDense(ImECOC):
    """imECOC on a dense code (Liu, Li & Zhou 2013).

    It is otherwise `ImECOCSparse`.
    """

    def _code(self, sizes: Ints, rng: np.random.Generator) -> Ints:
        return codes.dense(len(sizes), rng)


@parameters
class ImECOCOVA(ImECOC):
    """imECOC with each class against the rest (Liu, Li & Zhou 2013).

    It is otherwise `ImECOCSparse`.
    """

    def _code(self, sizes: Ints, rng: np.random.Generator) -> Ints:
        return codes.one_against_all(len(sizes))
