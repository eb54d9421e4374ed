from collections import Counter

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.dummy import DummyClassifier

from imbrun.data.copies import first_twins

pytestmark = pytest.mark.filterwarnings("ignore:.*are copies of")


@given(st.lists(st.tuples(*[st.sampled_from([0.0, 1.5, np.nan])] * 3), min_size=1, max_size=30))
def test_twins_are_those_that_comparing_all_pairs_finds(rows):
    texts = list(map(str, rows))
    assert first_twins(np.array(rows)).tolist() == list(map(texts.index, texts))


def n_copies(data):
    return 0 if data.copies is None else sum(n for n in Counter(data.copies).values() if n > 1)


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("keel/winequality-red-4", 460),
        ("haberman", 0),
        ("keel/wisconsin", 6),
        ("keel/led7digit*", 0),
        ("keel/car-good", 0),
    ],
)
def test_copies_in_real_data(read, name, expected):
    assert n_copies(read(name=name)) == expected


def test_equal_rows_in_a_table_of_few_categories_stay_free(read, save):
    rng = np.random.default_rng(0)
    codes = rng.integers(0, 3, (600, 4))
    for X in (codes, np.eye(3)[codes].reshape(600, -1)):
        assert read(path=save(X, rng.random(600) < 0.2)).copies is None


@pytest.mark.parametrize("features", [2, 5])
@pytest.mark.parametrize("copied", ["all", "minority"])
def test_noise_with_copied_rows_stays_at_chance(save, blobs, study, features, copied):
    X, y = blobs(160, 40, apart=0, features=features)
    rows = np.repeat(np.arange(200), 2 if copied == "all" else 1 + 3 * y)
    path = save(X[rows].round(2), y[rows], id=range(len(rows)))
    sets = [{"path": path, "drop": "id"}, {"path": path, "group": "none", "label": "by row"}]
    with pytest.warns(UserWarning, match="looks like an id|are copies of"):
        apart, by_row = study(dataset=sets, protocol={"folds": 5}, metrics="mcc")["mean"]
    assert abs(apart) < 0.3
    assert by_row > 0.6


@pytest.mark.parametrize("copied", ["all twice", "minority four times", "minority at random"])
def test_copies_are_found_among_small_whole_numbers(read, save, copied):
    rng = np.random.default_rng(0)
    X, y = rng.integers(0, [50, 2, 2, 4, 4], (300, 5)), (np.arange(300) < 40).astype(int)
    more = {"all twice": 1, "minority four times": 3 * y, "minority at random": rng.poisson(5 * y)}
    rows = np.repeat(np.arange(300), 1 + more[copied])
    copies = read(path=save(X[rows], y[rows])).copies
    split_up = [row for row in range(300) if len(set(copies[rows == row])) > 1]
    assert not split_up


def test_a_split_by_row_is_marked(read):
    assert read(name="segment", group="none").caveats == (
        "split by row, although 446 rows are copies of 222",
    )
    assert not read(name="wine", group="none").caveats


@pytest.mark.parametrize("key", [None, "group", "fold"])
def test_no_split_outer_or_inner_has_a_row_on_both_sides(save, blobs, study, register, key):
    overlaps = []

    class Spy(DummyClassifier):
        def fit(self, X, y):
            self.rows_ = set(map(bytes, X))
            return super().fit(X, y)

        def predict_proba(self, X):
            overlaps.append(len(self.rows_ & set(map(bytes, X))))
            return super().predict_proba(X)

    register("classifier", Spy)
    X, y = blobs(60, 30, apart=0)
    path = save(np.repeat(X, 2, axis=0), np.repeat(y, 2), part=np.arange(180) // 3 % 6)
    classifier = {"name": "spy", "strategy": {"tune": ["prior", "uniform"]}}
    study(dataset={"path": path, key or "drop": "part"}, classifier=classifier, scaler="none")
    assert len(overlaps) > 20
    assert not any(overlaps)
