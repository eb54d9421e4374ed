"""Self-labelling by biased SVMs whose outputs are fused by evidence theory."""

import math
from typing import Annotated, ClassVar

import numpy as np
from pydantic import Field
from scipy.special import expit

from imbrun.arrays import UNLABELLED, Floats, Ints, Mask
from imbrun.methods.base import MarginClassifier, class_counts, rarest
from imbrun.methods.parameters import Count, Seed, Share, generator, parameters
from imbrun.methods.plain.svm import SVM


@parameters
class EvidenceSVM(MarginClassifier):
    """Biased SVMs on random views label the rows on which their evidence agrees (Du & Xu 2018).

    Mark unlabelled rows with -1 in `y`. There must be two classes, and the one with fewer labelled
    rows is the positive one.

    Each round fits a class-weighted RBF SVM on each view, which is a random half of the features.
    Dempster's rule combines their outputs into a mass of belief for each class, and the unlabelled
    rows with the highest masses get a label. A last SVM on all features predicts.

    Parameters
    ----------
    n_views : int >= 1, default=5
        The number of views.
    reliability : float in (0, 1), default=0.9
        The share of a view's belief that follows its SVM. The rest is left undecided.
    batch_share : float in (0, 1], default=0.1
        The share of the unlabelled rows that one round may label, in the labelled class ratio.
    min_mass : float in (0.5, 1], default=0.9
        The mass that a row needs to get a label.
    max_rounds : int >= 1, default=10
        The largest number of rounds.

    Attributes
    ----------
    labelled_ : ndarray of shape (n_samples,)
        Whether each training row had a label in the end.
    positive_ : int
        The position of the positive class in `classes_`.
    svm_ : SVM
        The last SVM, whose classes are False and True for the positive one.

    Notes
    -----
    Reconstructed from the paper's abstract alone: every number and rule is ours.

    References
    ----------
    .. [1] Du & Xu (2018). "Semi-supervised classification method for imbalanced data based on
       evidence theory". Application Research of Computers 35(2), 342-345.

    Examples
    --------
    >>> from imbrun.methods import EvidenceSVM
    >>> X = [[0], [1], [2], [7], [8], [9]]
    >>> EvidenceSVM(random_state=0).fit(X, [0, 0, -1, -1, 1, 1]).predict([[1], [8]]).tolist()
    [0, 1]
    """

    takes_unlabelled = True
    multi_class = False
    reconstructed = True
    quadratic_in: ClassVar[dict[str, int]] = {"rows": 150_000}

    n_views: Count = 5
    reliability: Annotated[float, Field(gt=0, lt=1)] = 0.9
    batch_share: Share = 0.1
    min_mass: Annotated[float, Field(gt=0.5, le=1)] = 0.9
    max_rounds: Count = 10
    random_state: Seed = None

    def _fit(self, X: Floats, y: Ints) -> None:
        if len(self.classes_) == 1:
            return
        rng = generator(self.random_state)
        self.positive_ = rarest(class_counts(y, 2))
        labelled, positive = y != UNLABELLED, y == self.positive_
        n_features = X.shape[1]
        views = [
            X.take(rng.choice(n_features, math.ceil(n_features / 2), replace=False), axis=1)
            for _ in range(self.n_views)
        ]
        batch = math.ceil(self.batch_share * np.count_nonzero(~labelled) - 1e-9)
        n_positive = max(1, round(positive[labelled].mean() * batch))
        n_negative = max(1, batch - n_positive)

        for _ in range(self.max_rounds):
            pool = np.flatnonzero(~labelled)
            if not len(pool):
                break
            margins = [
                _biased_svm(v[labelled], positive[labelled]).decision_function(v[pool])
                for v in views
            ]
            # Platt scaling would need inner folds, which two or three positives cannot fill.
            support, doubt = fuse(expit(2 * np.array(margins)), self.reliability)
            positive[pool[self._most_confident(support, n_positive)]] = True
            labelled |= positive
            labelled[pool[self._most_confident(doubt, n_negative)]] = True
            if not labelled[pool].any():
                break
        self.labelled_ = labelled
        self.svm_ = _biased_svm(X[labelled], positive[labelled])

    def _most_confident(self, masses: Floats, n: int) -> Ints:
        best = np.argsort(-masses, kind="stable")[:n]
        return best[masses[best] >= self.min_mass]

    def _scores(self, X: Floats) -> Floats:
        scores = np.zeros((len(X), 2))
        scores[:, self.positive_] = self.svm_.decision_function(X)
        return scores


def fuse(probabilities: Floats, reliability: float) -> tuple[Floats, Floats]:
    """The masses of "positive" and of "negative" by Dempster's rule, from a row for each view."""
    either = (1 - reliability) ** len(probabilities)
    yes = (reliability * probabilities + 1 - reliability).prod(axis=0) - either
    no = (reliability * (1 - probabilities) + 1 - reliability).prod(axis=0) - either
    return yes / (yes + no + either), no / (yes + no + either)


def _biased_svm(X: Floats, positive: Mask) -> SVM:
    """An RBF SVM for which all positives together cost as much as all negatives."""
    costs = np.where(positive, np.count_nonzero(~positive) / np.count_nonzero(positive), 1.0)
    return SVM().fit(X, positive, sample_weight=costs)
