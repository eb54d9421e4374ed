"""COSNet: a cost-sensitive Hopfield network."""

import math
from typing import ClassVar, Literal

import numpy as np

from imbrun.arrays import UNLABELLED, Floats, Ints, Mask
from imbrun.methods.base import MarginClassifier, class_counts, rarest
from imbrun.methods.compiled import kernel
from imbrun.methods.parameters import Count, NonNegative, Seed, generator, parameters
from imbrun.methods.semi_supervised.graph import Graph
from imbrun.methods.semi_supervised.propagation import random_field

_STEEPEST = 1.57


@parameters
class COSNet(MarginClassifier):
    """A Hopfield network whose neuron values and threshold are learnt (Frasca et al. 2013).

    Mark unlabelled rows with -1 in `y`. There must be two classes, and the one with fewer labelled
    rows is the positive one.

    Each training row is a neuron in a graph of nearest neighbours. A positive neuron has the value
    sin α and a negative one -cos α. The angle α and the threshold are chosen for the best F-value.
    Then the unlabelled neurons are updated until none changes.

    Parameters
    ----------
    n_neighbors : int >= 1, default=10
        The graph joins each row to this many nearest rows.
    provisional : {"propagated", "random"}, default="propagated"
        How the unlabelled rows get the provisional classes that learning α and the threshold needs.
        The authors draw them at "random". With few labels that hides the graph's structure, and
        often every row ends up positive. "propagated" is ours: it spreads the labels over the graph
        with both classes weighing the same, fits α and the threshold to all rows, and starts the
        network from those classes.
    beta : float >= 0, default=0.0001
        The weight of a penalty that keeps the share of positives among the unlabelled rows near
        that among the labelled ones.
    max_sweeps : int >= 1, default=100
        The largest number of passes over the unlabelled neurons.

    Attributes
    ----------
    transduction_ : ndarray of shape (n_samples,)
        The class of each training row, including the unlabelled ones.
    graph_ : Graph
        The graph of the training rows. Its `weights` are a sparse matrix.
    positive_ : int
        The position of the positive class in `classes_`.
    angle_, threshold_ : float
        The learnt α and threshold.
    state_ : ndarray of shape (n_samples,)
        The final value of each neuron.

    Notes
    -----
    Reconstructed from the authors' code, without its branch for an inverted half-plane. The authors
    take the network as given, so the graph is ours. So is the rule for an unseen row, which is
    scored as a neuron joined to its nearest training rows.

    References
    ----------
    .. [1] Frasca, Bertoni, Re & Valentini (2013). "A neural network algorithm for semi-supervised
       node label learning from unbalanced data". Neural Networks 43, 84-98.

    Examples
    --------
    >>> from imbrun.methods import COSNet
    >>> X = [[0], [1], [2], [3], [10], [11], [12]]
    >>> model = COSNet(n_neighbors=2, random_state=0).fit(X, [0, 0, 0, -1, 1, 1, -1])
    >>> model.predict([[1.5], [10.5]]).tolist()
    [0, 1]
    """

    takes_unlabelled = True
    quadratic_in: ClassVar[dict[str, int]] = {"rows": 200_000}
    quick_in_few_dimensions = True
    multi_class = False
    reconstructed = True

    n_neighbors: Count = 10
    provisional: Literal["propagated", "random"] = "propagated"
    beta: NonNegative = 1e-4
    max_sweeps: Count = 100
    random_state: Seed = None

    def _fit(self, X: Floats, y: Ints) -> None:
        rng = generator(self.random_state)
        self.graph_ = Graph(X, self.n_neighbors)
        self.positive_ = rarest(class_counts(y, len(self.classes_)))
        W, free, positive = self.graph_.weights, y == UNLABELLED, y == self.positive_
        share = positive[~free].mean()

        propagated = self.provisional == "propagated"
        if propagated:
            field = random_field(W, np.column_stack([~free & ~positive, positive]).astype(float))
            guessed = positive | (free & (field[:, 1] * (1 - share) > field[:, 0] * share))
        else:
            guessed = positive | (free & (rng.random(len(y)) < share))
        trusted = ~free | propagated
        self.angle_, self.threshold_ = fit_line(
            (W @ guessed.astype(float))[trusted],
            (W @ (~guessed).astype(float))[trusted],
            guessed[trusted],
            midway=propagated,
        )
        high, low = math.sin(self.angle_), -math.cos(self.angle_)
        self.state_ = np.where(trusted, np.where(guessed, high, low), 0.0)
        self._settle(np.flatnonzero(free), high, low, share, rng)
        negative = len(self.classes_) - 1 - self.positive_
        self.transduction_ = self.classes_[np.where(self.state_ == high, self.positive_, negative)]

    def _settle(
        self, free: Ints, high: float, low: float, share: float, rng: np.random.Generator
    ) -> None:
        """Update the free neurons until none changes."""
        a = 1 / (high - low)
        b = -low * a
        expected = math.ceil(share * len(free) - 1e-9)
        steep = self.angle_ > math.pi / 4
        eta = self.beta * abs(math.tan(2 * self.angle_ - math.pi / 2)) if steep else 0.0
        # The penalty eta (positives - expected)² raises the threshold and couples all free neurons.
        threshold = self.threshold_ + eta * a * (2 * b * (len(free) - 1) - 2 * expected + 1)
        W = self.graph_.weights
        edges = W.indptr.astype(np.int64), W.indices.astype(np.int64), W.data
        for _ in range(self.max_sweeps):
            order = rng.permutation(free)
            if not _sweep(*edges, self.state_, order, high, low, threshold, 2 * eta * a * a):
                return
        self.fallbacks_.append("the network did not settle")

    def _scores(self, X: Floats) -> Floats:
        margin = self.graph_.edges_to(X) @ self.state_ - self.threshold_
        scores = np.zeros((len(X), 2))
        # A margin of exactly 0 is negative, whichever class comes first.
        scores[:, self.positive_] = np.where(margin == 0, -np.finfo(float).tiny, margin)
        return scores


