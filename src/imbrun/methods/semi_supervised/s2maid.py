"""S2MAID: semi-supervised classification with mixed sampling for imbalanced data."""

from typing import Literal

import numpy as np

from imbrun.arrays import UNLABELLED, Floats, Ints
from imbrun.methods.base import ShareScores, class_counts, rarest
from imbrun.methods.boosting.adaboost import AdaBoost
from imbrun.methods.parameters import Count, draw_seed, generator, parameters
from imbrun.methods.samplers.smote_density import SMOTEDensity
from imbrun.methods.samplers.us_density import intruders
from imbrun.methods.semi_supervised.safe_labelling import LabelsSafely, label_safely
from imbrun.methods.trees.cart import CART


@parameters
class S2MAID(LabelsSafely, ShareScores):
    """Undersample, label safely, oversample, boost (Zhao & Liu 2019).

    Each stage is also an estimator: `USDensity`, `SafeLabelling`, `SMOTEDensity`, `AdaBoost`.

    Reconstructed in part. The paper undersamples the "unlabelled majority rows", whose class no
    method can know; we let the inner classifier guess it. The paper names neither that classifier
    (see `SafeLabelling`) nor the size of the ensemble. By default its trees have a depth of 3 for
    two classes, and one level more for each further class.

    >>> X = [[0], [1], [2], [3], [4], [10], [11], [12]]
    >>> model = S2MAID(random_state=0).fit(X, [0, 0, 0, -1, -1, -1, 1, 1])
    >>> model.predict([[2.5], [10.5]]).tolist()
    [0, 1]
    """

    reconstructed = True

    k_neighbors: Count = 5
    m_neighbors: Count = 10
    n_estimators: Count = 30
    max_depth: Count | Literal["auto"] | None = "auto"

    def _fit(self, X: Floats, y: Ints) -> None:
        rng = generator(self.random_state)
        unlabelled = y == UNLABELLED
        self.kept_ = np.ones(len(y), dtype=bool)
        if unlabelled.any():
            inner = self._first_model(X, y, rng)
            provisional = np.where(unlabelled, inner.predict(X), y)
            minority = provisional == rarest(class_counts(y, len(self.classes_)))
            self.kept_ = ~(unlabelled & intruders(X, minority, self.k_neighbors, self.m_neighbors))
            X, y = X[self.kept_], y[self.kept_]
            y = label_safely(inner, X, y, self.n_folds, self.accuracy == "pooled", rng)

        sampler = SMOTEDensity(k_neighbors=self.k_neighbors, random_state=draw_seed(rng))
        depth = len(self.classes_) + 1 if self.max_depth == "auto" else self.max_depth
        self.ensemble_ = AdaBoost(
            estimator=CART(max_depth=depth),
            n_estimators=self.n_estimators,
            random_state=draw_seed(rng),
        ).fit(*sampler.fit_resample(X, y))
        self.fallbacks_ += sampler.fallbacks_ + self.ensemble_.fallbacks_

    def _scores(self, X: Floats) -> Floats:
        return self.ensemble_.predict_proba(X)
