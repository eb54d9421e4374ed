"""Stratified splits that keep groups and copies together, and accept a class of any size."""

import math
from dataclasses import dataclass, replace

import numpy as np

from imbrun.arrays import Floats, Ints, Mask
from imbrun.protocol.seeds import Seeds

_SEARCH_STEPS = 500


@dataclass(frozen=True)
class Scheme:
    """A hold-out if there is a `test_size`, else cross-validation."""

    folds: int
    test_size: float | None = None


def rounded(amount: float) -> int:
    """The nearest whole number. A half goes up, even one that floating point has shaved."""
    return math.floor(amount + 0.5 + 1e-9)


def split(
    y: Ints,
    groups: Ints | None,
    fixed_folds: Ints | None,
    scheme: Scheme,
    seeds: Seeds,
    copies: Ints | None = None,
) -> tuple[Ints, Ints]:
    """The training rows and the test rows of a fold.

    A row without a class (below 0) is never tested, and trains unless its group is being tested.
    Copies are dealt together or, where groups or fixed folds part them, leave the training rows.
    Both parts are shuffled: in a file sorted by class, a row's place would give its label away.
    """
    known = y >= 0
    rng = replace(seeds, fold=0).generator("split")  # The folds of a repeat share one shuffle.
    if fixed_folds is not None:
        parts = fixed_folds
    elif groups is not None:
        parts = _deal_groups(y, groups, scheme, rng)
    elif copies is not None:
        parts = _deal_rows(_rarest_classes(y, copies), scheme, rng)[copies]
    else:
        parts = _deal_rows(y, scheme, rng)
    held_out = parts == seeds.fold
    tested = held_out & known
    if copies is not None:
        held_out |= np.isin(copies, copies[tested])
    order = seeds.generator("order").permutation(len(y))
    return order[~held_out[order]], order[tested[order]]


def _rarest_classes(y: Ints, copies: Ints) -> Ints:
    """For each set of copies, the rarest class among its rows, or -1."""
    classes = np.full(copies.max() + 1, -1)
    for label in np.argsort(-np.bincount(y[y >= 0]), kind="stable"):
        classes[copies[y == label]] = label
    return classes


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
    return _spread_classes(part_of, shares > 0, scheme, rng)[groups]


def _spread_classes(part_of: Ints, holds: Mask, scheme: Scheme, rng: np.random.Generator) -> Ints:
    """Move groups until each class is in as many parts as it can be, or the search is given up."""
    n_parts = len(_part_sizes(scheme))
    possible = np.minimum(holds.sum(axis=0), n_parts)

    def gaps(deal: Ints) -> Ints:
        """Each part and class that it lacks, although another part has a group to spare."""
        present = (deal == np.arange(n_parts)[:, None]) @ holds
        return np.argwhere(~present & (present.sum(axis=0) < possible))

    def is_allowed(deal: Ints) -> bool:
        trains_all = (
            scheme.test_size is None or (holds[deal == 1].any(axis=0) >= possible.clip(0, 1)).all()
        )
        return bool(trains_all and len(np.unique(deal)) >= len(np.unique(part_of)))

    best, deal = part_of, part_of.copy()
    for _ in range(_SEARCH_STEPS):
        if not len(lacking := gaps(deal)):
            break
        part, label = rng.choice(lacking)
        moved, tried = rng.choice(np.flatnonzero(holds[:, label])), deal.copy()
        if rng.random() < 0.5 and (deal == part).any():
            tried[rng.choice(np.flatnonzero(deal == part))] = deal[moved]
        tried[moved] = part
        # A step for the worse now and then leads out of a dead end.
        if is_allowed(tried) and (len(gaps(tried)) <= len(lacking) or rng.random() < 0.1):
            deal = tried
            best = deal if len(gaps(deal)) < len(gaps(best)) else best
    return best


def _part_sizes(scheme: Scheme) -> Floats:
    if scheme.test_size is None:
        return np.full(scheme.folds, 1 / scheme.folds)
    return np.array([scheme.test_size, 1 - scheme.test_size])
