import numpy as np
import pytest
from sklearn.datasets import make_classification
from sklearn.ensemble import AdaBoostClassifier
from sklearn.tree import DecisionTreeClassifier

from imbrun.methods import CART, SAMME, AdaBoostM1, AdaBoostNC, AdaC2M1

X, Y = np.arange(6.0)[:, None], np.array([0, 0, 0, 1, 1, 2])
FIRST, SECOND = [0, 0, 0, 1, 1, 1], [0, 0, 2, 1, 1, 2]


@pytest.mark.parametrize(
    ("booster", "vote", "weights"),
    [
        (AdaBoostM1(), 0.804719, [0.1] * 5 + [0.5]),
        (SAMME(), 2.302585, [1 / 15] * 5 + [2 / 3]),
        (AdaC2M1(costs=[0.2, 0.3, 0.5]), 0.437734, [1 / 12] * 3 + [1 / 8] * 2 + [1 / 2]),
        (AdaBoostNC(), 0.804719, [0.138197] * 5 + [0.309017]),
    ],
)
def test_the_first_round_of_a_worked_example(scripted, booster, vote, weights):
    estimator, given = scripted(FIRST, SECOND)
    booster.set_params(estimator=estimator, n_estimators=2).fit(X, Y)
    assert booster.estimator_weights_[0] == pytest.approx(vote, abs=1e-6)
    assert given[1] == pytest.approx(weights, abs=1e-6)


def test_the_penalty_of_a_worked_example(scripted):
    estimator, given = scripted(FIRST, SECOND)
    model = AdaBoostNC(estimator=estimator, n_estimators=3).fit(X, Y)
    assert model.estimator_weights_[1] == pytest.approx(1.451701, abs=1e-6)
    expected = [0.177727, 0.177727, 0.189740, 0.177727, 0.177727, 0.099352]
    assert given[2] == pytest.approx(expected, abs=1e-6)


def test_the_penalty_follows_its_formula_through_many_rounds(scripted):
    rng = np.random.default_rng(0)
    y = rng.integers(3, size=60)
    answers = np.where(rng.random((8, 60)) < 0.75, y, rng.integers(3, size=(8, 60)))
    model = AdaBoostNC(estimator=scripted(*answers)[0], n_estimators=8)
    weights, votes = np.ones(60), []
    for t, answer in enumerate(answers):
        if t:
            so_far = np.array([np.dot(votes, answers[:t] == k) for k in range(3)]).argmax(axis=0)
            weights *= (1 - abs((so_far == y) - (answers[: t + 1] == y).mean(axis=0))) ** 2
        error = np.average(answer != y, weights=weights)
        votes.append(np.log((1 - error) / error) / 2)
        weights *= np.exp(votes[-1] * (answer != y))
    assert model.fit(np.arange(60)[:, None], y).estimator_weights_ == pytest.approx(votes)


def test_a_flawless_member_decides_and_ends_the_loop(scripted):
    model = SAMME(estimator=scripted(FIRST, Y)[0]).fit(X, Y)
    assert model.estimator_weights_ == pytest.approx([np.log(10), np.log(2e10)])
    assert model.predict(X).tolist() == Y.tolist()


def test_a_member_wrong_on_half_the_weight_is_dropped_and_ends_the_loop(scripted):
    model = AdaBoostM1(estimator=scripted(FIRST)[0]).fit(X, Y)
    assert len(model.estimators_) == 1
    assert not model.fallbacks_


def test_a_weak_first_member_is_kept_and_recorded(scripted):
    model = AdaBoostM1(estimator=scripted([1, 1, 1, 1, 1, 1])[0]).fit(X, Y)
    assert model.estimator_weights_.tolist() == [1]
    assert model.fallbacks_


def test_samme_equals_scikit_learn():
    X, y = make_classification(600, 6, n_informative=4, n_classes=4, flip_y=0.2, random_state=1)
    X = X.astype(np.float32).astype(np.float64)
    tree = {"max_depth": 3, "min_samples_leaf": 30}
    ours = SAMME(estimator=CART(**tree)).fit(X, y)
    theirs = AdaBoostClassifier(DecisionTreeClassifier(**tree), n_estimators=20).fit(X, y)
    np.testing.assert_allclose(ours.estimator_weights_, theirs.estimator_weights_, atol=1e-8)
    np.testing.assert_array_equal(ours.predict(X), theirs.predict(X))
