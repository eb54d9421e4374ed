import math

import numpy as np
import pytest
from sklearn.metrics import f1_score

from imbrun.methods import COSNet
from imbrun.methods.semi_supervised.cosnet import fit_line


@pytest.mark.parametrize("seed", range(5))
def test_the_line_has_the_best_f_value_of_a_brute_force_search(seed):
    rng = np.random.default_rng(seed)
    positive = np.arange(40) < 12
    P, N = rng.integers(4, size=40) + 1.0 * positive, rng.integers(5, size=40) + 1.0

    def best(values, allowed):
        return max(
            np.unique(values[allowed]), key=lambda v: f1_score(positive, allowed & (values <= v))
        )

    angle = best(np.arctan2(N, P), P > 0)
    offset = best(N - P * math.tan(angle), np.full(40, True))
    assert fit_line(P, N, positive) == pytest.approx((angle, -offset * math.cos(angle)))


@pytest.mark.parametrize("beta", [0, 1e-4, 0.05])
def test_no_single_flip_lowers_the_energy_of_the_final_state(blobs, beta):
    X, truth = blobs(160, 40, apart=1)
    y = np.where(np.arange(200) % 5 == 0, truth, -1)
    model = COSNet(provisional="random", beta=beta, random_state=0).fit(X, y)
    assert model.angle_ > math.pi / 4, "or the penalty is off"
    W, free = model.graph_.weights.toarray(), y < 0
    high, low = math.sin(model.angle_), -math.cos(model.angle_)
    eta = beta * abs(math.tan(2 * model.angle_ - math.pi / 2))

    def energy(x):
        surplus = np.isclose(x[free], high).sum() - math.ceil(0.2 * free.sum())
        return -x @ W @ x / 2 + model.threshold_ * x.sum() + eta * surplus**2

    state = model.state_
    np.testing.assert_array_equal(state[~free] == high, y[~free] == 1)
    for node in np.flatnonzero(free):
        flipped = state.copy()
        flipped[node] = high + low - state[node]
        assert energy(flipped) >= energy(state) - 1e-9


def test_the_rarer_class_is_positive_whatever_its_name(blobs):
    X, truth = blobs(80, 20)
    first, second = (
        COSNet(random_state=0).fit(X, np.where(np.arange(100) % 3, -1, y)).predict(X)
        for y in (truth, 1 - truth)
    )
    np.testing.assert_array_equal(first, 1 - second)


@pytest.mark.parametrize("seed", range(5))
def test_classes_far_apart_need_only_a_few_labels(blobs, seed):
    X, truth = blobs(200, 40, apart=10, seed=seed)
    y = np.where(np.arange(240) % 20 == 0, truth, -1)
    assert COSNet(random_state=seed).fit(X, y).score(*blobs(50, 50, apart=10, seed=9)) == 1