def fit_line(
    to_positive: Floats, to_negative: Floats, positive: Mask, midway: bool = False
) -> tuple[float, float]:
    """The angle and the threshold that best tell nodes apart by their summed edges."""
    angles = np.arctan2(to_negative, to_positive)
    if not midway:
        angles[(to_positive == 0) | (angles >= _STEEPEST)] = np.inf
    angle = _best_bound(angles, positive, midway) if np.isfinite(angles).any() else math.pi / 4
    angle = min(max(angle, 0.001), _STEEPEST)
    offset = _best_bound(to_negative - to_positive * math.tan(angle), positive, midway)
    return angle, -offset * math.cos(angle)


def _best_bound(values: Floats, positive: Mask, midway: bool) -> float:
    """The smallest finite v for which "positive if value ≤ v" has the best F-value.

    With `midway`, the point between it and the next value.
    """
    bounds, place = np.unique(values, return_inverse=True)
    hits, called = np.bincount(place, positive).cumsum(), np.bincount(place).cumsum()
    f_values = 2 * hits / (called + positive.sum())
    best = f_values[np.isfinite(bounds)].argmax()
    return float(bounds[best : best + 2].mean() if midway else bounds[best])


@kernel
def _sweep(
    starts: Ints,
    others: Ints,
    weights: Floats,
    state: Floats,
    order: Ints,
    high: float,
    low: float,
    threshold: float,
    coupling: float,
) -> bool:
    """Update the neurons in `order`, one at a time. Return whether any changed."""
    total = 0.0
    for i in order:
        total += state[i]
    changed = False
    for i in order:
        drive = 0.0
        for edge in range(starts[i], starts[i + 1]):
            drive += weights[edge] * state[others[edge]]
        value = high if drive - threshold - coupling * (total - state[i]) > 0 else low
        changed |= value != state[i]
        total += value - state[i]
        state[i] = value
    return changed
