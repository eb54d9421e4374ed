import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from imbrun.engine.encoding import Encoding
from imbrun.methods.features import feature_blocks


@given(levels=st.lists(st.integers(1, 5), max_size=4), seed=st.integers(0, 99))
def test_the_blocks_are_those_of_the_encoding(levels, seed):
    rng = np.random.default_rng(seed)
    X = np.column_stack([rng.random((200, 2)), *(rng.integers(n, size=200) for n in levels)])
    X[rng.random(X.shape) < 0.2] = np.nan
    encoding = Encoding(X, np.arange(X.shape[1]) >= 2)
    blocks = feature_blocks(encoding.join(encoding.numbers(X), X))
    assert [block.stop - block.start for block in blocks] == [1, 1, *levels]


def test_columns_of_0_and_1_that_overlap_or_leave_a_row_out_are_numbers():
    X = np.array([[1.0, 1, 0], [0, 1, 0], [0, 0, 0], [1, 0, 1]])
    assert len(feature_blocks(X)) == 3
