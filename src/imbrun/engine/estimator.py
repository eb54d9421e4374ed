"""A whole method as one scikit-learn estimator. What a trial scores is an instance of it."""

from time import perf_counter
from typing import Any, Self

import numpy as np
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils.validation import check_is_fitted

from imbrun.arrays import Floats, Ints, Mask
from imbrun.engine.classifying import Answer
from imbrun.engine.fold import Fold, Problem
from imbrun.engine.tuning import choose
from imbrun.protocol.seeds import Seeds
from imbrun.study.method import Method


class MethodEstimator(ClassifierMixin, BaseEstimator):
    """A method's encoding, scaler, imputer, sampler, classifier and threshold, with its tuning.

    Parameters
    ----------
    method : Method
        The steps.
    categorical : array of bool
        Which columns hold the codes of categories, as in a `Dataset`.
    seeds : Seeds
        With those of a trial, and its training rows, it is that trial's model.

    Attributes
    ----------
    preparation_ : Preparation
        The fitted encoding, scaler and imputer.
    classifier_ : FittedClassifier
        The fitted classifier, with the method at its tuned values and threshold.
    classes_ : array of int
        The classes that it was fitted to.
    tuned_ : dict
        The value that inner cross-validation chose for each tuned parameter.
    sampled_ : array of int
        The classes of the labelled rows after sampling.
    fallbacks_ : list of str
        Where a step had to depart from its definition.
    prepare_seconds_, fit_seconds_ : float
        The time to encode, scale, impute and sample, and that to tune and fit.
    """

    def __init__(self, method: Method, categorical: Mask, seeds: Seeds) -> None:
        self.method, self.categorical, self.seeds = method, categorical, seeds

    def fit(
        self, X: Floats, y: Ints, groups: Ints | None = None, copies: Ints | None = None
    ) -> Self:
        """Fit to rows whose classes count from 0, with -1 for none."""
        problem = Problem(X, X[:0], self.categorical, self.seeds, groups, copies)
        return self.fit_fold(Fold(problem), y)

    def fit_fold(self, fold: Fold, y: Ints) -> Self:
        """The same on a fold, which keeps the stages that the next method may share."""
        method, start = self.method, perf_counter()
        self.tuned_: dict[str, Any] = {}
        tuning_fallbacks: list[str] = []
        if method.tuning:
            method, self.tuned_, tuning_fallbacks = choose(fold.problem, y, method, method.tuning)
        tuning_seconds = perf_counter() - start
        sample, self.classifier_ = fold.fit(method, y)
        self.preparation_ = fold.prepared(method).preparation
        self.classes_, self.sampled_ = self.classifier_.classes, sample.y
        self.fallbacks_ = sample.log.fallbacks + self.classifier_.log.fallbacks + tuning_fallbacks
        self.prepare_seconds_ = sample.log.seconds
        self.fit_seconds_ = tuning_seconds + self.classifier_.log.seconds
        return self

    def answer(self, X: Floats) -> Answer:
        """The classes and the scores of new rows."""
        check_is_fitted(self)
        return self.classifier_.answer(self.preparation_.transform(np.asarray(X, float)))

    def answer_fold(self, fold: Fold) -> Answer:
        """The same for the test rows of the fold that it was fitted on, which are prepared once."""
        return self.classifier_.answer(fold.prepared(self.classifier_.method).test)

    def predict(self, X: Floats) -> Ints:
        """The class of each row."""
        return self.answer(X).labels
