"""The compiled solver of a two-class SVM's dual problem, and the values of its kernel.

Each round takes a working set: rows that violate the optimum's conditions (Joachims 1999). It
solves their part of the problem on their own small kernel matrix, by sequential minimal
optimisation with a second-order choice of pairs (Fan, Chen & Lin 2005), and then passes the changes
on to all rows at once. Most rows move to a bound and stay, so only the others' values are cached.

A row's coefficient is its multiplier with the sign of its class, and lies between 0 and its signed
cost. At neither bound it is free. Its slope is its sign less its decision value without the
intercept. At the optimum, no row that can rise has a higher slope than one that can fall.

A point is a row in the form that `KernelFunction.points` gives. A tile is some points with a line
for each coordinate, which lets one instruction work on several of them.
"""

import math
from typing import Any, NamedTuple

import numpy as np

from imbrun.arrays import Floats, Ints, Mask
from imbrun.methods.compiled import fused, inlined, kernel

LINEAR, POLYNOMIAL, RBF, SIGMOID = range(4)
# So many points meet a tile of at most this width at a time, within the fastest cache.
_GROUP, _WIDEST_TILE = 8, 256
_BLOCK_VALUES = 2**17
# Up to so many rows are one working set.
_SMALL_PROBLEM = 128
# Otherwise a set takes two rows from each run of about `_RUN_ROWS`, and keeps some free ones.
_RUN_ROWS, _FEWEST_RUNS, _MOST_RUNS = 128, 32, 256
_FEWEST_KEPT, _MOST_KEPT = 128, 1024
# Rounding could keep a finer one from ever being met.
_FINEST_TOLERANCE = 1e-10
# The last bits of a `_key` tell so many places apart.
_PLACES = 2**16
_NO_KEY = np.iinfo(np.int64).min
# The curvature that stands in for none, as between two copies of a row. It is libsvm's.
_FLAT = 1e-12
# The series of 2^x, highest power first.
_SERIES = tuple(np.float32(math.log(2) ** k / math.factorial(k)) for k in range(7, -1, -1))
# Adding this rounds to a whole number, and leaves that number in the last bits.
_ROUNDER = np.float32(1.5 * 2**23)
_LEAST_EXPONENT, _ZERO = np.float32(-100), np.float32(0)
# As in the tree grower, unsigned indices and typed constants spare numba work.
_Index = np.uint64
_Int: Any = np.int64
_Int32: Any = np.int32
_Single: Any = np.float32
_Double: Any = np.float64


class KernelFunction(NamedTuple):
    """The similarity of two rows, with the parameters of scikit-learn's kernels."""

    kind: int
    gamma: float
    degree: int
    coef0: float
    #: What is taken from every row, so that large values do not cancel in a product.
    centre: Floats

    def points(self, X: Floats) -> Floats:
        """Each row as coordinates z, in fours, and an offset o. The kernel reads z·z' + o + o'."""
        factor = {LINEAR: 1.0, RBF: 2 * self.gamma / math.log(2)}.get(self.kind, self.gamma)
        points = np.zeros((len(X), 4 * math.ceil(X.shape[1] / 4) + 1))
        Z = np.subtract(X, self.centre, out=points[:, : X.shape[1]])
        Z *= math.sqrt(factor)
        if self.kind == RBF:
            points[:, -1] = -np.einsum("ij,ij->i", Z, Z) / 2
        elif self.kind != LINEAR:
            points[:, -1] = self.coef0 / 2
        return points

    def sums(self, points: Floats, vectors: Floats, weights: Floats) -> Floats:
        """For each point and column of `weights`, the weighted sum of its values with `vectors`."""
        if self.kind == LINEAR or not len(vectors):
            return points @ (vectors.T @ weights)
        tiles, step = _tiles(vectors), _GROUP * math.ceil(_BLOCK_VALUES / _GROUP / len(vectors))
        blocks = (
            _values(points[start : start + step], tiles, len(vectors), self.kind, self.degree)
            for start in range(0, len(points), step)
        )
        return np.concatenate([block @ weights for block in blocks])


class Solution(NamedTuple):
    """A two-class SVM."""

    coefficients: Floats
    #: NaN if the kernel's values overflowed.
    intercept: float
    #: Whether it met the tolerance before rounding stopped all progress.
    converged: bool
    n_rounds: int


def solve(
    points: Floats, costs: Floats, function: KernelFunction, tol: float, cache_bytes: float
) -> Solution:
    """Fit to points in random order. `costs` have the signs of their classes, and both occur."""
    n = len(costs)
    n_cached = 0 if function.kind == LINEAR else int(min(n, cache_bytes / (8 * n)))
    cache = np.empty((n_cached, n))
    tol = max(float(tol), _FINEST_TOLERANCE)
    return Solution(*_solve(points, costs, function.kind, function.degree, tol, cache))


