import numpy as np
import pytest
from sklearn.linear_model import LogisticRegression
from sklearn.naive_bayes import GaussianNB
from sklearn.semi_supervised import SelfTrainingClassifier
from sklearn.svm import SVC

from imbrun.methods import CEM, C45Classifier, SelfTraining


@pytest.fixture
def rows(blobs):
    X, y = blobs(150, 90, 60, apart=0.7)
    return X, np.where(np.arange(300) % 10, -1, y)


def test_one_round_equals_scikit_learn_without_a_threshold(rows):
    theirs = SelfTrainingClassifier(GaussianNB(), threshold=0.0, max_iter=1).fit(*rows)
    ours = SelfTraining(estimator=GaussianNB()).fit(*rows)
    np.testing.assert_array_equal(ours.transduction_, theirs.transduction_)
    np.testing.assert_allclose(ours.predict_proba(rows[0]), theirs.predict_proba(rows[0]))


def test_cem_ends_at_a_fixed_point_with_the_given_labels_kept(rows):
    X, y = rows
    model = CEM(estimator=LogisticRegression(tol=1e-8)).fit(X, y)
    assert 1 < model.n_rounds_ < 50
    fresh = LogisticRegression(tol=1e-8).fit(X, model.transduction_)
    np.testing.assert_array_equal(model.transduction_, np.where(y < 0, fresh.predict(X), y))


def test_it_can_do_what_its_classifier_can(rows):
    X, y = rows
    model = CEM(estimator=SVC()).fit(X, y)
    assert not hasattr(model, "predict_proba")
    assert model.decision_function(X).shape == (300, 3)
    X[::3, 0] = np.nan
    assert SelfTraining(estimator=C45Classifier()).fit(X, y).predict_proba(X).shape == (300, 3)
