import numpy as np
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st
from sklearn.model_selection import TimeSeriesSplit

from imbrun.protocol.seeds import Seeds
from imbrun.protocol.splits import ByTime, RowInfo, read_split


def folds_of(protocol, info):
    split = protocol.for_dataset(info, "data")
    return [split.rows(info, Seeds(0, 0, fold)) for fold in range(split.n_folds)]


@pytest.mark.parametrize("n_folds", [2, 3, 5])
def test_different_times_give_scikit_learns_time_series_split(n_folds):
    times = np.random.default_rng(0).permutation(60)
    ours = folds_of(ByTime(folds=n_folds), RowInfo(times % 2, times=times))
    theirs = TimeSeriesSplit(n_folds).split(times)
    assert [[sorted(times[rows]) for rows in fold] for fold in ours] == [
        [rows.tolist() for rows in fold] for fold in theirs
    ]


@given(
    rows=st.lists(st.tuples(st.integers(0, 12), st.integers(-1, 1)), min_size=4, max_size=60),
    n_folds=st.integers(1, 4),
    test_size=st.sampled_from([None, 0.01, 0.3, 0.99]),
)
def test_all_earlier_rows_train_and_no_other_row_does(rows, n_folds, test_size):
    times, y = np.array(rows).T
    assume(len(set(times[y >= 0])) > n_folds)
    folds = folds_of(ByTime(folds=n_folds, test_size=test_size), RowInfo(y, times=times))
    for train, test in folds:
        assert (y[train] >= 0).any()
        assert sorted(train) == np.flatnonzero(times < times[test].min()).tolist()
    tested = np.concatenate([test for _, test in folds])
    assert sorted(tested) == np.flatnonzero((y >= 0) & (times >= times[tested].min())).tolist()


@pytest.mark.parametrize(
    ("keys", "sizes"),
    [
        ({"folds": 1}, [(50, 50)]),
        ({"test_size": "20%"}, [(80, 20)]),
        ({"folds": 2, "test_size": "20%"}, [(80, 10), (90, 10)]),
    ],
)
def test_the_test_size_is_the_share_of_all_tested_spans(keys, sizes):
    protocol, info = read_split({"kind": "time"} | keys), RowInfo(np.arange(100) % 2)
    info = info._replace(times=np.arange(100))
    assert [tuple(map(len, fold)) for fold in folds_of(protocol, info)] == sizes
    share = protocol.for_dataset(info, "data").test_share
    assert share / (1 - share) == pytest.approx(np.mean([test / train for train, test in sizes]))


@pytest.mark.parametrize("field", ["groups", "copies"])
def test_a_row_is_not_tested_once_its_group_or_its_copy_trains(field):
    info = RowInfo(np.arange(9) % 2, times=np.arange(9))
    info = info._replace(**{field: np.array([0, 1, 2, 0, 3, 4, 4, 5, 5])})
    folds = [list(map(sorted, fold)) for fold in folds_of(ByTime(folds=2), info)]
    assert folds == [[[0, 1, 2], [4, 5]], [[0, 1, 2, 3, 4, 5], [7, 8]]]
