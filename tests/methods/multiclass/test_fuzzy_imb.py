import numpy as np
import pytest

from imbrun.methods import FuzzyImbECOC


@pytest.mark.parametrize(
    ("strategy", "to_many", "to_few"),
    [
        ("W1", 0.216667, 0.233333),
        ("W2", 0.216667, 0.221429),
        ("W3", 0.140476, 0.233333),
        ("W4", 0.140476, 0.221429),
        ("W5", 0.150000, 0.233333),
        ("W6", 0.150000, 0.221429),
    ],
)
def test_a_worked_example(strategy, to_many, to_few):
    model = FuzzyImbECOC(strategy=strategy).fit(
        np.c_[[0, 1, 2, 3, 4, 5, 7, 8, 10]], [0] * 6 + [1] * 3
    )
    found = model.estimators_[0].mean_distances(np.array([[5.5]]))
    assert np.ravel(found) == pytest.approx([to_few, to_many], abs=1e-6)
    assert model.predict([[5.5]]).tolist() == [0]


@pytest.mark.parametrize("strategy", ["W1", "W4", "W6"])
def test_equals_the_formula_with_every_distance(blobs, strategy):
    X, y = blobs(1300, 100, features=7, apart=0.5)
    X[:, 2] = 4
    rows = 3 * blobs(150, 100, features=7, seed=1)[0]
    spans = np.where(np.arange(7) == 2, np.inf, np.ptp(X, axis=0))
    gaps = np.minimum(1, abs(rows[:, None] - X) / spans).mean(axis=2)
    expected = []
    for label, n_nearest in [(1, 100), (0, 220 if strategy == "W6" else 1300)]:
        places = np.arange(np.sum(y == label))
        halving = strategy == "W4" or (strategy == "W6" and label)
        weights = 0.5**places if halving else np.maximum(n_nearest - places, 0)
        expected.append(np.average(np.sort(gaps[:, y == label]), axis=1, weights=weights))
    task = FuzzyImbECOC(strategy=strategy).fit(X, y).estimators_[0]
    np.testing.assert_allclose(task.mean_distances(rows), expected, atol=1e-12)


@pytest.mark.parametrize("y", [[0, 0, 1], [1, 1, 0]])
def test_a_tie_goes_to_the_smaller_side(y):
    assert FuzzyImbECOC().fit([[0], [0], [0.6]], y).predict([[0.3]]).tolist() == y[2:]


def test_changing_the_training_rows_later_changes_nothing(blobs):
    X, y = blobs(20, 10)
    model, rows = FuzzyImbECOC().fit(X, y), X.copy()
    before = model.predict(rows).tolist()
    X[:] = 0
    assert model.predict(rows).tolist() == before


def test_by_default_both_sides_of_an_overlap_are_found_however_many_rows(blobs):
    model = FuzzyImbECOC().fit(*blobs(3000, 300, features=2, apart=1))
    rows, truth = blobs(300, 300, features=2, apart=1, seed=1)
    # The best that any rule can do is 0.76 on each side.
    assert np.bincount(truth, model.predict(rows) == truth).min() > 0.6 * 300


def test_on_equal_sides_the_default_is_w4(blobs):
    X, y = blobs(40, 40)
    ours, w4 = FuzzyImbECOC().fit(X, y), FuzzyImbECOC(strategy="W4").fit(X, y)
    np.testing.assert_allclose(*(m.estimators_[0].mean_distances(X) for m in (ours, w4)))
