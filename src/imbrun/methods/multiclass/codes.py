"""Code matrices: a row for each class, and a column of +1, −1 and 0 for each two-class task."""

import math
from itertools import combinations, product

import numpy as np

from imbrun.arrays import Ints

_DRAWS = 5000
_BATCH_VALUES = 2**24


def one_against_all(n_classes: int) -> Ints:
    """Each class against the rest."""
    return 2 * np.eye(n_classes, dtype=np.int64) - 1


def one_against_one(n_classes: int) -> Ints:
    """Each class against each later one."""
    unit = np.eye(n_classes, dtype=np.int64)
    return np.column_stack([unit[i] - unit[j] for i, j in combinations(range(n_classes), 2)])


def one_against_smaller(sizes: Ints) -> Ints:
    """From the largest class down, each against those that follow it (OAHO)."""
    places = np.argsort(np.argsort(-sizes, kind="stable"))[:, None]
    columns = np.arange(len(sizes) - 1)
    return (places == columns).astype(np.int64) - (places > columns)


def dense(n_classes: int, rng: np.random.Generator) -> Ints:
    """A random code in which every task has all classes (Allwein, Schapire & Singer 2000)."""
    n_valid = 2 ** (n_classes - 1) - 1
    return _code(n_classes, (1, -1), n_valid, int(10 * math.log2(n_classes)), rng)


def sparse(n_classes: int, rng: np.random.Generator) -> Ints:
    """A random code in which a task leaves out half the classes, on average."""
    n_valid = (3**n_classes - 2 ** (n_classes + 1) + 1) // 2
    return _code(n_classes, (1, -1, 0, 0), n_valid, int(15 * math.log2(n_classes)), rng)


def _code(
    n_classes: int, entries: tuple[int, ...], n_valid: int, length: int, rng: np.random.Generator
) -> Ints:
    """All valid columns if `length` allows, else the draw whose closest rows are furthest apart."""
    if n_valid <= length:
        listed = np.array(list(product(dict.fromkeys(entries), repeat=n_classes))).T
        return listed[:, (_first_signs(listed) > 0) & (listed < 0).any(axis=0)]
    batch = min(_DRAWS, max(1, _BATCH_VALUES // (n_classes * length)))
    best, widest, n_drawn = np.empty(0, np.int64), 0, 0
    while n_drawn < _DRAWS or not widest:
        drawn = _draw(entries, (length, n_classes, min(batch, _DRAWS - n_drawn % _DRAWS)), rng)
        apart = separations(drawn)
        if apart.max() > widest:
            best, widest = drawn[:, :, apart.argmax()].T.astype(np.int64), apart.max()
        n_drawn += len(apart)
    return best * _first_signs(best)


def _first_signs(code: Ints) -> Ints:
    return code[(code != 0).argmax(axis=0), np.arange(code.shape[1])]


def _draw(entries: tuple[int, ...], shape: tuple[int, int, int], rng: np.random.Generator) -> Ints:
    """Matrices by column, class and draw. A column has both signs, and repeats no earlier task."""
    length, n_classes, n_draws = shape
    drawn, keys = np.empty(shape, np.int8), np.empty((length, n_draws), np.int32)
    # A column and its negation share a key. Two others that do so by chance cost only a redraw.
    factors = rng.integers(2**31, size=n_classes, dtype=np.int32)
    choices = np.array(entries, np.int8)
    for t in range(length):
        waiting = np.arange(n_draws)
        while len(waiting):
            picks = rng.integers(len(choices), size=(n_classes, len(waiting)), dtype=np.uint8)
            columns = choices.take(picks)
            key = np.abs(np.einsum("k,kd->d", factors, columns))
            drawn[t][:, waiting], keys[t, waiting] = columns, key
            repeated = (keys[:t].take(waiting, axis=1) == key).any(axis=0)
            waiting = waiting[repeated | (columns.max(axis=0) < 1) | (columns.min(axis=0) > -1)]
    return drawn


def separations(drawn: Ints) -> Ints:
    """For each draw, the fewest columns in which two classes have opposite signs."""
    least = np.full(drawn.shape[2], len(drawn))
    for k in range(1, drawn.shape[1]):
        opposed = (drawn[:, :k] * drawn[:, k, None] < 0).sum(axis=0, dtype=np.uint8)
        least = np.minimum(least, opposed.min(axis=0))
    return least
