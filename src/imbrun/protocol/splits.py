"""Stratified splits that keep groups whole and accept a class of any size."""

import math
from dataclasses import dataclass, replace

import numpy as np

from imbrun.arrays import Floats, Ints
from imbrun.protocol.seeds import Draw


@dataclass(frozen=True)
class Scheme:
    """A hold-out if there is a `test_size`, else cross-validation."""

    folds: int
    test_size: float | None = None


def rounded(amount: float) -> int:
    """The nearest whole number. A half goes up, even one that floating point has shaved."""
    return math.floor(amount + 0.5 + 1e-9)


def split(
    y: Ints, groups: Ints | None, fixed_folds: Ints | None, scheme: Scheme, draw: Draw
) -> tuple[Ints, Ints]:
    """The training rows and the test rows of a fold.

    A row without a class (below 0) is never tested, and trains unless its group is being tested.
    Both parts are shuffled: in a file sorted by class, a row's place would give its label away.
    """
    known = y >= 0
    if fixed_folds is not None:
        held_out = fixed_folds == draw.fold
    else:
        # All folds of a repeat must cut the same deal.
        rng = replace(draw, fold=0).generator("split")
        parts = (
            _deal_rows(y, scheme, rng) if groups is None else _deal_groups(y, groups, scheme, rng)
        )
        held_out = parts == draw.fold
    order = draw.generator("order").permutation(len(y))
    return order[~held_out[order]], order[(held_out & known)[order]]


def _deal_rows(y: Ints, scheme: Scheme, rng: np.random.Generator) -> Ints:
    """The fold that tests each row, or -1."""
    parts = np.full(len(y), -1)
    dealt = 0
    for label in range(y.max() + 1):
        rows = rng.permutation(np.flatnonzero(y == label))
        if scheme.test_size is None:
            parts[rows] = (dealt + np.arange(len(rows))) % scheme.folds
            dealt += len(rows)
        else:
            n_test = min(max(rounded(scheme.test_size * len(rows)), 1), len(rows) - 1)
            parts[rows[:n_test]] = 0
    return parts


def _deal_groups(y: Ints, groups: Ints, scheme: Scheme, rng: np.random.Generator) -> Ints:
    """Give each group, in random order, to the part that most lacks its classes."""
    known = y >= 0
    counts = np.zeros((groups.max() + 1, y.max() + 1))
    np.add.at(counts, (groups[known], y[known]), 1)
    shares = counts / np.maximum(counts.sum(axis=0), 1)
    sizes = _part_sizes(scheme)
    filled = np.zeros((len(sizes), shares.shape[1]))
    part_of = np.full(len(shares), -1)
    order = rng.permutation(np.flatnonzero(shares.any(axis=1)))
    # A group that holds much of a class would upset the balance if it came late.
    order = order[np.argsort(shares[order].max(axis=1) < sizes.min() / 2, kind="stable")]
    groups_left = (shares > 0).sum(axis=0)
    for turn, group in enumerate(order):
        has, lacking, empty = shares[group] > 0, filled == 0, ~filled.any(axis=1)
        # The last groups, of a class or of all, go to the parts that would else have none.
        urgent = lacking[:, has & (groups_left <= lacking.sum(axis=0))].sum(axis=1)
        urgent += len(has) * empty * (len(order) - turn <= empty.sum())
        if scheme.test_size is not None:
            urgent[1] += (has & lacking.all(axis=0) & (groups_left == 1)).any()  # Train on it.
        crowding = (filled + shares[group] / 2) @ shares[group] / sizes
        part_of[group] = np.lexsort((filled.sum(axis=1) / sizes, crowding.round(12), -urgent))[0]
        filled[part_of[group]] += shares[group]
        groups_left -= has
    return part_of[groups]


def _part_sizes(scheme: Scheme) -> Floats:
    if scheme.test_size is None:
        return np.full(scheme.folds, 1 / scheme.folds)
    return np.array([scheme.test_size, 1 - scheme.test_size])
