from itertools import pairwise

import numpy as np
import pytest
from scipy.stats import rankdata

from imbrun.errors import NotApplicableError
from imbrun.protocol.damage import TrialRows
from imbrun.protocol.missing import remove_values
from imbrun.protocol.seeds import Seeds

MECHANISMS = ["mcar", "mar", "mnar"]


def removed(X, rate, mechanism, *, categorical=(), fold=0, **options):
    """The values that are removed, where the even rows train and the odd ones are tested."""
    train, is_categorical = X[::2], np.isin(np.arange(X.shape[1]), categorical)
    rows = TrialRows(train, None, None, X[1::2], is_categorical)
    after = remove_values(rows, rate, Seeds(0, 0, fold), mechanism, **options)
    damaged = np.empty_like(X)
    damaged[::2], damaged[1::2] = after.X, after.X_test
    np.testing.assert_array_equal(damaged[~np.isnan(damaged)], X[~np.isnan(damaged)])
    return np.isnan(damaged) & ~np.isnan(X)


def correlations(X, gone):
    """Of the rank of each feature (rows) with the removal of each feature (columns)."""
    ranks = rankdata(X, axis=0) / len(X) - 0.5
    return ranks.T @ (gone - gone.mean(axis=0)) / len(X) / ranks.std()


@pytest.fixture
def independent():
    return np.random.default_rng(0).lognormal(size=(20_000, 10))


@pytest.fixture
def awkward(independent):
    """Skewed, constant, nearly constant, categorical, empty and partly missing features."""
    X = independent[:, :7]
    X[:, 1], X[:, 2], X[:, 3], X[:, 4] = 3, X[:, 2] > 8, X[:, 3].clip(0, 4).round(), np.nan
    X[X[:, 0] > 1, 5] = np.nan
    return X


@pytest.mark.parametrize("rate", [0.05, 0.3, 0.7])
@pytest.mark.parametrize("mechanism", MECHANISMS)
def test_the_overall_share_is_the_rate_in_both_parts(awkward, mechanism, rate):
    for fold in range(4):
        gone = removed(awkward, rate, mechanism, categorical=[3], fold=fold)
        for part in (np.s_[::2], np.s_[1::2]):
            share = gone[part].sum() / np.isfinite(awkward[part]).sum()
            assert share == pytest.approx(rate, abs=0.008)


@pytest.mark.parametrize("mechanism", MECHANISMS)
def test_a_lower_rate_is_nested_in_a_higher(awkward, mechanism):
    levels = [removed(awkward, r, mechanism, categorical=[3]) for r in (0.1, 0.4, 0.45, 0.7)]
    for few, many in pairwise(levels):
        assert many[few].all()
        assert many.sum() > few.sum()


@pytest.mark.parametrize("mechanism", MECHANISMS)
def test_rows_train_leaves_the_test_rows_whole_and_the_training_damage_the_same(awkward, mechanism):
    both, train = (removed(awkward, 0.3, mechanism, rows=rows) for rows in ("all", "train"))
    np.testing.assert_array_equal(train[::2], both[::2])
    assert both[1::2].any()
    assert not train[1::2].any()


def test_mcar_follows_no_value(independent):
    assert np.abs(correlations(independent, removed(independent, 0.3, "mcar"))).max() < 0.015


@pytest.mark.parametrize("part", [np.s_[::2], np.s_[1::2]], ids=["train", "test"])
def test_mar_follows_one_feature_that_stays_whole_and_no_other(independent, part):
    gone = removed(independent, 0.3, "mar")
    whole = ~gone.any(axis=0)
    follows = np.abs(correlations(independent[part], gone[part])) > 0.02
    assert whole.sum() == 2
    assert not follows[~whole].any()
    assert follows[whole][:, ~whole].sum(axis=0).tolist() == [1] * 8


def test_mnar_follows_the_value_itself_the_same_way_in_both_parts(independent):
    gone = removed(independent, 0.3, "mnar")
    train, test = (correlations(independent[at::2], gone[at::2]) for at in (0, 1))
    np.testing.assert_array_equal(np.abs(train) > 0.02, np.eye(10))
    np.testing.assert_allclose(np.diag(test), np.diag(train), atol=0.025)
    assert set(np.sign(np.diag(train))) == {-1, 1}


@pytest.mark.parametrize(
    ("rate", "by_quarter"), [(0.2, [0.05, 0.15, 0.25, 0.35]), (0.8, [0.65, 0.75, 0.85, 0.95])]
)
def test_the_chance_is_linear_in_the_rank_even_of_a_single_feature(independent, rate, by_quarter):
    X = independent[:, :1]
    shares = removed(X, rate, "mnar")[X[:, 0].argsort()].reshape(4, -1).mean(axis=1)
    np.testing.assert_allclose(
        shares[:: 1 if shares[0] < shares[-1] else -1], by_quarter, atol=0.02
    )


def test_categories_get_their_chances_in_a_random_order_and_a_new_one_gets_the_rate():
    X = np.repeat([0.0, 1, 2, 3], 4000)[:, None]
    X[1::4] = 9
    likeliest = set()
    for fold in range(12):
        gone = removed(X, 0.2, "mnar", categorical=[0], fold=fold)
        shares = [gone[code == X].mean() for code in range(4)]
        np.testing.assert_allclose(sorted(shares), [0.05, 0.15, 0.25, 0.35], atol=0.03)
        assert gone[X == 9].mean() == pytest.approx(0.2, abs=0.03)
        likeliest.add(np.argmax(shares))
    assert likeliest & {1, 2}


def test_mar_is_driven_by_a_complete_feature_that_varies(awkward):
    X = awkward[:400, [1, 5, 6]]
    for fold in range(10):
        assert removed(X, 0.3, "mar", fold=fold).any(axis=0).tolist() == [True, True, False]


@pytest.mark.parametrize(
    ("features", "rate", "reason"),
    [
        ([0], 0.01, "cannot remove 1% of the values while it keeps 1 of 1 features whole"),
        ([0, 6], 0.5, "cannot remove 50% of the values while it keeps 1 of 2 features whole"),
        ([0, 4], 0.1, "cannot remove 10%"),
        ([1, 4], 0.1, "needs a feature that varies"),
    ],
)
def test_mar_never_settles_for_a_lower_rate(awkward, features, rate, reason):
    with pytest.raises(NotApplicableError, match=reason):
        removed(awkward[:, features], rate, "mar")
