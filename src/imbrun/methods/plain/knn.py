"""k nearest neighbours."""

from typing import Annotated, ClassVar, Literal

import numpy as np
from pydantic import AfterValidator

from imbrun.arrays import Floats, Ints
from imbrun.methods.base import ProbabilityClassifier
from imbrun.methods.neighbours import nearest
from imbrun.methods.parameters import Count, Positive, parameters


def _check_metric(name: str) -> str:
    from sklearn.neighbors import VALID_METRICS

    if name not in VALID_METRICS["brute"] or name == "precomputed":
        raise ValueError("a metric of scikit-learn, such as 'euclidean', 'manhattan' or 'cosine'")
    return name


@parameters
class KNN(ProbabilityClassifier):
    """A vote of the nearest training rows (Cover & Hart 1967).

    Parameters
    ----------
    n_neighbors : int >= 1, default=5
        The number of rows that vote.
    weights : {"uniform", "distance"}, default="uniform"
        Whether the votes count equally, or by the inverse of their distance.
    metric : str, default="minkowski"
        A metric of scikit-learn, such as "euclidean", "manhattan" or "cosine".
    p : float > 0, default=2
        The power of the Minkowski metric: 1 is Manhattan and 2 is Euclidean.

    Attributes
    ----------
    model_ : KNeighborsClassifier or None
        scikit-learn's fitted model, or None if the metric is Euclidean.
    rows_, codes_ : ndarray
        If the metric is Euclidean, the training rows and their classes' positions in `classes_`.

    Notes
    -----
    It predicts as scikit-learn's `KNeighborsClassifier` does, but lowers k to the number of
    training rows. Euclidean neighbours come from our own search, in which the first of equally near
    rows wins.

    References
    ----------
    .. [1] Cover & Hart (1967). "Nearest neighbor pattern classification". IEEE Transactions on
       Information Theory 13(1), 21-27.

    Examples
    --------
    >>> from imbrun.methods import KNN
    >>> KNN(weights="distance").fit([[0], [1], [9]], ["a", "a", "b"]).predict([[8]]).tolist()
    ['b']
    """

    quadratic_in: ClassVar[dict[str, int]] = {"rows": 450_000}
    quick_in_few_dimensions = True

    n_neighbors: Count = 5
    weights: Literal["uniform", "distance"] = "uniform"
    metric: Annotated[str, AfterValidator(_check_metric)] = "minkowski"
    p: Positive = 2

    def _fit(self, X: Floats, y: Ints) -> None:
        if self.n_neighbors > len(X):
            self.fallbacks_.append("k was cut to the number of rows")
        self.model_ = None
        if self.metric == "euclidean" or (self.metric, self.p) == ("minkowski", 2):
            self.rows_, self.codes_ = X.copy(), y
            return
        from sklearn.neighbors import KNeighborsClassifier

        self.model_ = KNeighborsClassifier(
            min(self.n_neighbors, len(X)), weights=self.weights, metric=self.metric, p=self.p
        ).fit(X, y)

    def _scores(self, X: Floats) -> Floats:
        if self.model_ is not None:
            return self.model_.predict_proba(X)
        distances, found = nearest(self.rows_, self.n_neighbors, X)
        weights = np.ones(found.shape)
        if self.weights == "distance":
            # Rows at no distance outweigh all others, and each other equally.
            np.divide(distances[:, :1], distances, out=weights, where=distances > 0)
        votes = np.zeros((len(X), len(self.classes_)))
        np.add.at(votes, (np.arange(len(X))[:, None], self.codes_[found]), weights)
        return votes / votes.sum(axis=1, keepdims=True)
