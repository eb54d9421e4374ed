import numpy as np
import pytest
from sklearn.datasets import make_classification
from sklearn.ensemble import GradientBoostingClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import log_loss

from imbrun.methods import GradientBoosting


def problem(n_rows, n_classes=2, **settings):
    return make_classification(
        n_rows, 5, n_informative=3, n_classes=n_classes, flip_y=0.1, random_state=0, **settings
    )


def both(**settings):
    return [
        model(random_state=0, **settings)
        for model in (GradientBoosting, GradientBoostingClassifier)
    ]


@pytest.mark.parametrize(
    ("n_classes", "settings"),
    [
        (2, {}),
        (3, {}),
        (2, {"loss": "exponential"}),
        (2, {"learning_rate": 0.7, "max_depth": 1}),
        (3, {"max_depth": None, "min_samples_leaf": 7}),
        (2, {"max_depth": None, "max_leaf_nodes": 6}),
        (2, {"max_depth": 6, "min_samples_split": 0.2, "min_samples_leaf": 0.03}),
        (2, {"min_samples_split": 1.0}),
        (2, {"min_weight_fraction_leaf": 0.15}),
        (2, {"max_depth": 5, "min_impurity_decrease": 0.004}),
        (3, {"max_depth": 5, "ccp_alpha": 0.004}),
        (3, {"init": "zero"}),
        (2, {"init": LogisticRegression()}),
    ],
    ids=str,
)
def test_with_few_distinct_values_it_is_scikit_learns(n_classes, settings):
    X, y = problem(240, n_classes)
    weights = np.random.default_rng(0).uniform(0.2, 2, len(y))
    ours, theirs = (model.fit(X, y, weights) for model in both(n_estimators=6, **settings))
    np.testing.assert_allclose(ours.predict_proba(X), theirs.predict_proba(X), atol=1e-5)


@pytest.mark.parametrize("n_classes", [2, 3])
@pytest.mark.parametrize(
    "method",
    [
        "predict",
        "predict_log_proba",
        "decision_function",
        "staged_predict",
        "staged_predict_proba",
        "staged_decision_function",
    ],
)
def test_unseen_rows_get_scikit_learns_answers(method, n_classes):
    X, y = problem(300, n_classes)
    ours, theirs = (
        list(getattr(model.fit(X[:200], y[:200]), method)(X[200:]))
        for model in both(n_estimators=4, min_samples_leaf=20)
    )
    np.testing.assert_allclose(np.squeeze(ours), np.squeeze(theirs), atol=1e-9)


def test_leaves_and_importances_are_scikit_learns():
    X, y = problem(200, 3)
    ours, theirs = (model.fit(X, y) for model in both(n_estimators=4, min_samples_leaf=20))
    np.testing.assert_allclose(ours.feature_importances_, theirs.feature_importances_)
    a, b = ours.apply(X), theirs.apply(X)
    np.testing.assert_array_equal(a[:, None] == a, b[:, None] == b)


@pytest.mark.parametrize(
    "settings", [{}, {"subsample": 0.5}, {"max_features": 1}, {"max_features": 0.6}], ids=str
)
def test_on_binned_columns_and_random_draws_it_scores_as_scikit_learns(settings):
    X, y = problem(6000, weights=[0.9])
    ours, theirs = (
        log_loss(y[2000:], model.fit(X[:2000], y[:2000]).predict_proba(X[2000:]))
        for model in both(n_estimators=40, **settings)
    )
    assert ours == pytest.approx(theirs, rel=0.05)


def test_a_rare_class_in_a_columns_tail_is_cut_off_exactly():
    X = np.arange(20_000.0)[:, None]
    y = X[:, 0] >= 19_990
    np.testing.assert_array_equal(GradientBoosting(n_estimators=5).fit(X, y).predict(X), y)


def test_a_chessboard_is_learnt_though_no_first_cut_gains():
    X, y = [[0, 0], [0, 1], [1, 0], [1, 1]], [0, 1, 1, 0]
    assert GradientBoosting().fit(X, y).predict(X).tolist() == y


@pytest.mark.parametrize("n_classes", [2, 3])
def test_it_stops_early_about_when_scikit_learns_does(n_classes):
    X, y = problem(800, n_classes)
    settings = {"n_iter_no_change": 3, "tol": 0.02, "validation_fraction": 0.5}
    ours, theirs = (
        np.mean([model.set_params(random_state=seed).fit(X, y).n_estimators_ for seed in range(5)])
        for model in both(**settings)
    )
    assert ours == pytest.approx(theirs, abs=3)
    assert ours < 50


def test_a_warm_start_goes_on_where_the_last_fit_ended():
    X, y = problem(200)
    model = GradientBoosting(n_estimators=3, warm_start=True).fit(X, y)
    first = model.rounds_[0]
    model.set_params(n_estimators=8).fit(X, y)
    assert model.rounds_[0] is first
    at_once = GradientBoosting(n_estimators=8).fit(X, y)
    np.testing.assert_allclose(model.predict_proba(X), at_once.predict_proba(X))
    with pytest.raises(ValueError, match="features and the classes of the first fit"):
        model.fit(X[:, :2], y)
    with pytest.raises(ValueError, match="n_estimators of 8 or more"):
        model.set_params(n_estimators=2).fit(X, y)


def test_verbose_prints_scikit_learns_training_loss(capsys):
    X, y = problem(200)
    GradientBoosting(n_estimators=2, verbose=1).fit(X, y)
    loss = GradientBoostingClassifier(n_estimators=2).fit(X, y).train_score_[1]
    assert capsys.readouterr().out.endswith(f"Round 2: loss {loss:.4f}\n")


def test_the_exponential_loss_refuses_three_classes():
    with pytest.raises(ValueError, match="only two classes"):
        GradientBoosting(loss="exponential").fit(*problem(60, 3))
