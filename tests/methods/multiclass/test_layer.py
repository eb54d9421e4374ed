import numpy as np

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
