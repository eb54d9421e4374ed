"""The code-matrix layer: a learner for each column, and a distance to each class's row."""

from collections.abc import Callable
from typing import Any

import numpy as np

from imbrun.arrays import Floats, Ints, Mask
from imbrun.methods.base import MarginClassifier
from imbrun.methods.members import round_scores
from imbrun.methods.parameters import generator

#: From a column's sign for each training row to a model that predicts 1 for +1 and 0 for −1.
Learner = Callable[[Ints], Any]
_BLOCK_OUTPUTS = 2**24


class CodeMatrixClassifier(MarginClassifier):
    """Many classes from two-class tasks. A subclass writes `_code` and `_learner`.

    A class's score is minus the distance between its row of the code and the tasks' predictions.

    Attributes
    ----------
    code_ : ndarray of shape (n_classes, n_tasks)
        The code matrix. Each column is a two-class task, which sets the classes marked +1 against
        those marked -1 and leaves out those marked 0.
    estimators_ : list
        The fitted model of each task.
    column_weights_ : ndarray of shape (n_tasks,)
        The weight of each task in the distance between a row's predictions and a class's code.
    """

    code_: Ints
    estimators_: list[Any]
    column_weights_: Floats

    def _code(self, sizes: Ints, rng: np.random.Generator) -> Ints:
        raise NotImplementedError

    def _learner(self, X: Floats, y: Ints, rng: np.random.Generator) -> Learner:
        raise NotImplementedError

    def _weigh_columns(self, X: Floats, y: Ints) -> Floats:
        return np.ones(len(self.estimators_))

    def _fit(self, X: Floats, y: Ints) -> None:
        if len(self.classes_) == 1:
            self.code_, self.estimators_ = np.empty((1, 0), np.int64), []
            self.column_weights_ = np.empty(0)
            return
        rng = generator(getattr(self, "random_state", 0))
        self.code_ = self._code(np.bincount(y), rng)
        learn = self._learner(X, y, rng)
        self.estimators_ = [learn(column[y]) for column in self.code_.T]
        self.column_weights_ = self._weigh_columns(X, y)

    def _outputs(self, X: Floats) -> Floats:
        """Each column's +1 or −1 for each row."""
        return 2.0 * np.column_stack([model.predict(X) for model in self.estimators_]) - 1

    def _scores(self, X: Floats) -> Floats:
        # With a task for each pair of many classes, all rows' outputs would not fit in memory.
        blocks = np.array_split(X, len(X) * len(self.estimators_) // _BLOCK_OUTPUTS + 1)
        apart = [
            distances(self._outputs(rows), self.code_, self.column_weights_) for rows in blocks
        ]
        return -np.concatenate(apart)


def distances(outputs: Floats, code: Ints, column_weights: Floats) -> Floats:
    """For each row and class, the weight of the columns that disagree, and half of those at 0."""
    return round_scores((column_weights.sum() - outputs @ (code * column_weights).T) / 2)


def task(signs: Ints) -> tuple[Ints, Mask]:
    """A column's label for each training row, and the rows that take part."""
    return (signs > 0).astype(np.int64), signs != 0


def sides(signs: Ints) -> tuple[int, Ints, Ints]:
    """The label of the smaller side, which is 0 if they are equal, its rows, and the other's."""
    minus, plus = np.flatnonzero(signs < 0), np.flatnonzero(signs > 0)
    return (1, plus, minus) if len(plus) < len(minus) else (0, minus, plus)
