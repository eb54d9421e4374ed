"""The last stage of a method: fit the classifier, and predict with it and the threshold."""

from typing import Any, NamedTuple

import numpy as np

from imbrun.arrays import UNLABELLED, Floats, Ints
from imbrun.engine.answers import as_labels, as_scores
from imbrun.engine.log import Log, build
from imbrun.engine.renumbering import for_classes, for_columns
from imbrun.engine.sampling import Sample
from imbrun.methods.abilities import abilities, has_own_decision_rule
from imbrun.methods.base import NotApplicableError, class_scores
from imbrun.metrics.predictions import Predictions
from imbrun.protocol.seeds import Seeds
from imbrun.study.method import Method


class Answer(NamedTuple):
    """The classes given to some rows, and a score for each of `classes` if there are any."""

    labels: Ints
    classes: Ints
    scores: Floats | None
    log: Log
    #: Whether the scores are probabilities.
    probabilities: bool = False

    def against(self, truth: Ints, n_classes: int) -> Predictions:
        """The answer beside the true classes. A class absent from training gets the score 0."""
        if self.scores is None:
            return Predictions(truth, self.labels, None, n_classes)
        scores = np.zeros((len(truth), n_classes))
        scores[:, self.classes] = self.scores
        return Predictions(truth, self.labels, scores, n_classes, self.probabilities)


class FittedClassifier(NamedTuple):
    """A method's classifier, or None if training had one class, and the classes that it knows."""

    method: Method
    estimator: Any
    classes: Ints
    log: Log

    def answer(self, X: Floats) -> Answer:
        """Classify prepared rows. The estimator gets copies, so it cannot alter them for others."""
        log = Log()
        if self.estimator is None:
            return Answer(self.classes.repeat(len(X)), self.classes, None, log)
        with log.running(self.method.classifier, self.estimator):
            given = class_scores(self.estimator, X.copy())
            scores = as_scores(given, len(X), self.estimator, self.classes)
            labels = self._labels(X, scores)
        return Answer(labels, self.classes, scores, log, hasattr(self.estimator, "predict_proba"))

    def _labels(self, X: Floats, scores: Floats | None) -> Ints:
        threshold = self.method.threshold
        if isinstance(threshold, int | float):
            if scores is None:
                raise NotApplicableError("a threshold needs a classifier that gives scores")
            return self.classes[(scores[:, 1] > threshold).astype(int)]
        steps = self.method.classifier, self.method.semi_supervised
        # A user's class may predict by any rule, without saying so.
        if scores is not None and not any(step and step.has_plugin for step in steps):
            if not has_own_decision_rule(self.estimator):
                return self.classes[scores.argmax(axis=1)]
            if hasattr(self.estimator, "predict_from_scores"):
                return self.estimator.predict_from_scores(scores)
        return as_labels(self.estimator.predict(X.copy()), len(X), self.classes)


def fit_classifier(rows: Sample, method: Method, seeds: Seeds) -> FittedClassifier:
    """Fit to the sampled rows, and to the unlabelled ones if the method takes them."""
    classes, log = np.flatnonzero(np.bincount(rows.y)), Log()
    if len(classes) == 1:
        log.fallbacks.append("training had one class, which was always predicted")
        return FittedClassifier(method, None, classes, log)

    wrapper = method.semi_supervised and for_columns(method.semi_supervised, rows)
    estimator = build(for_classes(method.classifier, classes), seeds, wrapper)
    able = abilities(estimator)
    if len(classes) > 2 and not able.multi_class:
        raise NotApplicableError(f"{method.classifier.name} takes only two classes")
    if classes[-1] > 1 and method.threshold is not None:
        raise NotApplicableError("a threshold needs two classes")
    # The estimator gets arrays of its own, so it cannot alter what another trial will see.
    if able.unlabelled or method.semi_supervised:
        X = np.concatenate([rows.X, rows.unlabelled])
        y = np.append(rows.y, np.full(len(rows.unlabelled), UNLABELLED))
    else:
        X, y = rows.X.copy(), rows.y.copy()
    with log.running(method.classifier, estimator):
        estimator.fit(X, y)
    return FittedClassifier(method, estimator, classes, log)
