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

    The model and its defaults are those of imbalanced-learn's `BalancedRandomForestClassifier`,
    where `bootstrap` draws once more from the balanced sample. As in any random forest, but not
    there, a row drawn twice is one row to `min_samples_split` and `min_samples_leaf`.

    >>> forest = BalancedRandomForest(random_state=0).fit([[0], [1], [2], [3], [9]], list("aaaab"))
    >>> forest.predict([[1], [8]]).tolist()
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
        plant = partial(self.plant, rank_rows(X), y, len(self.classes_), n_drawn)
        balance = "balanced" if self.class_weight == "balanced_subsample" else None
        weights = self._weigh_classes(y, weights, None if balance else self.class_weight)

        self.trees_ = []
        for _ in range(self.n_estimators):
            rows = draws.bootstrap(rng) if self.replacement else draws.undersample(rng)
            if self.bootstrap:
                rows = rng.choice(rows, n_redrawn)
            drawn = weights * np.bincount(rows, minlength=len(y))
            self.trees_.append(plant(self._weigh_classes(y, drawn, balance), draw_seed(rng)))
