"""The graph of nearest neighbours. The papers of INNO and COSNet do not say how to build it."""

import numpy as np
from scipy.sparse import csr_array

from imbrun.arrays import Floats, Ints
from imbrun.methods.neighbours import nearest

_LEAST_WEIGHT = 1e-12


class Graph:
    """Training rows, joined where either is among the other's `k` nearest.

    An edge weighs exp(-d²/2σ²), where σ is the mean distance to the k-th neighbour. Unseen rows
    never become nodes, so they cannot affect each other.
    """

    def __init__(self, X: Floats, k: int) -> None:
        self.nodes, self.k = X.copy(), k
        distances, neighbours = nearest(X, k)
        self.sigma = float(distances[:, -1:].sum() / len(X)) or 1.0
        directed = self._edges(distances, neighbours)
        self.weights: csr_array = directed.maximum(directed.T).tocsr()

    def edges_to(self, X: Floats) -> csr_array:
        """The weights from unseen rows to their k nearest nodes."""
        return self._edges(*nearest(self.nodes, self.k, X))

    def _edges(self, distances: Floats, neighbours: Ints) -> csr_array:
        weights = np.maximum(np.exp(-0.5 * (distances / self.sigma) ** 2), _LEAST_WEIGHT)
        n_rows, k = neighbours.shape
        return csr_array(
            (weights.ravel(), neighbours.ravel(), np.arange(n_rows + 1) * k),
            shape=(n_rows, len(self.nodes)),
        )
