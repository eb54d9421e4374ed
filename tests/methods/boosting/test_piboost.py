import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from imbrun.methods import CART, AdaBoost, PIBoost
from imbrun.methods.boosting.piboost import best_step


def test_a_worked_example(scripted):
    estimator, given = scripted([0, 0, 0, 1, 1, 1])
    model = PIBoost(estimator=estimator, n_estimators=2)
    model.fit(np.arange(6)[:, None], [0, 0, 0, 1, 1, 2])
    # Class 1 is the second separator, and starts from equal weights again.
    assert given[2] == pytest.approx([1 / 6] * 6)
    assert model.margins_[2] / model.margins_[2, 1] == pytest.approx([-0.5, 1, -0.5])
    assert given[3] == pytest.approx([0.114515] * 3 + [0.052151] * 2 + [0.552151], abs=1e-6)


def test_shared_row_weights_pass_from_one_separator_to_the_next(scripted):
    estimator, given = scripted([0, 0, 0, 1, 1, 1])
    model = PIBoost(estimator=estimator, n_estimators=1, row_weights="shared")
    model.fit(np.arange(6)[:, None], [1, 1, 1, 0, 0, 2])
    assert model.margins_[0] == pytest.approx(3.146228 * np.array([1, -0.5, -0.5]), abs=1e-6)
    assert given[1] == pytest.approx([0.114515] * 3 + [0.052151] * 2 + [0.552151], abs=1e-6)


def test_a_class_that_is_easy_to_part_does_not_get_the_rows_that_nobody_claims(blobs):
    (X, y), (rows, truth) = (blobs(80, 80, 20, apart=0.5, seed=seed) for seed in (0, 1))
    X[y == 2] += 50
    model = PIBoost(random_state=0).fit(X, y)
    assert 2 not in model.predict(rows[truth < 2])


def test_with_two_classes_the_step_is_that_of_adaboost(blobs):
    assert best_step(np.array([1, 1]), np.full(2, 0.5), np.full(2, 0.1)) == pytest.approx(0.693147)
    X, y = blobs(70, 30, apart=0.6)
    ours = PIBoost(estimator=CART(max_depth=1), n_estimators=8, random_state=0).fit(X, y)
    theirs = AdaBoost(n_estimators=8, random_state=0).fit(X, y)
    assert ours.margins_[:8, 0] == pytest.approx(theirs.estimator_weights_ / 2)
    assert ours.predict(X).tolist() == theirs.predict(X).tolist()


@given(
    rate=st.integers(1, 300),
    inside=st.floats(0.01, 0.99),
    wrong=st.tuples(st.floats(1e-9, 1), st.sampled_from([0, 1e-9, 0.3, 1])),
)
def test_no_other_step_has_less_loss(rate, inside, wrong):
    rates, totals = np.array([1, rate]), np.array([1 - inside, inside])
    errors = totals * wrong
    step = best_step(rates, totals, errors)
    steps = np.array([[step], [0], [0.99 * step], [1.01 * step + 1e-3]]) * rates
    losses = np.exp(steps.clip(max=600)) @ errors + np.exp(-steps) @ (totals - errors)
    assert losses[0] <= losses.min() + 1e-12


@pytest.mark.parametrize(("n_classes", "n_separators"), [(3, 3), (4, 7), (5, 15)])
def test_pairs_join_unless_they_repeat_a_separator(blobs, n_classes, n_separators):
    X, y = blobs(*[12] * n_classes, apart=20)
    model = PIBoost(separators="pairs", n_estimators=1, random_state=0).fit(X, y)
    assert len(model.estimators_) == n_separators
    assert model.decision_function(X).sum(axis=1) == pytest.approx(0, abs=1e-8)
    assert model.score(X, y) == 1
