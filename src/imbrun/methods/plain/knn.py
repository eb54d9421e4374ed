"""k nearest neighbours."""

from typing import Annotated, Literal

import numpy as np
from pydantic import AfterValidator

from imbrun.arrays import Floats, Ints
from imbrun.methods.base import ShareScores
from imbrun.methods.neighbours import nearest
from imbrun.methods.parameters import Count, Positive, parameters


def _check_metric(name: str) -> str:
    from sklearn.neighbors import VALID_METRICS

    if name not in VALID_METRICS["brute"] or name == "precomputed":
        raise ValueError("a metric of scikit-learn, such as 'euclidean', 'manhattan' or 'cosine'")
    return name


@parameters
class KNN(ShareScores):
    """A vote of the nearest training rows (Cover & Hart 1967).

    This is `KNeighborsClassifier`, with k cut to the number of training rows. Euclidean neighbours
    come from our own search, in which the first of equally near rows wins.

    >>> KNN(weights="distance").fit([[0], [1], [9]], ["a", "a", "b"]).predict([[8]]).tolist()
    ['b']
    """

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
