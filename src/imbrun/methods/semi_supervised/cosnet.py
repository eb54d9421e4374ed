"""COSNet: a cost-sensitive Hopfield network."""

import math
from typing import Literal

import numpy as np

from imbrun.arrays import UNLABELLED, Floats, Ints, Mask
from imbrun.methods.base import MarginScores, class_counts, rarest
from imbrun.methods.compiled import kernel
from imbrun.methods.parameters import Count, NonNegative, Seed, generator, parameters
from imbrun.methods.semi_supervised.graph import Graph
from imbrun.methods.semi_supervised.propagation import random_field

_STEEPEST = 1.57


@parameters
class COSNet(MarginScores):
    """A Hopfield network whose neuron values and threshold are learnt (Frasca et al. 2013).

    The rarer labelled class is the positive one. Neurons take sin α or -cos α; α and the
    threshold maximise the F-value of the labelled nodes. `beta` weighs a penalty that keeps the
    positive share of the unlabelled nodes near that of the labelled ones.

    Learning α and the threshold needs a `provisional` class for each unlabelled node. The authors
    draw it at `random`. With few labels that hides the graph's structure, and the positives often
    take every node. By default it is `propagated` from the labels, with both classes weighing the
    same. The line is then fitted to all nodes, midway between them, and the network starts there.

    Reconstructed from the authors' code, without its branch for an inverted half-plane. They take
    a network as given, so the graph and the rule for unseen rows are ours.

    >>> X = [[0], [1], [2], [3], [10], [11], [12]]
    >>> model = COSNet(n_neighbors=2, random_state=0).fit(X, [0, 0, 0, -1, 1, 1, -1])
    >>> model.predict([[1.5], [10.5]]).tolist()
    [0, 1]
    """

    takes_unlabelled = True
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
