"""k nearest neighbours."""

from typing import Annotated, Literal

from pydantic import AfterValidator
from sklearn.neighbors import VALID_METRICS, KNeighborsClassifier

from imbrun.arrays import Floats, Ints
from imbrun.methods.base import ShareScores
from imbrun.methods.parameters import Count, Positive, parameters


def _check_metric(name: str) -> str:
    if name not in VALID_METRICS["brute"] or name == "precomputed":
        raise ValueError("a metric of scikit-learn, such as 'euclidean', 'manhattan' or 'cosine'")
    return name


@parameters
class KNN(ShareScores):
    """A vote of the nearest training rows (Cover & Hart 1967).

    This is `KNeighborsClassifier`, with k cut to the number of training rows.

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
        settings = self.get_params() | {"n_neighbors": min(self.n_neighbors, len(X))}
        self.model_ = KNeighborsClassifier(**settings).fit(X, y)

    def _scores(self, X: Floats) -> Floats:
        return self.model_.predict_proba(X)
