"""Probabilities from the margins of pairs of classes, as libsvm makes them."""

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit

from imbrun.arrays import Floats, Mask

#: No pair is surer than this of its choice.
_LEAST = 1e-7


def fit_sigmoid(margins: Floats, positive: Mask) -> Floats:
    """The a and b of Platt's (1999) estimate that a row is positive, expit(a × margin + b)."""
    n_positive, n_negative = np.count_nonzero(positive), np.count_nonzero(~positive)
    # Targets short of 0 and 1 keep the slope finite if the margins separate the classes.
    targets = np.where(positive, (n_positive + 1) / (n_positive + 2), 1 / (n_negative + 2))
    unit = float(np.abs(margins).max()) or 1.0
    design = np.column_stack([margins / unit, np.ones(len(margins))])

    def loss_and_gradient(line: Floats) -> tuple[float, Floats]:
        odds = design @ line
        return (np.logaddexp(0, odds) - targets * odds).sum(), (expit(odds) - targets) @ design

    return minimize(loss_and_gradient, np.zeros(2), jac=True).x / [unit, 1]


def couple(second_wins: Floats, n_classes: int) -> Floats:
    """The probabilities that fit those of the pairs best (Wu, Lin & Weng 2004, second method).

    The pairs are the columns, in the order of `np.triu_indices`.
    """
    first, second = np.triu_indices(n_classes, 1)
    wins = np.zeros((len(second_wins), n_classes, n_classes))
    wins[:, second, first] = second_wins.clip(_LEAST, 1 - _LEAST)
    wins[:, first, second] = 1 - wins[:, second, first]
    system = -wins * wins.transpose(0, 2, 1)
    diagonal = np.arange(n_classes)
    system[:, diagonal, diagonal] = np.square(wins).sum(axis=1)
    # Adding 1 everywhere keeps the minimum among probabilities, and makes the system regular.
    shares = np.linalg.solve(system + 1, np.ones(n_classes)).clip(0)
    return shares / shares.sum(axis=1, keepdims=True)
