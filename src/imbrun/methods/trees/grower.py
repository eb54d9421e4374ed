"""The compiled tree grower.

Columns are ranked once (`tree.RankedRows`), so a node never sorts: it adds its rows' weights into
one bin for each distinct value and reads the occupied bins in order. A split rule sees only the
class weights on each side of a cut, which is all that Gini, entropy, gain ratio or the Hellinger
distance needs. With two classes, a large node first rules out columns on coarse bins.

A node is a run of row numbers with weights, and nodes wait on an explicit stack. So the depth has
no limit, a node costs time only for the columns that it looks at, and a row with a missing value
can enter both children, each with a part of its weight.
"""

from typing import Any, NamedTuple

import numpy as np
from numba import types
from numba.extending import intrinsic

from imbrun.arrays import Floats, Ints
from imbrun.methods.compiled import inlined, kernel

#: The Hellinger rules set each class against the rest, or each pair of classes too, or try every
#: division of the classes in two.
GINI, ENTROPY, GAIN_RATIO, HELLINGER, HELLINGER_PAIRS, HELLINGER_ALL = range(6)
LEAF = -1
#: C4.5 treats weights and gains that are this close as equal.
TOLERANCE = 1e-6
#: C4.5 treats values as equal if they differ by this share of their size. A fixed gap, as in
#: release 8, would make the tree depend on a column's unit.
ROUNDING = 1e-14
#: A threshold is raised by this share of the gap or step that it lies in. A value that is exactly
#: on it then goes left in any unit, however the scaling was rounded.
NUDGE = 1e-6

# The inner loops count in unsigned integers, which spares numba its test for negative indices.
_Index = np.uint64
# A counter that goes to another kernel starts as `_Int(0)`. Given a bare 0, numba would compile
# that kernel twice, once for the constant.
_Int: Any = np.int64
# Logarithms would take most of the time, but weights are often whole numbers.
_TABULATED = 2**13
_X_LOG_X = np.arange(_TABULATED) * np.log(np.arange(_TABULATED).clip(1))
# From this many rows it pays to look first at coarse bins, of about so many rows each.
_SCREENED_ROWS, _COARSE_ROWS = 64, 16
# The columns of the table in which a node notes each feature's best cut.
_SCORE, _RATIO, _LOW, _HIGH, _LEFT_SHARE, _GROUPING, _THRESHOLD = range(7)


class Limits(NamedTuple):
    """Where growth stops, and how many columns a node looks at."""

    max_depth: int
    min_split_rows: int
    min_leaf_rows: int
    min_leaf_weight: float
    max_features: int
    #: The Hellinger rules cut only at the ends of this many equal steps through a node's values.
    n_steps: int = 0
    #: Whether Gini and entropy try one threshold a column, drawn evenly across the node's values.
    random_cuts: bool = False


def grow(
    ranked: tuple[Ints, Floats, Ints],
    y: Ints,
    weights: Floats,
    n_classes: int,
    rule: int,
    limits: Limits,
    seed: int,
) -> tuple[Ints, Floats, Ints, Floats]:
    """Grow a tree on the rows of positive weight, and return the arrays of a `tree.Tree`.

    Gini and entropy try columns in random order and take the first best cut. Gain ratio follows
    C4.5 release 8, and is the only rule that takes missing values. The Hellinger rules take the
    first grouping, then the first column, then the lowest threshold.
    """
    room = len(y) * (8 if rule == GAIN_RATIO else 1)
    while True:
        arrays = _grow(*ranked, y, weights, n_classes, rule, limits, seed, room)
        if len(arrays[0]):
            return arrays
        room *= 4


