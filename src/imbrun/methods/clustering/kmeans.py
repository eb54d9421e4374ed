"""k-means with the steps of scikit-learn's `KMeans`, which skips most distances (Hamerly 2010).

A row keeps its cluster as long as the centres have together moved less than the lead that its own
had over the next. After a few steps, that holds for most rows.
"""

import numpy as np
from sklearn.cluster import kmeans_plusplus

from imbrun.arrays import Floats, Ints
from imbrun.methods.compiled import inlined, kernel

_MOST_STEPS, _TOLERANCE = 300, 1e-4
_BLOCK_ROWS = 256


def k_means(X: Floats, n_clusters: int, seed: int) -> Ints:
    """The cluster of each row. A centre that loses all its rows stays where it is."""
    rows = X - X.mean(axis=0, dtype=np.float64)
    squares = np.einsum("ij,ij->i", rows, rows)
    centres, _ = kmeans_plusplus(rows, n_clusters, x_squared_norms=squares, random_state=seed)
    lengths = np.einsum("ij,ij->i", centres, centres)
    return _lloyd(rows, squares, centres, lengths, _TOLERANCE * squares.sum() / rows.size)


@kernel
def _lloyd(
    rows: Floats, squares: Floats, centres: Floats, lengths: Floats, tolerance: float
) -> Ints:
    """Assign the rows and move the centres, until their squared moves add up to `tolerance`.

    `squares` and `lengths` are the squared lengths of the rows and of the centres.
    """
    n_clusters, n_features = centres.shape
    clusters, doubtful = np.zeros(len(rows), np.int64), np.empty(len(rows), np.int64)
    # For each row, at least how much farther than its own centre any other is.
    leads, moves = np.zeros(len(rows)), np.zeros(n_clusters)
    sums, sizes = np.zeros((n_clusters, n_features)), np.zeros(n_clusters)
    sizes[0] = len(rows)  # All start in the first cluster. Being centred, they add up to 0.
    for step in range(_MOST_STEPS + 1):
        n_doubtful, longest, moved = 0, moves.max(), (moves * moves).sum()
        for i in range(len(rows)):
            leads[i] -= moves[clusters[i]] + longest
            doubtful[n_doubtful] = i
            n_doubtful += leads[i] <= 0
        part = doubtful[:n_doubtful]
        _assign(rows, squares, centres, lengths, part, clusters, leads, sums, sizes)
        if step and moved <= tolerance:
            break
        for c in range(n_clusters):
            square = lengths[c] = 0.0
            for f in range(n_features):
                mean = sums[c, f] / sizes[c] if sizes[c] else centres[c, f]
                lengths[c] += mean * mean
                square += (mean - centres[c, f]) ** 2
                centres[c, f] = mean
            moves[c] = np.sqrt(square)
    return clusters


@inlined
def _assign(
    rows: Floats,
    squares: Floats,
    centres: Floats,
    lengths: Floats,
    doubtful: Ints,
    clusters: Ints,
    leads: Floats,
    sums: Floats,
    sizes: Floats,
) -> None:
    """Move each doubtful row to its nearest centre, and note that centre's lead."""
    n_clusters, n_features = centres.shape
    block = np.empty((_BLOCK_ROWS, n_features))
    for start in range(0, len(doubtful), _BLOCK_ROWS):
        part = doubtful[start : start + _BLOCK_ROWS]
        for place in range(len(part)):
            i = np.uint64(part[place])
            for f in range(n_features):
                block[place, f] = rows[i, f]
        products = np.dot(block[: len(part)], centres.T)
        for place in range(len(part)):
            best, lowest, second = 0, np.inf, np.inf
            for c in range(n_clusters):
                score = lengths[c] - 2 * products[place, c]
                second = min(second, max(lowest, score))
                best = c if score < lowest else best
                lowest = min(lowest, score)
            i = part[place]
            before, clusters[i] = clusters[i], best
            leads[i] = np.sqrt(abs(squares[i] + second)) - np.sqrt(abs(squares[i] + lowest))
            if best != before:
                sizes[before] -= 1
                sizes[best] += 1
                for f in range(n_features):
                    sums[before, f] -= block[place, f]
                    sums[best, f] += block[place, f]
