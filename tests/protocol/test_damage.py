import numpy as np
import pytest

from imbrun.protocol.damage import TrialRows, add_outliers, hide_labels, remove_values
from imbrun.protocol.seeds import Seeds

SEEDS = Seeds(0, 0, 0)


@pytest.fixture
def harm(blobs):
    X, y = blobs(3000, 1000)
    X[:, 3] = 10 * y + np.arange(4000) % 2
    categorical, rows = np.arange(4) == 3, np.arange(4000)
    clean = X[::2].copy(), y[::2], X[1::2].copy()

    def apply(condition, rate, **options):
        given = TrialRows(X[::2], y[::2], rows[::2], X[1::2], categorical)
        result = condition(given, rate, SEEDS, **options)
        result = result if result.shuffle is None else result.take(result.shuffle)
        np.testing.assert_array_equal(X[::2], clean[0])
        return result.X, result.y, result.X_test

    return apply, clean


def test_outliers_lie_sigma_deviations_from_their_class_in_training_only(harm):
    apply, (X, y, X_test) = harm
    rows, labels, test = apply(add_outliers, 0.1, sigma=3)
    np.testing.assert_array_equal(test, X_test)
    new = ~np.isin(rows[:, 0], X[:, 0])
    assert new.sum() == 200
    assert new[:1000].any(), "outliers are not left at the end"
    assert labels[new].mean() == pytest.approx(0.25, abs=0.08)
    means = np.array([X[y == label].mean(axis=0) for label in (0, 1)])
    distances = ((rows[new] - means[labels[new]]) / X.std(axis=0).clip(1e-9))[:, :3]
    np.testing.assert_allclose(np.abs(distances), 3)
    assert abs(np.sign(distances).mean()) < 0.15
    np.testing.assert_array_equal(rows[new, 3], 10 * labels[new])


def test_missing_values_come_at_their_rate_in_both_parts_and_nest(harm):
    apply, _ = harm
    few, many = apply(remove_values, 0.2), apply(remove_values, 0.4)
    for part in (0, 2):
        assert np.isnan(few[part]).mean() == pytest.approx(0.2, abs=0.015)
        assert np.isnan(many[part])[np.isnan(few[part])].all()
    assert (np.isnan(few[0]) != np.isnan(few[2])).any()


def test_outliers_take_columns_with_missing_values():
    X, y, rows = (
        np.array([[1, np.nan], [3, np.nan], [np.nan, np.nan]]),
        np.array([0, 0, 1]),
        [0, 1, 2],
    )
    train, *_ = add_outliers(TrialRows(X, y, rows, X, np.zeros(2, bool)), 1, SEEDS, sigma=5)
    assert set(train[:, 0][~np.isnan(train[:, 0])]) <= {1, 3, -3, 7}
    assert np.isnan(train[:, 0]).sum() == 1


@pytest.mark.parametrize(
    ("ratio", "kept"), [(0.05, [10, 3, 2, 1]), (0.15, [30, 8, 2, 1]), (1, [200, 50, 9, 1])]
)
def test_each_class_keeps_its_share_of_labels_and_at_least_two(ratio, kept):
    y = np.repeat([-1, 0, 1, 2, 3], [7, 200, 50, 9, 1])
    rows = TrialRows(None, y, None, None, None)
    visible = hide_labels(rows, ratio, SEEDS).y
    assert np.bincount(visible[visible >= 0]).tolist() == kept
    np.testing.assert_array_equal(visible[visible >= 0], y[visible >= 0])
    assert (visible[hide_labels(rows, 0.03, SEEDS).y >= 0] >= 0).all()
