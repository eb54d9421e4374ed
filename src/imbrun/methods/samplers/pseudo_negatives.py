"""The search behind MMPCC, MAXR and MINR.

Rows are centred and scaled to length 1, so that Pearson's correlation is a dot product and a mean
correlation is one dot product with a mean row. No matrix of pairs is ever made.
"""

import numpy as np

from imbrun.arrays import Floats, Ints, Mask
from imbrun.methods.compiled import kernel

#: Scores that agree in so many decimals tie, and the first row wins.
DECIMALS = 12
_BLOCK_ROWS = 4096


def unit_rows(X: Floats, rows: Mask) -> Floats:
    """These rows, centred and of length 1. A constant row is zero: it correlates with nothing."""
    units = X[rows].astype(np.float64, copy=False)
    varies = np.ptp(units, axis=1) > 0
    units -= units.mean(axis=1, keepdims=True)
    lengths = np.sqrt(np.einsum("ij,ij->i", units, units))
    units *= np.divide(1, lengths, out=np.zeros(len(units)), where=varies & (lengths > 0))[:, None]
    return units


def best_along(units: Floats, direction: Floats, n: int) -> Ints:
    """The `n` rows with the largest dot products, best first."""
    return np.argsort(-(units @ direction).round(DECIMALS), kind="stable")[:n]


def best_in_turn(units: Floats, first: int, target: Floats, n: int) -> Ints:
    """After `first`, each row that is best along `target` less the mean of the rows chosen so far.

    The direction changes with every pick, so every pick must look at all rows. It reads a copy of
    them in 8 bits, an eighth of the memory, and measures only those that rounding could hide.
    """
    coarse = np.empty(units.shape, np.int8)
    scale, error = 127 / (max(units.max(), -units.min()) or 1), np.empty(len(units))
    for start in range(0, len(units), _BLOCK_ROWS):
        part = slice(start, start + _BLOCK_ROWS)
        coarse[part] = np.rint(units[part] * scale)
        error[part] = np.linalg.norm(coarse[part] / scale - units[part], axis=1)

    # The largest whole numbers whose dot products with `coarse` cannot overflow 32 bits.
    top = min(2**15 - 1, (2**31 - 1) // (127 * units.shape[1]))
    chosen, total = [first], units[first].copy()
    error[first] = np.nan  # Marks a row as taken.
    while len(chosen) < n:
        direction = target - total / len(chosen)
        stretch = top / (np.abs(direction).max() or 1)
        rough = np.rint(direction * stretch).astype(np.int16)
        length, slip = (float(np.linalg.norm(v)) for v in (direction, rough / stretch - direction))
        close = _candidates(coarse, rough, 1 / (scale * stretch), error, length + slip, slip)
        pick = int(close[best_along(units[close], direction, 1)[0]])
        chosen.append(pick)
        total += units[pick]
        error[pick] = np.nan
    return np.array(chosen)


@kernel
def _candidates(
    coarse: Ints, rough: Ints, unit: float, error: Floats, length: float, slip: float
) -> Ints:
    """The rows whose score, within its bound of error, may be the highest."""
    found, uppers = np.empty(len(coarse), np.int64), np.empty(len(coarse))
    n_found, floor = 0, -np.inf
    for i in range(len(coarse)):
        dot = np.int32(0)
        for f in range(len(rough)):
            dot = np.int32(dot + coarse[i, f] * rough[f])
        margin = error[i] * length + slip + 1e-9
        if dot * unit + margin >= floor:
            found[n_found], uppers[n_found] = i, dot * unit + margin
            floor = max(floor, dot * unit - margin)
            n_found += 1
    n_close = 0
    for at in range(n_found):
        found[n_close] = found[at]
        n_close += uppers[at] >= floor
    return found[:n_close]
