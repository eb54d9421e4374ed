import numpy as np
import pytest

from imbrun.methods import FID, RIFID, RIFIDImputer
from imbrun.methods.decomposition import recover

NAN = np.nan


def test_missing_values_and_new_rows_take_the_values_of_their_class_from_the_top():
    X = np.array([1, NAN, 2, 3, NAN, 4, 20, *range(100, 108), NAN])[:, None]
    rows, y = RIFID().fit_resample(X, np.repeat([1, 0], [7, 9]))
    assert rows[[1, 4, 16, 17], 0] == pytest.approx([2.7187, 3.3815, 5.7478, 13.1822], abs=5e-5)
    assert rows[15, 0] == pytest.approx(103.5)
    assert y[16:].tolist() == [1, 1]


def test_a_class_without_a_value_borrows_the_others_or_gets_zero():
    rows, _ = FID().fit_resample([[1, NAN], [3, NAN], [NAN, NAN]], [0, 0, 1])
    assert rows == [[1, 0], [3, 0], [1, 0], [3, 0]]


def test_new_rows_lie_near_a_line_unless_shuffled(blobs):
    X, y = blobs(400, 100, features=2)
    ordered, shuffled = (
        RIFID(assignment=way, random_state=0).fit_resample(X, y)[0][500:]
        for way in ("ordered", "shuffled")
    )
    np.testing.assert_array_equal(np.sort(shuffled, axis=0), np.sort(ordered, axis=0))
    assert np.corrcoef(ordered.T)[0, 1] > 0.99
    assert abs(np.corrcoef(shuffled.T)[0, 1]) < 0.2


def test_the_imputer_gives_every_missing_value_the_value_for_one():
    column = np.array([1, 2, 3, 4, 20, NAN, NAN])
    [value] = recover(column, 1, RIFID.settings)
    assert RIFIDImputer().fit_transform(column[:, None])[5:, 0].tolist() == [value, value]
