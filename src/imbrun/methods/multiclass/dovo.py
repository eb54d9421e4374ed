"""DOVO and DECOC: each task gets the classifier that does best on it."""

from collections.abc import Sequence
from typing import Annotated, Literal

import numpy as np
from pydantic import Field

from imbrun.arrays import Floats, Ints
from imbrun.methods.multiclass import codes
from imbrun.methods.multiclass.candidates import POOL, Name, fit_candidate
from imbrun.methods.multiclass.imecoc import WeightedDecoding
from imbrun.methods.multiclass.layer import CodeMatrixClassifier, Learner, task
from imbrun.methods.multiclass.selection import deal_folds, select
from imbrun.methods.parameters import Seed, draw_seed, parameters
from imbrun.methods.trees.cart import CART


@parameters
class DOVO(CodeMatrixClassifier):
    """DOVO, the best of a pool of classifiers for each pair of classes (Kang, Cho & Kang 2015).

    The candidates named in `pool` meet on the same 5 folds of a task's rows, and the one with the
    best mean `selection` score is refitted; of equal ones, the first. `winners_` names it for each
    column of `code_`. The candidates are reconstructed from those of MATLAB, LIBSVM and Weka.

    >>> DOVO().fit([[0], [1], [2]] * 10, list("abc") * 10).winners_
    ['svm', 'svm', 'svm']
    """

    reconstructed = True

    pool: Annotated[Sequence[Name], Field(min_length=1)] = POOL
    selection: Literal["accuracy", "balanced_accuracy"] = "accuracy"
    random_state: Seed = None

    def _code(self, sizes: Ints, rng: np.random.Generator) -> Ints:
        return codes.one_against_one(len(sizes))

    def _learner(self, X: Floats, y: Ints, rng: np.random.Generator) -> Learner:
        self.winners_: list[Name] = []

        def learn(signs: Ints) -> object:
            labels, rows = task(signs)
            X_task, labels, seed = X[rows], labels[rows], draw_seed(rng)
            balanced = self.selection == "balanced_accuracy"
            winner = select(self.pool, X_task, labels, deal_folds(labels, rng), seed, balanced)
            self.winners_.append(winner or "cart")
            if winner is None:
                self.fallbacks_ = ["a task with too few rows to select on got CART"]
                return CART(random_state=seed).fit(X_task, labels)
            return fit_candidate(winner, X_task, labels, seed)

        return learn


@parameters
class DECOC(WeightedDecoding, DOVO):
    """DECOC, the best of a pool of classifiers for each column of a sparse code (Bi & Zhang 2018).

    It selects as `DOVO` does, and weighs the columns as `ImECOCSparse` does. Rows are not weighted.
    """

    def _code(self, sizes: Ints, rng: np.random.Generator) -> Ints:
        return codes.sparse(len(sizes), rng)
