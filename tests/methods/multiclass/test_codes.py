from itertools import combinations

import numpy as np
import pytest

from imbrun.methods.multiclass import codes

LENGTHS = {2: (1, 1), 3: (3, 6), 4: (7, 25), 5: (15, 34), 6: (25, 38), 7: (28, 42), 10: (33, 49)}


def separation(code):
    return min(np.sum(a * b < 0) for a, b in combinations(code, 2))


def test_the_fixed_codes():
    assert codes.one_against_all(3).tolist() == [[1, -1, -1], [-1, 1, -1], [-1, -1, 1]]
    assert codes.one_against_one(3).T.tolist() == [[1, -1, 0], [1, 0, -1], [0, 1, -1]]
    assert codes.one_against_smaller(np.array([3, 10, 5])).T.tolist() == [[-1, 1, -1], [-1, 0, 1]]
    assert codes.one_against_smaller(np.array([4, 4])).T.tolist() == [[1, -1]]


@pytest.mark.parametrize("n_classes", LENGTHS)
def test_random_codes_have_their_length_and_only_valid_columns(n_classes):
    for make, length in zip((codes.dense, codes.sparse), LENGTHS[n_classes], strict=True):
        code = make(n_classes, np.random.default_rng(0))
        assert code.shape == (n_classes, length)
        assert len({tuple(column) for column in code.T}) == length
        assert all(column[column != 0][0] == 1 and -1 in column for column in code.T)
        assert make is codes.sparse or code.all()


def test_the_search_beats_plain_draws_and_follows_its_seed():
    rng = np.random.default_rng(0)
    plain = max(separation(rng.choice([1, -1, 0, 0], (10, 49))) for _ in range(100))
    first, again, other = (codes.sparse(10, np.random.default_rng(seed)) for seed in (1, 1, 2))
    assert separation(first) > plain
    assert first.tolist() == again.tolist() != other.tolist()
    assert 0.4 < np.mean(first == 0) < 0.55


def test_separations_equal_their_definition():
    drawn = np.random.default_rng(0).integers(-1, 2, (30, 5, 40), dtype=np.int8)
    assert codes.separations(drawn).tolist() == [separation(code) for code in drawn.T]
