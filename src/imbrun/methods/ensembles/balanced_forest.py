"""The balanced random forest."""

from functools import partial

import numpy as np

from imbrun.arrays import Floats, Ints
from imbrun.methods.ensembles.draws import Draws
from imbrun.methods.parameters import draw_seed, generator, parameters
from imbrun.methods.samplers.amounts import SamplingStrategy, Undersampling
from imbrun.methods.trees.random_forest import RandomForest
from imbrun.methods.trees.tree import rank_rows


@parameters
class BalancedRandomForest(Undersampling, RandomForest):
    """A random forest whose trees each draw equally from all classes (Chen, Liaw & Breiman 2004).

    Parameters
    ----------
    sampling_strategy : str, float, dict or callable, default="all"
        Which classes are sampled, and to what size, as in imbalanced-learn. "all" draws from every
        class as many rows as the smallest has.
    bootstrap : bool, default=False
        Whether each tree draws a bootstrap sample from its balanced sample.
    replacement : bool, default=True
        Whether the balanced samples are drawn with replacement.

    Notes
    -----
    The model and its defaults are those of imbalanced-learn's `BalancedRandomForestClassifier`,
    with one difference. Here, as in any random forest, a row that is drawn twice counts once
    towards `min_samples_split` and `min_samples_leaf`.

    References
    ----------
    .. [1] Chen, Liaw & Breiman (2004). "Using random forest to learn imbalanced data". University
       of California, Berkeley.

    Examples
    --------
    >>> from imbrun.methods import BalancedRandomForest
    >>> X, y = [[0], [1], [2], [3], [9]], ["a", "a", "a", "a", "b"]
    >>> BalancedRandomForest(random_state=0).fit(X, y).predict([[1], [8]]).tolist()
    ['a', 'b']
    """

    bootstrap: bool = False
    sampling_strategy: SamplingStrategy = "all"
    replacement: bool = True

    def _fit_weighted(self, X: Floats, y: Ints, weights: Floats) -> None:
        rng, usable = generator(self.random_state), weights > 0
        draws = Draws(y, self._rows_to_keep(self.classes_, y[usable]), usable)
        n_drawn = sum(draws.sizes)
        n_redrawn = self._draws(np.ones(n_drawn))
        grow_tree = partial(self.grow_tree, rank_rows(X), y, len(self.classes_), n_drawn)
        balance = "balanced" if self.class_weight == "balanced_subsample" else None
        weights = self._weigh_classes(y, weights, None if balance else self.class_weight)

        self.trees_ = []
        for _ in range(self.n_estimators):
            rows = draws.bootstrap(rng) if self.replacement else draws.undersample(rng)
            if self.bootstrap:
                rows = rng.choice(rows, n_redrawn)
            drawn = weights * np.bincount(rows, minlength=len(y))
            tree = grow_tree(self._weigh_classes(y, drawn, balance), draw_seed(rng))
            self.trees_.append(tree.compact())
