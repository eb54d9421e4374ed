"""Extremely randomised trees: as a member, and to tell how much each column matters."""

import numpy as np

from imbrun.arrays import Floats
from imbrun.methods.auto.scaling import Rows
from imbrun.methods.auto.training import Training
from imbrun.methods.parameters import draw_seed
from imbrun.methods.trees.grower import GINI, LEAF, Limits, grow
from imbrun.methods.trees.pruning import gains
from imbrun.methods.trees.tree import Tree, rank_rows

_N_FOLDS, _N_AXES = 5, 10
#: A tree gets at most about this many rows of the largest class for each row of the others.
_MOST_IMBALANCE = 10
#: Added to a class's share of the votes, so that no votes is not an infinite score.
_FLOOR = 0.03
_RELEVANCE_TREES = 10


class Forest:
    """Trees on the columns and their principal components, which let a cut run at a slant.

    Each tree leaves out a fifth of the rows, and scores those.
    """

    def fit(self, training: Training) -> Floats:
        """Grow the trees, and return the scores of the rows that they left out."""
        self._axes = training.axes[:, :_N_AXES]
        X, y, n_classes = self._columns(training.rows), training.y, len(training.counts)
        ranked = rank_rows(X)
        limits = Limits(len(y), 2, 1, 0.0, round(np.sqrt(X.shape[1])), random_cuts=True)
        chances = np.minimum(_MOST_IMBALANCE * (len(y) / training.counts - 1), 1)[y]
        # Votes are coarsest where they are shared among many classes or come from few rows.
        n_repeats = 20 if n_classes > 2 or len(y) < 400 else 10
        self._trees: list[Tree] = []
        votes = np.zeros((len(y), n_classes))
        for _ in range(n_repeats):
            folds = training.folds(_N_FOLDS)
            for fold in range(_N_FOLDS):
                is_out, seed = folds == fold, draw_seed(training.rng)
                is_in = ~is_out & (training.rng.random(len(y)) < chances)
                tree = Tree(*grow(ranked, y, 1.0 * is_in, n_classes, GINI, limits, seed))
                votes[is_out] += tree.shares(X[is_out])
                self._trees.append(tree)
        return np.log(votes / n_repeats + _FLOOR)

    def scores(self, rows: Rows) -> Floats:
        """The logarithm of each class's share of the votes."""
        X = self._columns(rows)
        votes = np.zeros((len(X), self._trees[0].counts.shape[1]))
        for tree in self._trees:
            tree.add_shares(X, votes)
        return np.log(votes / len(self._trees) + _FLOOR)

    def _columns(self, rows: Rows) -> Floats:
        return np.hstack([rows.scaled, rows.scaled @ self._axes])


def column_relevance(training: Training) -> Floats:
    """Each column's part in the gain of a few shallow trees. The mean is 1."""
    X, y, n_classes = training.rows.scaled, training.y, len(training.counts)
    ranked, weights = rank_rows(X), training.row_weights(0.5)
    limits = Limits(8, 10, 3, 0.0, max(1, X.shape[1] // 2), random_cuts=True)
    total = np.full(X.shape[1], 1e-9)
    for _ in range(_RELEVANCE_TREES):
        tree = Tree(*grow(ranked, y, weights, n_classes, GINI, limits, draw_seed(training.rng)))
        splits = tree.feature != LEAF
        np.add.at(total, tree.feature[splits], gains(tree, GINI)[splits].clip(0))
    # With few rows for the columns the gains are mostly chance, so they count for less.
    trust = len(y) / (len(y) + X.shape[1])
    return trust * total / total.mean() + (1 - trust)
