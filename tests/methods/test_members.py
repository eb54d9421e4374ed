import numpy as np
import pytest
from sklearn.naive_bayes import GaussianNB

from imbrun.methods import (
    CART,
    HDDT,
    AdaBoost,
    C45Classifier,
    EasyEnsemble,
    ImECOCOVA,
    MultiIMOVO,
    PIBoost,
)
from imbrun.methods.members import Members


@pytest.mark.parametrize(
    "estimator",
    [CART(min_samples_leaf=0.2), CART(class_weight="balanced", max_depth=2), HDDT(), GaussianNB()],
)
@pytest.mark.parametrize("n_rows", [9, 150])
def test_a_member_equals_its_classifier_fitted_on_those_rows_alone(blobs, estimator, n_rows):
    X, y = blobs(200, 100, features=1, apart=1)
    rng = np.random.default_rng(0)
    rows = rng.permutation(len(y)) < n_rows
    member = Members(estimator, X, 2).fit(y, rng, rows=rows)
    assert member.predict(X).tolist() == estimator.fit(X[rows], y[rows]).predict(X).tolist()


def test_c45_splits_although_the_weights_add_up_to_one(blobs):
    X, y = blobs(20, 20, apart=20)
    member = Members(C45Classifier(), X, 2).fit(y, np.random.default_rng(0), np.full(40, 1 / 40))
    assert member.score(X, y) == 1


@pytest.mark.parametrize("ensemble", [AdaBoost, PIBoost, EasyEnsemble, ImECOCOVA, MultiIMOVO])
def test_a_subclass_of_our_tree_is_fitted_and_asked_in_its_own_way(blobs, ensemble):
    calls = set()

    class Mine(CART):
        def fit(self, X, y, sample_weight=None):
            calls.add("fit")
            return super().fit(X, y, sample_weight)

        def predict(self, X):
            calls.add("ask")
            return super().predict(X)

        def predict_proba(self, X):
            calls.add("ask")
            return super().predict_proba(X)

    X, y = blobs(30, 10)
    ensemble(estimator=Mine()).fit(X, y).predict(X)
    assert calls == {"fit", "ask"}
