"""The nearest-neighbour search: exact, Euclidean, and with ties to the lowest index.

Rows are cut into compact boxes. Boxes too far apart are never compared, which pays with few
features, or with correlated ones, whose boxes lie along their principal axes. The others are
screened by a matrix product in single precision. A pair that passes is measured directly, so
neither rounding, nor the axes, nor the other queries affect a result.
"""

from typing import NamedTuple

import numpy as np

from imbrun.arrays import Floats, Ints, Mask
from imbrun.methods.compiled import inlined, kernel

_BOX_ROWS = 256
#: Any features give a lower bound on a distance, and with many a box is seldom out of reach.
_BOUNDING_FEATURES = 12
#: With fewer pairs of rows, finding the principal axes costs more than it saves.
_PAIRS_FOR_AXES = 2_000_000
#: With fewer rows or features on a side, it is quicker to take all its rows for its border.
_ROWS_FOR_BORDER, _FEATURES_FOR_BORDER = 4000, 10
_FEW_BOXES = 8


class _Boxes(NamedTuple):
    """Rows in the order of their boxes, which are the leaves of a complete binary tree."""

    ids: Ints
    rows: Floats
    #: The rows, centred and scaled, and last a little less than their squared lengths.
    rough: Floats
    #: The rows along the axes of the boxes. No two are farther apart here than they really are.
    positions: Floats
    #: Where each box starts, and the last one ends.
    starts: Ints
    #: The low and the high corner of each node. Node 1 is the root, and n has children 2n, 2n + 1.
    corners: Floats


def nearest(reference: Floats, k: int, queries: Floats | None = None) -> tuple[Floats, Ints]:
    """The distances and indices of each query's `k` nearest reference rows, nearest first.

    Without `queries` the reference rows are searched among each other, and none is its own
    neighbour. `k` is cut to the number of candidates.

    >>> nearest(np.array([[0.0], [1.0], [2.0], [9.0]]), 2)[1].tolist()
    [[1, 2], [0, 2], [1, 0], [2, 1]]
    """
    own = queries is None
    n_queries = len(reference if queries is None else queries)
    n_candidates = len(reference) - 1 if own else len(reference)
    k = min(k, n_candidates)
    squares = np.full((n_queries, k), np.inf)
    found = np.full((n_queries, k), len(reference))
    if not found.size:
        return squares, found

    boxes, unit = _boxed(reference, queries)
    _search(boxes[-1], boxes[0], unit, own, len(reference), squares, found)
    return np.sqrt(squares), found


def nearest_others(X: Floats, rows: Ints, k: int) -> Ints:
    """What `nearest(X, k)` finds for these rows, without searching for the others."""
    if len(rows) == len(X):
        return nearest(X, k)[1][rows]
    _, found = nearest(X, k + 1, X[rows])
    others = found != rows[:, None]
    others[others.all(axis=1), -1] = False  # Enough copies of the row came before it.
    return found[others].reshape(len(rows), found.shape[1] - 1)


def border_rows(X: Floats, side: Mask, k: int) -> Ints:
    """Rows of `side` that include all those with a row of the other side among their `k` nearest.

    A look at a few boxes shows how far a row's neighbours lie at most, and only that far is the
    other side searched. This spares comparing the rows of a large class with each other.
    """
    rows = np.flatnonzero(side)
    if len(rows) <= max(k, _ROWS_FOR_BORDER) or X.shape[1] < _FEATURES_FOR_BORDER or side.all():
        return rows
    (others, own), unit = _boxed(X[~side], X[side])
    squares, found = np.full((len(rows), k), np.inf), np.full((len(rows), k), len(X))
    _search(own, own, unit, True, _FEW_BOXES, squares, found)
    reach, found = squares[:, -1:].copy(), np.full((len(rows), 1), len(X))
    _search(own, others, unit, False, len(X), reach, found)
    return rows[found[:, 0] < len(X)]


