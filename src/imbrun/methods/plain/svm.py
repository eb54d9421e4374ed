"""The support vector machine."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import combinations
from typing import Annotated, Any, ClassVar, Literal

import numpy as np
from numpy.typing import ArrayLike
from pydantic import Field
from scipy.special import expit
from sklearn.utils.class_weight import compute_class_weight
from sklearn.utils.metaestimators import available_if

from imbrun.arrays import Floats, Ints, Labels
from imbrun.methods.base import MarginClassifier, WeightedClassifier
from imbrun.methods.parameters import NonNegative, Positive, Seed, generator, parameters
from imbrun.methods.plain import smo
from imbrun.methods.plain.platt import couple, fit_sigmoid

_KINDS = {"linear": smo.LINEAR, "poly": smo.POLYNOMIAL, "rbf": smo.RBF, "sigmoid": smo.SIGMOID}
_PLATT_FOLDS = 5
#: Rows are scored in blocks, with about so many margins in each.
_BLOCK_MARGINS = 2**20


@parameters
class SVM(WeightedClassifier, MarginClassifier):
    """A support vector machine (Cortes & Vapnik 1995).

    Each pair of classes gets a machine of its own, and the pairs vote.

    Parameters
    ----------
    C : float > 0, default=1.0
        The cost of a row inside the margin. Class and row weights multiply it.
    kernel : {"rbf", "linear", "poly", "sigmoid"}, default="rbf"
        exp(-gamma |x - x'|²), x·x', (gamma x·x' + coef0)^degree, or tanh(gamma x·x' + coef0).
    degree : int >= 0, default=3
        See `kernel`.
    gamma : float >= 0 or {"scale", "auto"}, default="scale"
        See `kernel`. "auto" is 1 / n_features, and "scale" is that over the variance of all values.
    coef0 : float, default=0.0
        See `kernel`.
    shrinking : bool, default=True
        Whether libsvm, where it is used, sets settled rows aside. It changes only the time.
    probability : bool, default=False
        Whether to offer `predict_proba`, by Platt's scaling on 5 folds. `predict` ignores it.
    tol : float > 0, default=0.001
        By how much the solution may violate the conditions of the optimum.
    cache_size : float > 0, default=200.0
        The most megabytes of kernel values that are kept.
    class_weight : "balanced", dict or None, default=None
        A weight for each class label. "balanced" gives all classes the same total weight.
    verbose : int >= 0 or bool, default=False
        Whether to fit with libsvm, and print its messages.
    max_iter : int >= -1, default=-1
        The most steps of libsvm for a pair of classes. -1 means no limit.
    break_ties : bool, default=False
        Whether the margins decide among classes with equal votes. Otherwise the first wins.

    Attributes
    ----------
    support_ : ndarray of shape (n_vectors,)
        The training rows that are support vectors, class by class.
    support_vectors_ : ndarray of shape (n_vectors, n_features)
        Their values.
    n_support_ : ndarray of shape (n_classes,)
        How many each class has.
    coefficients_ : ndarray of shape (n_vectors, n_classes)
        Each one's coefficient against each other class. It is positive against an earlier class.
    intercepts_ : ndarray of shape (n_pairs,)
        The intercept of each pair: (0, 1), (0, 2), ..., (1, 2), ...
    n_iter_ : ndarray of shape (n_pairs,)
        The working sets that each pair took, or libsvm's steps.
    function_ : KernelFunction
        The kernel, with the `gamma` that was used.
    sigmoids_ : ndarray of shape (n_pairs, 2)
        With `probability`, the slope and intercept of each pair's sigmoid.

    Notes
    -----
    Parameters, defaults and the problem are those of scikit-learn's `SVC`. The solver is our own,
    so the decision values agree only as far as `tol` fixes them. libsvm still fits where the result
    depends on its path: with `max_iter`, the sigmoid kernel, or a polynomial's negative `coef0`.
    The time grows with the square of the rows. It takes no precomputed kernel.

    References
    ----------
    .. [1] Cortes & Vapnik (1995). "Support-vector networks". Machine Learning 20(3), 273-297.

    Examples
    --------
    >>> from imbrun.methods import SVM
    >>> SVM().fit([[0], [1], [2], [7], [8], [9]], list("aaabbb")).predict([[1], [8]]).tolist()
    ['a', 'b']
    """

    quadratic_in: ClassVar[dict[str, int]] = {"rows": 170_000}

    C: Annotated[float, Field(gt=0)] = 1.0
    kernel: Literal["rbf", "linear", "poly", "sigmoid"] = "rbf"
    degree: Annotated[int, Field(ge=0)] = 3
    gamma: NonNegative | Literal["scale", "auto"] = "scale"
    coef0: Annotated[float, Field(allow_inf_nan=False)] = 0.0
    shrinking: bool = True
    probability: bool = False
    tol: Positive = 1e-3
    cache_size: Positive = 200.0
    class_weight: Literal["balanced"] | dict[Any, NonNegative] | None = None
    verbose: Annotated[int, Field(ge=0)] | bool = False
    max_iter: Annotated[int, Field(ge=-1)] = -1
    break_ties: bool = False
    random_state: Seed = None

    def _fit_weighted(self, X: Floats, y: Ints, weights: Floats) -> None:
        n_classes = len(self.classes_)
        if self.class_weight is not None:
            factors = compute_class_weight(
                self.class_weight, classes=self.classes_, y=self.classes_[y]
            )
            weights = weights * factors[y]
        self.function_ = self._kernel_function(X)
        # The solver wants any order that is unrelated to the rows, and the same one every time.
        order = np.random.default_rng(0).permutation(np.flatnonzero(weights))
        places = [np.flatnonzero(y[order] == label) for label in range(n_classes)]
        points, rng = (
            self.function_.points(X),
            generator(self.random_state if self.probability else 0),
        )

        coefficients = np.zeros((len(y), n_classes))
        intercepts, n_rounds, sigmoids = [], [], []
        for first, second in combinations(range(n_classes), 2):
            rows = order[np.sort(np.concatenate([places[first], places[second]]))]
            is_second = y[rows] == second
            costs = np.where(is_second, self.C, -self.C) * weights[rows]
            solution = self._solve(X, points, rows, costs)
            coefficients[rows, np.where(is_second, first, second)] = solution.coefficients
            intercepts.append(solution.intercept)
            n_rounds.append(solution.n_rounds)
            if self.probability:
                margins = self._held_out_margins(X, points, rows, costs, rng)
                sigmoids.append(fit_sigmoid(margins, is_second))
        self.intercepts_, self.n_iter_ = np.array(intercepts), np.array(n_rounds)
        self.sigmoids_ = np.reshape(sigmoids, (-1, 2))
        if not (np.isfinite(coefficients).all() and np.isfinite(self.intercepts_).all()):
            raise ValueError("The kernel's values overflowed. Scale the features.")

        support = np.flatnonzero(coefficients.any(axis=1))
        self.support_ = support[np.argsort(y[support], kind="stable")]
        self.support_vectors_, self.coefficients_ = X[self.support_], coefficients[self.support_]
        self.n_support_ = np.bincount(y[support], minlength=n_classes)

    def _kernel_function(self, X: Floats) -> smo.KernelFunction:
        if self.gamma == "scale":
            gamma = 1 / (X.shape[1] * float(X.var()) or 1)
        else:
            gamma = 1 / X.shape[1] if self.gamma == "auto" else float(self.gamma)
        centre = X.mean(axis=0) if self.kernel == "rbf" else np.zeros(X.shape[1])
        return smo.KernelFunction(_KINDS[self.kernel], gamma, int(self.degree), self.coef0, centre)

    def _solve(self, X: Floats, points: Floats, rows: Ints, costs: Floats) -> smo.Solution:
        """The machine of these rows, whose costs are positive in the second class."""
        if np.count_nonzero(costs > 0) in (0, len(rows)):
            return smo.Solution(np.zeros(len(rows)), float(np.sign(costs.sum())), True, 0)
        is_convex = self.kernel != "sigmoid" and (self.kernel != "poly" or self.coef0 >= 0)
        if not is_convex or self.max_iter >= 0 or self.verbose:
            return self._solve_with_libsvm(X, rows, costs)
        solution = smo.solve(points[rows], costs, self.function_, self.tol, self.cache_size * 2**20)
        if not solution.converged:
            self.fallbacks_ = ["rounding stopped the solver short of tol; scale the features"]
        return solution

    def _solve_with_libsvm(self, X: Floats, rows: Ints, costs: Floats) -> smo.Solution:
        from sklearn.svm import SVC  # Most studies never need it, and it is slow to import.

        passed = (
            "kernel",
            "degree",
            "coef0",
            "shrinking",
            "tol",
            "cache_size",
            "verbose",
            "max_iter",
        )
        machine = SVC(gamma=self.function_.gamma, **{name: getattr(self, name) for name in passed})
        in_order = rows.argsort()
        machine.fit(X[rows[in_order]], costs[in_order] > 0, sample_weight=np.abs(costs[in_order]))
        coefficients = np.zeros(len(rows))
        coefficients[in_order[machine.support_]] = machine.dual_coef_[0]
        return smo.Solution(coefficients, machine.intercept_[0], True, machine.n_iter_[0])

    def _held_out_margins(
        self, X: Floats, points: Floats, rows: Ints, costs: Floats, rng: np.random.Generator
    ) -> Floats:
        """Each row's margin by a machine of the other folds."""
        folds, margins = rng.permutation(len(rows)) % _PLATT_FOLDS, np.empty(len(rows))
        for fold in np.unique(folds):
            held, kept = folds == fold, folds != fold
            coefficients, intercept, *_ = self._solve(X, points, rows[kept], costs[kept])
            used = np.flatnonzero(coefficients)
            sums = self.function_.sums(
                points[rows[held]], points[rows[kept][used]], coefficients[used]
            )
            margins[held] = sums + intercept
        return margins

    def _margins(self, X: Floats) -> Iterator[Floats]:
        """For consecutive blocks of rows, the lead of each pair's second class."""
        n_classes, function = len(self.classes_), self.function_
        first, second = np.triu_indices(n_classes, 1)
        ends = self.n_support_.cumsum()[:-1]
        vectors = np.split(function.points(self.support_vectors_), ends)
        by_class = list(zip(vectors, np.split(self.coefficients_, ends), strict=True))
        step = max(1, _BLOCK_MARGINS // n_classes**2)
        for start in range(0, len(X), step):
            points = function.points(X[start : start + step])
            sums = np.stack([function.sums(points, *part) for part in by_class], axis=1)
            yield sums[:, first, second] + sums[:, second, first] + self.intercepts_

    def _scores(self, X: Floats) -> Floats:
        return np.concatenate([self._tally(margins) for margins in self._margins(X)])

    def _tally(self, margins: Floats) -> Floats:
        """A class's votes, and less than a third more or fewer by the sum of its margins."""
        n_classes = len(self.classes_)
        if n_classes == 2:
            return np.column_stack([np.zeros(len(margins)), margins])
        first, second = np.triu_indices(n_classes, 1)
        signs = np.eye(n_classes)[second] - np.eye(n_classes)[first]
        # A class starts with the votes of the pairs in which it is the first, and may lose them.
        votes, leads = np.arange(n_classes)[::-1] + (margins > 0) @ signs, margins @ signs
        return votes + leads / (3 * (np.abs(leads) + 1))

    def predict(self, X: ArrayLike) -> Labels:
        """The class with the most votes."""
        return self._most_voted(self._checked_scores(X))

    def _most_voted(self, scores: Floats) -> Labels:
        only_votes = len(self.classes_) > 2 and not self.break_ties
        return self.classes_[(scores.round() if only_votes else scores).argmax(axis=1)]

    @property
    def own_decision_rule(self) -> bool:
        """The first of the classes with equal votes wins, and probabilities have no say."""
        return self.probability or len(self.classes_) > 2

    @available_if(lambda self: not self.probability)  # type: ignore[untyped-decorator]
    def predict_from_scores(self, scores: Floats) -> Labels:
        """What `predict` gives for rows with these decision values, a column for each class."""
        return self._most_voted(scores)

    @available_if(lambda self: self.probability)  # type: ignore[untyped-decorator]
    def predict_proba(self, X: ArrayLike) -> Floats:
        """For each row, the probability of each class of `classes_`."""
        blocks, n_classes = self._margins(self._check_rows(X)), len(self.classes_)
        slopes, intercepts = self.sigmoids_.T
        return np.concatenate([couple(expit(slopes * m + intercepts), n_classes) for m in blocks])
