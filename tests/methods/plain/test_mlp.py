import numpy as np
import pandas as pd
import pytest
from sklearn.exceptions import ConvergenceWarning
from sklearn.neural_network import MLPClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from imbrun.methods import MLP

pytestmark = pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")


def both(X, y, **settings):
    theirs = make_pipeline(StandardScaler(), MLPClassifier(random_state=0, **settings))
    return MLP(random_state=0, **settings).fit(X, y), theirs.fit(X, y)


@pytest.mark.parametrize("sizes", [(300, 150), (100, 60, 40), (20, 9, 5, 3)])
@pytest.mark.parametrize(
    "settings",
    [
        {},
        {"hidden_layer_sizes": (32, 16, 1), "shuffle": False},
        {"hidden_layer_sizes": (), "batch_size": 7},
        {"alpha": 2, "learning_rate_init": 0.01, "beta_1": 0.5, "beta_2": 0.9, "epsilon": 1e-3},
    ],
)
def test_takes_the_steps_of_scikit_learn(blobs, sizes, settings):
    X, y = blobs(*sizes, apart=1)
    X *= [1, 1e3, 1e6, 1e-3]
    ours, theirs = both(X, np.array(list("dcba"))[y], max_iter=8, **settings)
    np.testing.assert_allclose(ours.loss_curve_, theirs[-1].loss_curve_, rtol=1e-4)
    np.testing.assert_allclose(ours.predict_proba(X), theirs.predict_proba(X), atol=1e-3)
    np.testing.assert_array_equal(ours.classes_, theirs.classes_)


def test_stops_where_scikit_learn_does_and_predicts_the_same(blobs):
    X, y = blobs(150, 70, 30, apart=1)
    ours, theirs = both(X, y, tol=1e-3, n_iter_no_change=4)
    assert ours.n_iter_ == theirs[-1].n_iter_ < 200
    assert (ours.predict(X + 0.1) == theirs.predict(X + 0.1)).mean() > 0.99


@pytest.mark.parametrize(
    "settings", [{"early_stopping": True}, {"activation": "tanh"}, {"solver": "sgd"}]
)
def test_other_settings_give_the_network_of_scikit_learn(blobs, settings):
    X, y = blobs(60, 40)
    ours, theirs = both(X, y, max_iter=10, **settings)
    np.testing.assert_allclose(ours.predict_proba(X), theirs.predict_proba(X))


def test_says_when_it_has_not_converged(blobs):
    with pytest.warns(ConvergenceWarning, match="after 3 epochs"):
        MLP(max_iter=3).fit(*blobs(20, 10))


def test_a_fitted_network_can_be_trained_further_or_afresh(blobs):
    X, y = blobs(60, 40)
    frame = pd.DataFrame(X, columns=list("abcd"))
    model = MLP(max_iter=30, random_state=0).fit(frame, y)
    loss = model.loss_
    assert model.partial_fit(frame, y).loss_ < loss
    assert model.fit(*blobs(9, 9, 9)).predict_proba(X).shape == (100, 3)


def test_no_weight_decays_into_the_slow_subnormal_numbers(blobs):
    X, y = blobs(20, 20)
    X[:, 0] = 0
    model = MLP(hidden_layer_sizes=5, max_iter=5000, n_iter_no_change=np.inf, random_state=0)
    idle = np.abs(model.fit(X, y).coefs_[0][0])
    assert ((idle > 1e-30) & (idle < 1e-6)).all()
