import numpy as np
import pytest
from scipy.optimize import approx_fprime
from sklearn.datasets import make_circles
from sklearn.preprocessing import scale
from sklearn.svm import SVC

from imbrun.methods import S3VM
from imbrun.methods.semi_supervised.s3vm import objective


@pytest.mark.parametrize("weight", [0.0, 0.5])
def test_the_objective_and_its_gradient(weight):
    rng = np.random.default_rng(0)
    L, U, signs, plane = (
        rng.normal(size=(9, 3)),
        rng.normal(size=(20, 3)),
        rng.choice([-1.0, 1.0], 9),
        rng.normal(size=4),
    )

    def plainly(p):
        hinge = np.log1p(np.exp(20 * (1 - signs * (L @ p[:3] + p[3])))).mean() / 20
        return hinge + weight * np.exp(-3 * (U @ p[:3] + p[3]) ** 2).mean() + 0.1 * p[:3] @ p[:3]

    loss, gradient = objective(plane, L, signs, U, weight, 0.1)
    assert loss == pytest.approx(plainly(plane))
    expected = approx_fprime(plane, plainly) * [1, 1, 1, not weight]
    np.testing.assert_allclose(gradient, expected, atol=1e-6)


def test_with_all_labels_it_is_nearly_the_linear_svm_of_scikit_learn(blobs):
    X, y = blobs(150, 70, apart=0.7)
    theirs = SVC(kernel="linear").fit(scale(X), y).decision_function(scale(X))
    np.testing.assert_allclose(S3VM().fit(X, y).decision_function(X), theirs, atol=0.15)


def test_unlabelled_rows_turn_the_plane_into_the_gap_but_leave_the_offset():
    rng = np.random.default_rng(0)
    truth = np.arange(400) % 2
    X = np.column_stack([2 * truth - 1 + rng.normal(0, 0.15, 400), rng.normal(size=400)])
    X[:2, 1] = -0.8, 0.8
    y = np.where(np.arange(400) < 2, truth, -1)
    alone, helped = S3VM(unlabelled_weight=0).fit(X, y), S3VM().fit(X, y)
    assert alone.score(X, truth) < 0.92
    assert helped.score(X, truth) > 0.99
    assert helped.intercept_ == alone.intercept_


def test_the_rbf_kernel_and_many_classes(blobs):
    X, y = make_circles(300, noise=0.05, factor=0.3, random_state=0)
    visible = np.where(np.arange(300) % 4, -1, y)
    assert S3VM(kernel="rbf", random_state=0).fit(X, visible).score(X, y) > 0.98
    y = np.arange(300) % 4
    X = 6 * np.eye(4)[y] + blobs(300)[0]
    assert S3VM().fit(X, np.where(np.arange(300) % 5, -1, y)).score(X, y) > 0.98
