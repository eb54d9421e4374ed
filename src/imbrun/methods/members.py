"""Fitting an ensemble's members, all on the same rows."""

from typing import Any

import numpy as np
from sklearn.utils.validation import has_fit_parameter

from imbrun.arrays import Floats, Ints, Mask
from imbrun.methods.base import seeded_copy
from imbrun.methods.parameters import ParameterError, check_parameters, draw_seed
from imbrun.methods.trees.cart import CART
from imbrun.methods.trees.hellinger import HDDT, MCHDDT
from imbrun.methods.trees.tree import rank_rows, rows_to_outvote

#: The multi-class methods' trees split nodes of this many rows, unless a class is very small.
USUAL_SPLIT = 10


class Members:
    """Fits copies of a classifier. Our trees share one ranking of the rows and check no input."""

    def __init__(self, estimator: Any, X: Floats, n_classes: int) -> None:
        self._estimator, self.X, self._n_classes = estimator, X, n_classes
        self._ranked = None
        # A subclass may fit or predict in its own way, which the bare tree would not.
        if type(estimator) in (CART, HDDT, MCHDDT):
            check_parameters(estimator)
            if getattr(estimator, "class_weight", None) is None:
                self._ranked = rank_rows(X)

    def fit(
        self,
        y: Ints,
        rng: np.random.Generator,
        weights: Floats | None = None,
        rows: Mask | None = None,
    ) -> Any:
        """A member, which has `predict`, fitted on these `rows` or on all."""
        if self._ranked is None:
            kept = slice(None) if rows is None else rows
            weighted = {} if weights is None else {"sample_weight": as_row_counts(weights[kept])}
            return seeded_copy(self._estimator, rng).fit(self.X[kept], y[kept], **weighted)
        weights, n_rows = np.ones(len(y)) if weights is None else weights, len(y)
        if rows is not None:
            weights, n_rows = weights * rows, int(np.count_nonzero(rows))
        seed = draw_seed(rng)
        tree = self._estimator.grow_tree(self._ranked, y, self._n_classes, n_rows, weights, seed)
        return tree.compact()


def as_row_counts(weights: Floats) -> Floats:
    """Weights with a mean of 1. To an SVM or C4.5, weights that sum to 1 are a single row."""
    return weights / weights.mean()


def estimator_or_tree(estimator: Any, y: Ints) -> Any:
    """`estimator` or, for None, the multi-class methods' unpruned CART for the classes `y`."""
    if estimator is not None:
        return estimator
    # A tree that splits every node makes no error, and leaves a booster nothing to do.
    return CART(min_samples_split=max(4, min(USUAL_SPLIT, rows_to_outvote(y))))


def check_takes_weights(estimator: Any) -> None:
    """Refuse an inner classifier that cannot weigh rows."""
    if estimator is not None and not has_fit_parameter(estimator, "sample_weight"):
        raise ParameterError(f"The 'estimator' {type(estimator).__name__} takes no row weights.")


def round_scores(scores: Floats) -> Floats:
    """Sums of votes, rounded so that the order of their terms cannot break a tie."""
    return scores.round(10)
