"""What the protocol does to a split: outliers, then holes, then hidden labels."""

from dataclasses import dataclass

import numpy as np

from imbrun.arrays import UNLABELLED, Floats, Ints, Mask
from imbrun.protocol.seeds import Seeds
from imbrun.protocol.splits import rounded


@dataclass(frozen=True)
class Damage:
    """The part of a condition that changes features. `sigma` is 0 where there are no outliers."""

    missing_rate: float = 0.0
    pollution: float = 0.0
    sigma: float = 0.0


def damaged(
    X: Floats, y: Ints, categorical: Mask, train: Ints, test: Ints, damage: Damage, seeds: Seeds
) -> tuple[Floats, Ints, Floats, Ints]:
    """The training rows with outliers, their true classes, the test rows, and `train` to match.

    An outlier's place in `train` is -1. The same draws serve every rate, so the holes at 20% are
    among the holes at 40%.
    """
    X_train, y_train, X_test = X[train], y[train], X[test]
    if n_outliers := rounded(damage.pollution * len(train)):
        rng = seeds.generator("outliers")
        rows, labels = outliers(X_train, y_train, categorical, n_outliers, damage.sigma, rng)
        X_train, y_train = np.concatenate([X_train, rows]), np.concatenate([y_train, labels])
    punch_holes(X_train, damage.missing_rate, seeds.generator("training holes"))
    punch_holes(X_test, damage.missing_rate, seeds.generator("test holes"))
    if n_outliers:
        order = rng.permutation(len(y_train))
        X_train, y_train = X_train[order], y_train[order]
        train = np.append(train, np.full(n_outliers, -1))[order]
    return X_train, y_train, X_test, train


def punch_holes(X: Floats, rate: float, rng: np.random.Generator) -> None:
    """Remove each cell of `X` with the probability `rate`."""
    if rate:
        X[rng.random(X.shape) < rate] = np.nan


def outliers(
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


def hide_labels(y: Ints, label_ratio: float, seeds: Seeds) -> Ints:
    """`y` with `UNLABELLED` for all but `label_ratio` of each class, and two where it has two.

    The rows labelled at 5% are among those labelled at 10%.
    """
    if label_ratio == 1:
        return y.copy()
    order = seeds.generator("labels").permutation(len(y))
    visible = np.full(len(y), UNLABELLED)
    for label in range(y.max() + 1):
        rows = order[y[order] == label]
        visible[rows[: max(rounded(label_ratio * len(rows)), 2)]] = label
    return visible
