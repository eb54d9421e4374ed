"""The method's side of a trial. No test label and no hidden label is ever passed to this module.

Every estimator gets arrays of its own, so that none can alter what another trial will see.
"""

import random
import re
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from functools import lru_cache
from time import perf_counter
from typing import Any, NamedTuple

import numpy as np

from imbrun.arrays import UNLABELLED, Floats, Ints, Mask
from imbrun.engine.answers import as_labels, as_rows, as_scores
from imbrun.engine.encoding import Encoding
from imbrun.methods.abilities import abilities
from imbrun.methods.base import NotApplicableError, class_scores
from imbrun.protocol.seeds import Seeds
from imbrun.study.method import Method, Step
from imbrun.study.user_code.imports import show

_MEDIAN = Step("imputer", "median")


@dataclass
class Log:
    """The time that a stage took, and where it had to depart from its method."""

    seconds: float = 0.0
    fallbacks: list[str] = field(default_factory=list)

    @contextmanager
    def running(self, step: Step, seeds: Seeds, wrapper: Step | None = None) -> Iterator[Any]:
        """Build a step's estimator, and note what it and its warnings have to say."""
        # No setting enters the seed, so methods that differ in one are paired.
        seed = seeds.seed(step.role)
        if step.has_plugin or (wrapper and wrapper.has_plugin):
            # A user's class may draw from the global generators.
            random.seed(seed)
            np.random.seed(seed)  # noqa: NPY002
        if snapshots := step.snapshots | (wrapper.snapshots if wrapper else {}):
            show(snapshots.values())
        estimator = step.build(seed)
        if wrapper:
            estimator = wrapper.build(seeds.seed(wrapper.role), estimator=estimator)
        with warnings.catch_warnings(record=True) as caught:
            warnings.simplefilter("always")
            start = perf_counter()
            yield estimator
            self.seconds += perf_counter() - start
        said = [f"{w.category.__name__}: {_first_line(w.message)}" for w in caught]
        own = getattr(estimator, "fallbacks_", None) or []
        for fallback in (*([own] if isinstance(own, str) else own), *said):
            self.fallbacks.append(f"{step.name}: {fallback}")


def _first_line(message: object) -> str:
    """The gist of a warning, without the counts that would make each one a cause of its own."""
    return re.split(r"\n| after \d", str(message).strip())[0].rstrip(".:")


class PreparedRows(NamedTuple):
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
    #: Which of the labelled rows come first, before the new ones; None if the sampler does not say.
    kept: Ints | None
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

    def scores_of_all(self, n_classes: int) -> Floats | None:
        """The scores with a column for every class. One absent from training ranks no row."""
        if self.scores is None:
            return None
        scores = np.zeros((len(self.labels), n_classes))
        scores[:, self.classes] = self.scores
        return scores


@lru_cache(maxsize=1024)
def fills_holes(method: Method) -> bool:
    """Whether a method has an imputer, or needs one because a later step cannot take holes."""
    later = [step for step in (method.sampler, method.classifier) if step]
    return bool(method.imputer) or not all(abilities(step.build(seed=0)).holes for step in later)


def prepare(
    X_train: Floats, X_test: Floats, categorical: Mask, method: Method, seeds: Seeds
) -> PreparedRows:
    """Encode, scale and impute, each fitted on the training rows alone and without labels."""
    encoding, log = Encoding(X_train, categorical), Log()
    if not encoding.width:
        raise NotApplicableError("no feature has a value in the training rows")
    numbers = encoding.numbers(X_train), encoding.numbers(X_test)
    if method.scaler and numbers[0].size:
        with log.running(method.scaler, seeds) as scaler:
            numbers = _transform(scaler, *numbers)
    train, test = encoding.join(numbers[0], X_train), encoding.join(numbers[1], X_test)

    unfilled, holes = train, (np.isnan(train), np.isnan(test))
    used = np.full(len(train), True)
    if (holes[0].any() or holes[1].any()) and fills_holes(method):
        with log.running(method.imputer or _MEDIAN, seeds) as imputer:
            train, test = _transform(imputer, train.copy(), test, train.shape[1])
        able = abilities(imputer)
        if not method.imputer:
            log.fallbacks.append("no imputer was named, so the median filled the holes")
        elif able.drops_rows:
            used[holes[0].any(axis=1)] = False
        encoding.snap(train, holes[0])
        encoding.snap(test, holes[1])
        if method.imputer and not able.repairs:
            unfilled = train
    return PreparedRows(train, test, unfilled, used, encoding, log)


