"""The rounds of gradient boosting, and its losses.

Scores are laid out by class, then row. Two classes have one line of scores, the second class's.
"""

from collections.abc import Iterator

import numpy as np

from imbrun.arrays import Floats, Ints
from imbrun.methods.parameters import draw_seed
from imbrun.methods.trees.bins import BinnedRows
from imbrun.methods.trees.regression import Growth, RegressionGrower, RegressionTree

#: A round's trees, one for each line of scores.
Round = list[RegressionTree]
_EPSILON = np.finfo(np.float64).eps
_LARGEST_EXPONENT = 700.0


class LogLoss:
    """Minus the logarithm of the true class's probability."""

    def scores(self, probabilities: Floats) -> Floats:
        """The scores that stand for these probabilities, which have a column for each class."""
        logs = np.log(probabilities.T.clip(_EPSILON, 1 - _EPSILON), order="C")
        return logs[1:] - logs[:1] if len(logs) == 2 else logs - logs.mean(axis=0)

    def probabilities(self, scores: Floats) -> Floats:
        """For each row, the probability of each class."""
        shares = _shares(scores)
        return np.column_stack([_shares(-scores)[0], shares[0]]) if len(shares) == 1 else shares.T

    def mean(self, scores: Floats, y: Ints, weights: Floats) -> float:
        """The mean loss. With two classes it is doubled, as in scikit-learn."""
        if len(scores) == 1:
            losses = 2 * np.logaddexp(0, np.where(y, -scores[0], scores[0]))
        else:
            losses = np.logaddexp.reduce(scores) - scores[y, np.arange(len(y))]
        return float(np.average(losses, weights=weights))

    def derivatives(self, scores: Floats, truth: Floats) -> tuple[Floats, Floats]:
        """The residuals, which are minus the first derivatives, and the second derivatives."""
        shares = _shares(scores)
        return truth - shares, shares * (1 - shares)


class ExponentialLoss(LogLoss):
    """AdaBoost's loss, for two classes. Its scores are half the log-odds."""

    def scores(self, probabilities: Floats) -> Floats:
        """The scores that stand for these probabilities, which have a column for each class."""
        return super().scores(probabilities) / 2

    def probabilities(self, scores: Floats) -> Floats:
        """For each row, the probability of each class."""
        return super().probabilities(2 * scores)

    def mean(self, scores: Floats, y: Ints, weights: Floats) -> float:
        """The mean loss."""
        return float(np.average(np.exp(np.where(y, -scores[0], scores[0])), weights=weights))

    def derivatives(self, scores: Floats, truth: Floats) -> tuple[Floats, Floats]:
        """The residuals, which are minus the first derivatives, and the second derivatives."""
        signs = 2 * truth - 1
        losses = np.exp(-signs * scores)
        return signs * losses, losses


def _shares(scores: Floats) -> Floats:
    """The logistic function of one line of scores, or the softmax of several."""
    if len(scores) == 1:
        return 1 / (1 + np.exp(np.minimum(-scores, _LARGEST_EXPONENT)))
    powers = np.exp(scores - scores.max(axis=0))
    return powers / powers.sum(axis=0)


def boost(
    binned: BinnedRows,
    y: Ints,
    weights: Floats,
    scores: Floats,
    loss: LogLoss,
    growth: Growth,
    subsample: float,
    rng: np.random.Generator,
) -> Iterator[Round]:
    """Yield round after round, each already added to `scores`, until the caller stops.

    A row of weight 0 is held out: it teaches nothing, but its scores are kept up too. Each round
    learns from a random `subsample` share of the others.
    """
    n_lines = len(scores)
    classes = np.arange(n_lines) if n_lines > 1 else np.array([1])
    truth = (y == classes[:, None]).astype(np.float64)
    if n_lines > 1:  # All classes step at once, so each steps less (Friedman 2001, equation 32).
        growth = growth._replace(learning_rate=growth.learning_rate * (n_lines - 1) / n_lines)
    grower = RegressionGrower(binned, growth)
    teaching, drawn_weights = np.flatnonzero(weights), weights
    n_drawn = max(1, int(subsample * len(teaching)))
    while True:
        if subsample < 1:
            drawn = rng.choice(teaching, n_drawn, replace=False, shuffle=False)
            drawn_weights = np.zeros(len(y))
            drawn_weights[drawn] = weights[drawn]
        residuals, curvatures = loss.derivatives(scores, truth)
        yield [
            grower.grow(residuals[k], curvatures[k], drawn_weights, scores[k], draw_seed(rng))
            for k in range(n_lines)
        ]


def add_round(trees: Round, X: Floats, scores: Floats) -> None:
    """Add a round's values for the rows `X` to their scores."""
    for tree, line in zip(trees, scores, strict=True):
        line += tree.predict(X)
