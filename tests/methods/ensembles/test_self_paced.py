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
    # α is 0.577, 1.732 and infinite, and the hard bin's share is (0.1 + α) / (1 + 2α).
    assert later[:2] == [31 + 1, 41 + 1]
    assert later[2] == pytest.approx(50, abs=1)


def test_a_small_bin_gives_its_whole_share_by_repeating_rows():
    errors = np.repeat([0.0, 1.0], [98, 2])
    rows = paced_draw(errors, 50, 5, 1.0, np.random.default_rng(0))
    assert np.bincount(rows >= 98).tolist() == [33 + 1, 16 + 1]


def test_the_smallest_class_is_drawn_with_replacement_too(spy):
    X, y = np.linspace(0, 1, 130)[:, None], np.repeat([0, 1], [100, 30])
    member = SelfPacedEnsemble(estimator=spy, n_estimators=1).fit(X, y).estimators_[0]
    assert len(np.unique(member.X_[member.y_ == 1])) < np.count_nonzero(member.y_) == 30


@given(
    errors=st.lists(st.floats(0, 1), min_size=1, max_size=40),
    k=st.integers(1, 20),
    alpha=st.floats(0.01, 30),
    data=st.data(),
)
def test_a_draw_has_the_rows_asked_for_and_at_most_one_more_a_bin(errors, k, alpha, data):
    n = data.draw(st.integers(1, len(errors)))
    rows = paced_draw(np.array(errors), n, k, alpha, np.random.default_rng(0))
    assert n <= len(rows) <= n + k
