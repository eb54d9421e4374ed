"""Label spreading."""

from typing import Annotated, ClassVar

import numpy as np
from pydantic import Field

from imbrun.arrays import Floats, Ints
from imbrun.methods.base import ProbabilityClassifier, class_counts
from imbrun.methods.parameters import Count, NonNegative, parameters
from imbrun.methods.semi_supervised.graph import Graph


@parameters
class LabelSpreading(ProbabilityClassifier):
    """Labels spread along a graph of near rows (Zhou, Bousquet, Lal, Weston & Schölkopf 2004).

    Mark unlabelled rows with -1 in `y`. A row that no label reaches gets the class shares of the
    labelled rows.

    Parameters
    ----------
    n_neighbors : int >= 1, default=7
        The graph joins each row to this many nearest rows.
    alpha : float in (0, 1), default=0.2
        The share of a row's scores that comes from its neighbours, rather than from its own label.
    max_iter : int >= 1, default=30
        The largest number of iterations.
    tol : float >= 0, default=0.001
        The iteration stops when the scores change by at most this in total, and the labels reach no
        new row.

    Attributes
    ----------
    transduction_ : ndarray of shape (n_samples,)
        The class of each training row, including the unlabelled ones.
    graph_ : Graph
        The graph of the training rows. Its `weights` are a sparse matrix.
    label_distributions_ : ndarray of shape (n_samples, n_classes)
        Each training row's class probabilities, or zeros if no label reached it.
    class_prior_ : ndarray of shape (n_classes,)
        The class shares of the labelled rows.
    n_iter_ : int
        The number of iterations that were run.

    Notes
    -----
    The iteration and its defaults are those of scikit-learn's `LabelSpreading`, except that it goes
    on while labels still reach new rows. The graph differs. By default scikit-learn joins all pairs
    with a kernel of fixed width, under which far rows score NaN. Ours joins nearest neighbours,
    with a width that follows the data.

    References
    ----------
    .. [1] Zhou, Bousquet, Lal, Weston & Schölkopf (2004). "Learning with local and global
       consistency".

    Examples
    --------
    >>> from imbrun.methods import LabelSpreading
    >>> model = LabelSpreading(n_neighbors=2)
    >>> model.fit([[0], [1], [2], [7], [8], [9]], [0, -1, -1, -1, -1, 1]).transduction_.tolist()
    [0, 0, 0, 1, 1, 1]
    """

    takes_unlabelled = True
    quadratic_in: ClassVar[dict[str, int]] = {"rows": 200_000}
    quick_in_few_dimensions = True

    n_neighbors: Count = 7
    alpha: Annotated[float, Field(gt=0, lt=1)] = 0.2
    max_iter: Count = 30
    tol: NonNegative = 1e-3

    def _fit(self, X: Floats, y: Ints) -> None:
        n_classes = len(self.classes_)
        self.graph_ = Graph(X, self.n_neighbors)
        self.class_prior_ = _normalised(class_counts(y, n_classes)[None].astype(np.float64))[0]
        known = (y[:, None] == np.arange(n_classes)).astype(np.float64)
        self.label_distributions_ = _normalised(self._spread(known))
        if not self.label_distributions_.any(axis=1).all():
            self.fallbacks_.append("no label reached some rows")
        self.transduction_ = self.classes_[self._or_prior(self.label_distributions_).argmax(axis=1)]

    def _spread(self, known: Floats) -> Floats:
        """Repeat F = α D^-½ W D^-½ F + (1 - α) Y."""
        W = self.graph_.weights
        scale = np.maximum(W.sum(axis=1), 1e-300)[:, None] ** -0.5
        scores, self.n_iter_ = known, 0
        while self.n_iter_ < self.max_iter:
            self.n_iter_ += 1
            last = scores
            scores = self.alpha * scale * (W @ (scale * last)) + (1 - self.alpha) * known
            change = np.abs(scores - last).sum()
            if change <= self.tol and (scores.any(axis=1) == last.any(axis=1)).all():
                break
        if change > self.tol:
            self.fallbacks_.append("the labels had not settled at max_iter")
        return scores

    def _scores(self, X: Floats) -> Floats:
        return self._or_prior(_normalised(self.graph_.edges_to(X) @ self.label_distributions_))

    def _or_prior(self, shares: Floats) -> Floats:
        return np.where(shares.any(axis=1, keepdims=True), shares, self.class_prior_)


def _normalised(scores: Floats) -> Floats:
    """Rows that add up to 1, or else are all zero."""
    totals = scores.sum(axis=1, keepdims=True)
    return scores / np.where(totals > 0, totals, 1)
