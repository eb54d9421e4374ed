import numpy as np

from imbrun.methods import MultiIMOVO
from imbrun.methods.multiclass.codes import one_against_one
from imbrun.methods.multiclass.layer import distances, sides


def test_worked_examples_of_decoding():
    found = distances(np.array([[-1, 1, 1], [1, -1, 1]]), one_against_one(3), np.ones(3))
    assert found.tolist() == [[1.5, 0.5, 2.5], [1.5, 1.5, 1.5]]


def test_rounding_breaks_no_tie():
    code = np.array([[1, 1, -1], [-1, -1, 1]])
    assert np.ptp(distances(np.ones((1, 3)), code, np.array([0.1, 0.2, 0.3]))) == 0


def test_of_equal_sides_the_minus_side_is_the_smaller():
    label, few, many = sides(np.array([1, 0, -1]))
    assert (label, few.tolist(), many.tolist()) == (0, [2], [0])


def test_scores_are_the_same_when_rows_are_taken_in_blocks(blobs, monkeypatch):
    X, y = blobs(30, 20, 15, 12)
    model = MultiIMOVO(random_state=0).fit(X, y)
    at_once = model.decision_function(X)
    monkeypatch.setattr("imbrun.methods.multiclass.layer._BLOCK_OUTPUTS", 100)
    np.testing.assert_array_equal(model.decision_function(X), at_once)
