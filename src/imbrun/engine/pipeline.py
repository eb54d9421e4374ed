"""The method's side of a trial. No test label and no hidden label is ever passed to this module.

Every estimator gets arrays of its own, so that none can alter what another trial will see.
"""

import re
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from time import perf_counter
from typing import Any, NamedTuple

import numpy as np

from imbrun.arrays import Floats, Ints, Mask
from imbrun.engine.encoding import Encoding
from imbrun.methods.abilities import abilities
from imbrun.methods.base import UNLABELLED, NotApplicableError, class_scores
from imbrun.protocol.seeds import Draw
from imbrun.study.method import Method, Step

#: The place of a row that a sampler made.
NEW = -1
_MEDIAN = Step("imputer", "median")


@dataclass
class Log:
    """The time that a stage took, and where it had to depart from its method."""

    seconds: float = 0.0
    fallbacks: list[str] = field(default_factory=list)

    @contextmanager
    def running(self, step: Step, draw: Draw, wrapper: Step | None = None) -> Iterator[Any]:
        """Build a step's estimator, and note what it and its warnings have to say."""
        estimator = step.build(draw.seed(step.settings))
        if wrapper:
            outer = wrapper.build(draw.seed(wrapper.settings))
            estimator = outer.set_params(estimator=estimator)
        with warnings.catch_warnings(record=True) as caught:
            warnings.simplefilter("always")
            start = perf_counter()
            yield estimator
            self.seconds += perf_counter() - start
        said = [f"{w.category.__name__}: {_first_line(w.message)}" for w in caught]
        for fallback in (*getattr(estimator, "fallbacks_", ()), *said):
            self.fallbacks.append(f"{step.name}: {fallback}")


def _first_line(message: object) -> str:
    """The gist of a warning, without the counts that would make each one a cause of its own."""
    return re.split(r"\n| after \d", str(message).strip())[0].rstrip(".:")


class Features(NamedTuple):
    """Training and test rows after encoding, scaling and imputing."""

    train: Floats
    test: Floats
    #: The training rows for a sampler that repairs: with their holes, unless an imputer of
    #: another kind has filled them.
    unfilled: Floats
    #: The training rows that the imputer has not dropped.
    used: Mask
    encoding: Encoding
    log: Log


class Sample(NamedTuple):
    """The labelled rows after sampling, and the unlabelled ones."""

    X: Floats
    y: Ints
    #: Each row's place among the training rows, or `NEW`.
    places: Ints
    unlabelled: Floats
    log: Log


class Prediction(NamedTuple):
    """The classes given to the test rows, and a score for each of `classes` if there are any."""

    labels: Ints
    classes: Ints
    scores: Floats | None
    seconds: float
    #: The log of the fit.
    log: Log


def needs_complete_rows(method: Method) -> bool:
    """Whether a step after the imputer cannot take holes."""
    later = [step for step in (method.sampler, method.classifier) if step]
    return not all(abilities(step.build(seed=0)).holes for step in later)


def prepare(
    X_train: Floats, X_test: Floats, categorical: Mask, method: Method, draw: Draw
) -> Features:
    """Encode, scale and impute, each fitted on the training rows alone and without labels."""
    encoding, log = Encoding(X_train, categorical), Log()
    if not encoding.width:
        raise NotApplicableError("no feature has a value in the training rows")
    train, test = encoding.transform(X_train), encoding.transform(X_test)
    if method.scaler and encoding.n_numbers:
        numbers = np.s_[:, : encoding.n_numbers]
        with log.running(method.scaler, draw) as scaler:
            train[numbers] = scaler.fit_transform(train[numbers].copy())
            test[numbers] = scaler.transform(test[numbers].copy())

    unfilled, holes = train, (np.isnan(train), np.isnan(test))
    used = np.full(len(train), True)
    if (holes[0].any() or holes[1].any()) and (method.imputer or needs_complete_rows(method)):
        with log.running(method.imputer or _MEDIAN, draw) as imputer:
            train = imputer.fit_transform(train.copy())
            test = imputer.transform(test)
        able = abilities(imputer)
        if not method.imputer:
            log.fallbacks.append("no imputer was named, so the median filled the holes")
        elif able.drops_rows:
            used[holes[0].any(axis=1)] = False
        encoding.snap(train, holes[0])
        encoding.snap(test, holes[1])
        if method.imputer and not able.repairs:
            unfilled = train
    return Features(train, test, unfilled, used, encoding, log)


def sample(features: Features, visible: Ints, sampler: Step | None, draw: Draw) -> Sample:
    """Sample the labelled rows. The sampler never meets an unlabelled one."""
    labelled = features.used & (visible != UNLABELLED)
    X, y, places = features.train[labelled], visible[labelled], np.flatnonzero(labelled)
    log = replace(features.log, fallbacks=list(features.log.fallbacks))
    if not len(y):
        complete = "" if features.used.all() else "complete "
        raise NotApplicableError(f"no {complete}training row has a label")
    if sampler and np.ptp(y):
        with log.running(sampler, draw) as estimator:
            X = features.unfilled[labelled] if abilities(estimator).repairs else X
            X, y = estimator.fit_resample(X, y)
        features.encoding.snap(X)
        # As in imbalanced-learn, a sampler says which rows it kept, or else appends to them all.
        places = places[getattr(estimator, "sample_indices_", slice(len(y)))]
        places = np.append(places, np.full(len(y) - len(places), NEW))
    return Sample(X, y, places, features.train[features.used & ~labelled], log)


def fit_predict(rows: Sample, X_test: Floats, method: Method, draw: Draw) -> Prediction:
    """Fit the classifier and predict the test rows."""
    classes, log = np.flatnonzero(np.bincount(rows.y)), Log()
    if len(classes) == 1:
        log.fallbacks.append("training had one class, which was always predicted")
        return Prediction(classes.repeat(len(X_test)), classes, None, 0.0, log)

    with log.running(method.classifier, draw, method.semi_supervised) as classifier:
        able = abilities(classifier)
        if len(classes) > 2 and not able.multi_class:
            raise NotApplicableError(f"{method.classifier.name} takes only two classes")
        if classes[-1] > 1 and method.threshold is not None:
            raise NotApplicableError("a threshold needs two classes")
        extra = rows.unlabelled if able.unlabelled else rows.unlabelled[:0]
        X, y = np.concatenate([rows.X, extra]), np.append(rows.y, np.full(len(extra), UNLABELLED))
        classifier.fit(X, y)
        start = perf_counter()
        labels, scores = _predict(classifier, classes, X_test.copy(), method.threshold)
        seconds = perf_counter() - start
    log.seconds -= seconds
    return Prediction(labels, classes, scores, seconds, log)


def _predict(
    classifier: Any, classes: Ints, X: Floats, threshold: float | None
) -> tuple[Ints, Floats | None]:
    scores = class_scores(classifier, X)
    if scores is None:
        if threshold is not None:
            raise NotApplicableError("a threshold needs a classifier that gives scores")
        return classifier.predict(X), None
    if not np.isfinite(scores).all():
        raise ValueError("the classifier gave a score that is not a finite number")
    if threshold is not None:
        return classes[(scores[:, 1] > threshold).astype(int)], scores
    # libsvm decides by votes, which its scores and probabilities need not follow.
    if hasattr(getattr(classifier, "estimator_", classifier), "support_vectors_") and (
        len(classes) > 2 or hasattr(classifier, "predict_proba")
    ):
        return classifier.predict(X), scores
    return classes[scores.argmax(axis=1)], scores
