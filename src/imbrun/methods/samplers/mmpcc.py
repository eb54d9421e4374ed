"""Pseudo-negative sampling: MMPCC, and its two halves MAXR and MINR."""

from typing import Literal

import numpy as np

from imbrun.arrays import Floats, Ints
from imbrun.methods.base import NotApplicableError, rarest
from imbrun.methods.parameters import NonNegative, parameters
from imbrun.methods.samplers.amounts import whole_rows
from imbrun.methods.samplers.base import Sampler
from imbrun.methods.samplers.pseudo_negatives import best_along, best_in_turn, unit_rows


@parameters
class Relabeller(Sampler):
    """Gives the smallest class's label to some rows of the largest. A subclass writes `_choose`.

    They number `percentage` times the smallest class, rounded down, and one negative always
    stays. Correlations are signed and run across a row's features, so they depend on the scaler.
    """

    reconstructed = True

    percentage: NonNegative = 0.5

    def _resample(self, X: Floats, y: Ints) -> tuple[Floats, Ints]:
        counts = np.bincount(y)
        positive, negative = rarest(counts), counts.argmax()
        n_picks = whole_rows(self.percentage * counts[positive]) * (positive != negative)
        if n_picks >= counts[negative]:
            n_picks = counts[negative] - 1
            self.fallbacks_.append("one negative had to stay")
        self.relabelled_ = np.empty(0, np.int64)
        if n_picks:
            if X.shape[1] < 3:
                raise NotApplicableError(
                    f"a correlation between rows needs 3 features, and n_features = {X.shape[1]}"
                )
            target = unit_rows(X, y == positive).mean(axis=0)
            chosen = self._choose(unit_rows(X, y == negative), target, int(n_picks))
            self.relabelled_ = np.flatnonzero(y == negative)[chosen]
        y = y.copy()
        y[self.relabelled_] = positive
        return X.copy(), y

    def _choose(self, negatives: Floats, target: Floats, n: int) -> Ints:
        """`n` of the unit rows, in order. A dot product with `target` is a row's relevance."""
        raise NotImplementedError


@parameters
class MMPCC(Relabeller):
    """Relabel the negatives most like the positives and least redundant (BMC Bioinformatics 2019).

    Relevance is a row's mean correlation with the positives, and each pick has the most relevance
    less redundancy. That is the mean correlation with the rows `selected` so far, as the paper's
    method section has it, or with all `negatives`, as its abstract does.

    Reconstructed from the paper's prose, since our copy lacks its equations.

    >>> X = [[1, 2, 3], [1, 2, 4], [2, 4, 7], [3, 2, 1], [3, 1, 1], [2, 3, 1]]
    >>> MMPCC().fit_resample(X, [1, 1, 0, 0, 0, 0])[1]
    [1, 1, 1, 0, 0, 0]
    """

    redundancy: Literal["selected", "negatives"] = "selected"

    def _choose(self, negatives: Floats, target: Floats, n: int) -> Ints:
        if self.redundancy == "negatives":
            return best_along(negatives, target - negatives.mean(axis=0), n)
        return best_in_turn(negatives, best_along(negatives, target, 1)[0], target, n)


class MAXR(Relabeller):
    """Relabel the negatives most correlated with the positives: MMPCC's relevance alone."""

    def _choose(self, negatives: Floats, target: Floats, n: int) -> Ints:
        return best_along(negatives, target, n)


class MINR(Relabeller):
    """Relabel the negatives least like those chosen so far: MMPCC's redundancy alone."""

    def _choose(self, negatives: Floats, target: Floats, n: int) -> Ints:
        return best_in_turn(negatives, best_along(negatives, target, 1)[0], 0 * target, n)