@kernel
def _grow(
    ranks: Ints,
    values: Floats,
    starts: Ints,
    y: Ints,
    row_weights: Floats,
    n_classes: int,
    rule: int,
    limits: Limits,
    seed: int,
    room: int,
) -> tuple[Ints, Floats, Ints, Floats]:
    """The tree, or no node at all if the copies of rows with missing values exceed `room`."""
    n_features = len(ranks)
    rows, weights = np.empty(room, np.uint32), np.empty(room)
    n_rows = _Int(0)
    for i in range(len(y)):
        rows[n_rows], weights[n_rows] = i, row_weights[i]
        n_rows += row_weights[i] > 0
    n_bins = 0
    columns = np.empty(n_features, np.int64)
    for f in range(n_features):
        n_bins = max(n_bins, starts[f + 1] - starts[f])
        columns[f] = f

    capacity = min(2 * room, 2 << min(limits.max_depth, 40))
    feature, left = np.empty(capacity, np.int64), np.empty(capacity, np.int64)
    threshold, counts = np.empty(capacity), np.empty((capacity, n_classes))
    stack = np.empty((min(room, limits.max_depth + 1) + 1, 4), np.int64)
    spare_rows, spare_weights = np.empty(n_rows, np.uint32), np.empty(n_rows)

    # A node numbers only the classes that it holds, as slots 1 to k; slot 0 counts rows.
    slot_of, slots = np.empty(n_classes, np.uint32), np.empty(n_rows, np.uint32)
    total, known, passed = np.empty(n_classes + 1), np.empty(n_classes + 1), np.empty(n_classes + 1)
    bins, levels = np.zeros(n_bins * (n_classes + 1)), np.empty(n_bins + 1, np.uint32)
    bits = np.zeros(n_bins // 64 + 1, np.int64), np.zeros(n_bins // 4096 + 1, np.int64)
    cuts, promise = np.empty((n_features, 7)), np.empty(n_features)
    tally = bins, levels, total, known, passed
    # A floor under the best purity must come from a cut that the node may take.
    screens = rule == GINI and limits.min_leaf_rows == 1 and limits.min_leaf_weight == 0
    screens &= not limits.random_cuts
    n_first = min(limits.max_features, n_features)

    state = np.uint64(seed)
    _push(stack, 0, 0, 0, n_rows, 0)
    n_waiting = n_nodes = 1
    while n_waiting:
        n_waiting -= 1
        node, start = stack[n_waiting, 0], stack[n_waiting, 1]
        size, depth = stack[n_waiting, 2], stack[n_waiting, 3]
        feature[node], threshold[node], left[node] = LEAF, 0.0, LEAF
        _count_classes(y, rows, weights, start, size, slots, counts, node)
        width, total[0], weight, heaviest = _Int(1), size, 0.0, 0.0
        for c in range(n_classes):
            if counts[node, c] > 0:
                slot_of[c], total[width] = width, counts[node, c]
                weight, heaviest = weight + counts[node, c], max(heaviest, counts[node, c])
                width += 1
        pure = width <= 2 or (rule == GAIN_RATIO and weight - heaviest < TOLERANCE)
        if pure or depth >= limits.max_depth or size < limits.min_split_rows:
            continue
        if width <= n_classes:
            for i in range(_Index(size)):
                slots[i] = slot_of[slots[i] - 1]

        for tried in range(0 if rule >= GAIN_RATIO else n_first):
            state = _draw_column(state, columns, tried)
        screened = screens and width == 3 and size >= _SCREENED_ROWS
        to_beat = -np.inf
        if screened:
            scratch = slots, total, bins, promise
            to_beat = _screen(ranks, starts, columns, n_first, rows, weights, start, size, scratch)

        best, varied = LEAF, False
        for tried in range(n_features):
            if tried >= n_first:
                if varied:
                    break
                state = _draw_column(state, columns, tried)
            elif screened and promise[tried] < 0:
                continue
            f = columns[tried]

            if limits.random_cuts:
                lowest, highest = _gather_ranks(ranks, f, rows, start, size, spare_rows)
                if lowest == highest:
                    continue
                varied, state = True, _next_state(state)
                drawn = _draw_between(
                    state, values[starts[f] + lowest], values[starts[f] + highest]
                )
                column_cut = values, starts[f], spare_rows, drawn
                low = _fill_left(column_cut, weights, start, size, slots, width, bins)
                levels[0] = 0
                score, _ = _best_purity(
                    rule, limits, bins, width, levels, _Int(1), total, passed, to_beat
                )
                if score > to_beat:
                    best, to_beat = f, score
                    cuts[f, _LOW], cuts[f, _HIGH], cuts[f, _THRESHOLD] = low, highest, drawn
                continue
            _fill_bins(ranks, f, rows, weights, start, size, slots, width, bins)
            n_values = starts[f + 1] - starts[f]
            if n_values <= 2 * size:
                n_levels = _levels_by_scan(bins, width, n_values, levels)
            else:
                n_levels = _levels_by_bits(ranks, f, rows, start, size, n_values, bits, levels)
            varied |= n_levels > 1
            if rule == GAIN_RATIO:
                column = values[starts[f] : starts[f + 1]]
                least = limits.min_leaf_weight
                _gain_ratio(tally, width, n_levels, n_classes, column, weight, least, cuts[f])
                continue
            if rule >= HELLINGER:
                column = values[starts[f] : starts[f + 1]]
                _hellinger(rule, tally, width, n_levels, column, limits.n_steps, cuts[f])
                if best == LEAF or _separates_better(cuts, f, best):
                    best = f
                continue
            score, cut = _best_purity(
                rule, limits, bins, width, levels, n_levels, total, passed, to_beat
            )
            if score > to_beat:
                best, to_beat = f, score
                cuts[f, _LOW], cuts[f, _HIGH] = levels[cut], levels[cut + 1]
        if rule == GAIN_RATIO:
            best = _best_ratio(cuts)
        if best == LEAF or cuts[best, _HIGH] == LEAF:
            continue

        first, last, low = starts[best], starts[best + 1] - 1, int(cuts[best, _LOW])
        below, above = values[first + low], values[first + int(cuts[best, _HIGH])]
        midpoint = below / 2 + above / 2 + (NUDGE * above - NUDGE * below)
        feature[node], left[node] = best, n_nodes
        threshold[node] = midpoint if midpoint < above else below
        if rule >= HELLINGER or limits.random_cuts:
            threshold[node] = cuts[best, _THRESHOLD]
        nan_rank = last - first if np.isnan(values[last]) else -1
        if (nan_rank >= 0 and start + 2 * size > room) or n_nodes + 2 > capacity:
            n_nodes = 0
            break
        share = cuts[best, _LEFT_SHARE]
        n_left, n_right = _partition(
            ranks, best, low, nan_rank, share, rows, weights, start, size, spare_rows, spare_weights
        )
        _push(stack, n_waiting, n_nodes + 1, start, n_right, depth + 1)
        _push(stack, n_waiting + 1, n_nodes, start + n_right, n_left, depth + 1)
        n_waiting += 2
        n_nodes += 2
    return (
        feature[:n_nodes].copy(),
        threshold[:n_nodes].copy(),
        left[:n_nodes].copy(),
        counts[:n_nodes].copy(),
    )


@inlined
def _push(stack: Ints, at: int, node: int, start: int, size: int, depth: int) -> None:
    stack[at, 0], stack[at, 1], stack[at, 2], stack[at, 3] = node, start, size, depth


@inlined
def _count_classes(
    y: Ints,
    rows: Ints,
    weights: Floats,
    start: int,
    size: int,
    slots: Ints,
    counts: Floats,
    node: int,
) -> None:
    """Sum the weight of each class in a node, and note each row's class from 1 on."""
    if counts.shape[1] == 2:  # A sum in memory would wait for the row before.
        a = b = 0.0
        for i in range(_Index(size)):
            label, weight = y[rows[_Index(start) + i]], weights[_Index(start) + i]
            slots[i] = label + 1
            a, b = a + weight * (1 - label), b + weight * label
        counts[node, 0], counts[node, 1] = a, b
    else:
        for c in range(counts.shape[1]):
            counts[node, c] = 0.0
        for i in range(_Index(size)):
            label = y[rows[_Index(start) + i]]
            slots[i] = label + 1
            counts[_Index(node), _Index(label)] += weights[_Index(start) + i]


@inlined
def _next_state(state: np.uint64) -> np.uint64:
    """A step of Knuth's generator, whose high bits are the random ones."""
    return state * np.uint64(6364136223846793005) + np.uint64(1442695040888963407)


@inlined
def _draw_column(state: np.uint64, columns: Ints, at: int) -> np.uint64:
    """Swap a random column from `at` on to `at`. Return the generator's next state."""
    state = _next_state(state)
    pick = at + np.int64((state >> np.uint64(32)) * np.uint64(len(columns) - at) >> np.uint64(32))
    columns[at], columns[pick] = columns[pick], columns[at]
    return state


@inlined
def _gather_ranks(
    ranks: Ints, f: int, rows: Ints, start: int, size: int, gathered: Ints
) -> tuple[int, int]:
    """Copy the ranks of the node's rows in column `f`. Return the lowest and the highest."""
    lowest = highest = ranks[f, rows[start]]
    for i in range(_Index(size)):
        rank = gathered[i] = ranks[_Index(f), rows[_Index(start) + i]]
        lowest, highest = min(lowest, rank), max(highest, rank)
    return _Int(lowest), _Int(highest)


@inlined
def _draw_between(state: np.uint64, below: float, above: float) -> float:
    """A uniform threshold that is at least `below` and less than `above`."""
    share = (state >> np.uint64(11)) * 2.0**-53
    drawn = below * (1 - share) + above * share
    return drawn if below <= drawn < above else below


@inlined
def _fill_left(
    cut: tuple[Floats, int, Ints, float],
    weights: Floats,
    start: int,
    size: int,
    slots: Ints,
    width: int,
    bins: Floats,
) -> int:
    """Add the node's rows at or below a threshold to bin 0, and return their highest rank."""
    values, first, gathered, threshold = cut
    n_left, low, a, b = 0, _Int(0), 0.0, 0.0
    for i in range(_Index(size)):
        is_left = _Int(values[_Index(first) + gathered[i]] <= threshold)
        n_left, low = n_left + is_left, max(low, is_left * _Int(gathered[i]))
        weight = is_left * weights[_Index(start) + i]
        if width == 3:
            a, b = a + weight * (2 - _Int(slots[i])), b + weight * (_Int(slots[i]) - 1)
        else:
            bins[slots[i]] += weight
    bins[0], bins[1], bins[2] = n_left, bins[1] + a, bins[2] + b
    return low


@inlined
def _fill_bins(
    ranks: Ints,
    f: int,
    rows: Ints,
    weights: Floats,
    start: int,
    size: int,
    slots: Ints,
    width: int,
    bins: Floats,
) -> None:
    """Add each of the node's rows to the bin of its value in column `f`."""
    for i in range(size):
        at = ranks[f, rows[_Index(start + i)]] * _Index(width)
        bins[at] += 1.0
        bins[at + slots[i]] += weights[_Index(start + i)]


@inlined
def _levels_by_scan(bins: Floats, width: int, n_values: int, levels: Ints) -> int:
    """List the occupied bins by looking at every one: best when most are occupied."""
    n_levels = _Int(0)
    for level in range(n_values):
        levels[_Index(n_levels)] = level
        n_levels += bins[_Index(level * width)] > 0
    return n_levels


@intrinsic  # type: ignore[untyped-decorator]
def _trailing_zeros(typing_context: Any, bits: Any) -> Any:
    """The position of an integer's lowest set bit. It compiles to one machine instruction."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        zero_is_undefined = context.get_constant(types.boolean, False)
        return builder.cttz(arguments[0], zero_is_undefined)

    return bits(bits), generate


@inlined
def _levels_by_bits(
    ranks: Ints,
    f: int,
    rows: Ints,
    start: int,
    size: int,
    n_values: int,
    marks: tuple[Ints, Ints],
    levels: Ints,
) -> int:
    """List the occupied bins from a bit for each bin and a coarse bit for each 64 of them."""
    fine, coarse = marks
    n_words = (n_values + 63) >> 6
    # Rows that set coarse bits wait for each other, so few words are better read afterwards.
    has_few_words = n_words <= 16 * size
    for i in range(size):
        level = np.int64(ranks[f, rows[_Index(start + i)]])
        fine[_Index(level >> 6)] |= 1 << (level & 63)
        if not has_few_words:
            coarse[_Index(level >> 12)] |= 1 << (level >> 6 & 63)
    n_levels = _Int(0)
    for block in range((n_words + 63) >> 6):
        words, coarse[block] = coarse[block], 0
        if has_few_words:
            for at in range(min(64, n_words - (block << 6))):
                words |= _Int(fine[_Index((block << 6) + at)] != 0) << at
        while words:
            word = block << 6 | _trailing_zeros(words)
            words &= words - 1
            bits, fine[_Index(word)] = fine[_Index(word)], 0
            while bits:
                levels[_Index(n_levels)] = word << 6 | _trailing_zeros(bits)
                bits &= bits - 1
                n_levels += 1
    return n_levels


@inlined
def _pass_bin(
    rule: int,
    bins: Floats,
    at: int,
    width: int,
    total: Floats,
    passed: Floats,
) -> tuple[float, float, float]:
    """Move a bin's classes to the left of the cut. Return both sides' weights and the purity."""
    left = right = left_terms = right_terms = 0.0
    for slot in range(1, width):
        weight = passed[_Index(slot)] + _take(bins, at + slot)
        rest = total[_Index(slot)] - weight
        passed[_Index(slot)] = weight
        left, left_terms = left + weight, left_terms + _term(rule, weight)
        right, right_terms = right + rest, right_terms + _term(rule, rest)
    if rule == GINI:
        return left, right, left_terms / left + right_terms / right
    sides = _term(rule, left) + _term(rule, right)
    return left, right, left_terms + right_terms - sides


@kernel
def _best_purity(
    rule: int,
    limits: Limits,
    bins: Floats,
    width: int,
    levels: Ints,
    n_levels: int,
    total: Floats,
    passed: Floats,
    to_beat: float,
) -> tuple[float, int]:
    """The best purity and its cut, or else `to_beat`.

    Purity is minus the weighted impurity, up to a constant.
    """
    best, best_cut = to_beat, 0
    if rule == GINI and width == 3:  # The usual case stays in registers.
        n_rows, all_a, all_b = total[0], total[1], total[2]
        n_left = a = b = 0.0
        for cut in range(n_levels):
            at = _Index(3) * levels[_Index(cut)]
            n_left, a, b = n_left + bins[at], a + bins[at + _Index(1)], b + bins[at + _Index(2)]
            bins[at] = bins[at + _Index(1)] = bins[at + _Index(2)] = 0.0
            c, d = all_a - a, all_b - b
            left, right, on_left, on_right = a + b, c + d, a * a + b * b, c * c + d * d
            # Few cuts are worth two divisions.
            if on_left * right + on_right * left >= best * (1 - 1e-9) * left * right:
                purity = on_left / left + on_right / right
                if purity > best and _is_allowed(limits, n_left, n_rows - n_left, left, right):
                    best, best_cut = purity, cut
        return best, best_cut

    n_left = 0.0
    for slot in range(width):
        passed[slot] = 0.0
    for cut in range(n_levels):
        first = int(levels[_Index(cut)]) * width
        n_left += _take(bins, first)
        left, right, purity = _pass_bin(rule, bins, first, width, total, passed)
        if purity > best and _is_allowed(limits, n_left, total[0] - n_left, left, right):
            best, best_cut = purity, cut
    return best, best_cut


@inlined
def _is_allowed(limits: Limits, n_left: float, n_right: float, left: float, right: float) -> bool:
    """Whether both sides of a cut have enough rows and weight."""
    has_rows = min(n_left, n_right) >= limits.min_leaf_rows
    return has_rows & (min(left, right) >= limits.min_leaf_weight) & (right > 0)


@kernel
def _screen(
    ranks: Ints,
    starts: Ints,
    columns: Ints,
    n_columns: int,
    rows: Ints,
    weights: Floats,
    start: int,
    size: int,
    tally: tuple[Ints, Floats, Floats, Floats],
) -> float:
    """Give a negative `promise` to columns that cannot have the best Gini cut of two classes.

    Coarse bins stay in the cache and are few to read. A cut between two of them is a real cut, so
    it sets a floor. Purity is convex in the classes' weights on the left, so no cut inside a bin
    beats one that would send all or none of each class's part of the bin left. The
    floor is returned.
    """
    slots, total, bins, promise = tally
    floor = 0.0
    for tried in range(n_columns):
        f = columns[tried]
        last, shift = starts[f + 1] - starts[f] - 1, 0
        while (last >> shift) * _COARSE_ROWS > size:
            shift += 1
        for i in range(_Index(size)):
            at = _Index(ranks[f, rows[_Index(start) + i]] >> shift << 1) + slots[i]
            bins[at] += weights[_Index(start) + i]
        a = b = ceiling = 0.0
        for at in range(0, 2 * (last >> shift) + 1, 2):
            more_a, more_b = _take(bins, at + 1), _take(bins, at + 2)
            if shift:
                ceiling = max(ceiling, _gini(a + more_a, b, total), _gini(a, b + more_b, total))
            a, b = a + more_a, b + more_b
            purity = _gini(a, b, total)
            floor, ceiling = max(floor, purity), max(ceiling, purity)
        promise[tried] = ceiling
    floor *= 1 - 1e-8  # Rounding must not rule out a column that ties.
    for tried in range(n_columns):
        promise[tried] -= floor
    return floor


@inlined
def _gini(a: float, b: float, total: Floats) -> float:
    """The purity of two classes with these weights on the left. A side may be empty."""
    c, d = max(total[1] - a, 0.0), max(total[2] - b, 0.0)
    return (a * a + b * b) / (a + b + 1e-300) + (c * c + d * d) / (c + d + 1e-300)


@kernel
def _gain_ratio(
    tally: tuple[Floats, Ints, Floats, Floats, Floats],
    width: int,
    n_levels: int,
    n_classes: int,
    values: Floats,
    weight: float,
    least: float,
    noted: Floats,
) -> None:
    """Note C4.5's cut of a column with its gain, which is 0 if it has none, and its gain ratio."""
    bins, levels, total, known, passed = tally
    has_missing = np.isnan(values[levels[n_levels - 1]])
    n_levels -= has_missing
    known_weight = information = 0.0
    for slot in range(width):
        passed[slot] = 0.0
        known[slot] = total[slot] - (
            _take(bins, levels[n_levels] * width + slot) if has_missing else 0
        )
        if slot:
            known_weight += known[slot]
            information -= _term(GAIN_RATIO, known[slot])
    information += _term(GAIN_RATIO, known_weight)
    least = max(least, min(0.1 * known_weight / n_classes, 25)) - TOLERANCE
    per_bit = 1 / (weight * np.log(2))

    best, best_left, n_cuts = 0.0, 0.0, 0
    for cut in range(n_levels):
        at = int(levels[_Index(cut)]) * width
        bins[_Index(at)] = 0.0
        left, right, purity = _pass_bin(GAIN_RATIO, bins, at, width, known, passed)
        if (
            cut + 1 < n_levels
            and min(left, right) > least
            and _differ(values[levels[_Index(cut)]], values[levels[_Index(cut + 1)]])
        ):
            n_cuts += 1
            gain = (information + purity) * per_bit
            if gain > best + TOLERANCE:
                best, best_left = gain, left
                noted[_LOW], noted[_HIGH] = levels[cut], levels[cut + 1]

    noted[_SCORE] = 0.0
    # The more cuts were tried, the more gain one of them has by chance.
    gain = best - np.log2(n_cuts) / weight
    if n_cuts and known[0] > 2 * least + TOLERANCE and gain > TOLERANCE:
        split = _term(GAIN_RATIO, weight)
        for part in (best_left, known_weight - best_left, weight - known_weight):
            split -= _term(GAIN_RATIO, part)
        noted[_SCORE], noted[_RATIO] = gain, gain / (split * per_bit)
        noted[_LEFT_SHARE] = best_left / known_weight


@inlined
def _differ(below: float, above: float) -> bool:
    return above - below > ROUNDING * max(abs(below), abs(above))


@inlined
def _best_ratio(cuts: Floats) -> int:
    """Of the features with at least average gain, the first with the best gain ratio."""
    total, n_valid = 0.0, 0
    for f in range(len(cuts)):
        total += cuts[f, _SCORE]
        n_valid += cuts[f, _SCORE] > 0
    best, best_ratio = LEAF, 0.0
    for f in range(len(cuts)):
        gains_enough = cuts[f, _SCORE] > 0 and cuts[f, _SCORE] >= total / n_valid - 1e-3
        if gains_enough and cuts[f, _RATIO] > best_ratio + TOLERANCE:
            best, best_ratio = f, cuts[f, _RATIO]
    return best


@kernel
def _hellinger(
    rule: int,
    tally: tuple[Floats, Ints, Floats, Floats, Floats],
    width: int,
    n_levels: int,
    values: Floats,
    n_steps: int,
    noted: Floats,
) -> None:
    """Note a column's cut of most Hellinger distance. `_HIGH` is `LEAF` if no row goes right."""
    bins, levels, total, _, passed = tally
    n_held = n_groupings = width - 1
    if rule == HELLINGER_ALL or n_held == 2:
        n_groupings = (1 << n_held - 1) - 1
    elif rule == HELLINGER_PAIRS and n_held > 3:  # Of three classes, a pair is some class's rest.
        n_groupings += n_held * (n_held - 1) // 2
    for slot in range(width):
        passed[slot] = 0.0
    low = values[levels[0]]
    step, steps = (values[levels[n_levels - 1]] - low) / n_steps, 1
    low += NUDGE * step
    noted[_SCORE], noted[_GROUPING], noted[_HIGH] = -1.0, 0, LEAF
    for cut in range(n_levels):
        for slot in range(width):
            passed[_Index(slot)] += _take(bins, int(levels[_Index(cut)]) * width + slot)
        while steps < n_steps and low + step * steps < values[levels[_Index(cut)]]:
            steps += 1
        threshold, is_last = low + step * steps, cut + 1 == n_levels
        if steps == n_steps or not (is_last or threshold < values[levels[_Index(cut + 1)]]):
            continue
        first = second = 1
        for grouping in range(n_groupings):
            ours, ours_left = 0.0, 0.0
            if rule == HELLINGER_ALL:
                for slot in range(1, width):
                    if (grouping + 1) >> (slot - 1) & 1:
                        ours, ours_left = ours + total[slot], ours_left + passed[slot]
            elif grouping < n_held:
                ours, ours_left = total[grouping + 1], passed[grouping + 1]
            else:
                second += 1
                if second > n_held:
                    first, second = first + 1, first + 2
                ours, ours_left = total[first] + total[second], passed[first] + passed[second]
            rest, rest_left = total[0] - ours, passed[0] - ours_left
            on_left = np.sqrt(ours_left / ours) - np.sqrt(rest_left / rest)
            on_right = np.sqrt((ours - ours_left) / ours) - np.sqrt((rest - rest_left) / rest)
            score = on_left * on_left + on_right * on_right
            if score > noted[_SCORE] or (score == noted[_SCORE] and grouping < noted[_GROUPING]):
                noted[_SCORE], noted[_GROUPING], noted[_THRESHOLD] = score, grouping, threshold
                noted[_LOW], noted[_HIGH] = levels[cut], LEAF if is_last else levels[cut + 1]


@inlined
def _separates_better(cuts: Floats, f: int, best: int) -> bool:
    """Whether a column has more distance than the best, or as much in an earlier grouping."""
    lead = cuts[f, _SCORE] - cuts[best, _SCORE]
    return lead > 0 or (lead == 0 and cuts[f, _GROUPING] < cuts[best, _GROUPING])


@inlined
def _take(bins: Floats, at: int) -> float:
    """A bin's content. Reading a bin empties it for the next column."""
    value, bins[_Index(at)] = bins[_Index(at)], 0.0
    return value


@inlined
def _term(rule: int, weight: float) -> float:
    """What a weight w adds to the rule's sum: w² for Gini, else w ln w."""
    if rule == GINI:
        return weight * weight
    if 0 <= weight < _TABULATED and int(weight) == weight:
        return _X_LOG_X[_Index(int(weight))]
    return weight * np.log(weight) if weight > (TOLERANCE if rule == GAIN_RATIO else 0) else 0.0


@inlined
def _partition(
    ranks: Ints,
    f: int,
    low: int,
    nan_rank: int,
    share: float,
    rows: Ints,
    weights: Floats,
    start: int,
    size: int,
    spare_rows: Ints,
    spare_weights: Floats,
) -> tuple[int, int]:
    """Rewrite the run as the right child's rows and then the left child's, each in order.

    The node in hand is always the last run, so its children may take more room than it did.
    """
    n_left, end = _Index(0), _Index(start)
    for i in range(_Index(start), _Index(start + size)):
        row, weight = rows[i], weights[i]
        level = ranks[_Index(f), row]
        rows[end] = spare_rows[n_left] = row
        weights[end] = spare_weights[n_left] = weight
        if nan_rank >= 0 and level == nan_rank:
            spare_weights[n_left] *= share
            weights[end] *= 1 - share
            n_left += _Index(1)
        n_left += _Index(level <= low)
        end += _Index(level > low)
    for i in range(n_left):
        rows[end + i], weights[end + i] = spare_rows[i], spare_weights[i]
    return _Int(n_left), _Int(end) - start
