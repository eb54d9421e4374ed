from itertools import combinations, permutations, product

import numpy as np
import pandas as pd
import pytest
import scikit_posthocs
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from imbrun.report.statistics.hypothesis_tests import (
    LEVEL,
    bars,
    fewest_data_sets,
    friedman,
    holm,
    ranks,
    signed_ranks,
    wilcoxon,
    wilcoxon_holm,
)


def scores(n, k, decimals=12):
    return (np.random.default_rng(n).normal(size=(n, k)) + 0.3 * np.arange(k)).round(decimals)


def long(values):
    return pd.DataFrame(values).reset_index(names="data").melt("data", var_name="method")


@pytest.mark.parametrize(("n", "k", "decimals"), [(4, 19, 12), (14, 4, 0), (100, 12, 1)])
def test_friedman_is_scipys_and_iman_davenport_an_anova_of_the_ranks(n, k, decimals):
    ranked = ranks(values := scores(n, k, decimals))
    np.testing.assert_array_equal(ranked, stats.rankdata(-values, axis=1))
    between = n * ranked.mean(axis=0).var() * k
    error = ((ranked - ranked.mean(axis=0)) ** 2).sum()
    f = (between / (k - 1)) / (error / ((n - 1) * (k - 1)))
    p = stats.f.sf(f, k - 1, (n - 1) * (k - 1))
    expected = stats.friedmanchisquare(*values.T).statistic, f, p
    assert friedman(ranked)[: 3 if n >= 10 else 2] == pytest.approx(expected[: 3 if n >= 10 else 2])


@pytest.mark.parametrize(("wins", "ties", "losses"), [(4, 1, 0), (9, 0, 2), (21, 3, 9)])
def test_friedman_on_two_methods_is_the_sign_test(wins, ties, losses):
    ranked = np.repeat([[1, 2], [1.5, 1.5], [2, 1]], [wins, ties, losses], axis=0)
    expected = stats.binomtest(wins, wins + losses).pvalue
    assert friedman(ranked).p == pytest.approx(expected, abs=1e-12 if wins < 20 else 0.004)


@pytest.mark.parametrize(("n", "k"), [(4, 3), (2, 4)])
def test_friedman_on_few_data_sets_is_the_permutation_test_of_all_rows(n, k):
    values = scores(n, k)
    expected = stats.permutation_test(
        values.T,
        lambda *columns: stats.friedmanchisquare(*columns).statistic,
        permutation_type="samples",
        alternative="greater",
    )
    assert friedman(ranks(values)).p == pytest.approx(expected.pvalue)


def test_more_orders_than_a_float_can_count_are_sampled_without_a_warning(recwarn):
    assert friedman(ranks(scores(9, 60))).p == 1 / 20_001
    assert not recwarn


@pytest.mark.parametrize("row", [(1, 2, 3), (1.5, 1.5, 3), (1, 2)])
def test_full_agreement_has_the_chance_that_counting_gives(row):
    tables = list(product(permutations(row), repeat=3))
    chance = np.mean([len(set(table)) == 1 for table in tables])
    assert friedman(np.array([row] * 3)).p == pytest.approx(chance)


@pytest.mark.parametrize(("n", "decimals"), [(6, 12), (20, 12), (50, 12), (51, 12), (100, 1)])
def test_wilcoxon_with_holm_is_that_of_scikit_posthocs(n, decimals):
    values = (scores(n, 5, decimals) * 10**decimals).round()
    expected = scikit_posthocs.posthoc_wilcoxon(long(values), "value", "method", p_adjust="holm")
    np.testing.assert_allclose(wilcoxon_holm(values / 10**decimals), expected)


@given(st.lists(st.integers(-3, 3), max_size=9))
def test_wilcoxon_with_ties_and_zeros_counts_every_choice_of_signs(differences):
    kept = np.array([d for d in differences if d])
    places = stats.rankdata(abs(kept))
    sums = np.array([places @ signs for signs in product([-1, 1], repeat=len(kept))])
    expected = np.mean(abs(sums) >= abs(places @ np.sign(kept)))
    assert wilcoxon(signed_ranks(np.array(differences, dtype=float))) == pytest.approx(expected)


def test_holm_by_hand():
    adjusted = holm(np.array([0.04, 0.001, 0.6, 0.01, 0.011, 0.7]))
    np.testing.assert_allclose(adjusted, [0.12, 0.006, 1, 0.05, 0.05, 1])


@pytest.mark.parametrize("k", [2, 3, 5, 19])
def test_no_fewer_data_sets_than_stated_can_reject(k):
    def rejects(n):
        return wilcoxon_holm(np.outer(np.arange(1, n + 1), np.arange(k))).min() < LEVEL

    assert rejects(fewest_data_sets(k))
    assert not rejects(fewest_data_sets(k) - 1)


@given(st.integers(2, 12), st.integers(0, 999), st.floats(0, 1))
def test_two_methods_share_a_bar_exactly_if_they_do_not_differ(k, seed, share):
    differ = np.triu(np.random.default_rng(seed).random((k, k)) < share, 1)
    joined = {pair for bar in bars(differ | differ.T) for pair in combinations(bar, 2)}
    assert joined == {pair for pair in combinations(range(k), 2) if not differ[pair]}


def test_neighbours_that_do_not_differ_get_the_usual_bars():
    places = np.array([1, 1.5, 2, 2.6, 5])
    assert bars(abs(places[:, None] - places) > 1) == [[0, 1, 2], [2, 3]]
