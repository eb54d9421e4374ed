"""DOVO and DECOC: each task gets the classifier that does best on it."""

from collections.abc import Sequence
from typing import Annotated, ClassVar

import numpy as np
from pydantic import Field

from imbrun.arrays import Floats, Ints
from imbrun.methods.multiclass import codes
from imbrun.methods.multiclass.candidates import POOL, Name, fit_candidate
from imbrun.methods.multiclass.imecoc import WeightedDecoding
from imbrun.methods.multiclass.layer import CodeMatrixClassifier, Learner, task
from imbrun.methods.multiclass.selection import Selection, assign_folds, select
from imbrun.methods.parameters import Seed, draw_seed, parameters
from imbrun.methods.trees.cart import CART


@parameters
class DOVO(CodeMatrixClassifier):
    """DOVO, the best of a pool of classifiers for each pair of classes (Kang, Cho & Kang 2015).

    For each pair of classes, the candidates are cross-validated on the same 5 folds. The best is
    refitted; of equal ones, the first. The pairs then vote.

    Parameters
    ----------
    pool : sequence of str, default=all candidates
        The candidates, from "svm", "knn3", "knn5", "knn7", "knn9", "knn11", "logistic_regression",
        "c45", "adaboost", "random_forest", "cart" and "mlp".
    selection : {"accuracy", "balanced_accuracy", "g_mean", "f_value", "roc_auc"}, \
default="accuracy"
        The score by which a candidate is chosen. The F-value is that of the task's smaller side.

    Attributes
    ----------
    winners_ : list of str
        The candidate that was chosen for each task.

    Notes
    -----
    The candidates are reconstructed from those of MATLAB, LIBSVM and Weka. A task with too few rows
    to cross-validate gets CART, which is recorded in `fallbacks_`.

    References
    ----------
    .. [1] Kang, Cho & Kang (2015). "Constructing a multi-class classifier using one-against-one
       approach with different binary classifiers". Neurocomputing 149, 677-682.

    Examples
    --------
    >>> from imbrun.methods import DOVO
    >>> DOVO().fit([[0], [1], [2]] * 10, list("abc") * 10).winners_
    ['svm', 'svm', 'svm']
    """

    reconstructed = True
    quadratic_in: ClassVar[dict[str, int]] = {"rows": 50_000, "classes": 60}

    pool: Annotated[Sequence[Name], Field(min_length=1)] = POOL
    selection: Selection = "accuracy"
    random_state: Seed = None

    def _code(self, sizes: Ints, rng: np.random.Generator) -> Ints:
        return codes.one_against_one(len(sizes))

    def _learner(self, X: Floats, y: Ints, rng: np.random.Generator) -> Learner:
        self.winners_: list[Name] = []

        def learn(signs: Ints) -> object:
            labels, rows = task(signs)
            X_task, labels, seed = X[rows], labels[rows], draw_seed(rng)
            folds = assign_folds(labels, rng)
            winner = select(self.pool, X_task, labels, folds, seed, by=self.selection)
            self.winners_.append(winner or "cart")
            if winner is None:
                self.fallbacks_ = ["a task with too few rows to select on got CART"]
                return CART(random_state=seed).fit(X_task, labels)
            return fit_candidate(winner, X_task, labels, seed)

        return learn


@parameters
class DECOC(WeightedDecoding, DOVO):
    """DECOC, the best of a pool of classifiers for each column of a sparse code (Bi & Zhang 2018).

    Each two-class task sets some classes against others, and may leave some out. For each task, the
    candidates are cross-validated on the same 5 folds, and the best is refitted. Rows are not
    weighted.

    Notes
    -----
    Reconstructed: the candidates are those of `DOVO`, and the task weights those of `ImECOCSparse`.
    A task with too few rows to cross-validate gets CART, which is recorded in `fallbacks_`.

    References
    ----------
    .. [1] Bi & Zhang (2018). "An empirical comparison on state-of-the-art multi-class imbalance
       learning algorithms and a new diversified ensemble learning scheme". Knowledge-Based Systems.
       doi:10.1016/j.knosys.2018.05.037.

    Examples
    --------
    >>> from imbrun.methods import DECOC
    >>> X, y = [[0], [1], [2]] * 10, ["a", "b", "c"] * 10
    >>> DECOC(pool=["knn3", "cart"], random_state=0).fit(X, y).predict([[1], [2]]).tolist()
    ['b', 'c']
    """

    quadratic_in: ClassVar[dict[str, int]] = {"rows": 18_000}

    def _code(self, sizes: Ints, rng: np.random.Generator) -> Ints:
        return codes.sparse(len(sizes), rng)
