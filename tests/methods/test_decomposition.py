import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from imbrun.methods.decomposition import FID, IFID, RIFID, recover


@pytest.mark.parametrize(
    ("settings", "expected"),
    [
        (FID, [2.7193, 4, 6, 20]),
        (IFID, [2.7715, 3.8323, 8.3678, 17.7010]),
        (RIFID, [2.7187, 3.3815, 5.7478, 13.1822]),
    ],
)
def test_a_worked_example(settings, expected):
    assert recover(np.array([20, 1, np.nan, 2, 3, 4]), 4, settings) == pytest.approx(
        expected, abs=5e-5
    )


@pytest.mark.parametrize("settings", [FID, IFID, RIFID])
@given(
    size=st.integers(1, 60),
    n=st.sampled_from([1, 2, 7, 50, 4000]),
    levels=st.sampled_from([2, 9, 10**6]),
    seed=st.integers(0, 999),
)
def test_equals_the_formula(settings, size, n, levels, seed):
    values = np.random.default_rng(seed).integers(levels, size=size) / 3
    low, high = np.quantile(values, [settings.trim, 1 - settings.trim])
    if low == high:
        assert (recover(values, n, settings) == low).all()
        return
    width = (high - low) / n
    x = np.abs(values - (low + (np.arange(n)[:, None] + 0.5) * width)) / width
    h = np.maximum(1 - x, 0).round(9)
    if settings.tails:
        nearest = x.min(axis=1, keepdims=True)
        h += np.exp(np.where(nearest > 1, nearest, 0) - x)
    expected = np.where(h.any(axis=1), h @ values / h.sum(axis=1).clip(1e-300), values.mean())
    np.testing.assert_allclose(recover(values, n, settings), expected, rtol=1e-6, atol=1e-9)
