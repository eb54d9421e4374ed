"""S2MAID: semi-supervised classification with mixed sampling for imbalanced data."""

from typing import ClassVar, Literal

import numpy as np

from imbrun.arrays import UNLABELLED, Floats, Ints
from imbrun.methods.base import ProbabilityClassifier, class_counts, rarest
from imbrun.methods.boosting.adaboost import AdaBoost
from imbrun.methods.parameters import Count, draw_seed, generator, parameters
from imbrun.methods.samplers.smote_density import SMOTEDensity
from imbrun.methods.samplers.us_density import rows_among_minority
from imbrun.methods.semi_supervised.safe_labelling import SafeLabellingBase, label_safely
from imbrun.methods.trees.cart import CART


@parameters
class S2MAID(SafeLabellingBase, ProbabilityClassifier):
    """Undersample, label safely, oversample, boost (Zhao & Liu 2019).

    A classifier for imbalanced data with few labels. Mark unlabelled rows with -1 in `y`. It has
    four stages, each of which is also an estimator:

    1. `USDensity` drops the unlabelled majority rows that lie among the minority.
    2. `SafeLabelling` gives each other unlabelled row the class with the best cross-validated
       accuracy.
    3. `SMOTEDensity` grows the smaller classes to the size of the largest.
    4. `AdaBoost` learns from the result, and predicts.

    The minority is the class with the fewest labelled rows. The features must be numbers without
    missing values, and should be on one scale. The time grows with the square of the rows.

    Parameters
    ----------
    k_neighbors : int >= 1, default=5
        Stage 1 drops a row if this many nearest rows are all of the minority, and keeps it if none
        is. It is also the number of neighbours in the SMOTE of stage 3.
    m_neighbors : int >= 1, default=10
        Stage 1 drops a row that `k_neighbors` leaves undecided if more than half of this many
        nearest rows are of the minority.
    n_estimators : int >= 1, default=30
        The largest number of trees in stage 4.
    max_depth : int >= 1, "auto" or None, default="auto"
        The depth of the trees in stage 4. "auto" is 3 for two classes, and one more for each
        further class. None means no limit.

    Attributes
    ----------
    kept_ : ndarray of shape (n_samples,)
        Whether stage 1 kept each training row.
    ensemble_ : AdaBoost
        The fitted ensemble of stage 4.

    Notes
    -----
    Reconstructed in part. It departs from the paper, or fills a gap in it, as follows.

    - The paper undersamples the "unlabelled majority rows", whose class no method can know. Here
      the inner classifier guesses it. The printed rule for undecided rows is garbled.
    - The paper names neither the inner classifier nor the size of the ensemble.
    - The paper averages the accuracy over the folds, and the default here pools it.
    - The paper's formulas for stage 3 have misprints. We follow their source, Wang & Duan 2017.

    References
    ----------
    .. [1] Zhao & Liu (2019). "Semi-supervised classification based mixed sampling for imbalanced
       data". Open Physics 17(1). doi:10.1515/phys-2019-0103.

    Examples
    --------
    >>> from imbrun.methods import S2MAID
    >>> X = [[0], [1], [2], [3], [4], [10], [11], [12]]
    >>> y = [0, 0, 0, -1, -1, -1, 1, 1]
    >>> model = S2MAID(random_state=0).fit(X, y)
    >>> model.predict([[2.5], [10.5]]).tolist()
    [0, 1]
    """

    reconstructed = True
    quadratic_in: ClassVar[dict[str, int]] = {"rows": 85_000}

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
            self.kept_ = ~(
                unlabelled & rows_among_minority(X, minority, self.k_neighbors, self.m_neighbors)
            )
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
