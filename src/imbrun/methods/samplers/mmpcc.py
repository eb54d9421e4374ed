"""Pseudo-negative sampling: MMPCC, and its two halves MAXR and MINR."""

from typing import ClassVar, Literal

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

    Parameters
    ----------
    percentage : float >= 0, default=0.5
        How many rows are relabelled, as a share of the smallest class, rounded down. At least one
        row of the largest class keeps its label.

    Attributes
    ----------
    relabelled_ : ndarray of shape (n_relabelled,)
        The positions of the relabelled rows, in the order in which they were chosen.
    """

    reconstructed = True

    percentage: NonNegative = 0.5

    def _resample(self, X: Floats, y: Ints) -> tuple[Floats, Ints]:
        counts = np.bincount(y)
        positive, negative = rarest(counts), counts.argmax()
        n_picks = 0 if positive == negative else whole_rows(self.percentage * counts[positive])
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

    The positives are the smallest class and the negatives the largest. Some negatives get the
    positive label, and no row is added or dropped. A negative's relevance is its mean correlation
    with the positives. Each step relabels the negative whose relevance minus redundancy is highest.

    Parameters
    ----------
    redundancy : {"selected", "negatives"}, default="selected"
        A negative's redundancy is its mean correlation with the rows "selected" so far, as in the
        paper's method section, or with all "negatives", as in its abstract.

    Notes
    -----
    Reconstructed from the paper's prose, since our copy lacks its equations. Correlations are
    signed. They run across the features of two rows, so they need at least 3 features and depend on
    how those are scaled.

    References
    ----------
    .. [1] "How to balance the bioinformatics data: pseudo-negative sampling" (2019). BMC
       Bioinformatics.

    Examples
    --------
    >>> from imbrun.methods import MMPCC
    >>> X = [[1, 2, 3], [1, 2, 4], [2, 4, 7], [3, 2, 1], [3, 1, 1], [2, 3, 1]]
    >>> X_new, y_new = MMPCC().fit_resample(X, [1, 1, 0, 0, 0, 0])
    >>> y_new
    [1, 1, 1, 0, 0, 0]
    """

    quadratic_in: ClassVar[dict[str, int]] = {"minority rows": 65_000}

    redundancy: Literal["selected", "negatives"] = "selected"

    def _choose(self, negatives: Floats, target: Floats, n: int) -> Ints:
        if self.redundancy == "negatives":
            return best_along(negatives, target - negatives.mean(axis=0), n)
        return best_in_turn(negatives, best_along(negatives, target, 1)[0], target, n)


@parameters
class MAXR(Relabeller):
    """Relabel the negatives most correlated with the positives: MMPCC's relevance alone.

    The positives are the smallest class and the negatives the largest. Some negatives get the
    positive label, and no row is added or dropped. It takes those with the highest mean correlation
    with the positives.

    Notes
    -----
    Reconstructed from the paper's prose, since our copy lacks its equations. Correlations are
    signed. They run across the features of two rows, so they need at least 3 features and depend on
    how those are scaled.

    References
    ----------
    .. [1] "How to balance the bioinformatics data: pseudo-negative sampling" (2019). BMC
       Bioinformatics.

    Examples
    --------
    >>> from imbrun.methods import MAXR
    >>> X = [[1, 2, 3], [1, 2, 4], [2, 4, 7], [3, 2, 1], [3, 1, 1], [2, 3, 1]]
    >>> X_new, y_new = MAXR().fit_resample(X, [1, 1, 0, 0, 0, 0])
    >>> y_new
    [1, 1, 1, 0, 0, 0]
    """

    def _choose(self, negatives: Floats, target: Floats, n: int) -> Ints:
        return best_along(negatives, target, n)


@parameters
class MINR(Relabeller):
    """Relabel the negatives least like those chosen so far: MMPCC's redundancy alone.

    The positives are the smallest class and the negatives the largest. Some negatives get the
    positive label, and no row is added or dropped. The first is the one most correlated with the
    positives. Each further one has the lowest mean correlation with those chosen before it.

    Notes
    -----
    Reconstructed from the paper's prose, since our copy lacks its equations. Correlations are
    signed. They run across the features of two rows, so they need at least 3 features and depend on
    how those are scaled.

    References
    ----------
    .. [1] "How to balance the bioinformatics data: pseudo-negative sampling" (2019). BMC
       Bioinformatics.

    Examples
    --------
    >>> from imbrun.methods import MINR
    >>> X = [[1, 2, 3], [1, 2, 4], [2, 4, 7], [3, 2, 1], [3, 1, 1], [2, 3, 1]]
    >>> X_new, y_new = MINR().fit_resample(X, [1, 1, 0, 0, 0, 0])
    >>> y_new
    [1, 1, 1, 0, 0, 0]
    """

    quadratic_in: ClassVar[dict[str, int]] = {"minority rows": 65_000}

    def _choose(self, negatives: Floats, target: Floats, n: int) -> Ints:
        first = best_along(negatives, target, 1)[0]
        return best_in_turn(negatives, first, np.zeros_like(target), n)
