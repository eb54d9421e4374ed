"""`class_weight`, from the config to the row weights that a classifier gets."""

import pickle
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from sklearn.naive_bayes import GaussianNB
from sklearn.utils.class_weight import compute_sample_weight

from imbrun.engine.classifying import fit_classifier
from imbrun.engine.log import Log
from imbrun.engine.sampling import Sample
from imbrun.errors import InputError
from imbrun.methods.base import class_scores
from imbrun.methods.class_weights import ClassWeighted
from imbrun.methods.registry import REGISTRY
from imbrun.protocol.seeds import Seeds
from imbrun.study.method import Step
from imbrun.study.plan import make_plan
from imbrun.study.weighted_step import takes_row_weights

WEIGHING = [
    name for name, entry in REGISTRY["classifier"].items() if takes_row_weights(entry.load())
]
SPY = """
import numpy as np

class Spy:
    takes_unlabelled = {unlabelled}

    def fit(self, X, y, sample_weight=None):
        self.seen = y, sample_weight

    def predict(self, X):
        return np.arange(len(X)) % 2
"""


def method_of(classifier, dataset="haberman", **more):
    return make_plan({"dataset": dataset, "classifier": classifier} | more).cells[0].method


def fitted(method, X, y):
    rows = Sample(X[y >= 0], y[y >= 0], None, X[y < 0], Log(), None)
    return fit_classifier(rows, method, Seeds(0, 0, 0)).estimator


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")
@pytest.mark.parametrize("name", WEIGHING)
@pytest.mark.parametrize(
    ("given", "meant"), [("balanced", "balanced"), ({"positive": 4}, {0: 1, 1: 4})], ids=str
)
def test_it_equals_fitting_with_those_row_weights(blobs, name, given, meant):
    X, y = blobs(48, 16, apart=0.7)
    weighted = method_of({"name": name, "class_weight": given}).classifier.build(seed=0).fit(X, y)
    plain = Step("classifier", name).build(seed=0)
    plain.fit(X, y, sample_weight=compute_sample_weight(meant, y))
    np.testing.assert_allclose(
        class_scores(weighted, X + 0.3), class_scores(plain, X + 0.3), atol=1e-6
    )


def test_a_library_s_class_that_takes_any_keyword_does_not_swallow_it(blobs):
    X, y = blobs(60, 15, apart=0.5)
    ours, theirs = (
        fitted(method_of({"name": name, "class_weight": "balanced"}), X, y).predict_proba(X)
        for name in ("xgboost", "xgboost.XGBClassifier")
    )
    np.testing.assert_allclose(ours, theirs, atol=1e-6)


def test_unlabelled_rows_are_no_class():
    Path("spy.py").write_text(SPY.format(unlabelled=True))
    method = method_of({"name": "spy.py:Spy", "class_weight": "balanced"})
    y, weights = fitted(method, np.eye(7), np.array([0, 0, 0, 0, 1, -1, -1])).seen
    assert dict(zip(y, weights, strict=True)) == {0: 0.625, 1: 2.5, -1: 1}


def test_inside_a_wrapper_balanced_counts_the_guessed_labels():
    Path("spy.py").write_text(SPY.format(unlabelled=False))
    method = method_of({"name": "spy.py:Spy", "class_weight": "balanced"}, semi_supervised="cem")
    y, weights = fitted(method, np.eye(6), np.array([0, 0, 0, 1, -1, -1])).estimator_.seen
    assert y.tolist() == [0, 0, 0, 1, 0, 1]
    np.testing.assert_allclose(weights, compute_sample_weight("balanced", y))


@pytest.mark.parametrize("name", ["naive_bayes", "logistic_regression"])
@pytest.mark.parametrize("place", ["alone", "wrapper", "ensemble"])
def test_a_weight_stays_with_its_class_when_training_lacks_another(blobs, save, name, place):
    X, y = blobs(30, 30, 30, apart=0.3)
    kept = y != 1

    def scores(dataset, labels):
        classifier = {"name": name, "class_weight": {"c": 9}}
        if place == "ensemble":
            classifier = {"name": "easy_ensemble", "estimator": classifier, "n_estimators": 1}
        wrapper = "self_training" if place == "wrapper" else "none"
        method = method_of(classifier, dataset, semi_supervised=wrapper)
        return fitted(method, X[kept], labels).predict_proba(X)

    names = np.array(list("abc"))[y]
    of_three = scores(save(X, names), y[kept])
    of_two = scores(save(X[kept], names[kept]), y[kept] // 2)
    np.testing.assert_allclose(of_three, of_two)
    assert of_three[:, 1].mean() > 0.7


def test_it_is_swept_and_tuned_like_any_parameter(study):
    values = ["none", "balanced", {"positive": 20}]
    settings = {
        "dataset": "haberman",
        "metrics": "sensitivity",
        "tuning": {"metric": "sensitivity"},
    }
    swept = study(
        "a", classifier={"name": "naive_bayes", "class_weight": {"sweep": values}}, **settings
    )
    tuned = study(
        "b", classifier={"name": "naive_bayes", "class_weight": {"tune": values}}, **settings
    )
    plain = study("c", classifier="naive_bayes", **settings)
    assert plain["mean"][0] == swept["mean"][0] < swept["mean"][1] < swept["mean"][2]
    assert tuned["mean"][0] == swept["mean"][2]
    assert pd.read_csv("b/trials.csv")["tuned"].str.contains("20").all()


@pytest.mark.parametrize(
    ("classifier", "message"),
    [
        ({"name": "knn", "class_weight": "balanced"}, "knn cannot take 'class_weight'.*sampler"),
        ({"name": "lda", "class_weight": {"tune": ["none", "balanced"]}}, "lda cannot take"),
        ({"name": "c45", "class_weight": "balance"}, "must be balanced, none, or a weight"),
        ({"name": "c45", "class_weight": {"positive": -1}}, "a weight above 0"),
        ({"name": "c45", "class_weight": {"sick": 2}}, "no class 'sick'"),
        (
            {"name": "c45", "class_weight": {"positive": {"tune": [1, 3]}}},
            r"list whole values.*\{tune: \[\{positive: 2\}, ",
        ),
        ({"name": "c45", "class_weights": "balanced"}, "Did you mean 'class_weight'"),
        ({"name": "adaboost", "class_weight": "balanced", "n_estimators": 0}, "'n_estimators'"),
    ],
)
def test_what_cannot_be_weighted_is_refused(classifier, message):
    with pytest.raises(InputError, match=message):
        method_of(classifier)


def test_row_weights_multiply_and_the_model_can_be_pickled():
    model = ClassWeighted(estimator=GaussianNB(), class_weight={"b": 3})
    model.fit([[0], [1], [5], [6]], list("aabb"), sample_weight=[1, 1, 2, 4])
    assert pickle.loads(pickle.dumps(model)).class_count_.tolist() == [2, 18]
    with pytest.raises(ValueError, match="names 'b', but the classes are"):
        model.fit([[0], [1]], [0, 1])
