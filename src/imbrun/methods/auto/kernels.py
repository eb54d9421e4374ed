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
    """A subclass gives the space in which distances are measured, and a basis from those."""

    def _prepare(self, training: Training) -> None:
        """Take landmarks from each class in turn, and fill up with unlabelled rows."""
        n_rows = len(training.y) + len(training.unlabelled.scaled)
        fewest = 128 if len(training.counts) == 2 else 256
        n_landmarks = int(np.clip(2.5 * np.sqrt(n_rows), fewest, 400))
        labelled = training.rows.take(draw_rows(training, n_landmarks))
        more = training.unlabelled.take(slice(max(0, n_landmarks - len(labelled.scaled))))
        self._landmarks = np.vstack([self._points(labelled), self._points(more)])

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

    def _basis(self, rows: Rows) -> Floats:
        return self._kernel(self._squares(self._points(rows)) / self._usual_square)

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
        floor = 0.05 * training.variances.mean() + 1e-12
        self._axes = training.axes / np.sqrt(training.variances + floor)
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
        links = self._basis(training.sample)
        roots = np.sqrt(links.sum(axis=0).clip(0.5))
        smoothness, modes = np.linalg.eigh((links / roots).T @ (links / roots))
        self._map = modes / roots[:, None] / np.sqrt(1 + _DAMPING - smoothness)
        self._map /= np.sqrt((links @ self._map).var(axis=0).sum() + 1e-4)

    def _points(self, rows: Rows) -> Floats:
        return rows.scaled

    def _basis(self, rows: Rows) -> Floats:
        """Each row's weights on its nearest landmarks, which sum to 1."""
        squares = self._squares(self._points(rows))
        last = min(_N_LINKS, len(self._landmarks)) - 1
        # The margin keeps landmarks that only rounding sets apart from the last.
        reach = np.partition(squares, last, axis=1)[:, [last]] * (1 + 1e-9) + 1e-9
        links = np.where(squares <= reach, np.exp(-2 * np.minimum(squares / reach, 1)), 0.0)
        return links / links.sum(axis=1, keepdims=True)
