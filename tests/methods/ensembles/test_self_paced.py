import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from imbrun.methods.ensembles.self_paced import SelfPacedEnsemble, paced_draw


def test_bins_are_drawn_by_their_error_and_the_round(spy):
    X = np.repeat([0.1, 0.9, 1.0], [900, 100, 100])[:, None]
    y = np.repeat([0, 1], [1000, 100])
    model = SelfPacedEnsemble(estimator=spy, n_estimators=4, random_state=0).fit(X, y)
    first, *later = [(member.X_ == 0.9).sum() for member in model.estimators_]
    assert first == pytest.approx(10, abs=7)
    # α is 0.414, 1 and 2.414, and the hard bin's part is (0.1 + α) / (1 + 2α).
    assert later == [28, 37, 43]


def test_a_bin_without_error_takes_all_that_it_can_when_alpha_is_zero():
    errors = np.repeat([0.0, 0.5, 1.0], [4, 20, 20])
    rows = paced_draw(errors, 10, 3, 0.0, np.random.default_rng(0))
    assert np.unique(errors[rows], return_counts=True)[1].tolist() == [4, 4, 2]


@given(
    errors=st.lists(st.floats(0, 1), min_size=1, max_size=40),
    k=st.integers(1, 20),
    alpha=st.floats(0, 30),
    data=st.data(),
)
def test_a_draw_has_exactly_the_rows_asked_for(errors, k, alpha, data):
    n = data.draw(st.integers(1, len(errors)))
    rows = paced_draw(np.array(errors), n, k, alpha, np.random.default_rng(0))
    assert len(set(rows)) == len(rows) == n
