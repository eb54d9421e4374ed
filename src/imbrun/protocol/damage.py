"""What the conditions do to the rows of a trial. `conditions.py` has their table."""

from typing import NamedTuple

import numpy as np

from imbrun.arrays import UNLABELLED, Floats, Ints, Mask
from imbrun.protocol.seeds import Seeds
from imbrun.protocol.shares import rounded

#: The origin of a training row that is not from the data set.
ADDED = -1


class TrialRows(NamedTuple):
    """The rows of a trial, which a condition may change. It must not write into their arrays."""

    X: Floats
    y: Ints
    #: Each training row's place in the data set, or `ADDED`.
    origin: Ints
    X_test: Floats
    categorical: Mask
    #: An order that mixes added rows with the others, for when all values have been changed.
    shuffle: Ints | None = None

    def take(self, rows: Ints) -> "TrialRows":
        """With only these training rows, in this order."""
        return self._replace(X=self.X[rows], y=self.y[rows], origin=self.origin[rows], shuffle=None)


def add_outliers(rows: TrialRows, rate: float, seeds: Seeds, sigma: float) -> TrialRows:
    """Add `rate` outliers for each training row."""
    n_outliers = rounded(rate * len(rows.y))
    if not n_outliers:
        return rows
    rng = seeds.generator("outliers")
    X, y = _outliers(rows.X, rows.y, rows.categorical, n_outliers, sigma, rng)
    return rows._replace(
        X=np.concatenate([rows.X, X]),
        y=np.append(rows.y, y),
        origin=np.append(rows.origin, np.full(n_outliers, ADDED)),
        shuffle=rng.permutation(len(rows.y) + n_outliers),
    )


def _outliers(
    X: Floats, y: Ints, categorical: Mask, n: int, sigma: float, rng: np.random.Generator
) -> tuple[Floats, Ints]:
    """`n` rows that lie `sigma` standard deviations from their class's mean in every number."""
    donors = rng.choice(np.flatnonzero(y >= 0), n)
    observed = np.ma.masked_invalid(X)
    pooled = observed.mean(axis=0).filled(np.nan)
    means = np.array(
        [
            observed[y == label].mean(axis=0).filled(pooled) if (y == label).any() else pooled
            for label in range(y.max() + 1)
        ]
    )
    sides = rng.choice([-1.0, 1.0], (n, X.shape[1]))
    numbers = means[y[donors]] + sides * sigma * observed.std(axis=0).filled(np.nan)
    return np.where(categorical, X[donors], numbers), y[donors]


def remove_values(rows: TrialRows, rate: float, seeds: Seeds) -> TrialRows:
    """Remove each value with the probability `rate`. Those at 20% are among those at 40%."""

    def incomplete(X: Floats, purpose: str) -> Floats:
        return np.where(seeds.generator(purpose).random(X.shape) < rate, np.nan, X)

    # The purposes name the seeds, so other words would give other scores.
    X, X_test = incomplete(rows.X, "training holes"), incomplete(rows.X_test, "test holes")
    return rows._replace(X=X, X_test=X_test)


def hide_labels(rows: TrialRows, ratio: float, seeds: Seeds) -> TrialRows:
    """Keep `ratio` of each class's labels, at least two. Those at 5% are among those at 10%."""
    order = seeds.generator("labels").permutation(len(rows.y))
    visible = np.full(len(rows.y), UNLABELLED)
    for label in range(rows.y.max() + 1):
        own = order[rows.y[order] == label]
        visible[own[: max(rounded(ratio * len(own)), 2)]] = label
    return rows._replace(y=visible)
