"""The nearest-neighbour search: exact, Euclidean, and with ties to the lowest index.

Rows are cut into compact boxes. Boxes too far apart are never compared, which pays with few
features; the others are screened by a matrix product, which pays with many. A pair that passes
is measured directly, so neither the product's rounding nor the other queries affect a result.
"""

from typing import NamedTuple

import numpy as np

from imbrun.arrays import Floats, Ints
from imbrun.methods.compiled import kernel

_BOX_ROWS = 256


class _Box(NamedTuple):
    ids: Ints
    rows: Floats
    centred: Floats
    norms: Floats


def nearest(reference: Floats, k: int, queries: Floats | None = None) -> tuple[Floats, Ints]:
    """The distances and indices of each query's `k` nearest reference rows, nearest first.

    Without `queries` the reference rows are searched among each other, and none is its own
    neighbour. `k` is cut to the number of candidates.

    >>> nearest(np.array([[0.0], [1.0], [2.0], [9.0]]), 2)[1].tolist()
    [[1, 2], [0, 2], [1, 0], [2, 1]]
    """
    own = queries is None
    n_queries = len(reference if queries is None else queries)
    k = min(k, len(reference) - own)
    squares = np.full((n_queries, k), np.inf)
    found = np.full((n_queries, k), len(reference))
    if not found.size:
        return squares, found

    centre = reference.mean(axis=0, dtype=np.float64)
    boxes = _boxes(reference, centre)
    askers = boxes if queries is None else _boxes(queries, centre)
    if len(boxes) == 1:
        for asking in askers:
            products = asking.centred @ boxes[0].centred.T
            _merge(asking, np.arange(len(products)), boxes[0], products, own, squares, found)
        return np.sqrt(squares), found

    lows = np.array([box.rows.min(axis=0) for box in boxes])
    highs = np.array([box.rows.max(axis=0) for box in boxes])
    for asking in askers:
        apart = np.maximum(lows - asking.rows.max(axis=0), asking.rows.min(axis=0) - highs)
        gaps = (np.maximum(apart, 0) ** 2).sum(axis=1) * (1 - 1e-12)
        # Among boxes that touch, the nearest centre first: it sets the tightest bound.
        offsets = ((lows + highs - 2 * asking.rows.mean(axis=0)) ** 2).sum(axis=1)
        worst = np.inf
        for b in np.lexsort((offsets, gaps)):
            if gaps[b] > worst:
                break
            near, worst = _within_reach(asking.ids, asking.rows, lows[b], highs[b], squares)
            if len(near):
                products = asking.centred.take(near, axis=0) @ boxes[b].centred.T
                _merge(asking, near, boxes[b], products, own, squares, found)
    return np.sqrt(squares), found


def nearest_others(X: Floats, rows: Ints, k: int) -> Ints:
    """What `nearest(X, k)` finds for these rows, without searching for the others."""
    _, found = nearest(X, k + 1, X[rows])
    others = found != rows[:, None]
    others[others.all(axis=1), -1] = False  # Enough copies of the row came before it.
    return found[others].reshape(len(rows), -1)


def _boxes(X: Floats, centre: Floats) -> list[_Box]:
    """Halve the rows along their widest feature until each part is small."""
    boxes, waiting = [], [np.arange(len(X))]
    while waiting:
        index = waiting.pop()
        rows = np.ascontiguousarray(X[index], dtype=np.float64)
        if len(index) <= _BOX_ROWS:
            centred = rows - centre
            boxes.append(_Box(index, rows, centred, np.einsum("ij,ij->i", centred, centred)))
        else:
            widest = rows[:: len(rows) // 64].var(axis=0).argmax()
            half = len(index) // 2
            order = rows[:, widest].argpartition(half)
            waiting += [index[order[:half]], index[order[half:]]]
    return boxes


@kernel
def _within_reach(
    ids: Ints, rows: Floats, low: Floats, high: Floats, squares: Floats
) -> tuple[Ints, float]:
    """The rows whose k-th neighbour so far is no nearer than a box, and the largest k-th square."""
    near, n_near, worst = np.empty(len(ids), np.int64), 0, 0.0
    for i in range(len(ids)):
        gap, bound = 0.0, squares[ids[i], -1]
        # Any features give a lower bound, and with many a box is seldom out of reach.
        for f in range(min(len(low), 12)):
            gap += max(low[f] - rows[i, f], rows[i, f] - high[f], 0.0) ** 2
        near[n_near] = i
        n_near += gap <= bound
        worst = max(worst, bound)
    return near[:n_near], worst


@kernel
def _merge(
    asking: _Box, near: Ints, box: _Box, products: Floats, own: bool, squares: Floats, found: Ints
) -> None:
    """Let the rows of `box` into the sorted lists of the `near` rows of `asking`."""
    last, n_features = found.shape[1] - 1, box.rows.shape[1]
    keep = 1 - 1e-15 * (n_features + 4)  # Allows for the rounding of the products.
    norms = box.norms
    for place, i in enumerate(near):
        query = asking.ids[i]
        bound = squares[query, last] - keep * asking.norms[i]
        # This loop is vectorised, and most boxes hold nothing new for a query.
        n_close = 0
        for j in range(len(norms)):
            n_close += keep * norms[j] - 2 * products[place, j] <= bound
        for j in range(len(norms) if n_close else 0):
            if keep * norms[j] - 2 * products[place, j] > bound or (own and box.ids[j] == query):
                continue
            square, row = 0.0, box.ids[j]
            for f in range(n_features):
                square += (asking.rows[i, f] - box.rows[j, f]) ** 2
            at = last + 1
            while at and (square, row) < (squares[query, at - 1], found[query, at - 1]):
                at -= 1
                if at < last:
                    squares[query, at + 1], found[query, at + 1] = (
                        squares[query, at],
                        found[query, at],
                    )
            if at <= last:
                squares[query, at], found[query, at] = square, row
                bound = squares[query, last] - keep * asking.norms[i]
