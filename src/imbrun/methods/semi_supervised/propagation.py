"""Two ways in which known labels spread over a graph."""

import numpy as np
from scipy.sparse import csr_array, diags_array, eye_array
from scipy.sparse.linalg import cg

from imbrun.arrays import Floats


def random_field(W: csr_array, known: Floats) -> Floats:
    """Each unlabelled node is the weighted mean of its neighbours (Zhu et al. 2003)."""
    free = ~known.any(axis=1)
    # The factor keeps a component without any label solvable.
    degrees = (1 + 1e-9) * W.sum(axis=1)[free]
    scale, W = degrees[:, None] ** -0.5, W[free]
    scores = known.copy()
    scores[free] = scale * _solve(W[:, free], degrees, scale * (W @ known))
    return scores


def consistency(W: csr_array, known: Floats) -> Floats:
    """Local and global consistency (Zhou et al. 2004), with α = 0.99."""
    return _solve(W, np.maximum(W.sum(axis=1), 1e-300) / 0.99, known)


def _solve(W: csr_array, degrees: Floats, targets: Floats) -> Floats:
    """F in (I - D^-½ W D^-½) F = targets. Iterating avoids the fill-in of a direct solver."""
    if not len(targets):
        return targets
    scale = diags_array(degrees**-0.5)
    system = (eye_array(len(degrees)) - scale @ W @ scale).tocsr()
    return np.column_stack([cg(system, target, rtol=1e-11)[0] for target in targets.T])