@kernel
def _solve(
    points: Floats, costs: Floats, kind: int, degree: int, tol: float, cache: Floats
) -> tuple[Floats, float, bool, int]:
    n = len(costs)
    is_small = n <= _SMALL_PROBLEM
    coefficients, slopes, tiles = np.zeros(n), np.empty(n), _tiles(points)
    # Each row's line in the cache, or -1, and a stack of the vacant lines that ends in its height.
    lines, vacant = np.empty(n, np.int64), np.empty(len(cache) + 1, np.int64)
    chosen, is_chosen = np.empty(n, np.int64), np.zeros(n, np.bool_)
    for i in range(n):
        slopes[i], lines[i], chosen[i] = math.copysign(1.0, costs[i]), -1, i
    for line in range(len(cache)):
        vacant[line] = len(cache) - 1 - line
    vacant[-1] = len(cache)
    violators = np.empty(2 * min(max(n // _RUN_ROWS, _FEWEST_RUNS), _MOST_RUNS), np.int64)

    size, n_rounds = _Int(0), 0
    while True:
        highest, lowest = _find_violators(coefficients, slopes, costs, violators)
        if not tol <= highest - lowest < np.inf:
            break
        n_rounds += 1
        if is_small:
            rows, enough = chosen, tol
            gram = _values(points, tiles, n, kind, degree)
        else:
            # Many rounds are a sign that the free rows must be solved together.
            room = min(_FEWEST_KEPT + n_rounds // 4, _MOST_KEPT)
            size = _renew_set(chosen, size, is_chosen, violators, coefficients, costs, room)
            rows, enough = chosen[:size], max(tol / 2, (highest - lowest) / 10)
            some = _take(points, rows)
            gram = _values(some, _tiles(some), size, kind, degree)
        if not _has_finite_diagonal(gram):
            return coefficients, np.nan, False, n_rounds
        changes = _optimise_pairs(gram, rows, coefficients, slopes, costs, enough)
        if not np.count_nonzero(changes):
            break
        if is_small:
            for row in rows:
                _subtract(slopes, changes[row], gram[row])
        else:
            state = coefficients, slopes, costs
            _pass_on(rows, changes, state, points, tiles, kind, degree, cache, lines, vacant)

    total, n_free = 0.0, 0
    for i in range(n):
        if _is_free(coefficients[i], costs[i]):
            total, n_free = total + slopes[i], n_free + 1
    intercept = total / n_free if n_free else (highest + lowest) / 2
    return coefficients, intercept, highest - lowest < tol, n_rounds


@inlined
def _has_finite_diagonal(gram: Floats) -> bool:
    trace = 0.0
    for i in range(len(gram)):
        trace += gram[i, i]
    return math.isfinite(trace)


@inlined
def _is_free(coefficient: float, cost: float) -> bool:
    return 0 < abs(coefficient) < abs(cost)


@inlined
def _key(value: float, place: int) -> int:
    """An integer that sorts as `value` and ends in `place`. Only integer maxima are vectorised."""
    bits = _Double(value).view(np.int64)
    return (bits ^ (bits >> 63 & ~_NO_KEY)) & -_PLACES | place


@kernel
def _find_violators(
    coefficients: Floats, slopes: Floats, costs: Floats, found: Ints
) -> tuple[float, float]:
    """Return the highest slope of a row that can rise, and the lowest of one that can fall.

    The rows are dealt into runs, and `found` gets those two rows of each run, or -1. The worst
    violators of all would lie close together, and one step would mend most of them.
    """
    highest, lowest, n_runs = -np.inf, np.inf, len(found) // 2
    for run in range(n_runs):
        start, end = run * len(costs) // n_runs, (run + 1) * len(costs) // n_runs
        top = bottom = _NO_KEY
        for at in range(end - start):
            i = _Index(start + at)
            slope, coefficient, cost = slopes[i], coefficients[i], costs[i]
            top = max(top, _key(slope, at) if coefficient < max(cost, 0.0) else _NO_KEY)
            bottom = max(bottom, _key(-slope, at) if coefficient > min(cost, 0.0) else _NO_KEY)
        found[2 * run] = found[2 * run + 1] = -1
        if top != _NO_KEY:
            row = found[2 * run] = start + top % _PLACES
            highest = max(highest, slopes[row])
        if bottom != _NO_KEY:
            row = found[2 * run + 1] = start + bottom % _PLACES
            lowest = min(lowest, slopes[row])
    return highest, lowest


@inlined
def _renew_set(
    chosen: Ints,
    size: int,
    is_chosen: Mask,
    violators: Ints,
    coefficients: Floats,
    costs: Floats,
    room: int,
) -> int:
    """Keep the working set's latest free rows, add the violators, and return the set's size."""
    n_kept = 0
    for at in range(size - 1, -1, -1):
        row = chosen[at]
        is_chosen[row] = n_kept < room and _is_free(coefficients[row], costs[row])
        n_kept += is_chosen[row]
    new_size = _Int(0)
    for row in chosen[:size]:
        chosen[new_size] = row
        new_size += is_chosen[row]
    for row in violators:
        if row >= 0 and not is_chosen[row]:
            chosen[new_size], is_chosen[row] = row, True
            new_size += 1
    return new_size


@kernel
def _optimise_pairs(
    gram: Floats, rows: Ints, coefficients: Floats, all_slopes: Floats, costs: Floats, tol: float
) -> Floats:
    """Move these rows two at a time until they violate by less than `tol`. Return the changes."""
    n = len(rows)
    solved, slopes, diagonal = np.empty(n), np.empty(n), np.empty(n)
    floors, ceilings = np.empty(n), np.empty(n)
    for at, row in enumerate(rows):
        solved[at], slopes[at], diagonal[at] = coefficients[row], all_slopes[row], gram[at, at]
        floors[at], ceilings[at] = min(costs[row], 0.0), max(costs[row], 0.0)

    i = j = 0
    step = 0.0
    for _ in range(100 * n):
        steepest = _NO_KEY
        for t in range(n):
            slope = slopes[t] - step * (gram[i, t] - gram[j, t])
            slopes[t] = slope
            steepest = max(steepest, _key(slope, t) if solved[t] < ceilings[t] else _NO_KEY)
        i = steepest % _PLACES

        best = widest = _NO_KEY
        top, own = slopes[i], diagonal[i]
        for t in range(n):
            gap = top - slopes[t]
            gain = gap * gap / max(own + diagonal[t] - 2 * gram[i, t], _FLAT)
            violates = (solved[t] > floors[t]) & (gap > 0)
            best = max(best, _key(gain, t) if violates else _NO_KEY)
            widest = max(widest, _key(gap, t) if violates else _NO_KEY)
        if steepest == _NO_KEY or widest < _key(tol, 0):
            break
        j = best % _PLACES

        rise, fall = ceilings[i] - solved[i], solved[j] - floors[j]
        step = min((top - slopes[j]) / max(own + diagonal[j] - 2 * gram[i, j], _FLAT), rise, fall)
        solved[i] = ceilings[i] if step == rise else solved[i] + step
        solved[j] = floors[j] if step == fall else solved[j] - step

    changes = np.empty(n)
    for at, row in enumerate(rows):
        changes[at], coefficients[row] = solved[at] - coefficients[row], solved[at]
    return changes


@kernel
def _pass_on(
    rows: Ints,
    changes: Floats,
    state: tuple[Floats, Floats, Floats],
    points: Floats,
    tiles: Floats,
    kind: int,
    degree: int,
    cache: Floats,
    lines: Ints,
    vacant: Ints,
) -> None:
    """Take from every slope what the changes of these rows add to its decision value."""
    coefficients, slopes, costs = state
    fresh, weights, n_fresh = np.empty(len(rows), np.int64), np.empty(len(rows)), 0
    for at, row in enumerate(rows):
        is_free = _is_free(coefficients[row], costs[row])
        if changes[at] and lines[row] < 0:
            fresh[n_fresh], weights[n_fresh] = row, -changes[at]
            n_fresh += 1
            if is_free and vacant[-1]:
                vacant[-1] -= 1
                lines[row] = vacant[vacant[-1]]
        elif changes[at]:
            _subtract(slopes, changes[at], cache[lines[row]])
            if not is_free:
                vacant[vacant[-1]], lines[row] = lines[row], -1
                vacant[-1] += 1

    moved = _take(points, fresh[:n_fresh])
    if kind == LINEAR:  # One point then does the work of all.
        total = np.zeros(points.shape[1])
        for i in range(n_fresh):
            _subtract(total, -weights[i], moved[i])
        moved, weights[0] = total.reshape(1, len(total)), 1.0
    for i in range(n_fresh):
        fresh[i] = lines[fresh[i]]
    _compute_values(moved, tiles, kind, degree, cache, fresh, weights, slopes)


@fused
def _subtract(total: Floats, factor: float, terms: Floats) -> None:
    for i in range(len(total)):
        total[i] -= factor * terms[i]


@kernel
def _take(points: Floats, rows: Ints) -> Floats:
    taken = np.empty((len(rows), points.shape[1]))
    for at, row in enumerate(rows):
        for f in range(points.shape[1]):
            taken[at, f] = points[row, f]
    return taken


@kernel
def _aligned(size: int) -> Floats:
    """Memory that starts a cache line, so that no vector instruction spans two."""
    memory = np.empty(size + 8)
    skip = -_Int(memory.ctypes.data) % 64 // 8
    return memory[skip : skip + size]


@kernel
def _tiles(points: Floats) -> Floats:
    """The points by tile, coordinate and place. Copies of the last point fill the last tile."""
    n, length = points.shape
    n_tiles = (n - 1) // _WIDEST_TILE + 1
    width = ((n - 1) // (64 * n_tiles) + 1) * 64
    n_tiles = (n - 1) // width + 1
    tiles = _aligned(n_tiles * length * width).reshape(n_tiles, length, width)
    for tile in range(n_tiles):
        for first in range(0, length, 16):
            for j in range(width):
                point = min(tile * width + j, n - 1)
                for f in range(_Index(first), _Index(min(first + 16, length))):
                    tiles[tile, f, j] = points[point, f]
    return tiles


@kernel
def _values(points: Floats, tiles: Floats, n_tiled: int, kind: int, degree: int) -> Floats:
    """The kernel's value for each point and each tiled point."""
    values, lines = np.empty((len(points), n_tiled)), np.empty(len(points), np.int64)
    for i in range(len(points)):
        lines[i] = i
    _compute_values(points, tiles, kind, degree, values, lines, np.empty(0), np.empty(0))
    return values


@fused
def _compute_values(
    points: Floats,
    tiles: Floats,
    kind: int,
    degree: int,
    table: Floats,
    lines: Ints,
    weights: Floats,
    sums: Floats,
) -> None:
    """Compute each point's values with the tiled points.

    They go to the point's line of `table` unless that is -1, and with the point's weight into
    `sums` unless those are empty.
    """
    width = tiles.shape[2]
    group, singles = _aligned(_GROUP * width).reshape(_GROUP, width), np.empty(width, np.float32)
    for tile in range(len(tiles)):
        start, n_real = _Index(tile * width), _Index(min(width, table.shape[1] - tile * width))
        for first in range(0, len(points), _GROUP):
            n_points = min(_GROUP, len(points) - first)
            _multiply(points, first, n_points, tiles, tile, group)
            for i in range(n_points):
                if kind == RBF:  # One loop would fill only half of each vector with singles.
                    for j in range(width):
                        singles[j] = group[i, j]
                    for j in range(width):
                        singles[j] = _power_of_two(singles[j])
                    for j in range(width):
                        group[i, j] = singles[j]
                elif kind == POLYNOMIAL:
                    for j in range(width):
                        group[i, j] **= degree
                elif kind == SIGMOID:
                    for j in range(width):
                        group[i, j] = math.tanh(group[i, j])
                line = lines[first + i]
                if line >= 0:
                    for k in range(n_real):
                        table[line, start + k] = group[i, k]
                if len(sums):
                    weight = weights[first + i]
                    for k in range(n_real):
                        sums[start + k] += weight * group[i, k]


@inlined
def _multiply(
    points: Floats, first: int, n_points: int, tiles: Floats, tile: int, out: Floats
) -> None:
    """z·z' + o + o' for some points and a tile. Each number that is loaded serves two points."""
    last, final = points.shape[1] - 1, first + n_points - 1
    for i in range(n_points + n_points % 2):
        offset = points[min(first + i, final), last]
        for j in range(tiles.shape[2]):
            out[i, j] = tiles[tile, last, j] + offset
    for f in range(0, last, 4):
        for i in range(0, n_points, 2):
            a, b = first + i, min(first + i + 1, final)
            a0, a1, a2, a3 = points[a, f], points[a, f + 1], points[a, f + 2], points[a, f + 3]
            b0, b1, b2, b3 = points[b, f], points[b, f + 1], points[b, f + 2], points[b, f + 3]
            for j in range(tiles.shape[2]):
                z0, z1 = tiles[tile, f, j], tiles[tile, f + 1, j]
                z2, z3 = tiles[tile, f + 2, j], tiles[tile, f + 3, j]
                out[i, j] = out[i, j] + a0 * z0 + a1 * z1 + a2 * z2 + a3 * z3
                out[i + 1, j] = out[i + 1, j] + b0 * z0 + b1 * z1 + b2 * z2 + b3 * z3


@inlined
def _power_of_two(exponent: Any) -> float:
    """2^x for x <= 0, in single precision like libsvm's values. Unlike `exp`, it is vectorised."""
    x = _Single(min(max(exponent, _LEAST_EXPONENT), _ZERO))
    rounded = _Single(x + _ROUNDER)
    rest = x - (rounded - _ROUNDER)
    power = _SERIES[0] * rest + _SERIES[1]
    power = (power * rest + _SERIES[2]) * rest + _SERIES[3]
    power = (power * rest + _SERIES[4]) * rest + _SERIES[5]
    power = (power * rest + _SERIES[6]) * rest + _SERIES[7]
    return power * _Int32((rounded.view(np.int32) + 127) << 23).view(np.float32)
