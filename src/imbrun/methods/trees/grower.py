"""The compiled tree grower.

Columns are ranked once (`tree.RankedRows`), so a node never sorts: it adds its rows' weights into
one bin for each distinct value and reads the occupied bins in order. A split rule (`_purity`)
sees only the class weights on each side of a cut, which is all that Gini, entropy, gain ratio or
the Hellinger distance needs.

A node is a run of row numbers and nodes wait on an explicit stack, so the depth has no limit, and
a node costs time only for the columns that it looks at.
"""

from typing import NamedTuple

import numpy as np
from numba.cpython.unsafe.numbers import trailing_zeros

from imbrun.arrays import Floats, Ints
from imbrun.methods.compiled import inlined, kernel

GINI, ENTROPY = range(2)
LEAF = -1

# The inner loops count in unsigned integers, which spares numba its test for negative indices.
_Index = np.uint64


class Limits(NamedTuple):
    """Where growth stops, and how many columns a node looks at."""

    max_depth: int
    min_split_rows: int
    min_leaf_rows: int
    min_leaf_share: float
    max_features: int


@kernel
def grow(
    ranks: Ints,
    values: Floats,
    starts: Ints,
    y: Ints,
    weights: Floats,
    n_classes: int,
    rule: int,
    limits: Limits,
    seed: int,
) -> tuple[Ints, Floats, Ints, Floats]:
    """Grow a tree on the rows of positive weight, and return the arrays of a `tree.Tree`.

    `ranks[f, i]` is the place of row i among the distinct values of column f, which are
    `values[starts[f]:starts[f + 1]]`. Columns are tried in random order; the first best cut wins.
    """
    n_features = len(ranks)
    rows = np.empty(len(y), np.uint32)
    n_rows, min_weight = 0, 0.0
    for i in range(len(y)):
        rows[n_rows] = i
        n_rows += weights[i] > 0
        min_weight += limits.min_leaf_share * weights[i]
    n_bins = 0
    columns = np.empty(n_features, np.int64)
    for f in range(n_features):
        n_bins = max(n_bins, starts[f + 1] - starts[f])
        columns[f] = f

    capacity = min(2 * n_rows, 2 << min(limits.max_depth, 40))
    feature = np.empty(capacity, np.int64)
    threshold = np.empty(capacity)
    left = np.empty(capacity, np.int64)
    counts = np.empty((capacity, n_classes))
    stack = np.empty((min(n_rows, limits.max_depth + 1) + 1, 4), np.int64)

    # A node numbers only the classes that it holds, as slots 1 to k; slot 0 counts rows.
    slot_of = np.empty(n_classes, np.uint32)
    total, passed = np.empty(n_classes + 1), np.empty(n_classes + 1)
    slots, node_weights = np.empty(n_rows, np.uint32), np.empty(n_rows)
    spare = np.empty(n_rows, np.uint32)
    bins = np.zeros(n_bins * (n_classes + 1))
    levels = np.empty(n_bins + 1, np.uint32)
    fine, coarse = np.zeros(n_bins // 64 + 1, np.int64), np.zeros(n_bins // 4096 + 1, np.int64)

    state = np.uint64(seed)
    _push(stack, 0, 0, 0, n_rows, 0)
    n_waiting = n_nodes = 1
    while n_waiting:
        n_waiting -= 1
        node, start = stack[n_waiting, 0], stack[n_waiting, 1]
        stop, depth = stack[n_waiting, 2], stack[n_waiting, 3]
        size = stop - start
        feature[node], threshold[node], left[node] = LEAF, 0.0, LEAF
        for c in range(n_classes):
            counts[node, c] = 0.0
        for i in range(start, stop):
            counts[node, y[rows[i]]] += weights[rows[i]]
        width, total[0] = 1, size
        for c in range(n_classes):
            if counts[node, c] > 0:
                slot_of[c], total[width] = width, counts[node, c]
                width += 1
        if width <= 2 or depth >= limits.max_depth or size < limits.min_split_rows:
            continue
        for i in range(size):
            row = rows[start + i]
            slots[i], node_weights[i] = slot_of[y[row]], weights[row]

        best, best_feature, low, high = -np.inf, LEAF, 0, 0
        varied = False
        for tried in range(n_features):
            if tried >= limits.max_features and varied:
                break
            state, pick = _draw(state, n_features - tried)
            f = columns[tried + pick]
            columns[tried + pick], columns[tried] = columns[tried], f

            _fill_bins(ranks, f, rows, start, size, slots, node_weights, width, bins)
            n_values = starts[f + 1] - starts[f]
            if n_values <= 2 * size:
                n_levels = _levels_by_scan(bins, width, n_values, levels)
            else:
                n_levels = _levels_by_bits(ranks, f, rows, start, size, fine, coarse, levels)
            varied |= n_levels > 1
            score, cut = _best_cut(
                rule, limits.min_leaf_rows, min_weight, bins, width, levels, n_levels, total, passed
            )
            if score > best:
                best, best_feature, low, high = score, f, levels[cut], levels[cut + 1]
        if best_feature == LEAF:
            continue

        below, above = values[starts[best_feature] + low], values[starts[best_feature] + high]
        midpoint = below / 2 + above / 2
        feature[node], left[node] = best_feature, n_nodes
        threshold[node] = midpoint if midpoint < above else below
        middle = _partition(ranks, best_feature, low, rows, start, stop, spare)
        _push(stack, n_waiting, n_nodes + 1, middle, stop, depth + 1)
        _push(stack, n_waiting + 1, n_nodes, start, middle, depth + 1)
        n_waiting += 2
        n_nodes += 2
    return (
        feature[:n_nodes].copy(),
        threshold[:n_nodes].copy(),
        left[:n_nodes].copy(),
        counts[:n_nodes].copy(),
    )


@inlined
def _push(stack: Ints, at: int, node: int, start: int, stop: int, depth: int) -> None:
    stack[at, 0], stack[at, 1], stack[at, 2], stack[at, 3] = node, start, stop, depth


@inlined
def _draw(state: np.uint64, n: int) -> tuple[np.uint64, np.int64]:
    """The next state of Knuth's 64-bit linear congruential generator, and a number below `n`."""
    state = state * np.uint64(6364136223846793005) + np.uint64(1442695040888963407)
    return state, np.int64((state >> np.uint64(32)) * np.uint64(n) >> np.uint64(32))


@inlined
def _fill_bins(
    ranks: Ints,
    f: int,
    rows: Ints,
    start: int,
    size: int,
    slots: Ints,
    weights: Floats,
    width: int,
    bins: Floats,
) -> None:
    """Add each of the node's rows to the bin of its value in column `f`."""
    for i in range(size):
        at = ranks[f, rows[_Index(start + i)]] * _Index(width)
        bins[at] += 1.0
        bins[at + slots[i]] += weights[i]


@inlined
def _levels_by_scan(bins: Floats, width: int, n_values: int, levels: Ints) -> int:
    """List the occupied bins by looking at every one: best when most are occupied."""
    n_levels = 0
    for level in range(n_values):
        levels[_Index(n_levels)] = level
        n_levels += bins[_Index(level * width)] > 0
    return n_levels


@inlined
def _levels_by_bits(
    ranks: Ints, f: int, rows: Ints, start: int, size: int, fine: Ints, coarse: Ints, levels: Ints
) -> int:
    """List the occupied bins from a bit for each bin and a coarse bit for each 64 of them."""
    for i in range(size):
        level = np.int64(ranks[f, rows[_Index(start + i)]])
        fine[_Index(level >> 6)] |= 1 << (level & 63)
        coarse[_Index(level >> 12)] |= 1 << (level >> 6 & 63)
    n_levels = 0
    for block in range(len(coarse)):
        words, coarse[block] = coarse[block], 0
        while words:
            word = block << 6 | trailing_zeros(words)
            words &= words - 1
            bits, fine[_Index(word)] = fine[_Index(word)], 0
            while bits:
                levels[_Index(n_levels)] = word << 6 | trailing_zeros(bits)
                bits &= bits - 1
                n_levels += 1
    return n_levels


@inlined
def _best_cut(
    rule: int,
    min_rows: int,
    min_weight: float,
    bins: Floats,
    width: int,
    levels: Ints,
    n_levels: int,
    total: Floats,
    passed: Floats,
) -> tuple[float, int]:
    """The best purity and the level that its cut follows. Leaves the bins empty."""
    best, best_cut = -np.inf, 0
    n_left = first = second = 0.0
    for slot in range(width):
        passed[slot] = 0.0
    for cut in range(n_levels):
        at = int(levels[_Index(cut)]) * width
        n_left += _take(bins, at)
        if width == 3:  # Two classes, the usual case, stay in registers.
            first += _take(bins, at + 1)
            second += _take(bins, at + 2)
            third, fourth = total[1] - first, total[2] - second
            left, left_terms = first + second, _term(rule, first) + _term(rule, second)
            right, right_terms = third + fourth, _term(rule, third) + _term(rule, fourth)
        else:
            left = right = left_terms = right_terms = 0.0
            for slot in range(1, width):
                weight = passed[_Index(slot)] + _take(bins, at + slot)
                rest = total[_Index(slot)] - weight
                passed[_Index(slot)] = weight
                left, left_terms = left + weight, left_terms + _term(rule, weight)
                right, right_terms = right + rest, right_terms + _term(rule, rest)
        score = _purity(rule, left, left_terms, right, right_terms)
        if (
            score > best
            and min(n_left, total[0] - n_left) >= min_rows
            and min(left, right) >= min_weight
            and right > 0
        ):
            best, best_cut = score, cut
    return best, best_cut


@inlined
def _take(bins: Floats, at: int) -> float:
    value, bins[_Index(at)] = bins[_Index(at)], 0.0
    return value


@inlined
def _term(rule: int, weight: float) -> float:
    """What one class on one side of a cut adds to the rule's sum."""
    if rule == GINI:
        return weight * weight
    return weight * np.log(weight) if weight > 0 else 0.0


@inlined
def _purity(rule: int, left: float, left_terms: float, right: float, right_terms: float) -> float:
    """Minus the weighted impurity of both sides, up to a constant of the node."""
    if rule == GINI:
        return left_terms / left + right_terms / right
    return left_terms + right_terms - _term(rule, left) - _term(rule, right)


@inlined
def _partition(
    ranks: Ints, f: int, low: int, rows: Ints, start: int, stop: int, spare: Ints
) -> int:
    """Move the rows up to level `low` to the front of the run, keeping both sides in order."""
    middle, n_right = start, 0
    for i in range(start, stop):
        row = rows[i]
        goes_left = ranks[f, row] <= low
        rows[middle] = spare[n_right] = row
        middle += goes_left
        n_right += 1 - goes_left
    for i in range(n_right):
        rows[middle + i] = spare[i]
    return middle