def _boxed(reference: Floats, queries: Floats | None) -> tuple[list[_Boxes], float]:
    """The boxes of the reference rows and of any queries, and the unit of their rough rows."""
    # The median of a few rows: with a centre that an outlier has moved, the screen would pass most.
    sample = np.sort(reference[:: len(reference) // 32 + 1], axis=0)
    centre = sample[len(sample) // 2].astype(np.float64)
    sets = [reference] if queries is None else [reference, queries]
    unit = max(_largest_offset(rows, centre) for rows in sets) or 1.0
    has_many_pairs = len(reference) * len(sets[-1]) > _PAIRS_FOR_AXES
    axes = _principal_axes(max(sets, key=len)) if has_many_pairs else None
    return [_boxes(rows, centre, unit, axes) for rows in sets], unit


def _largest_offset(X: Floats, centre: Floats) -> float:
    offsets = X - centre
    return float(max(offsets.max(), -offsets.min()))


def _principal_axes(X: Floats) -> Floats | None:
    """Orthonormal columns along which the rows spread most, or None if the features do as well."""
    sample = X[:: len(X) // 256 + 1].astype(np.float64)
    sample -= sample.mean(axis=0)
    sample /= np.abs(sample).max() or 1.0
    # A few steps of subspace iteration, which needs no matrix of features by features.
    axes = sample[:_BOUNDING_FEATURES].T
    for _ in range(3):
        axes = np.linalg.qr(sample.T @ (sample @ axes)).Q
    along_axes, along_features = (np.sort(rows.var(axis=0)) for rows in (sample @ axes, sample))
    return axes if along_axes[-4:].sum() > 2 * along_features[-4:].sum() else None


def _boxes(X: Floats, centre: Floats, unit: float, axes: Floats | None) -> _Boxes:
    """Halve the rows along their widest axis or feature until each part is small."""
    positions = X if axes is None else (X - centre) @ axes
    parts: list[Ints] = [np.arange(len(X))]
    while len(parts[-1]) > min(32 * X.shape[1], _BOX_ROWS):
        parts = [half for part in parts for half in _halves(positions, part)]
    ids, starts = np.concatenate(parts), np.array([0, *map(len, parts)]).cumsum()
    rows = X.take(ids, axis=0).astype(np.float64, order="C", copy=False)
    positions = rows if axes is None else positions.take(ids, axis=0)
    corners = _corners(positions, starts)
    if axes is not None:
        margin = 1e-12 * unit * X.shape[1]  # More than the rounding error of a position.
        corners[1:] += [[-margin], [margin]]
    return _Boxes(ids, rows, _rough(rows, centre, unit), positions, starts, corners)


def _halves(X: Floats, part: Ints) -> tuple[Ints, Ints]:
    sample = X.take(part[:: len(part) // 64 + 1], axis=0)
    sample = sample - sample.sum(axis=0) / len(sample)
    widest, half = np.einsum("ij,ij->j", sample, sample).argmax(), len(part) // 2
    part = part[X[part, widest].argpartition(half)]
    return part[:half], part[half:]


@kernel
def _rough(rows: Floats, centre: Floats, unit: float) -> Floats:
    n_features = len(centre)
    rough = np.empty((len(rows), n_features + 1), np.float32)
    for i in range(len(rows)):
        square = 0.0
        for f in range(n_features):
            value = (rows[i, f] - centre[f]) / unit
            rough[i, f] = value
            square += value * value
        # Taking off more than the product's rounding error makes the screen a lower bound.
        rough[i, n_features] = square * (1 - 2e-7 * (n_features + 4)) - 1e-30
    return rough


@kernel
def _corners(rows: Floats, starts: Ints) -> Floats:
    n_boxes = len(starts) - 1
    corners = np.empty((2 * n_boxes, 2, rows.shape[1]))
    for node in range(2 * n_boxes - 1, 0, -1):
        for f in range(rows.shape[1]):
            if node < n_boxes:
                low = min(corners[2 * node, 0, f], corners[2 * node + 1, 0, f])
                high = max(corners[2 * node, 1, f], corners[2 * node + 1, 1, f])
            else:
                low, high = np.inf, -np.inf
                for i in range(starts[node - n_boxes], starts[node - n_boxes + 1]):
                    low, high = min(low, rows[i, f]), max(high, rows[i, f])
            corners[node, 0, f], corners[node, 1, f] = low, high
    return corners


@kernel
def _search(
    query_boxes: _Boxes,
    boxes: _Boxes,
    unit: float,
    own: bool,
    most_boxes: int,
    squares: Floats,
    found: Ints,
) -> None:
    """For each box of queries, walk the tree, nearer child first, and fill their sorted lists.

    A walk ends early once it has seen `most_boxes`.
    """
    n_query_boxes, n_boxes = len(query_boxes.starts) - 1, len(boxes.starts) - 1
    width, rough_queries = boxes.rough.shape[1], query_boxes.rough
    near, waiting = np.empty(_BOX_ROWS, np.int64), np.empty(64, np.int64)
    left, room = np.empty((_BOX_ROWS, width), np.float32), np.empty(_BOX_ROWS**2, np.float32)
    for box in range(n_query_boxes):
        here, worst = query_boxes.corners[n_query_boxes + box], np.inf
        waiting[0], n_waiting, n_seen = 1, 1, 0
        while n_waiting and n_seen < most_boxes:
            n_waiting -= 1
            node = waiting[n_waiting]
            if _apart(here, boxes.corners, node)[0] > worst:
                continue
            if node < n_boxes:
                second = _apart(here, boxes.corners, 2 * node + 1)
                nearer = 2 * node + (second < _apart(here, boxes.corners, 2 * node))
                waiting[n_waiting], waiting[n_waiting + 1] = nearer ^ 1, nearer
                n_waiting += 2
                continue
            n_seen += 1
            n_near, worst = _within_reach(query_boxes, box, boxes.corners[node], squares, near)
            if n_near:
                # (-2a, 1) · (b, |b|²) = |a - b|² - |a|²
                for place in range(n_near):
                    for f in range(width):
                        left[place, f] = np.float32(-2) * rough_queries[np.uint64(near[place]), f]
                    left[place, width - 1] = 1
                start, end = boxes.starts[node - n_boxes], boxes.starts[node - n_boxes + 1]
                products = room[: n_near * (end - start)].reshape(n_near, end - start)
                np.dot(left[:n_near], boxes.rough[start:end].T, products)
                _merge(query_boxes, near, boxes, start, products, unit, own, squares, found)


@inlined
def _apart(box: Floats, corners: Floats, node: int) -> tuple[float, float]:
    """The squared gap between a box and a node and, to rank those that touch, their offset."""
    gap = offset = 0.0
    for f in range(box.shape[1]):
        low, high = corners[node, 0, f], corners[node, 1, f]
        gap += max(low - box[1, f], box[0, f] - high, 0.0) ** 2
        offset += (low + high - box[0, f] - box[1, f]) ** 2
    return gap, offset


@inlined
def _within_reach(
    query_boxes: _Boxes, box: int, corners: Floats, squares: Floats, near: Ints
) -> tuple[int, float]:
    """List the box's rows whose k-th neighbour so far is no nearer than these corners.

    Returns their number, and the largest k-th square in the box.
    """
    ids, rows, n_near, worst = query_boxes.ids, query_boxes.positions, 0, 0.0
    for i in range(query_boxes.starts[box], query_boxes.starts[box + 1]):
        gap, bound = 0.0, squares[ids[i], -1]
        for f in range(min(rows.shape[1], _BOUNDING_FEATURES)):
            gap += max(corners[0, f] - rows[i, f], rows[i, f] - corners[1, f], 0.0) ** 2
        near[n_near] = i
        n_near += gap <= bound
        worst = max(worst, bound)
    return n_near, worst


@inlined
def _merge(
    query_boxes: _Boxes,
    near: Ints,
    boxes: _Boxes,
    start: int,
    products: Floats,
    unit: float,
    own: bool,
    squares: Floats,
    found: Ints,
) -> None:
    """Insert the rows of the box at `start` into the sorted lists of the `near` queries."""
    last, size = found.shape[1] - 1, products.shape[1]
    queries, rows, ids, scale = query_boxes.rows, boxes.rows, boxes.ids, (1 + 1e-6) / unit
    for place in range(len(products)):
        i = near[place]
        query, length = query_boxes.ids[i], query_boxes.rough[i, -1]
        bound = np.float32(squares[query, last] * scale / unit - length)
        # This loop is vectorised, and most boxes hold little or nothing new for a query.
        n_close = np.int32(0)
        for j in range(size):
            n_close = np.int32(n_close + (products[place, j] <= bound))
        for j in range(size if n_close else 0):
            if products[place, j] > bound or (own and start + j == i):
                continue
            square, row = 0.0, ids[start + j]
            for f in range(rows.shape[1]):
                square += (queries[i, f] - rows[start + j, f]) ** 2
            at = last + 1
            while at and (square, row) < (squares[query, at - 1], found[query, at - 1]):
                at -= 1
                if at < last:
                    squares[query, at + 1] = squares[query, at]
                    found[query, at + 1] = found[query, at]
            if at <= last:
                squares[query, at], found[query, at] = square, row
                bound = np.float32(squares[query, last] * scale / unit - length)
