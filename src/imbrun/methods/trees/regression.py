"""The compiled grower of gradient boosting's trees, whose leaves hold numbers.

A node adds its rows into a histogram, with one entry for each bin of each column (`bins`), and
reads its best cut from that. Of two children only the smaller needs its rows read: the other's
histogram is the parent's less its sibling's. A node is a run of row numbers.
"""

from typing import Any, NamedTuple

import numpy as np
from llvmlite import ir
from numba import types
from numba.extending import intrinsic

from imbrun.arrays import Floats, Ints, Mask
from imbrun.methods.compiled import inlined, kernel
from imbrun.methods.trees.bins import BinnedRows
from imbrun.methods.trees.grower import LEAF, NUDGE

# What a bin or a node sums over its rows. The first two are weighted.
_RESIDUAL, _CURVATURE, _WEIGHT, _ROWS = range(4)
# The columns of the tables of nodes. `_SLOT` is the place of a node's histogram.
_START, _END, _DEPTH, _SLOT, _FEATURE, _LAST_LEFT_BIN, _MISSING_LEFT, _LEFT = range(8)
_GAIN, _THRESHOLD = 4, 5
# Histograms that wait for their node's split take at most this much memory.
_KEPT_BYTES, _MOST_KEPT = 2**26, 64
# So many columns' bins stay in the processor's cache while the rows pass.
_COLUMNS_AT_ONCE = 32
# Residuals that are this close count as equal, as in scikit-learn.
_SAME_RESIDUAL = 3e-8
# A cut must beat an earlier one by this share, so that rounding does not choose between equals.
_LEAD = 1e-11
# As in the other grower, unsigned indices and typed constants spare numba work.
_Index = np.uint64
_Int: Any = np.int64


class Growth(NamedTuple):
    """How a tree grows. The defaults are those of Friedman's method in scikit-learn."""

    #: A leaf's value is this share of Newton's step.
    learning_rate: float = 0.1
    #: For this and the next two, 0 means no limit.
    max_depth: int = 3
    #: With a limit, the cuts of most gain are made first.
    max_leaves: int = 0
    #: How many random columns a node tries.
    max_features: int = 0
    min_split_rows: int = 2
    min_leaf_rows: int = 1
    #: Whether a cut is judged by the loss's curvature (Chen & Guestrin 2016), not by least squares.
    second_order: bool = False
    #: The least weight in a leaf or, if `second_order`, the least curvature.
    min_leaf_weight: float = 0.0
    #: The penalty on a leaf's squared value.
    l2: float = 0.0
    #: The least gain of a cut, and the cost of a leaf in pruning, for each unit of row weight.
    min_gain: float = 0.0
    leaf_cost: float = 0.0


class RegressionTree(NamedTuple):
    """Nodes as parallel arrays, laid out as those of `tree.Tree`."""

    feature: Ints
    threshold: Floats
    left: Ints
    #: Whether a missing value goes left.
    missing_left: Mask
    value: Floats
    #: By how much each node's cut lowered the squared error; 0 for a leaf.
    gain: Floats

    def leaves(self, X: Floats) -> Ints:
        """The leaf that each row reaches."""
        return _descend(*self[:4], X, np.arange(len(X)))

    def predict(self, X: Floats) -> Floats:
        """The value of each row's leaf."""
        return self.value[self.leaves(X)]


