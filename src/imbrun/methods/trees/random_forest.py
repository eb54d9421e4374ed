"""The random forest."""

from typing import Any, Literal

import numpy as np

from imbrun.arrays import Floats, Ints
from imbrun.methods.parameters import Count, Positive, generator, parameters
from imbrun.methods.trees.cart import MaxFeatures, TreeModel


@parameters
class RandomForest(TreeModel):
    """Trees on bootstrap samples and random features, averaged (Breiman 2001).

    Parameters
    ----------
    n_estimators : int >= 1, default=100
        The number of trees.
    max_features : int >= 1, float in (0, 1], {"sqrt", "log2"} or None, default="sqrt"
        How many random features a node tries: a number, a share, or a function of the number of
        features. None means all.
    bootstrap : bool, default=True
        Whether each tree learns from a bootstrap sample, rather than from all rows.
    max_samples : int >= 1, float > 0 or None, default=None
        The size of a bootstrap sample. A float is a share of the rows, and None means as many as
        there are. It needs `bootstrap`.
    class_weight : {"balanced", "balanced_subsample"}, dict or None, default=None
        A weight for each class label. "balanced" gives all classes the same total weight, and
        "balanced_subsample" does so within each tree's sample.

    Attributes
    ----------
    trees_ : list of Tree
        The fitted trees.

    Notes
    -----
    Parameters and defaults are those of scikit-learn's `RandomForestClassifier`. As there, row and
    class weights set a row's chance of being drawn; only without `bootstrap` do they weigh the rows
    themselves. It takes no missing values, and lacks `oob_score`, `warm_start`, `monotonic_cst` and
    `n_jobs`.

    References
    ----------
    .. [1] Breiman (2001). "Random forests". Machine Learning 45(1), 5-32.

    Examples
    --------
    >>> from imbrun.methods import RandomForest
    >>> forest = RandomForest(random_state=0).fit([[0], [1], [2], [7], [8], [9]], list("aaabbb"))
    >>> forest.predict([[1], [8]]).tolist()
    ['a', 'b']
    """

    n_estimators: Count = 100
    max_features: MaxFeatures = "sqrt"
    bootstrap: bool = True
    max_samples: Count | Positive | None = None
    class_weight: Literal["balanced", "balanced_subsample"] | dict[Any, Positive] | None = None  # type: ignore[assignment]

    def _fit_weighted(self, X: Floats, y: Ints, weights: Floats) -> None:
        rng = generator(self.random_state)
        grow_tree = self.tree_grower(X, y, len(self.classes_))
        balance = "balanced" if self.class_weight == "balanced_subsample" else None
        weights = self._weigh_classes(y, weights, None if balance else self.class_weight)
        n_rows, n_draws = len(y), self._draws(weights)
        chances = weights / weights.sum() if np.ptp(weights) else None

        self.trees_ = []
        for seed in rng.integers(2**31, size=self.n_estimators).tolist():
            if self.bootstrap:
                if chances is None:  # `choice` would draw the same rows, more slowly.
                    drawn = rng.integers(n_rows, size=n_draws)
                else:
                    drawn = rng.choice(n_rows, n_draws, p=chances)
                weights = np.bincount(drawn, minlength=n_rows).astype(np.float64)
            self.trees_.append(grow_tree(self._weigh_classes(y, weights, balance), seed).compact())

    def _draws(self, weights: Floats) -> int:
        if self.max_samples is None:
            return len(weights)
        if not self.bootstrap:
            raise ValueError("max_samples needs bootstrap=True.")
        if isinstance(self.max_samples, float):
            return max(1, int(self.max_samples * weights.sum()))
        return self.max_samples

    def _scores(self, X: Floats) -> Floats:
        total = np.zeros((len(X), len(self.classes_)))
        for tree in self.trees_:
            tree.add_shares(X, total)
        return total / len(self.trees_)

    @property
    def feature_importances_(self) -> Floats:
        """Each feature's share of the decrease in impurity, averaged over the trees."""
        return self._importances(self.trees_)
