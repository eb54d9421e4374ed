"""Ridge classifiers on a row's likeness to some landmark rows, each by another measure."""

import numpy as np
from scipy.linalg import solve_triangular

from imbrun.arrays import Floats
from imbrun.methods.auto.ridge import Ridge, draw_rows
from imbrun.methods.auto.scaling import Rows
from imbrun.methods.auto.training import Training
from imbrun.methods.distances import squared_distances

#: The usual distance is measured on this many rows.
_PROBE_ROWS = 100
#: In the graph, a row is joined to this many landmarks.
_N_LINKS = 6
#: The smaller this is, the farther a label spreads in the graph.
_DAMPING = 0.03


class LandmarkRidge(Ridge):
    """A subclass gives the space in which distances are measured, and features from those."""

    def _prepare(self, training: Training) -> None:
        """Take landmarks from each class in turn, and fill up with unlabelled rows."""
        n_rows = len(training.y) + len(training.unlabelled.scaled)
        n_landmarks = int(np.clip(5 * np.sqrt(n_rows), 200, 400))
        labelled = training.rows.take(draw_rows(training, n_landmarks))
        n_more = max(0, n_landmarks - len(labelled.scaled))
        more = training.rng.permutation(len(training.unlabelled.scaled))[:n_more]
        points = [self._points(labelled), self._points(training.unlabelled.take(more))]
        self._landmarks = np.vstack(points)

    def _squares(self, points: Floats) -> Floats:
        """The squared distances to the landmarks."""
        return np.vstack(list(squared_distances(points, self._landmarks)))

    def _points(self, rows: Rows) -> Floats:
        raise NotImplementedError


class KernelRidge(LandmarkRidge):
    """Nyström's features of a kernel, whose width follows the median distance."""

    def _prepare(self, training: Training) -> None:
        super()._prepare(training)
        squares = self._squares(self._points(training.sample.take(slice(_PROBE_ROWS))))
        apart = squares[squares > 1e-12 * squares.max()]
        self._usual_square = float(np.median(apart)) if len(apart) else 1.0
        among = self._kernel(self._squares(self._landmarks) / self._usual_square)
        identity = np.eye(len(among))
        root = np.linalg.cholesky(among + 1e-6 * identity)
        self._map = solve_triangular(root, identity, lower=True, check_finite=False).T

    def _features(self, rows: Rows) -> Floats:
        return self._kernel(self._squares(self._points(rows)) / self._usual_square) @ self._map

    def _kernel(self, squares: Floats) -> Floats:
        raise NotImplementedError


class RelevanceKernel(KernelRidge):
    """Distances between ranks, in which a column counts by its relevance.

    The rational quadratic kernel is a mixture of Gaussian ones of all widths, so none is tuned.
    """

    balance = 0.5

    def __init__(self, relevance: Floats) -> None:
        self._column_weights = np.sqrt(relevance)

    def _points(self, rows: Rows) -> Floats:
        return rows.ranked * self._column_weights

    def _kernel(self, squares: Floats) -> Floats:
        return 1 / (1 + squares)


class WhitenedKernel(KernelRidge):
    """Mahalanobis distances, which show the small differences between correlated columns."""

    def _prepare(self, training: Training) -> None:
        axes, variances = training.principal_axes()
        self._axes = axes / np.sqrt(variances + (0.05 * variances.mean() or 1.0))
        super()._prepare(training)

    def _points(self, rows: Rows) -> Floats:
        return rows.scaled @ self._axes

    def _kernel(self, squares: Floats) -> Floats:
        return np.exp(-squares / 2)


class GraphRidge(LandmarkRidge):
    """Features that vary little within a cluster, from a graph of labelled and unlabelled rows.

    Rows are joined only to their nearest landmarks, so the graph's size is linear in the rows
    (Liu, He & Chang 2010).
    """

    def _prepare(self, training: Training) -> None:
        super()._prepare(training)
        links = self._links(training.sample)
        roots = np.sqrt(links.sum(axis=0).clip(0.5))
        smoothness, modes = np.linalg.eigh((links / roots).T @ (links / roots))
        self._map = modes / roots[:, None] / np.sqrt(1 + _DAMPING - smoothness)
        features = links @ self._map
        self._centre = features.mean(axis=0)
        self._spread = np.sqrt(features.var(axis=0).sum()) + 1e-6

    def _features(self, rows: Rows) -> Floats:
        return (self._links(rows) @ self._map - self._centre) / self._spread

    def _points(self, rows: Rows) -> Floats:
        return rows.scaled

    def _links(self, rows: Rows) -> Floats:
        """Each row's weights on its nearest landmarks, which sum to 1."""
        squares = self._squares(self._points(rows))
        last = min(_N_LINKS, len(self._landmarks)) - 1
        # The margin keeps landmarks that only rounding sets apart from the last.
        reach = np.partition(squares, last, axis=1)[:, [last]] * (1 + 1e-9) + 1e-9
        links = np.where(squares <= reach, np.exp(-2 * np.minimum(squares / reach, 1)), 0.0)
        return links / links.sum(axis=1, keepdims=True)
