"""The two-class classifiers among which DOVO and DECOC choose."""

import warnings
from typing import Any, Literal, NamedTuple, get_args

import numpy as np
from sklearn import config_context
from sklearn.exceptions import ConvergenceWarning
from sklearn.linear_model import LogisticRegression

from imbrun.arrays import Floats, Ints
from imbrun.methods.boosting.adaboost import AdaBoost
from imbrun.methods.members import USUAL_SPLIT
from imbrun.methods.multiclass.perceptron import Perceptron, fit_perceptron
from imbrun.methods.neighbours import nearest
from imbrun.methods.plain.svm import SVM
from imbrun.methods.trees.c45 import C45Classifier
from imbrun.methods.trees.cart import CART
from imbrun.methods.trees.random_forest import RandomForest

Name = Literal[
    "svm",
    "knn3",
    "knn5",
    "knn7",
    "knn9",
    "knn11",
    "logistic_regression",
    "c45",
    "adaboost",
    "random_forest",
    "cart",
    "mlp",
]
POOL: tuple[Name, ...] = get_args(Name)
#: The k of each k-NN candidate.
NEIGHBOURS = {name: int(name[3:]) for name in POOL if name.startswith("knn")}


def fit_candidate(name: Name, X: Floats, y: Ints, seed: int) -> Any:
    """A model, which has `predict`, of the labels 0 and 1."""
    match name:
        case "svm":
            return _fit_rescaled(SVM(), _standard(X), X, y)
        case "logistic_regression":
            # Heavy rows weaken the penalty, whose parameter scikit-learn 1.10 renames and inverts.
            model = LogisticRegression(solver="lbfgs", max_iter=1000)
            return _fit_rescaled(model, _standard(X), X, y, sample_weight=np.full(len(y), 1e4))
        case "mlp":
            half = _or_one(np.ptp(X, axis=0), X) / 2
            scale = Scale(X.min(axis=0) + half, half)
            return Rescaled(scale, fit_perceptron(scale.apply(X), y, (X.shape[1] + 2) // 2, seed))
        case "c45":
            return C45Classifier().fit(X, y)
        case "adaboost":
            return AdaBoost(n_estimators=10, random_state=seed).fit(X, y)
        case "random_forest":
            return RandomForest(random_state=seed).fit(X, y)
        case "cart":
            return CART(min_samples_split=USUAL_SPLIT, random_state=seed).fit(X, y)
    return CosineVote(X, y, NEIGHBOURS[name])


def scores_of(model: Any, X: Floats) -> Floats:
    """A fitted candidate's score for each row, which rises with its belief in the label 1."""
    if isinstance(model, Rescaled):
        return scores_of(model.model, model.scale.apply(X))
    if isinstance(model, CosineVote):
        return model.nearest_labels(X).mean(axis=1)
    if isinstance(model, Perceptron):
        return model.log_odds(X)
    if hasattr(model, "decision_function"):
        return model.decision_function(X)
    return model.predict_proba(X)[:, 1]


class Scale(NamedTuple):
    """Each feature's centre and unit. A library's scaler would take as long as the fit itself."""

    centre: Floats
    unit: Floats

    def apply(self, X: Floats) -> Floats:
        """The rows on this scale."""
        return (X - self.centre) / self.unit


def _standard(X: Floats) -> Scale:
    return Scale(X.mean(axis=0), _or_one(X.std(axis=0), X))


def _or_one(spreads: Floats, X: Floats) -> Floats:
    """Rounding can give a constant feature a tiny spread, which must not be divided by."""
    return np.where((X[0] == X).all(axis=0) | (spreads == 0), 1.0, spreads)


class Rescaled(NamedTuple):
    """A model of rescaled rows."""

    scale: Scale
    model: Any

    def predict(self, X: Floats) -> Ints:
        """The label of each row."""
        return self.model.predict(self.scale.apply(X))


def _fit_rescaled(model: Any, scale: Scale, X: Floats, y: Ints, **options: Any) -> Rescaled:
    # A limit on iterations is part of its candidate, so reaching it needs no warning.
    with (
        warnings.catch_warnings(action="ignore", category=ConvergenceWarning),
        config_context(skip_parameter_validation=True),
    ):
        return Rescaled(scale, model.fit(scale.apply(X), y, **options))


class CosineVote(NamedTuple):
    """The vote of the `k` training rows at the smallest angles."""

    X: Floats
    y: Ints
    k: int

    def predict(self, X: Floats) -> Ints:
        """The label of each row."""
        return self.majority(self.nearest_labels(X))

    def nearest_labels(self, X: Floats) -> Ints:
        """The labels of each row's neighbours, nearest first."""
        return self.y[nearest(_directions(self.X), self.k, _directions(X))[1]]

    @staticmethod
    def majority(labels: Ints) -> Ints:
        """The more frequent label in each row."""
        return (2 * labels.sum(axis=1) > labels.shape[1]).astype(np.int64)


def _directions(X: Floats) -> Floats:
    """Rows of length 1, whose distances rise with their angles. Zeros get an axis of their own."""
    lengths = np.linalg.norm(X, axis=1, keepdims=True)
    return np.hstack([X / np.where(lengths > 0, lengths, 1), lengths == 0])
