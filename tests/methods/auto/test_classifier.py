import numpy as np
import pytest
from scipy.special import expit
from sklearn.datasets import make_moons
from sklearn.metrics import accuracy_score, balanced_accuracy_score, f1_score

import imbrun
from imbrun.methods import Auto
from imbrun.methods.parameters import ParameterError


def logistic_rows(n_rows, seed):
    """Rows, their classes, and the true probability of the rare one."""
    rng = np.random.default_rng(seed)
    X = rng.normal(size=(n_rows, 5))
    chances = expit(1.5 * X[:, 0] + X[:, 1] * X[:, 2] - 3)
    return X, (rng.random(n_rows) < chances).astype(int), chances


@pytest.fixture(scope="module")
def fitted():
    X, y, _ = logistic_rows(2500, seed=0)
    metrics = "accuracy", "f_value", "balanced_accuracy"
    return {metric: Auto(metric=metric, random_state=0).fit(X, y) for metric in metrics}


def test_probabilities_are_near_the_true_ones_whatever_the_metric(fitted):
    X, _, chances = logistic_rows(5000, seed=1)
    first, *others = (auto.predict_proba(X)[:, 1] for auto in fitted.values())
    assert all(np.array_equal(first, other) for other in others)
    assert np.abs(first - chances).mean() < 0.03
    for fifth in np.array_split(np.argsort(first), 5):
        assert first[fifth].mean() == pytest.approx(chances[fifth].mean(), abs=0.03)


@pytest.mark.parametrize(
    ("metric", "score"),
    [
        ("accuracy", accuracy_score),
        ("f_value", f1_score),
        ("balanced_accuracy", balanced_accuracy_score),
    ],
)
def test_each_metric_is_best_served_by_its_own_setting(fitted, metric, score):
    X, y, _ = logistic_rows(5000, seed=1)
    assert max(fitted, key=lambda name: score(y, fitted[name].predict(X))) == metric


def test_a_study_follows_the_rule_and_not_the_highest_probability(tmp_path):
    config = {
        "dataset": "keel/abalone9-18",
        "protocol": {"kind": "holdout", "repeats": 1},
        "classifier": {"name": "auto", "metric": {"sweep": ["accuracy", "g_mean"]}},
        "metrics": ["sensitivity"],
        "figures": [],
    }
    for_accuracy, for_g_mean = imbrun.run(config, out=tmp_path / "out", jobs=0)["mean"]
    assert for_g_mean > for_accuracy + 0.1


def test_unlabelled_rows_show_the_shape_of_the_classes():
    X, y = make_moons(600, noise=0.06, random_state=0)
    visible = np.where(np.arange(600) < 10, y, -1)
    alone = Auto(random_state=0).fit(X[:10], y[:10]).score(X, y)
    assert Auto(random_state=0).fit(X, visible).score(X, y) > alone + 0.02


def test_one_labelled_row_is_enough_for_a_class():
    rng = np.random.default_rng(0)
    centres, y = 8 * np.eye(4), np.repeat(range(4), [200, 50, 1, 1])
    auto = Auto(random_state=0).fit(centres[y] + rng.normal(size=(len(y), 4)), y)
    assert auto.predict(centres).tolist() == [0, 1, 2, 3]


def test_a_missing_value_can_tell_the_class():
    X, y, _ = logistic_rows(3000, seed=0)
    X[y == 1, 4] = np.nan
    assert Auto(random_state=0).fit(X[:2500], y[:2500]).score(X[2500:], y[2500:]) > 0.99


@pytest.mark.parametrize("value", [1.0, np.nan])
@pytest.mark.parametrize("n_unlabelled", [0, 200])
def test_rows_that_tell_nothing_get_the_class_shares(value, n_unlabelled):
    y = np.repeat([-1, 0, 1], [n_unlabelled, 40, 10])
    auto = Auto(random_state=0).fit(np.full((len(y), 2), value), y)
    assert auto.predict_proba([[value, value]])[0] == pytest.approx([0.8, 0.2], abs=0.02)


@pytest.mark.parametrize("n_features", [3, 400])
def test_any_new_row_gets_probabilities(n_features):
    X = np.random.default_rng(0).normal(size=(40, n_features))
    auto = Auto(random_state=0).fit(X, np.arange(40) % 3)
    rows = np.repeat([[np.nan], [1e308], [-1e308]], n_features, axis=1)
    assert auto.predict_proba(rows).sum(axis=1) == pytest.approx(1)


def test_an_unknown_metric_is_refused_with_the_known_ones():
    with pytest.raises(ParameterError, match=r"'g_mean'.*Got 'f1'"):
        Auto(metric="f1").fit([[0], [1]], [0, 1])
