import numpy as np
import pytest

from imbrun.methods import CART, AdaBoostM1, AdaC2M1
from imbrun.methods.boosting.adac2 import hold_out, search_costs


def test_equal_costs_give_adaboost_m1(blobs):
    X, y = blobs(60, 30, 15, apart=0.7)
    tree = CART(min_samples_leaf=8)
    ours = AdaC2M1(estimator=tree, n_estimators=5, costs=[7, 7, 7], random_state=0).fit(X, y)
    plain = AdaBoostM1(estimator=tree, n_estimators=5, random_state=0).fit(X, y)
    assert ours.estimator_weights_ == pytest.approx(plain.estimator_weights_)


def test_the_search_improves_on_its_first_generation_and_keeps_the_best():
    target, tried = np.array([0.2, 0.9, 0.5]), []

    def fitness(costs):
        tried.append(costs)
        return 0.0, -np.abs(costs - target).sum()

    best = search_costs(fitness, np.array([40, 20, 10]), 10, 0.1, np.random.default_rng(0))
    misses = np.abs(tried - target).sum(axis=1)
    assert np.array(tried[:2]).tolist() == [[1, 1, 1], [0.25, 0.5, 1]]
    assert np.abs(best - target).sum() == misses.min() < misses[:20].min() / 2
    assert 0.1 <= np.min(tried) < np.max(tried) <= 1


def test_a_rare_class_that_overlaps_gets_the_higher_cost(blobs):
    model = AdaC2M1(estimator=CART(max_depth=1), random_state=0).fit(*blobs(950, 50, apart=1))
    assert model.costs_.sum() == pytest.approx(1)
    assert model.costs_[1] > 3 * model.costs_[0]


def test_every_class_of_two_rows_or_more_is_on_both_sides():
    y = np.repeat([0, 1, 2], [50, 2, 1])
    held = hold_out(y, y >= 0, np.random.default_rng(0))
    assert np.bincount(y[held]).tolist() == [10, 1]


@pytest.mark.parametrize("costs", [[1, 2], [1, 2, 0], np.array([1, -1, 1])])
def test_costs_that_do_not_fit_the_classes_are_refused(blobs, costs):
    with pytest.raises(ValueError, match="'costs'"):
        AdaC2M1(costs=costs).fit(*blobs(5, 5, 5))


def test_the_search_gives_no_class_a_cost_that_the_rounds_would_erase(blobs):
    X, y = blobs(120, 40, 10, apart=0.7)
    for seed in range(3):
        costs = AdaC2M1(random_state=seed).fit(X, y).costs_
        assert costs.max() < 4 * costs.min()
