"""What the conditions do to a trial's rows and labels. `conditions.py` has their table."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np

from imbrun.arrays import UNLABELLED, Floats, Ints, Mask
from imbrun.errors import NotApplicableError
from imbrun.protocol.seeds import Seeds
from imbrun.protocol.shares import rounded, rounded_at_random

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


def shrink_classes(rows: TrialRows, ratio: float, seeds: Seeds) -> TrialRows:
    """Thin all classes but the largest by one factor, until largest : smallest is `ratio`.

    The rows dropped at 5 are among those dropped at 20.
    """
    classes = [own for _, own in _shuffled_classes(rows.y, seeds.generator("imbalance"))]
    if len(classes) < 2:
        raise NotApplicableError("imbalance needs two classes in the training rows")
    # Classes of one size differ by a row from fold to fold, which must not change their parts.
    most = max(map(len, classes))
    n_largest = len(classes.pop(next(at for at, own in enumerate(classes) if len(own) >= most - 1)))
    if n_largest < ratio:
        raise NotApplicableError(f"an imbalance of {ratio:g} would leave a class less than one row")
    n_smallest, n_wanted = min(map(len, classes)), rounded(n_largest / ratio)
    if n_smallest < n_wanted:
        raise NotApplicableError(f"the training rows are already beyond an imbalance of {ratio:g}")
    is_kept = np.full(len(rows.y), True)
    for own in classes:
        is_kept[own[min(rounded(len(own) * n_wanted / n_smallest), n_largest) :]] = False
    return rows.take(np.flatnonzero(is_kept))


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


def hide_labels(rows: TrialRows, ratio: float, seeds: Seeds) -> TrialRows:
    """Keep `ratio` of each class's labels, at least two. Those at 5% are among those at 10%."""
    return _keep_labels(rows, lambda n_rows: max(rounded(ratio * n_rows), 2), seeds)


def keep_labels_per_class(rows: TrialRows, n_labels: int, seeds: Seeds) -> TrialRows:
    """Keep this many labels of each class, or all it has. Those at 2 are among those at 10."""
    return _keep_labels(rows, lambda _: n_labels, seeds)


def _keep_labels(rows: TrialRows, n_kept: Callable[[int], int], seeds: Seeds) -> TrialRows:
    visible = np.full(len(rows.y), UNLABELLED)
    for label, own in _shuffled_classes(rows.y, seeds.generator("labels")):
        visible[own[: n_kept(len(own))]] = label
    return rows._replace(y=visible)


def flip_labels(rows: TrialRows, rate: float, seeds: Seeds) -> TrialRows:
    """Give `rate` of each class's visible labels to other classes, each of which is as likely.

    The labels that are wrong at 10% are wrong in the same way at 20%.
    """
    rng, noisy = seeds.generator("label noise"), rows.y.copy()
    classes = dict(_shuffled_classes(rows.y, rng))
    if len(classes) < 2:
        raise NotApplicableError("label noise needs two classes among the training labels")
    for label, own in classes.items():
        wrong_labels = rng.choice([other for other in classes if other != label], len(own))
        # To the nearest number, 10% of four labels would be none in every trial.
        n_wrong = rounded_at_random(rate * len(own), rng)
        noisy[own[:n_wrong]] = wrong_labels[:n_wrong]
    return rows._replace(y=noisy)


def _shuffled_classes(y: Ints, rng: np.random.Generator) -> Iterator[tuple[int, Ints]]:
    """Each class that has a labelled row, with its rows in a random order."""
    order = rng.permutation(len(y))
    shuffled = y[order]
    for label in np.flatnonzero(np.bincount(y[y >= 0])):
        yield int(label), order[shuffled == label]
