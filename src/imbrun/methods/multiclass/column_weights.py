"""Column weights that bring each training row closer to its own class than to any other."""

import numpy as np
from scipy.optimize import Bounds, minimize

from imbrun.arrays import Floats, Ints

_TOLERANCE = 1e-6
_MOST_PLANES = 500


def learn_column_weights(outputs: Floats, y: Ints, code: Ints, C: float = 1.0) -> Floats:
    """The weights a ≥ 0 that minimise |a|²/2 + C Σ γ × (how far a row's margin is below 1).

    A row's margin is its distance to the nearest other class less that to its own, and γ makes all
    classes weigh as much as the largest. This is solved by cutting planes.
    """
    sizes = np.bincount(y)
    cost = C * sizes.max() * len(sizes)
    # Rows of one class with the same outputs are one row of more weight.
    patterns = np.column_stack([np.packbits(outputs > 0, axis=1), y])
    _, first, counts = np.unique(patterns, axis=0, return_index=True, return_counts=True)
    halves, y = outputs[first] / 2, y[first]
    shares, is_rival = counts / (sizes[y] * len(sizes)), y[:, None] != np.arange(len(sizes))
    signs = code.astype(np.float64)
    weighted = shares[:, None] * halves
    own = np.einsum("it,it->t", weighted, signs[y])

    weights: Floats = np.zeros(code.shape[1])
    slack, planes, heights = 0.0, [], []
    for _ in range(_MOST_PLANES):
        worst = (is_rival + halves @ (signs * weights).T).argmax(axis=1)
        plane = own - np.einsum("it,it->t", weighted, signs[worst])
        height = shares @ (worst != y)
        if height - plane @ weights <= slack + _TOLERANCE:
            break
        planes.append(plane)
        heights.append(height)
        weights, slack = _lowest_point(np.array(planes), np.array(heights), cost, weights, slack)
    # Weights that differ only by the solver's noise must still tie.
    weights = weights.round(6)
    return weights if weights.any() else np.ones(len(weights))


def _lowest_point(
    planes: Floats, heights: Floats, cost: float, weights: Floats, slack: float
) -> tuple[Floats, float]:
    """From a start, the a, ξ ≥ 0 of least |a|²/(2 × cost) + ξ with planes · a + ξ ≥ heights."""
    # In these units the curvature is 1, as the solver first assumes, so it needs few steps.
    unit = np.sqrt(cost)
    slopes = np.column_stack([planes * unit, np.ones(len(planes))])
    point = minimize(
        lambda x: (x[:-1] @ x[:-1] / 2 + x[-1], np.append(x[:-1], 1.0)),
        np.append(weights / unit, slack),
        jac=True,
        method="SLSQP",
        bounds=Bounds(0, np.inf),
        constraints={
            "type": "ineq",
            "fun": lambda x: slopes @ x - heights,
            "jac": lambda x: slopes,
        },
        options={"ftol": 1e-13},
    ).x
    return point[:-1] * unit, point[-1]
