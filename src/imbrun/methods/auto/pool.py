"""The members' scores to calibrated probabilities, by a logistic regression on held-out scores."""

import numpy as np
from scipy.optimize import minimize
from scipy.special import log_softmax, softmax

from imbrun.arrays import Floats, Ints

#: Before any row is seen, the members' weights are equal and have this sum.
_PRIOR_SUM = 1.5
#: The precisions of the Gaussian priors on the weights and on the classes' offsets.
_WEIGHT_PRECISION, _OFFSET_PRECISION = 10.0, 0.02
#: In each class, about this many rows are taken to be mislabelled, so that no fit is certain.
_DOUBT = 0.3


class Pool:
    """The softmax of a weighted sum of the members' scores and an offset for each class.

    With few rows the priors keep it near the plain mean. With many, the rows decide. No weight is
    negative. Scores have the axes member, row and class.
    """

    def __init__(self, held_out: Floats, y: Ints) -> None:
        n_members, _, n_classes = held_out.shape
        counts, truth = np.bincount(y), np.eye(n_classes)[y]
        self._centres = ((1 / (n_classes * counts[y])) @ held_out)[:, None]
        # Classes come before rows here, since sums over a short last axis are slow.
        centred = (held_out - self._centres).transpose(0, 2, 1).reshape(n_members, -1)
        doubt = _DOUBT / (counts[y, None] + 2)
        targets = (truth * (1 - doubt) + (1 - truth) * doubt / (n_classes - 1)).T.copy()
        prior = _PRIOR_SUM / n_members

        def loss_and_slopes(values: Floats) -> tuple[float, Floats]:
            weights, offsets = values[:n_members], values[n_members:]
            logs = log_softmax((weights @ centred).reshape(targets.shape) + offsets[:, None], 0)
            errors, shifts = np.exp(logs) - targets, weights - prior
            # One prior holds the weights together, and one holds their sum.
            weight_pulls = _WEIGHT_PRECISION * (shifts - shifts.mean() + shifts.sum())
            offset_pulls = _OFFSET_PRECISION * offsets
            loss = (shifts @ weight_pulls + offsets @ offset_pulls) / 2 - (targets * logs).sum()
            slopes = [centred @ errors.ravel() + weight_pulls, errors.sum(axis=1) + offset_pulls]
            return loss, np.concatenate(slopes)

        start = np.concatenate([np.full(n_members, prior), np.log(counts) - np.log(counts).mean()])
        bounds = [(0, None)] * n_members + [(None, None)] * n_classes
        best = minimize(loss_and_slopes, start, jac=True, bounds=bounds, options={"ftol": 1e-7}).x
        self.weights, self.offsets = best[:n_members], best[n_members:]

    def probabilities(self, scores: Floats) -> Floats:
        """For each row, the probability of each class."""
        return softmax(np.tensordot(self.weights, scores - self._centres, 1) + self.offsets, axis=1)
