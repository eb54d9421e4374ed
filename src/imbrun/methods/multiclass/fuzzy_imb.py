"""FuzzyImb+ECOC: fuzzy-rough nearest neighbours on a sparse code."""

import math
from typing import Annotated, ClassVar, Literal, NamedTuple

import numpy as np
from pydantic import Field
from sklearn.utils import Tags

from imbrun.arrays import Floats, Ints
from imbrun.methods.compiled import kernel
from imbrun.methods.members import round_scores
from imbrun.methods.multiclass import codes
from imbrun.methods.multiclass.layer import CodeMatrixClassifier, Learner, sides
from imbrun.methods.parameters import Seed, parameters

_BLOCK_VALUES = 2**18
_TILE = 512
# Later exponential weights are below the precision of a float.
_HALVINGS = 60


@parameters
class FuzzyImbECOC(CodeMatrixClassifier):
    """FuzzyImb+ECOC, the fuzzy-rough classifier IFROWANN on a sparse code (Ramentol et al. 2015).

    Each two-class task sets some classes against others, and may leave some out. In each task a row
    joins the side that it is closer to. Its distance to a side is a weighted mean of its sorted
    distances to that side's rows.

    Parameters
    ----------
    strategy : {"balanced", "W1", "W2", "W3", "W4", "W5", "W6"}, default="balanced"
        How the weights fall from the nearest row on. For the larger side they fall linearly (W1,
        W2), exponentially (W3, W4), or linearly over only the nearest rows (W5, W6). For the
        smaller side they fall linearly (W1, W3, W5) or exponentially (W2, W4, W6). For "balanced",
        see the notes.
    gamma : float in [0, 1], default=0.1
        W5 and W6 use as many rows of the larger side as the smaller side has, plus this share of
        the difference.

    Notes
    -----
    Each of the paper's strategies favours one side, or blurs a side of many classes. W6, which the
    Multi_Imbalance toolbox uses, can give every row to the smaller side. So the default is ours. It
    is W4, but if the larger side has n times the rows, its weights fall n times more slowly.

    References
    ----------
    .. [1] Ramentol, Vluymans, Verbiest et al. (2015). "IFROWANN: imbalanced fuzzy-rough ordered
       weighted average nearest neighbor classification". IEEE Transactions on Fuzzy Systems 23(5),
       1622-1637.

    Examples
    --------
    >>> from imbrun.methods import FuzzyImbECOC
    >>> X, y = [[0], [1], [2]] * 10, ["a", "b", "c"] * 10
    >>> FuzzyImbECOC(random_state=0).fit(X, y).predict([[1], [2]]).tolist()
    ['b', 'c']
    """

    quadratic_in: ClassVar[dict[str, int]] = {"rows": 230_000}

    strategy: Literal["balanced", "W1", "W2", "W3", "W4", "W5", "W6"] = "balanced"
    gamma: Annotated[float, Field(ge=0, le=1)] = 0.1
    random_state: Seed = None

    def _code(self, sizes: Ints, rng: np.random.Generator) -> Ints:
        return codes.sparse(len(sizes), rng)

    def _learner(self, X: Floats, y: Ints, rng: np.random.Generator) -> Learner:
        X = X.copy()  # All tasks keep these rows, which the caller may go on to change.

        def learn(signs: Ints) -> IFROWANN:
            label, few, many = sides(signs)
            return IFROWANN(X, label, few, many, *self._weights(len(few), len(many)))

        return learn

    def _weights(self, n_few: int, n_many: int) -> tuple[Floats, Floats]:
        if self.strategy == "balanced":
            return _exponential(n_few), _exponential(n_many, half_life=n_many / n_few)
        of_many, of_few = divmod(int(self.strategy[1]) - 1, 2)
        n_nearest = math.ceil(n_few + self.gamma * (n_many - n_few) - 1e-9)
        return (
            _exponential(n_few) if of_few else _additive(n_few),
            (_additive(n_many), _exponential(n_many), _additive(n_nearest))[of_many],
        )

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        # Different weights for the two sides favour one, even if the classes are balanced.
        tags.classifier_tags.poor_score = self.strategy in ("W2", "W3", "W6")
        return tags


def _additive(length: int) -> Floats:
    return np.arange(length, 0, -1) * (2 / (length * (length + 1)))


def _exponential(length: int, half_life: float = 1.0) -> Floats:
    weights = 0.5 ** (np.arange(min(length, int(_HALVINGS * half_life))) / half_life)
    return weights / weights.sum()


class IFROWANN(NamedTuple):
    """One task: the rows of `X` on its smaller and larger side, and weights for the nearest."""

    X: Floats
    label_of_few: int
    few: Ints
    many: Ints
    few_weights: Floats
    many_weights: Floats

    def predict(self, X: Floats) -> Ints:
        """The label of the nearer side; of equally near ones, the smaller."""
        to_few, to_many = self.mean_distances(X)
        return np.where(
            round_scores(to_many - to_few) >= 0, self.label_of_few, 1 - self.label_of_few
        )

    def mean_distances(self, X: Floats) -> tuple[Floats, Floats]:
        """To each side. A feature adds its gap as a share of the task's range, and at most 1."""
        rows = self.X[np.append(self.few, self.many)]
        low, spans = rows.min(axis=0), np.ptp(rows, axis=0)
        spans[spans == 0] = np.inf
        rows, X = (rows - low) / spans, (X - low) / spans
        return (
            _ordered_mean(X, rows[: len(self.few)], self.few_weights),
            _ordered_mean(X, rows[len(self.few) :], self.many_weights),
        )


def _ordered_mean(X: Floats, reference: Floats, weights: Floats) -> Floats:
    """For each row, its smallest distances to `reference`, in rising order, times `weights`."""
    columns, means = np.ascontiguousarray(reference.T), np.empty(len(X))
    step = max(8, _BLOCK_VALUES // len(reference))
    for start in range(0, len(X), step):
        block = _gap_sums(X[start : start + step], columns)
        if len(weights) < 0.7 * len(reference):
            block.partition(len(weights) - 1)
            block = block[:, : len(weights)]
        block.sort()
        means[start : start + step] = block[:, : len(weights)] @ weights
    return means / X.shape[1]


@kernel
def _gap_sums(X: Floats, columns: Floats) -> Floats:
    """For each row and reference row, the sum over the features of their gap, each at most 1."""
    n_features, n_reference = columns.shape
    sums = np.zeros((len(X), n_reference))
    # A tile of the reference stays in the cache while all rows meet it.
    for first in range(0, n_reference, _TILE):
        start, stop = np.uint64(first), np.uint64(min(first + _TILE, n_reference))
        for i in range(len(X)):
            for f in range(n_features):
                value = X[i, f]
                for j in range(start, stop):
                    gap = abs(value - columns[f, j])
                    sums[i, j] += gap if gap < 1.0 else 1.0
    return sums
