import numpy as np
import pytest
from scipy.special import softmax

from imbrun.methods.auto.pool import Pool


def draw(probabilities, rng):
    return (rng.random((len(probabilities), 1)) > probabilities.cumsum(axis=1)).sum(axis=1)


def test_it_recovers_the_weights_that_made_the_classes():
    rng = np.random.default_rng(0)
    scores = rng.normal(size=(3, 20_000, 3))
    truth = softmax(1.5 * scores[0] + 0.5 * scores[1] + [2, 0, -1], axis=1)
    pool = Pool(scores, draw(truth, rng))
    assert pool.weights == pytest.approx([1.5, 0.5, 0], abs=0.05)
    assert np.abs(pool.probabilities(scores) - truth).mean() < 0.005


def test_a_member_that_is_wrong_gets_no_weight_rather_than_a_negative_one():
    rng = np.random.default_rng(0)
    scores = rng.normal(size=(2, 1000, 2))
    assert Pool(scores, draw(softmax(scores[0] - scores[1], axis=1), rng)).weights[1] == 0


def test_a_few_rows_neither_pick_one_member_nor_make_it_certain():
    y = np.array([0, 0, 0, 0, 1, 1])
    scores = np.array([np.eye(2)[y], np.zeros((6, 2))])
    pool = Pool(scores, y)
    assert pool.weights[0] > pool.weights[1] > pool.weights[0] / 2
    assert pool.probabilities(scores).max() < 0.95
