"""Dealing groups of rows into parts, so that each part gets its share of every class."""

import numpy as np

from imbrun.arrays import Floats, Ints, Mask

_SEARCH_STEPS = 500


def deal_groups(
    y: Ints, groups: Ints, sizes: Floats, rng: np.random.Generator, training: int | None = None
) -> Ints:
    """The part of each row. Groups come in random order, and go where their classes lack most.

    `sizes` are the parts' shares of the rows. The part `training` gets a class of a single group.
    """
    known = y >= 0
    counts = np.zeros((groups.max() + 1, y.max() + 1))
    np.add.at(counts, (groups[known], y[known]), 1)
    shares = counts / np.maximum(counts.sum(axis=0), 1)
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
        if training is not None:
            urgent[training] += (has & lacking.all(axis=0) & (groups_left == 1)).any()
        crowding = (filled + shares[group] / 2) @ shares[group] / sizes
        part_of[group] = np.lexsort((filled.sum(axis=1) / sizes, crowding.round(12), -urgent))[0]
        filled[part_of[group]] += shares[group]
        groups_left -= has
    return _spread_classes(part_of, shares > 0, len(sizes), rng, training)[groups]


def _spread_classes(
    part_of: Ints, holds: Mask, n_parts: int, rng: np.random.Generator, training: int | None
) -> Ints:
    """Move groups until each class is in as many parts as it can be, or the search is given up."""
    possible = np.minimum(holds.sum(axis=0), n_parts)

    def gaps(deal: Ints) -> Ints:
        """Each part and class that it lacks, although another part has a group to spare."""
        present = (deal == np.arange(n_parts)[:, None]) @ holds
        return np.argwhere(~present & (present.sum(axis=0) < possible))

    def is_allowed(deal: Ints) -> bool:
        """No part may be emptied, and no class may leave the training rows."""
        if training is not None and (holds[deal == training].any(axis=0) < holds.any(axis=0)).any():
            return False
        return len(np.unique(deal)) >= len(np.unique(part_of))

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
