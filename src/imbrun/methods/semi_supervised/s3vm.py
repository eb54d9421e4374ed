"""The semi-supervised support vector machine."""

from typing import Literal

import numpy as np
from scipy.optimize import minimize
from sklearn.kernel_approximation import Nystroem
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from imbrun.arrays import UNLABELLED, Floats, Ints
from imbrun.methods.base import MarginClassifier
from imbrun.methods.compiled import kernel
from imbrun.methods.parameters import (
    Count,
    NonNegative,
    Positive,
    Seed,
    draw_seed,
    generator,
    parameters,
)

#: The weight of the unlabelled rows rises through these shares, each fit starting from the last.
_ANNEALING = (1e-4, 0.01, 0.1, 0.5, 1.0)
#: A row whose term is e to this power, or less, is lost in the rounding of the sums.
_NEGLIGIBLE = -37


@parameters
class S3VM(MarginClassifier):
    """An SVM that also keeps its margin clear of unlabelled rows (Bennett & Demiriz 1998).

    Mark unlabelled rows with -1 in `y`. The features are standardised. With more than two classes,
    each is set against the rest.

    Parameters
    ----------
    C : float > 0, default=1.0
        The cost of a labelled row inside the margin. Lower values regularise more.
    unlabelled_weight : float >= 0, default=1.0
        The weight of the unlabelled rows' mean loss, relative to the labelled rows'.
    kernel : {"linear", "rbf"}, default="linear"
        The kernel. "rbf" has γ = 1 / n_features, and is approximated by Nyström features.
    n_components : int >= 1, default=200
        The number of those features.

    Attributes
    ----------
    features_ : Pipeline
        What standardises the rows and, for "rbf", maps them to Nyström features.
    centre_ : ndarray
        What is then subtracted: the mean of the unlabelled rows or, if there is none, of all.
    coef_, intercept_ : ndarray
        The weights and offset of each class's hyperplane. Two classes share one.

    Notes
    -----
    Bennett & Demiriz solve a mixed-integer program, which cannot reach thousands of rows. This is
    the smooth form of Gieseke et al., minimised by L-BFGS. They fix the offset at the mean label,
    which does badly for one class against the rest. Here it stays that of the supervised fit.

    References
    ----------
    .. [1] Bennett & Demiriz (1998). "Semi-supervised support vector machines". Advances in Neural
       Information Processing Systems, 368-374.
    .. [2] Gieseke, Airola, Pahikkala & Kramer (2014). "Fast and simple gradient-based optimization
       for semi-supervised support vector machines". Neurocomputing 123, 23-32.

    Examples
    --------
    >>> from imbrun.methods import S3VM
    >>> S3VM().fit([[0], [1], [2], [7], [8], [9]], [0, -1, -1, -1, -1, 1]).predict([[3], [6]])
    array([0, 1])
    """

    takes_unlabelled = True
    traits = ("one against the rest", "linear or, with the RBF kernel, nonlinear")

    C: Positive = 1.0
    unlabelled_weight: NonNegative = 1.0
    kernel: Literal["linear", "rbf"] = "linear"
    n_components: Count = 200
    random_state: Seed = None

    def _fit(self, X: Floats, y: Ints) -> None:
        steps = [StandardScaler()]
        if self.kernel == "rbf":
            seed = draw_seed(generator(self.random_state))
            n_components = min(self.n_components, len(X))
            steps.append(
                Nystroem(gamma=1 / X.shape[1], n_components=n_components, random_state=seed)
            )
        self.features_ = make_pipeline(*steps).set_output(transform="default")
        rows, known = self.features_.fit_transform(X), y != UNLABELLED
        self.centre_ = rows[known if known.all() else ~known].mean(axis=0)
        rows -= self.centre_
        labelled, unlabelled = rows[known], rows[~known]
        labels = [1] if len(self.classes_) == 2 else range(len(self.classes_))
        planes = np.array(
            [self._plane(labelled, np.where(y[known] == k, 1.0, -1.0), unlabelled) for k in labels]
        )
        self.coef_, self.intercept_ = planes[:, :-1], planes[:, -1]

    def _plane(self, labelled: Floats, signs: Floats, unlabelled: Floats) -> Floats:
        """The weights, and the offset last."""
        plane, penalty = np.zeros(labelled.shape[1] + 1), 1 / (2.0 * self.C * len(labelled))
        annealing = _ANNEALING if len(unlabelled) and self.unlabelled_weight else ()
        for share in (0.0, *annealing):
            problem = labelled, signs, unlabelled, share * self.unlabelled_weight, penalty
            options = {"maxiter": 100, "ftol": 1e-7}
            plane = minimize(objective, plane, problem, "L-BFGS-B", jac=True, options=options).x
        return plane

    def _scores(self, X: Floats) -> Floats:
        margins = (self.features_.transform(X) - self.centre_) @ self.coef_.T + self.intercept_
        return np.hstack([-margins, margins]) / 2 if margins.shape[1] == 1 else margins


@kernel
def objective(
    plane: Floats,
    labelled: Floats,
    signs: Floats,
    unlabelled: Floats,
    weight: float,
    penalty: float,
) -> tuple[float, Floats]:
    """A soft hinge, a bump for unlabelled rows near the plane, and |w|²; with the gradient.

    Once unlabelled rows count, the offset is given no gradient, which freezes it.
    """
    w, offset = plane[:-1], plane[-1]
    loss, gradient = penalty * np.dot(w, w), 2 * penalty * plane
    gradient[-1] = 0
    for i, product in enumerate(np.dot(labelled, w)):
        slack = 20 * (1 - signs[i] * (product + offset))
        if slack > _NEGLIGIBLE:
            small = np.exp(-abs(slack))
            loss += (max(slack, 0) + np.log1p(small)) / (20 * len(labelled))
            pull = -signs[i] * (1 if slack > 0 else small) / ((1 + small) * len(labelled))
            for f in range(len(w)):
                gradient[f] += pull * labelled[i, f]
            gradient[-1] += pull
    if weight:
        gradient[-1] = 0
        for i, product in enumerate(np.dot(unlabelled, w)):
            margin = product + offset
            if -3 * margin**2 > _NEGLIGIBLE:
                bump = weight * np.exp(-3 * margin**2) / len(unlabelled)
                loss += bump
                for f in range(len(w)):
                    gradient[f] -= 6 * margin * bump * unlabelled[i, f]
    return loss, gradient
