import numpy as np
import pytest
from sklearn.metrics import confusion_matrix

from imbrun.errors import NotApplicableError
from imbrun.protocol.damage import (
    TrialRows,
    add_outliers,
    flip_labels,
    hide_labels,
    keep_labels_per_class,
    shrink_classes,
)
from imbrun.protocol.missing import remove_values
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


def rows_of(*sizes, unlabelled=0):
    y = np.repeat(np.arange(-1, len(sizes)), [unlabelled, *sizes])
    return TrialRows(np.arange(len(y))[:, None], y, np.arange(len(y)), np.zeros((3, 1)), None)


def test_each_class_keeps_so_many_labels_or_all_it_has_and_they_nest():
    rows = rows_of(200, 50, 0, 4, 1, unlabelled=7)
    few, many = (keep_labels_per_class(rows, n, SEEDS).y for n in (1, 10))
    assert np.bincount(few[few >= 0]).tolist() == [1, 1, 0, 1, 1]
    assert np.bincount(many[many >= 0]).tolist() == [10, 10, 0, 4, 1]
    np.testing.assert_array_equal(many[many >= 0], rows.y[many >= 0])
    assert (many[few >= 0] >= 0).all()


@pytest.mark.parametrize(
    ("sizes", "ratio", "left"),
    [
        ((200, 100), 5, [200, 40]),
        ((100, 200), 7.5, [27, 200]),
        ((200, 40), 5, [200, 40]),
        ((200, 100), 200, [200, 1]),
        ((100, 300, 50, 0, 150), 30, [20, 300, 10, 0, 30]),
        ((99, 100, 100), 9, [99, 11, 11]),
    ],
)
def test_the_smaller_classes_shrink_by_one_factor_to_the_ratio(sizes, ratio, left):
    rows = rows_of(*sizes, unlabelled=7)
    after = shrink_classes(rows, ratio, SEEDS)
    assert np.bincount(after.y + 1).tolist() == [7, *left]
    np.testing.assert_array_equal(after.y, rows.y[after.origin])
    np.testing.assert_array_equal(after.X, rows.X[after.origin])
    assert after.X_test is rows.X_test


def test_the_dropped_rows_nest_and_each_row_is_as_likely_to_go():
    rows, times_kept = rows_of(100, 40, 20), np.zeros(160)
    for fold in range(300):
        mild, harsh = (shrink_classes(rows, r, Seeds(0, 0, fold)).origin for r in (10, 25))
        assert set(harsh) < set(mild)
        times_kept[mild] += 1
    np.testing.assert_allclose(times_kept[100:] / 300, 0.5, atol=0.11)


@pytest.mark.parametrize(
    ("sizes", "ratio", "reason"),
    [
        ((200, 20), 5, "already beyond an imbalance of 5"),
        ((200, 150, 20), 5, "already beyond"),
        ((200, 20), 201, "less than one row"),
        ((200, 0), 5, "needs two classes"),
    ],
)
def test_an_imbalance_that_cannot_be_reached_is_not_applicable(sizes, ratio, reason):
    with pytest.raises(NotApplicableError, match=reason):
        shrink_classes(rows_of(*sizes), ratio, SEEDS)


def test_a_share_of_each_class_goes_evenly_to_the_others_and_hidden_labels_stay_hidden():
    rows = rows_of(6000, 0, 3000, 1000, unlabelled=50)
    noisy = flip_labels(rows, 0.2, SEEDS).y
    counts = confusion_matrix(rows.y, noisy, labels=[-1, 0, 2, 3])
    assert np.diag(counts).tolist() == [50, 4800, 2400, 800]
    expected = [[50, 0, 0, 0], [0, 4800, 600, 600], [0, 300, 2400, 300], [0, 100, 100, 800]]
    np.testing.assert_allclose(counts, expected, rtol=0.2)


def test_wrong_labels_nest_and_few_labels_get_the_rate_on_average():
    rows, n_wrong = rows_of(4, 2, 1), np.zeros(7)
    for fold in range(1000):
        mild, harsh = (flip_labels(rows, rate, Seeds(0, 0, fold)).y for rate in (0.1, 0.3))
        is_wrong = mild != rows.y
        np.testing.assert_array_equal(harsh[is_wrong], mild[is_wrong])
        assert is_wrong[:4].sum() <= 1
        n_wrong += is_wrong
    np.testing.assert_allclose(n_wrong / 1000, 0.1, atol=0.03)


def test_label_noise_needs_another_class():
    with pytest.raises(NotApplicableError, match="two classes"):
        flip_labels(rows_of(20, unlabelled=5), 0.1, SEEDS)
