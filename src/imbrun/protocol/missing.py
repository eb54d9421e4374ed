"""Removing values: completely at random, by the values of other features, or by their own."""

from collections.abc import Callable
from itertools import cycle
from typing import Literal, NamedTuple

import numpy as np

from imbrun.arrays import Floats, Ints, Mask
from imbrun.errors import NotApplicableError
from imbrun.protocol.damage import TrialRows
from imbrun.protocol.seeds import Seeds

Mechanism = Literal["mcar", "mar", "mnar"]
AffectedRows = Literal["all", "train"]

#: Under `mar`, one feature in this many stays whole and drives the others.
_FEATURES_PER_DRIVER = 5
#: The rank at which a value's chance is the rate itself.
_MIDDLE = 0.5


class _Chances(NamedTuple):
    """The probability that each value is removed, or one probability for all."""

    train: Floats | float
    test: Floats | float


def remove_values(
    trial: TrialRows,
    rate: float,
    seeds: Seeds,
    mechanism: Mechanism = "mcar",
    rows: AffectedRows = "all",
) -> TrialRows:
    """Remove values with the mean probability `rate`. Those at 20% are among those at 40%."""

    def incomplete(X: Floats, chance: Floats | float, purpose: str) -> Floats:
        return np.where(seeds.generator(purpose).random(X.shape) < chance, np.nan, X)

    chances = _MECHANISMS[mechanism](trial, rate, seeds)
    # The purposes name the seeds, so other words would give other scores.
    trial = trial._replace(X=incomplete(trial.X, chances.train, "training holes"))
    if rows == "train":
        return trial
    return trial._replace(X_test=incomplete(trial.X_test, chances.test, "test holes"))


def _completely_at_random(trial: TrialRows, rate: float, seeds: Seeds) -> _Chances:
    return _Chances(rate, rate)


def _by_own_value(trial: TrialRows, rate: float, seeds: Seeds) -> _Chances:
    return _following(trial, {feature: feature for feature in range(trial.X.shape[1])}, rate, seeds)


def _by_other_features(trial: TrialRows, rate: float, seeds: Seeds) -> _Chances:
    rng = seeds.generator("driving features")
    n_values = (~np.isnan(trial.X)).sum(axis=0)
    drivers = _choose_drivers(trial.X, n_values, rng)
    others = rng.permutation(np.setdiff1d(np.arange(len(n_values)), drivers))
    # The others also lose the drivers' part, so that the overall share is the rate.
    n_to_remove, n_removable = rate * n_values.sum(), n_values[others].sum()
    if n_to_remove >= n_removable:
        raise NotApplicableError(
            f"mar cannot remove {100 * rate:g}% of the values while it keeps {len(drivers)} of "
            f"{len(n_values)} features whole"
        )
    driver_of = dict(zip(others.tolist(), cycle(drivers.tolist())))
    return _following(trial, driver_of, n_to_remove / n_removable, seeds)


_MECHANISMS: dict[Mechanism, Callable[[TrialRows, float, Seeds], _Chances]] = {
    "mcar": _completely_at_random,
    "mar": _by_other_features,
    "mnar": _by_own_value,
}


def _choose_drivers(X: Floats, n_values: Ints, rng: np.random.Generator) -> Ints:
    """Random features that vary, the most complete first. The rate has no say, so levels nest."""
    varying = rng.permutation(np.flatnonzero(np.fmin.reduce(X) < np.fmax.reduce(X)))
    if not len(varying):
        raise NotApplicableError("mar needs a feature that varies in the training rows")
    n_drivers = max(X.shape[1] // _FEATURES_PER_DRIVER, 1)
    return varying[np.argsort(-n_values[varying], kind="stable")[:n_drivers]]


def _following(trial: TrialRows, driver_of: dict[int, int], rate: float, seeds: Seeds) -> _Chances:
    """Chances that are linear in the rank of each feature's driver, and 0 where it has none.

    The line is the steepest that stays between 0 and 1. Ranks average a half whatever the values
    are, so the chances average the rate with nothing to calibrate.
    """
    rng, slope = seeds.generator("mechanism"), 2 * min(rate, 1 - rate)
    columns = np.concatenate([trial.X, trial.X_test]).T.copy()
    is_training = np.arange(columns.shape[1]) < len(trial.X)
    chances = np.zeros(columns.shape)
    for feature, driver in driver_of.items():
        can_be_removed = is_training & ~np.isnan(columns[feature])
        ranks = _ranks(columns[driver], can_be_removed, trial.categorical[driver], rng)
        chances[feature] = rate + slope * (ranks - _MIDDLE)
    return _Chances(*np.split(chances.T, [len(trial.X)]))


def _ranks(column: Floats, among: Mask, is_categorical: bool, rng: np.random.Generator) -> Floats:
    """Each value's rank among those of some rows, from 0 to 1. Equal values share their mean rank.

    Numbers count from a random end, and categories in a random order. A missing value, and a
    category that those rows lack, stand in the middle.
    """
    is_present = ~np.isnan(column)
    known, further = is_present & among, is_present & ~among
    ranks = np.full(len(column), _MIDDLE)
    if not known.any():
        return ranks
    values, places, counts = np.unique(column[known], return_inverse=True, return_counts=True)
    order = np.arange(len(values))
    if is_categorical:
        order = rng.permutation(order)
    elif rng.random() < 0.5:
        order = order[::-1]
    value_ranks = np.empty(len(values))
    value_ranks[order] = (np.cumsum(counts[order]) - counts[order] / 2) / len(places)
    ranks[known] = value_ranks[places]
    ranks[further] = np.interp(column[further], values, value_ranks)
    if is_categorical:
        ranks[~np.isin(column, values)] = _MIDDLE
    return ranks
