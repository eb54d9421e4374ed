"""INNO: iterative nearest neighbourhood oversampling."""

import heapq
from typing import Annotated, ClassVar, Literal

import numpy as np
from pydantic import Field
from scipy.sparse import csr_array

from imbrun.arrays import UNLABELLED, Floats, Ints
from imbrun.methods.base import ProbabilityClassifier, class_counts
from imbrun.methods.parameters import Count, parameters
from imbrun.methods.semi_supervised.graph import Graph
from imbrun.methods.semi_supervised.propagation import consistency, random_field


@parameters
class INNO(ProbabilityClassifier):
    """Give a small class's label to nearby unlabelled rows, then propagate (Li et al. 2013).

    Mark unlabelled rows with -1 in `y`. In a graph of nearest neighbours, the smallest class
    repeatedly takes the closest unlabelled row that has no neighbour of another class. Then all
    labels are propagated over the graph.

    Parameters
    ----------
    n_neighbors : int >= 1, default=10
        The graph joins each row to this many nearest rows.
    tolerance : int >= 0, default=0
        The classes stop taking rows when their sizes differ by at most this many rows.
    propagation : {"grf", "lgc"}, default="grf"
        Propagate by a Gaussian random field, or by local and global consistency.

    Attributes
    ----------
    transduction_ : ndarray of shape (n_samples,)
        The class of each training row, including the unlabelled ones.
    graph_ : Graph
        The graph of the training rows. Its `weights` are a sparse matrix.
    label_scores_ : ndarray of shape (n_samples, n_classes)
        Each training row's propagated score for each class.
    commonest_ : int
        The position in `classes_` of the largest labelled class. Rows that no label reaches get it.

    Notes
    -----
    Reconstructed: the loop is the paper's, but its stopping rule, the graph and the propagation
    formulas are rebuilt from general knowledge. Scoring an unseen row by its nearest training rows
    is ours.

    References
    ----------
    .. [1] Li, Yu, Yang et al. (2013). "Iterative nearest neighborhood oversampling in
       semisupervised learning from imbalanced data". The Scientific World Journal.

    Examples
    --------
    >>> from imbrun.methods import INNO
    >>> model = INNO(n_neighbors=2).fit([[0], [1], [2], [7], [8], [9]], [0, 0, -1, -1, -1, 1])
    >>> model.transduction_.tolist()
    [0, 0, 0, 1, 1, 1]
    """

    takes_unlabelled = True
    quadratic_in: ClassVar[dict[str, int]] = {"rows": 180_000}
    reconstructed = True

    n_neighbors: Count = 10
    tolerance: Annotated[int, Field(ge=0)] = 0
    propagation: Literal["grf", "lgc"] = "grf"

    def _fit(self, X: Floats, y: Ints) -> None:
        n_classes = len(self.classes_)
        self.graph_ = Graph(X, self.n_neighbors)
        self.commonest_ = class_counts(y, n_classes).argmax()
        grown = hand_out_labels(self.graph_.weights, y, n_classes, self.tolerance)
        known = (grown[:, None] == np.arange(n_classes)).astype(np.float64)
        propagate = random_field if self.propagation == "grf" else consistency
        self.label_scores_ = np.maximum(propagate(self.graph_.weights, known), 0)
        self.transduction_ = self.classes_[self._shares(self.label_scores_).argmax(axis=1)]

    def _scores(self, X: Floats) -> Floats:
        return self._shares(self.graph_.edges_to(X) @ self.label_scores_)

    def _shares(self, scores: Floats) -> Floats:
        """Scores that add up to 1. A row that no label reached takes the commonest class."""
        scores = scores.copy()
        scores[~scores.any(axis=1), self.commonest_] = 1
        return scores / scores.sum(axis=1, keepdims=True)


def hand_out_labels(W: csr_array, y: Ints, n_classes: int, tolerance: int) -> Ints:
    """Let the smallest class take, one by one, the closest row that touches no other class."""
    y = y.copy()
    counts = class_counts(y, n_classes).tolist()
    touched: dict[int, set[int]] = {}
    offers: list[list[tuple[float, int]]] = [[] for _ in counts]

    def reach_out(node: int, label: int) -> None:
        edges = slice(W.indptr[node], W.indptr[node + 1])
        for other, weight in zip(W.indices[edges].tolist(), W.data[edges].tolist(), strict=True):
            if y[other] == UNLABELLED:
                touched.setdefault(other, set()).add(label)
                heapq.heappush(offers[label], (-weight, other))

    for node in np.flatnonzero(y != UNLABELLED).tolist():
        reach_out(node, int(y[node]))
    while open_classes := [label for label in range(n_classes) if offers[label]]:
        label = min(open_classes, key=counts.__getitem__)
        if max(counts) - counts[label] <= tolerance:
            break
        _, taken = heapq.heappop(offers[label])
        if y[taken] == UNLABELLED and len(touched[taken]) == 1:
            y[taken] = label
            counts[label] += 1
            reach_out(taken, label)
    return y
