import numpy as np
import pandas as pd
import pytest
from sklearn.svm import SVC

from imbrun.methods import RandomForest
from imbrun.methods.registry import REGISTRY
from imbrun.study.method import Step

every_wrapper = pytest.mark.parametrize("name", REGISTRY["semi_supervised"])


def wrap(name, estimator):
    return Step("semi_supervised", name).build(seed=0, estimator=estimator)


@every_wrapper
@pytest.mark.parametrize("inner", ["naive_bayes", "lda", "svm", "cart", "c45"])
def test_two_labels_of_a_rare_class_are_enough(blobs, name, inner):
    X, truth = blobs(190, 10, apart=8)
    y = np.where(np.isin(np.arange(200), [*range(38), 190, 191]), truth, -1)
    predicted = wrap(name, Step("classifier", inner).build(seed=0)).fit(X, y).predict(X)
    assert predicted[truth == 1].mean() >= 0.2
    assert predicted[truth == 0].mean() < 0.05


@every_wrapper
def test_class_weights_go_by_the_labels(blobs, name):
    X, y = blobs(60, 40, apart=0.7)
    labels = np.where(np.arange(100) % 2, -1, y)
    numbered = wrap(name, SVC(class_weight={1: 9})).fit(X, labels)
    shifted = wrap(name, SVC(class_weight={2: 9})).fit(X, np.where(labels < 0, -1, labels + 1))
    np.testing.assert_array_equal(shifted.decision_function(X), numbered.decision_function(X))
    assert numbered.predict(X).mean() > wrap(name, SVC()).fit(X, labels).predict(X).mean()


@pytest.mark.parametrize("name", ["tri_training", "co_training"])
def test_one_seed_fixes_the_classifiers_too(blobs, name):
    X, y = blobs(40, 20, apart=0.7)
    y[::2] = -1
    first, again = (wrap(name, RandomForest(n_estimators=3)).fit(X, y) for _ in range(2))
    np.testing.assert_array_equal(first.predict_proba(X), again.predict_proba(X))


def test_a_bare_class_of_the_user_s_can_be_wrapped_unless_scores_are_needed(study, own):
    wrappers = list(REGISTRY["semi_supervised"])
    study(dataset="haberman", label_ratio=0.5, classifier=own(), semi_supervised=wrappers)
    trials = pd.read_csv("out/trials.csv")
    assert set(trials["semi_supervised"][trials["status"] == "done"]) == {*wrappers} - {
        "co_training"
    }
    assert set(trials["reason"].dropna()) == {"co-training needs a classifier that gives scores"}
