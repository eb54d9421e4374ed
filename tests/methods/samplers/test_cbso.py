import numpy as np

from imbrun.methods import CBSO


def test_hard_rows_are_joined_only_to_their_own_cluster(pairs):
    # The mean spacing is 1, so gaps over 1.3 part the class in three. The last part is safe.
    own = [0, 1, 2, 10, 11, *range(100, 107)]
    X = np.array([*own, *np.linspace(3, 9, 20)])[:, None]
    seeds, mates = pairs(CBSO(), X, np.repeat([1, 0], [12, 20]), 3000)
    expected = {(i, j) for part in ((0, 1, 2), (3, 4)) for i in part for j in part}
    assert set(zip(seeds, mates, strict=True)) == expected
