"""Tests of significance on plain arrays, in which a higher score is better.

SciPy is imported by the function that needs it, since `scipy.stats` takes long to load.
"""

import math
from itertools import combinations
from typing import NamedTuple

import numpy as np

from imbrun.arrays import Floats, Mask
from imbrun.remembered import remembered

#: A p-value below this is significant.
LEVEL = 0.05
#: Scores are rounded to this, so that two which differ only by rounding errors tie.
DECIMALS = 12
_MOST_EXACT = 50
#: On fewer data sets, the F distribution gives Friedman's test p-values that are far too small.
FEW_DATA_SETS = 10
_MOST_ORDERS, _ORDERS_AT_ONCE = 20_000, 2_000


def ranks(scores: Floats) -> Floats:
    """The rank of each score in its row: 1 for the highest, and the mean rank for a tie.

    >>> ranks(np.array([[0.9, 0.7, 0.9]])).tolist()
    [[1.5, 3.0, 1.5]]
    """
    return _rising_ranks(-scores.round(DECIMALS))


def _rising_ranks(values: Floats) -> Floats:
    """SciPy's `rankdata` along the last axis, which would take a quarter of a second to import."""

    def of_row(row: Floats) -> Floats:
        ordered = np.sort(row)
        return (ordered.searchsorted(row, "left") + ordered.searchsorted(row, "right") + 1) / 2

    return np.apply_along_axis(of_row, -1, values) if values.size else values


class Friedman(NamedTuple):
    """Friedman's statistic, corrected for ties, and Iman and Davenport's F with its p-value."""

    chi_squared: float
    f: float
    p: float


def friedman(ranked: Floats) -> Friedman:
    """Whether the methods (across) differ in their ranks on the data sets (down)."""
    from scipy.special import fdtrc

    n, k = ranked.shape
    centred = ranked - (k + 1) / 2
    between, total = (centred.sum(axis=0) ** 2).sum(), (centred**2).sum()
    if n < 2 or not total:
        return Friedman(math.nan, math.nan, math.nan)
    chi_squared = float((k - 1) * between / total)
    if (ranked == ranked[0]).all():
        # F is infinite, which would make any two data sets significant. This chance is exact.
        orders = math.prod(map(math.factorial, np.unique(ranked[0], return_counts=True)[1]))
        return Friedman(chi_squared, math.nan, (orders / math.factorial(k)) ** (n - 1))
    f = (n - 1) * chi_squared / (n * (k - 1) - chi_squared)
    if n < FEW_DATA_SETS or k == 2:
        question = "friedman", str(centred.tolist())
        return Friedman(chi_squared, f, remembered(question, lambda: _by_permutation(centred)))
    return Friedman(chi_squared, f, float(fdtrc(k - 1, (k - 1) * (n - 1), f)))


def _by_permutation(centred: Floats) -> float:
    """Friedman's p-value from reordering each row: in every way, or in a seeded sample of ways."""
    from scipy.stats import permutation_test

    # Renaming the methods changes nothing, so the first row stays and fewer orders are left.
    def between(*other_rows: Floats, axis: int) -> Floats:
        return np.square(sum(other_rows, centred[0])).sum(axis=axis)

    with np.errstate(over="ignore"):  # The number of orders may be beyond a float.
        test = permutation_test(
            centred[1:],
            between,
            permutation_type="pairings",
            alternative="greater",
            n_resamples=_MOST_ORDERS,
            batch=_ORDERS_AT_ONCE,
            rng=0,
        )
    return float(test.pvalue)


def signed_ranks(differences: Floats) -> Floats:
    """The ranks of the differences by size along the last axis, with their signs. Zeros get none.

    >>> signed_ranks(np.array([0.3, 0, -0.1])).tolist()
    [2.0, 0.0, -1.0]
    """
    differences = differences.round(DECIMALS)
    is_zero = differences == 0
    sizes = _rising_ranks(np.abs(differences)) - is_zero.sum(axis=-1, keepdims=True)
    return np.where(is_zero, 0, np.sign(differences) * sizes)


def wilcoxon(signed: Floats) -> float:
    """The two-sided p-value of the test on these `signed_ranks`.

    It is exact up to 50 differences, and from the normal curve above that. SciPy's is exact with
    ties only by trying all 2ⁿ choices of signs.
    """
    sizes = np.abs(signed[signed != 0])
    smaller = (sizes.sum() - abs(signed.sum())) / 2
    if len(sizes) > _MOST_EXACT:
        return math.erfc((sizes.sum() / 2 - smaller) / math.sqrt((sizes**2).sum() / 2))
    # The number of choices of signs that give each sum, in halves because ties share ranks.
    ways = np.zeros(int(2 * smaller) + 1)
    ways[0] = 1
    for step in (2 * sizes).astype(int):
        ways[step:] += ways[:-step].copy()
    return min(1.0, float(ways.sum()) / 2 ** (len(sizes) - 1))


def holm(p_values: Floats) -> Floats:
    """The p-values adjusted so that the chance of any false rejection stays within the level."""
    order = np.argsort(p_values)
    adjusted = np.empty(len(order))
    adjusted[order] = np.maximum.accumulate(p_values[order] * np.arange(len(order), 0, -1))
    return np.minimum(adjusted, 1)


def wilcoxon_holm(scores: Floats) -> Floats:
    """The adjusted p-value of each pair of methods (across) over the data sets (down)."""
    first, second = np.triu_indices(scores.shape[1], 1)
    signed = signed_ranks((scores[:, first] - scores[:, second]).T)
    adjusted = holm(np.array([wilcoxon(pair) for pair in signed]))
    matrix = np.ones((scores.shape[1],) * 2)
    matrix[first, second] = matrix[second, first] = adjusted
    return matrix


def fewest_data_sets(n_methods: int) -> int:
    """How many it takes for `wilcoxon_holm` to reject, if one method wins on all of them.

    >>> fewest_data_sets(2), fewest_data_sets(10)
    (6, 11)
    """
    return math.floor(math.log2(2 * math.comb(n_methods, 2) / LEVEL)) + 1


def bars(differ: Mask) -> list[list[int]]:
    """Groups such that two methods share one exactly if no difference between them is shown.

    The methods come in the order of their ranks. Runs of neighbours are not always enough: a
    method can differ from the next one, and not from the one after.
    """
    k = len(differ)
    groups: list[list[int]] = []
    for first in range(k):
        end = first + 1
        while end < k and not differ[first:end, end].any():
            end += 1
        if end - first > 1 and (not groups or groups[-1][-1] < end - 1):
            groups.append(list(range(first, end)))
    for pair in combinations(range(k), 2):
        if not differ[pair] and not any(set(pair) <= set(group) for group in groups):
            group = list(pair)
            for other in range(k):
                if other not in group and not differ[other, group].any():
                    group.append(other)
            groups.append(sorted(group))
    return sorted(g for g in groups if not any(set(g) < set(other) for other in groups))
