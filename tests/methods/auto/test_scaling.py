import numpy as np
import pytest

from imbrun.methods.auto.scaling import Scaling


def scaled(X, rows):
    return Scaling(X, np.random.default_rng(0)).transform(rows).scaled


@pytest.fixture
def X():
    rng = np.random.default_rng(0)
    return rng.normal(size=(500, 1)) + 0.3 * rng.normal(size=(500, 6))


@pytest.mark.parametrize(("unit", "origin"), [(1e300, 0), (1e-300, 0), (7, 1e6)])
def test_units_do_not_matter(X, unit, origin):
    moved = X * unit + origin
    np.testing.assert_allclose(scaled(moved, moved), scaled(X, X), atol=1e-6)


def test_outliers_spoil_neither_the_scale_nor_the_filled_values(X):
    outliers = 5 * np.random.default_rng(1).choice([-1, 1], (25, 6))
    incomplete = np.where(np.arange(6) == 0, np.nan, X)
    filled = scaled(np.vstack([X, outliers]), incomplete)
    assert np.abs(filled - scaled(X, incomplete)).mean() < 0.05
    assert np.corrcoef(filled[:, 0], X[:, 0])[0, 1] > 0.9


def test_a_rare_category_is_no_farther_away_than_a_common_one():
    flags = np.column_stack([np.arange(6000) < 1, np.arange(6000) < 3000]) * 1.0
    rare, common = np.ptp(scaled(flags, flags), axis=0)
    assert rare == pytest.approx(common, rel=0.1)


def test_extreme_values_keep_their_order(X):
    X[:3, 0] = 1e3, 1e6, 1e30
    assert (np.diff(scaled(X, X)[:3, 0]) > 0).all()
