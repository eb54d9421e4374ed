import numpy as np
import pytest
import sklearn.impute
from scipy.spatial.distance import cdist

from imbrun.methods import KNNImputer


@pytest.mark.parametrize(
    ("n", "d", "rate", "k"), [(1500, 8, 0.2, 5), (300, 60, 0.4, 3), (40, 4, 0.7, 5), (6, 3, 0.3, 9)]
)
@pytest.mark.parametrize("spread", [0, 4])
def test_equals_scikit_learn(n, d, rate, k, spread):
    rng = np.random.default_rng(1)
    X = rng.normal(size=(2, n, d)) * 10 ** np.linspace(-spread / 2, spread / 2, d)
    train, test = np.where(rng.random(X.shape) < rate, np.nan, X)
    ours, theirs = KNNImputer(n_neighbors=k), sklearn.impute.KNNImputer(n_neighbors=k)
    np.testing.assert_allclose(ours.fit_transform(train), theirs.fit_transform(train), atol=1e-10)
    np.testing.assert_allclose(ours.transform(test), theirs.transform(test), atol=1e-10)


def test_of_equally_near_rows_the_first_gives_its_value():
    model = KNNImputer(n_neighbors=1).fit([[3, 30], [1, 10], [1, 11], [3, 31]])
    assert model.transform([[2, np.nan], [1, np.nan]])[:, 1].tolist() == [30, 10]


def test_differences_too_fine_for_single_precision_still_count():
    model = KNNImputer(n_neighbors=1).fit(
        [[0, 0], [1e9 + 3e-3, 1], [1e9 + 1e-3, 2], [1e9 - 2e-3, 3]]
    )
    assert model.transform([[1e9, np.nan]])[0, 1] == 2


def test_ties_go_to_the_first_row_across_blocks_of_donors():
    rng = np.random.default_rng(2)
    X = np.column_stack([rng.integers(12, size=(9000, 3)), rng.random(9000)])
    X[rng.random(9000) < 0.5, 3] = np.nan
    donors, rows = X[~np.isnan(X[:, 3])], X[np.isnan(X[:, 3])][:200]
    order = cdist(rows[:, :3], donors[:, :3], "sqeuclidean").argsort(axis=1, kind="stable")
    filled = KNNImputer().fit(X).transform(rows)
    np.testing.assert_allclose(filled[:, 3], donors[order[:, :5], 3].mean(axis=1))


@pytest.mark.parametrize("n_present", [3, 12])
def test_a_rare_column_equals_scikit_learn(n_present):
    X = np.random.default_rng(3).random((500, 4))
    X[n_present:, 0] = np.nan
    expected = sklearn.impute.KNNImputer().fit_transform(X)
    np.testing.assert_allclose(KNNImputer().fit_transform(X), expected)
