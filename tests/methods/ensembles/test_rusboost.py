import numpy as np
import pytest
from imblearn.ensemble import RUSBoostClassifier
from imblearn.under_sampling import RandomUnderSampler
from sklearn.base import clone

from imbrun.methods import CART, KNN, C45Classifier
from imbrun.methods.ensembles.draws import Draws
from imbrun.methods.ensembles.rusboost import RUSBoost


@pytest.mark.parametrize("sizes", [(300, 60), (300, 100, 60)])
@pytest.mark.parametrize("replacement", [False, True])
def test_on_the_same_samples_it_is_imbalanced_learns(blobs, monkeypatch, sizes, replacement):
    X, y = blobs(*sizes, apart=1)
    settings = {"n_estimators": 8, "learning_rate": 0.3, "replacement": replacement}
    # Its `samplers_` lacks the sample of a member that ended the boosting.
    samplers, resample = [], RandomUnderSampler.fit_resample
    monkeypatch.setattr(
        RandomUnderSampler, "fit_resample", lambda *a: samplers.append(a[0]) or resample(*a)
    )
    theirs = RUSBoostClassifier(**settings, random_state=0).fit(X, y)
    monkeypatch.setattr(Draws, "undersample", lambda *_: samplers.pop(0).sample_indices_)
    ours = RUSBoost(estimator=CART(max_depth=1), **settings).fit(X, y)
    votes = np.trim_zeros(theirs.estimator_weights_)
    np.testing.assert_allclose(ours.booster_.estimator_weights_, votes)
    np.testing.assert_allclose(ours.predict_proba(X), theirs.predict_proba(X))


def test_a_member_gets_a_balanced_sample_of_the_rows_that_have_weight(spy):
    X, y = np.linspace(0, 0.6, 100)[:, None], np.repeat([0, 1], [90, 10])
    weights = np.arange(100) % 2
    model = RUSBoost(estimator=spy, n_estimators=1).fit(X, y, sample_weight=weights)
    drawn = np.isin(X[:, 0], model.booster_.estimators_[0].estimator.X_)
    assert np.bincount(y[drawn]).tolist() == [5, 5]
    assert weights[drawn].all()


def test_an_early_end_is_recorded_unless_the_last_member_was_perfect(blobs):
    stumps = RUSBoost(estimator=CART(max_depth=1), learning_rate=1.0, random_state=0)
    stalled, perfect = (clone(stumps).fit(*blobs(300, 20, apart=a)) for a in (1, 30))
    assert stalled.fallbacks_ == ["a member no better than chance ended the boosting early"]
    assert (len(perfect.booster_.estimators_), perfect.fallbacks_) == (1, [])


def test_c45_gets_weights_that_let_it_split(blobs):
    X, y = blobs(300, 30, apart=4)
    assert RUSBoost(estimator=C45Classifier(), random_state=0).fit(X, y).score(X, y) > 0.97


def test_a_classifier_that_takes_no_weights_is_refused(blobs):
    with pytest.raises(ValueError, match="KNN takes no row weights"):
        RUSBoost(estimator=KNN()).fit(*blobs(20, 5))


def test_by_default_the_boosting_does_not_stall(blobs):
    model = RUSBoost(random_state=0).fit(*blobs(300, 60, apart=1))
    assert len(model.booster_.estimators_) > 25
