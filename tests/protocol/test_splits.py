from itertools import product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from imbrun.protocol.seeds import Seeds
from imbrun.protocol.splits import FixedFolds, HoldOut, KFold, RowInfo

SIZES = st.lists(st.integers(1, 40), min_size=2, max_size=5)


def classes(sizes):
    return np.repeat(np.arange(len(sizes)), sizes)


def folds_of(y, split, groups=None, seed=0, repeat=0):
    return [split.rows(RowInfo(y, groups), Seeds(seed, repeat, f)) for f in range(split.n_folds)]


@given(sizes=SIZES, k=st.integers(2, 10), seed=st.integers(0, 99))
def test_folds_test_every_row_once_and_are_stratified(sizes, k, seed):
    y = classes(sizes)
    parts = folds_of(y, KFold(folds=k), seed=seed)
    assert sorted(np.concatenate([test for _, test in parts])) == list(range(len(y)))
    assert all(sorted([*train, *test]) == list(range(len(y))) for train, test in parts)
    counts = np.array([np.bincount(y[test], minlength=len(sizes)) for _, test in parts])
    assert np.ptp(counts, axis=0).max() <= 1
    assert np.ptp(counts.sum(axis=1)) <= 1


@given(sizes=SIZES, share=st.floats(0.05, 0.95))
def test_a_hold_out_takes_its_share_and_leaves_each_class_on_both_sides(sizes, share):
    y = classes(sizes)
    [(train, test)] = folds_of(y, HoldOut(test_size=share))
    for label, size in enumerate(sizes):
        assert abs((y[test] == label).sum() - share * size) < 1
        assert label in y[train]
        assert label in y[test] or size == 1


@given(n_groups=st.integers(5, 30), held=st.sampled_from([None, 0.3]), seed=st.integers(0, 99))
def test_groups_stay_whole_and_no_part_is_empty(n_groups, held, seed):
    rng = np.random.default_rng(seed)
    groups = np.repeat(np.arange(n_groups), rng.integers(1, 30, n_groups))
    y = rng.integers(-1, 3, len(groups))
    y[np.unique(groups, return_index=True)[1]] = 0
    parts = folds_of(y, HoldOut(test_size=held) if held else KFold(folds=5), groups, seed)
    for train, test in parts:
        assert len(train)
        assert len(test)
        assert not set(groups[train]) & set(groups[test])
        assert (y[test] >= 0).all()
    if not held:
        assert sorted(np.concatenate([t for _, t in parts])) == np.flatnonzero(y >= 0).tolist()


@pytest.mark.parametrize(
    ("split", "expected"), [(KFold(folds=5), [60, 20]), (HoldOut(test_size=0.3), [90, 30])]
)
def test_groups_are_stratified(split, expected):
    y, groups = classes([300, 100]), np.arange(400) // 10
    for _, test in folds_of(y, split, groups):
        assert np.bincount(y[test]).tolist() == expected


@pytest.mark.parametrize("share", [0.1, 0.2, 0.9])
@pytest.mark.parametrize("n_rare", [2, 3, 4])
def test_a_grouped_hold_out_has_a_rare_class_on_both_sides(share, n_rare):
    y = classes([200, 10 * n_rare])
    for repeat in range(10):
        [parts] = folds_of(y, HoldOut(test_size=share), np.arange(len(y)) // 10, repeat=repeat)
        assert [set(y[rows]) for rows in parts] == [{0, 1}] * 2


@pytest.mark.parametrize("groups", [None, np.arange(200) // 4])
def test_repeats_differ(groups):
    y = classes([120, 80])
    tests = {frozenset(folds_of(y, KFold(folds=4), groups, repeat=r)[0][1]) for r in range(5)}
    assert len(tests) == 5


def test_the_order_of_rows_says_nothing_about_their_class():
    y = classes([500, 500])
    for rows in folds_of(y, KFold(folds=2))[0]:
        assert abs(np.corrcoef(y[rows], np.arange(len(rows)))[0, 1]) < 0.15


def test_fixed_folds_are_followed():
    info = RowInfo(classes([3, 3]), folds=np.array([0, 1, 1, 0, 0, 1]))
    _, test = KFold().for_dataset(info, "data").rows(info, Seeds(0, 0, 1))
    assert sorted(test) == [1, 2, 5]


@given(seed=st.integers(0, 999), n_groups=st.integers(3, 7), k=st.integers(2, 3))
def test_every_class_is_in_every_fold_if_trying_all_deals_finds_a_way(seed, n_groups, k):
    rng = np.random.default_rng(seed)
    holds = rng.random((n_groups, 4)) < 0.6
    holds[np.arange(n_groups), rng.integers(0, 4, n_groups)] = holds[0] = True
    groups, y = (np.repeat(places, 3) for places in np.nonzero(holds))
    deals = np.array(list(product(range(k), repeat=n_groups)))
    is_possible = np.all([(deals == fold) @ holds for fold in range(k)], axis=(0, 2)).any()
    parts = folds_of(y, KFold(folds=k), groups, seed)
    assert all(len(set(y[test])) == 4 for _, test in parts) == is_possible


@pytest.mark.parametrize("split", [KFold(folds=2), HoldOut(test_size=0.5)])
def test_four_groups_in_a_chain_give_both_parts_every_class(split):
    groups, y = np.repeat([[0, 1, 1, 2, 2, 3], [0, 0, 1, 1, 2, 2]], 3, axis=1)
    for repeat in range(20):
        parts = folds_of(y, split, groups, repeat=repeat)[0]
        assert [set(y[rows]) for rows in parts] == [{0, 1, 2}] * 2


@given(sizes=SIZES, k=st.integers(2, 5), seed=st.integers(0, 99))
def test_copies_are_tested_once_and_together_and_stratified(sizes, k, seed):
    copies = np.repeat(
        np.arange(sum(sizes)), np.random.default_rng(seed).integers(1, 4, sum(sizes))
    )
    y = classes(sizes)[copies]
    parts = [
        KFold(folds=k).rows(RowInfo(y, None, copies), Seeds(seed, 0, fold)) for fold in range(k)
    ]
    assert sorted(np.concatenate([test for _, test in parts])) == list(range(len(y)))
    assert all(len(train) + len(test) == len(y) for train, test in parts)
    assert not any(set(copies[train]) & set(copies[test]) for train, test in parts)
    counts = [np.bincount(classes(sizes)[np.unique(copies[t])], minlength=5) for _, t in parts]
    assert np.ptp(counts, axis=0).max() <= 1


@pytest.mark.parametrize("repeats", [1, 3])
@pytest.mark.parametrize("split", [KFold(folds=2), HoldOut(), FixedFolds(folds=1, untested=0.5)])
def test_a_split_knows_whether_all_its_trials_test_the_same_rows(split, repeats):
    info = RowInfo(classes([20, 20]), folds=np.arange(40) % 2 - 1)
    trials = product(range(repeats), range(split.n_folds))
    tested = {frozenset(split.rows(info, Seeds(0, *trial))[1]) for trial in trials}
    assert split.tests_same_rows(repeats) == (len(tested) == 1)
