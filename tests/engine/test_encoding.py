import numpy as np

from imbrun.engine.encoding import Encoding


def encoded(encoding, codes):
    X = np.array(codes, float)[:, None]
    return encoding.join(encoding.numbers(X), X)


def test_the_most_frequent_categories_of_the_training_rows_get_a_column_and_the_rest_share_one():
    train = np.concatenate([np.arange(5000), np.arange(4900, 5000)]).astype(float)
    encoding = Encoding(train[:, None], np.array([True]))
    rows = encoded(encoding, [4900, 4999, 0, 17, 9999, np.nan])
    assert rows.shape == (6, 101)
    assert (rows[:5].argmax(axis=1).tolist(), rows[:5].sum()) == ([0, 99, 100, 100, 100], 5)
    assert np.isnan(rows[5]).all()
    between = 0.3 * rows[:1] + 0.7 * rows[2:3]
    encoding.snap(between)
    np.testing.assert_array_equal(between, rows[2:3])


def test_among_few_categories_a_new_one_is_all_zeros():
    encoding = Encoding(np.array([[0.0], [1], [1]]), np.array([True]))
    assert encoded(encoding, [1, 0, 2]).tolist() == [[1, 0], [0, 1], [0, 0]]
