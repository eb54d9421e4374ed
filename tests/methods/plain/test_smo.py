import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.metrics.pairwise import pairwise_kernels

from imbrun.methods.plain.smo import LINEAR, POLYNOMIAL, RBF, SIGMOID, KernelFunction, solve

KINDS = {"linear": LINEAR, "poly": POLYNOMIAL, "rbf": RBF, "sigmoid": SIGMOID}
SETTINGS = {"gamma": 0.3, "degree": 3, "coef0": 0.5}


def function(name, X):
    return KernelFunction(KINDS[name], **SETTINGS, centre=X.mean(axis=0) * (name == "rbf"))


def formula(name, A, B):
    return pairwise_kernels(A, B, name, filter_params=True, **SETTINGS)


@pytest.mark.parametrize("shape", [(1, 1), (9, 4), (65, 7), (600, 21)], ids=str)
@pytest.mark.parametrize("name", KINDS)
def test_the_kernels_values_follow_their_formula(name, shape):
    rng = np.random.default_rng(0)
    vectors, rows = rng.normal(size=shape), rng.normal(size=(301, shape[1]))
    rows[0] *= 100
    kernel = function(name, vectors)
    values = kernel.sums(kernel.points(rows), kernel.points(vectors), np.eye(len(vectors)))
    np.testing.assert_allclose(values, formula(name, rows, vectors), rtol=1e-9, atol=2e-7)


@given(
    n=st.integers(2, 400),
    levels=st.sampled_from([1, 3, 10**6]),
    name=st.sampled_from(["linear", "poly", "rbf"]),
    cost=st.sampled_from([0.01, 1, 30]),
    cache_bytes=st.sampled_from([0, 1e4, 1e7]),
    seed=st.integers(0, 999),
)
def test_a_solution_meets_the_conditions_of_the_optimum(n, levels, name, cost, cache_bytes, seed):
    rng = np.random.default_rng(seed)
    X = 3 * rng.integers(levels, size=(n, 3)) / levels
    signs = np.append([1, -1], rng.choice([1, -1], n - 2, p=[0.3, 0.7]))
    costs, kernel = cost * rng.uniform(0.5, 2, n), function(name, X)
    solution = solve(kernel.points(X), signs * costs, kernel, 1e-3, cache_bytes)

    multipliers = signs * solution.coefficients
    margins = signs * (formula(name, X, X) @ solution.coefficients + solution.intercept)
    assert solution.converged
    assert solution.coefficients.sum() == pytest.approx(0, abs=1e-9)
    assert ((multipliers >= 0) & (multipliers <= costs)).all()
    assert (margins[multipliers < costs] > 1 - 1.1e-3).all()
    assert (margins[multipliers > 0] < 1 + 1.1e-3).all()