def _transform(
    estimator: Any, train: Floats, test: Floats, width: int | None = None
) -> tuple[Floats, Floats]:
    if hasattr(estimator, "fit_transform"):
        answer = estimator.fit_transform(train)
    else:
        estimator.fit(train.copy())
        answer = estimator.transform(train)
    train = as_rows(answer, len(train), width)
    return train, as_rows(estimator.transform(test), len(test), train.shape[1])


def sample(features: PreparedRows, visible: Ints, sampler: Step | None, seeds: Seeds) -> Sample:
    """Sample the labelled rows. The sampler never meets an unlabelled one."""
    labelled = features.used & (visible != UNLABELLED)
    X, y = features.train[labelled], visible[labelled]
    kept: Ints | None = np.arange(len(y))
    log = replace(features.log, fallbacks=list(features.log.fallbacks))
    if not len(y):
        complete = "" if features.used.all() else "complete "
        raise NotApplicableError(f"no {complete}training row has a label")
    if sampler and np.ptp(y):
        with log.running(sampler, seeds) as estimator:
            X = features.unfilled[labelled] if abilities(estimator).repairs else X
            X, y = estimator.fit_resample(X, y)
        classes = np.flatnonzero(np.bincount(visible[labelled]))
        y = as_labels(y, None, classes)
        X = as_rows(X, len(y), features.train.shape[1])
        features.encoding.snap(X)
        if not len(y):
            raise NotApplicableError("the sampler left no row")
        if not np.bincount(y, minlength=classes[-1] + 1)[classes].all():
            log.fallbacks.append(f"{sampler.name}: a class lost all its rows")
        # As in imbalanced-learn, ours say which rows they kept, or else append to them all.
        kept = getattr(estimator, "sample_indices_", None if sampler.plugin else kept)
    return Sample(X, y, kept, features.train[features.used & ~labelled], log)


def fit_predict(rows: Sample, X_test: Floats, method: Method, seeds: Seeds) -> Prediction:
    """Fit the classifier and predict the test rows."""
    classes, log = np.flatnonzero(np.bincount(rows.y)), Log()
    if len(classes) == 1:
        log.fallbacks.append("training had one class, which was always predicted")
        return Prediction(classes.repeat(len(X_test)), classes, None, 0.0, log)

    with log.running(method.classifier, seeds, method.semi_supervised) as classifier:
        able = abilities(classifier)
        if len(classes) > 2 and not able.multi_class:
            raise NotApplicableError(f"{method.classifier.name} takes only two classes")
        if classes[-1] > 1 and method.threshold is not None:
            raise NotApplicableError("a threshold needs two classes")
        extra = rows.unlabelled[: None if able.unlabelled or method.semi_supervised else 0]
        X, y = np.concatenate([rows.X, extra]), np.append(rows.y, np.full(len(extra), UNLABELLED))
        classifier.fit(X, y)
        start = perf_counter()
        labels, scores = _predict(classifier, classes, X_test, method)
        seconds = perf_counter() - start
    log.seconds -= seconds
    return Prediction(labels, classes, scores, seconds, log)


def _predict(
    classifier: Any, classes: Ints, X: Floats, method: Method
) -> tuple[Ints, Floats | None]:
    scores = as_scores(class_scores(classifier, X.copy()), len(X), classifier, classes)
    if isinstance(method.threshold, int | float):
        if scores is None:
            raise NotApplicableError("a threshold needs a classifier that gives scores")
        return classes[(scores[:, 1] > method.threshold).astype(int)], scores
    # libsvm decides by votes and a user's class as it likes, which their scores need not follow.
    votes = hasattr(getattr(classifier, "estimator_", classifier), "support_vectors_") and (
        len(classes) > 2 or hasattr(classifier, "predict_proba")
    )
    foreign = any(step and step.has_plugin for step in (method.classifier, method.semi_supervised))
    if scores is None or votes or foreign:
        return as_labels(classifier.predict(X.copy()), len(X), classes), scores
    return classes[scores.argmax(axis=1)], scores