class RegressionGrower:
    """Grows many trees on the same rows, in the same memory."""

    def __init__(self, binned: BinnedRows, growth: Growth) -> None:
        n_rows, n_features = binned.codes.shape
        growth = growth._replace(
            max_depth=growth.max_depth or n_rows,
            max_features=min(growth.max_features or n_features, n_features),
        )
        # One type for each field, so that the kernels are compiled once.
        kinds = Growth.__annotations__.values()
        self._growth = Growth(*(kind(value) for kind, value in zip(kinds, growth, strict=True)))
        self._binned = binned

        size = 4 * len(binned.lowest)
        most_waiting = min(growth.max_leaves or n_rows, 2 ** min(growth.max_depth - 1, 40))
        n_kept = min(most_waiting, _KEPT_BYTES // (8 * size), _MOST_KEPT)
        # Filling a few columns, or from a few rows, beats subtracting all bins.
        if 3 * growth.max_features < n_features or n_rows * n_features < len(binned.lowest):
            n_kept = 0
        memory = np.empty((n_kept + 1) * size + 4)
        aligned = memory[-memory.ctypes.data % 32 // 8 :]  # No bin then spans two cache lines.
        self._histograms = aligned[: (n_kept + 1) * size].reshape(n_kept + 1, size)

    def grow(
        self, residuals: Floats, curvatures: Floats, weights: Floats, scores: Floats, seed: int
    ) -> RegressionTree:
        """Fit a tree to the rows of positive weight, and add its values to every row's score."""
        targets = residuals, curvatures, weights
        arrays = _grow(*self._binned, targets, self._growth, self._histograms, scores, seed)
        return RegressionTree(*arrays)


@kernel
def _grow(
    X: Floats,
    codes: Ints,
    starts: Ints,
    lowest: Floats,
    highest: Floats,
    targets: tuple[Floats, Floats, Floats],
    growth: Growth,
    histograms: Floats,
    scores: Floats,
    seed: int,
) -> tuple[Ints, Floats, Ints, Mask, Floats, Floats]:
    np.random.seed(seed)  # noqa: NPY002 (numba's own generator, which is not NumPy's)
    rows, idle, columns = _list_rows_and_columns(targets[2], codes.shape[1])
    spare = np.empty(len(rows), np.uint32)
    most_leaves = min(len(rows), 1 << min(growth.max_depth, 40), growth.max_leaves or len(rows))
    nodes, sums = np.empty((2 * most_leaves, 8), np.int64), np.empty((2 * most_leaves, 6))
    # The last histogram is shared by the nodes for which no other is left.
    shared = len(histograms) - 1

    _start_node(nodes, 0, 0, len(rows), 0, 0)
    is_filled = shared > 0
    if is_filled:
        _fill(histograms[0], codes, starts, columns, rows, targets)
    n_seen, n_nodes, node = 0, _Int(1), _Int(0)
    while True:
        is_full = n_nodes + 1 >= 2 * most_leaves
        for new in range(n_seen, n_nodes):
            run = rows[nodes[new, _START] : nodes[new, _END]]
            _sum_rows(run, targets, sums[new])
            if is_full or not _may_split(run, nodes[new, _DEPTH], targets[0], growth):
                continue
            histogram = histograms[nodes[new, _SLOT]]
            n_drawn = 0
            for tried in range(len(columns)):
                if tried >= growth.max_features and nodes[new, _FEATURE] != LEAF:
                    break
                if tried == n_drawn:
                    n_drawn = max(tried + 1, min(tried + _COLUMNS_AT_ONCE, growth.max_features))
                    _draw_columns(columns, tried, n_drawn)
                    if not is_filled:
                        _fill(histogram, codes, starts, columns[tried:n_drawn], run, targets)
                _try_column(histogram, starts, columns[tried], growth, nodes, sums, new)
            if nodes[new, _FEATURE] != LEAF:
                _settle_cut(histogram, starts, lowest, highest, growth, nodes, sums, new)
        n_seen = n_nodes

        node = _next_to_split(nodes, sums, n_nodes, node, growth.max_leaves > 0)
        if is_full or node == LEAF:
            break
        start, end, depth = nodes[node, _START], nodes[node, _END], nodes[node, _DEPTH] + 1
        middle = start + _partition(codes, starts, nodes[node], rows[start:end], spare)
        inherited, fresh = nodes[node, _SLOT], min((n_nodes + 1) // 2, shared)
        is_left_small = middle - start <= end - middle
        _start_node(nodes, n_nodes, start, middle, depth, fresh if is_left_small else inherited)
        _start_node(nodes, n_nodes + 1, middle, end, depth, inherited if is_left_small else fresh)
        nodes[node, _LEFT] = n_nodes
        n_nodes += 2
        is_filled = inherited < shared and depth < growth.max_depth
        if is_filled:
            small = rows[start:middle] if is_left_small else rows[middle:end]
            _fill(histograms[fresh], codes, starts, columns, small, targets)
            _subtract(histograms[inherited], histograms[fresh])

    tree = _finish(nodes[:n_nodes], sums, growth, rows, scores)
    for i, leaf in enumerate(_descend(tree[0], tree[1], tree[2], tree[3], X, idle)):
        scores[idle[i]] += tree[4][leaf]
    return tree


@inlined
def _list_rows_and_columns(weights: Floats, n_features: int) -> tuple[Ints, Ints, Ints]:
    """The rows of positive weight, the others, and the columns."""
    rows, idle = np.empty(len(weights), np.uint32), np.empty(len(weights), np.int64)
    n_rows = 0
    for i in range(len(weights)):
        rows[_Index(n_rows)] = idle[_Index(i - n_rows)] = i
        n_rows += weights[i] > 0
    columns = np.empty(n_features, np.uint32)
    for f in range(n_features):
        columns[f] = f
    return rows[:n_rows], idle[: len(weights) - n_rows], columns


@inlined
def _start_node(nodes: Ints, node: int, start: int, end: int, depth: int, slot: int) -> None:
    nodes[node, _START], nodes[node, _END], nodes[node, _DEPTH] = start, end, depth
    nodes[node, _SLOT], nodes[node, _FEATURE], nodes[node, _LEFT] = slot, LEAF, LEAF


@inlined
def _sum_rows(run: Ints, targets: tuple[Floats, Floats, Floats], sums: Floats) -> None:
    """A node's own sums. Those of a subtracted histogram are too rough for a tiny curvature."""
    residuals, curvatures, weights = targets
    residual = curvature = weight = 0.0
    for row in run:
        residual += weights[row] * residuals[row]
        curvature += weights[row] * curvatures[row]
        weight += weights[row]
    sums[_RESIDUAL], sums[_CURVATURE], sums[_WEIGHT] = residual, curvature, weight
    sums[_ROWS], sums[_GAIN] = len(run), -1.0


@inlined
def _may_split(run: Ints, depth: int, residuals: Floats, growth: Growth) -> bool:
    """Whether the limits allow a cut, and the residuals differ."""
    varied = False
    if depth < growth.max_depth and len(run) >= max(
        growth.min_split_rows, 2 * growth.min_leaf_rows
    ):
        for row in run:
            varied = abs(residuals[row] - residuals[run[0]]) > _SAME_RESIDUAL
            if varied:
                break
    return varied


@inlined
def _draw_columns(columns: Ints, start: int, end: int) -> None:
    """Fill `columns[start:end]` with random ones of those from `start` on."""
    for at in range(start, end):
        pick = at + int(np.random.random() * (len(columns) - at))  # noqa: NPY002
        columns[at], columns[pick] = columns[pick], columns[at]


@intrinsic  # type: ignore[untyped-decorator]
def _add_four(typing_context: Any, array: Any, at: Any, terms: Any) -> Any:
    """`array[at : at + 4] += terms` as one vector instruction, which numba would not choose."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        vector = ir.VectorType(ir.DoubleType(), 4)
        data = context.make_array(array)(context, builder, arguments[0]).data
        place = builder.bitcast(builder.gep(data, [arguments[1]]), vector.as_pointer())
        added = ir.Constant(vector, None)
        for lane in range(4):
            term = builder.extract_value(arguments[2], lane)
            added = builder.insert_element(added, term, ir.IntType(32)(lane))
        builder.store(builder.fadd(builder.load(place, align=8), added), place, align=8)

    return types.void(array, at, terms), generate


@kernel
def _fill(
    histogram: Floats,
    codes: Ints,
    starts: Ints,
    columns: Ints,
    run: Ints,
    targets: tuple[Floats, Floats, Floats],
) -> None:
    """Sum these rows into the bins of these columns."""
    residuals, curvatures, weights = targets
    has_all = len(columns) == codes.shape[1]
    for first in range(0, len(columns), _COLUMNS_AT_ONCE):
        begin, end = _Index(first), _Index(min(first + _COLUMNS_AT_ONCE, len(columns)))
        for j in range(begin, end):
            f = _Int(j) if has_all else _Int(columns[j])
            for at in range(_Index(4 * starts[f]), _Index(4 * starts[f + 1])):
                histogram[at] = 0.0
        for row in run:
            weight = weights[row]
            terms = weight * residuals[row], weight * curvatures[row], weight, 1.0
            for j in range(begin, end):
                column = j if has_all else _Index(columns[j])
                _add_four(histogram, 4 * (starts[column] + codes[row, column]), terms)


@kernel
def _subtract(histogram: Floats, part: Floats) -> None:
    for at in range(len(histogram)):
        histogram[at] -= part[at]


@inlined
def _try_column(
    histogram: Floats, starts: Ints, f: int, growth: Growth, nodes: Ints, sums: Floats, node: int
) -> None:
    """Note the column's best cut if it beats the node's. `_GAIN` is for now the children's fit."""
    lane = _CURVATURE if growth.second_order else _WEIGHT
    all_residual, all_weight, all_rows = sums[node, _RESIDUAL], sums[node, lane], sums[node, _ROWS]
    missing, l2 = starts[f + 1] - 1, growth.l2 if growth.second_order else 0.0
    to_beat = sums[node, _GAIN] * (1 + _LEAD)
    for missing_left in range(2 if histogram[4 * missing + _ROWS] else 1):
        residual = weight = n_rows = 0.0
        if missing_left:
            residual, weight = histogram[4 * missing + _RESIDUAL], histogram[4 * missing + lane]
            n_rows = histogram[4 * missing + _ROWS]
        for last in range(starts[f], missing):
            residual += histogram[_Index(4 * last + _RESIDUAL)]
            weight += histogram[_Index(4 * last + lane)]
            n_rows += histogram[_Index(4 * last + _ROWS)]
            rest, left, right = all_residual - residual, weight + l2, all_weight - weight + l2
            # The fit is residual² / left + rest² / right. Few cuts are worth the division.
            scaled_fit = residual * residual * right + rest * rest * left
            if (
                scaled_fit > to_beat * left * right
                and min(n_rows, all_rows - n_rows) >= growth.min_leaf_rows
                and min(weight, all_weight - weight) >= growth.min_leaf_weight
                and left * right > 0
                and histogram[_Index(4 * last + _ROWS)] > 0
            ):
                sums[node, _GAIN] = scaled_fit / (left * right)
                to_beat = sums[node, _GAIN] * (1 + _LEAD)
                nodes[node, _FEATURE], nodes[node, _LAST_LEFT_BIN] = f, last
                nodes[node, _MISSING_LEFT] = missing_left
                if not histogram[4 * missing + _ROWS]:  # One met later joins the larger side.
                    nodes[node, _MISSING_LEFT] = 2 * n_rows > all_rows


@inlined
def _settle_cut(
    histogram: Floats,
    starts: Ints,
    lowest: Floats,
    highest: Floats,
    growth: Growth,
    nodes: Ints,
    sums: Floats,
    node: int,
) -> None:
    """Put the threshold midway between the node's values, or drop a cut that gains too little."""
    last, missing = nodes[node, _LAST_LEFT_BIN], starts[nodes[node, _FEATURE] + 1] - 1
    following = last + 1
    while following < missing and not histogram[4 * following + _ROWS]:
        following += 1
    below, above = highest[last], lowest[following]
    midpoint = below / 2 + above / 2 + (NUDGE * above - NUDGE * below)
    sums[node, _THRESHOLD] = midpoint if midpoint < above else below
    if following == missing:
        sums[node, _THRESHOLD] = np.inf

    weight = sums[node, _CURVATURE] + growth.l2 if growth.second_order else sums[node, _WEIGHT]
    own_fit = sums[node, _RESIDUAL] ** 2 / weight
    sums[node, _GAIN] -= own_fit
    # A cut that gains nothing is kept, since the next ones may, as on a chessboard.
    if sums[node, _GAIN] + _LEAD * own_fit < growth.min_gain * sums[0, _WEIGHT]:
        nodes[node, _FEATURE] = LEAF


@inlined
def _next_to_split(nodes: Ints, sums: Floats, n_nodes: int, latest: int, by_gain: bool) -> int:
    """The waiting node of most gain, or simply the next one, or `LEAF` if none waits."""
    best = LEAF
    for node in range(0 if by_gain else latest, n_nodes):
        if nodes[node, _FEATURE] != LEAF and nodes[node, _LEFT] == LEAF:
            if best == LEAF or sums[node, _GAIN] > sums[best, _GAIN]:
                best = node
            if not by_gain:
                break
    return best


@kernel
def _partition(codes: Ints, starts: Ints, node: Ints, run: Ints, spare: Ints) -> int:
    """Rewrite the run as the left child's rows and then the right one's. Count the first."""
    f = node[_FEATURE]
    last = node[_LAST_LEFT_BIN] - starts[f]
    also_left = starts[f + 1] - starts[f] - 1 if node[_MISSING_LEFT] else -1
    n_left = n_right = _Index(0)
    for row in run:
        code = codes[row, _Index(f)]
        is_left = (code <= last) | (code == also_left)
        run[n_left] = spare[n_right] = row
        n_left += _Index(is_left)
        n_right += _Index(not is_left)
    for i in range(n_right):
        run[n_left + i] = spare[i]
    return _Int(n_left)


@kernel
def _finish(
    nodes: Ints, sums: Floats, growth: Growth, rows: Ints, scores: Floats
) -> tuple[Ints, Floats, Ints, Mask, Floats, Floats]:
    """Prune, add each leaf's value to its rows' scores, and return the tree's arrays.

    Nodes below a pruned one stay in the arrays, where no row reaches them.
    """
    n = len(nodes)
    feature, left = np.empty(n, np.int64), np.empty(n, np.int64)
    threshold, value, gain, profit = np.zeros(n), np.zeros(n), np.zeros(n), np.zeros(n)
    missing_left, is_reached = np.zeros(n, np.bool_), np.zeros(n, np.bool_)
    for node in range(n - 1, -1, -1):
        child = nodes[node, _LEFT]
        if child != LEAF and growth.leaf_cost:
            earned = sums[node, _GAIN] + profit[child] + profit[child + 1]
            profit[node] = max(earned - growth.leaf_cost * sums[0, _WEIGHT], 0.0)
            if not profit[node]:
                nodes[node, _LEFT] = LEAF

    is_reached[0] = True
    for node in range(n):
        feature[node] = left[node] = LEAF
        if not is_reached[node]:
            continue
        if nodes[node, _LEFT] != LEAF:
            feature[node], left[node] = nodes[node, _FEATURE], nodes[node, _LEFT]
            threshold[node], gain[node] = sums[node, _THRESHOLD], max(sums[node, _GAIN], 0.0)
            missing_left[node] = nodes[node, _MISSING_LEFT] > 0
            is_reached[left[node]] = is_reached[left[node] + 1] = True
            continue
        curvature = sums[node, _CURVATURE] + growth.l2
        if curvature > 1e-150 * sums[node, _WEIGHT]:
            step = value[node] = growth.learning_rate * sums[node, _RESIDUAL] / curvature
            for row in rows[nodes[node, _START] : nodes[node, _END]]:
                scores[row] += step
    return feature, threshold, left, missing_left, value, gain


@kernel
def _descend(
    feature: Ints, threshold: Floats, left: Ints, missing_left: Mask, X: Floats, rows: Ints
) -> Ints:
    leaves = np.zeros(len(rows), np.int64)
    # A row's next step waits for its last one, so several rows walk side by side.
    for first in range(0, len(rows), 8):
        walking = True
        while walking:
            walking = False
            for i in range(_Index(first), _Index(min(first + 8, len(rows)))):
                node = _Index(leaves[i])
                if feature[node] != LEAF:
                    x = X[_Index(rows[i]), _Index(feature[node])]
                    is_left = (x <= threshold[node]) | (np.isnan(x) & missing_left[node])
                    leaves[i] = left[node] + 1 - is_left
                    walking = True
    return leaves
