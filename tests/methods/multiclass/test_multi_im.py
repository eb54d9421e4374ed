from types import SimpleNamespace

import numpy as np
import pytest
from sklearn.neighbors import KNeighborsClassifier

from imbrun.methods import MultiIMAO, MultiIMOAHO, MultiIMOVO
from imbrun.methods.multiclass.multi_im import PRMsIM

ROW = np.zeros((1, 4))


def voting(signs, weights=(1,), label_of_few=0):
    members = [SimpleNamespace(predict=lambda X, s=s: np.full(len(X), int(s > 0))) for s in signs]
    return PRMsIM(members, np.array(weights), label_of_few)


def test_the_larger_side_is_dealt_out_and_members_are_weighed_on_the_rest():
    X, y = np.c_[[0.0, 1, 2, 3, 4, 8, 9, 7.4, 10]], np.repeat([0, 1], [7, 2])
    task = MultiIMOVO(estimator=KNeighborsClassifier(1), random_state=0).fit(X, y).estimators_[0]
    met = np.array([member.kneighbors(X)[0][:, 0] == 0 for member in task.members])
    assert met[:, :7].sum(axis=1).tolist() == [2, 2, 2, 1]
    assert met.sum(axis=0).tolist() == [1] * 7 + [4, 4]
    recalls = [np.mean(m.predict(X[~rows]) == 1) for m, rows in zip(task.members, met, strict=True)]
    assert task.weights == pytest.approx((1 + np.array(recalls)) / 2)
    assert np.ptp(task.weights)


def test_the_soft_output_of_a_worked_example():
    task = voting([1, -1, -1, 1], [0.9, 0.6, 0.7, 0.8])
    assert task.mean_vote(ROW) == pytest.approx([0.133333], abs=1e-6)
    assert task.predict(ROW).tolist() == [1]


@pytest.mark.parametrize("label", [0, 1])
def test_a_tie_goes_to_the_smaller_side(label):
    assert voting([1, 1, -1], [0.1, 0.2, 0.3], label).predict(ROW).tolist() == [label]


@pytest.mark.parametrize(("signs", "winner"), [((-1, 1), 2), ((1, 1), 1), ((-1, -1), 0)])
def test_oaho_takes_the_first_class_that_claims_a_row(blobs, signs, winner):
    model = MultiIMOAHO().fit(*blobs(3, 10, 5))
    model.estimators_ = [voting([sign]) for sign in signs]
    assert model.decision_function(ROW).tolist() == [np.eye(3)[winner].tolist()]


@pytest.mark.parametrize(("claim", "winner"), [("strongest", 2), ("first", 1)])
def test_oaho_lets_a_sure_claim_beat_an_earlier_one(blobs, claim, winner):
    model = MultiIMOAHO(claim=claim).fit(*blobs(3, 10, 5))
    model.estimators_ = [voting([1, -1], [2, 1]), voting([1])]
    assert model.predict(ROW).tolist() == [winner]


@pytest.mark.parametrize(
    ("against_all", "pairs", "winner"),
    [((1, -1, 1), (-1, -1, 1), 2), ((1, -1, 1), (-1, 1, 1), 0), ((1, -1, -1), (-1, 1, 1), 1)],
)
def test_in_a_and_o_the_pair_of_the_best_two_decides(blobs, against_all, pairs, winner):
    model = MultiIMAO().fit(*blobs(5, 5, 5))
    model.estimators_ = [voting([sign]) for sign in against_all + pairs]
    assert model.decision_function(ROW)[0] == pytest.approx(against_all + 2 * np.eye(3)[winner])
    assert model.predict(ROW).tolist() == [winner]


def test_a_class_too_small_for_the_usual_tree_does_not_take_every_row(blobs):
    X, y = blobs(40, 3, apart=20)
    model = MultiIMOVO(random_state=0).fit(X, y)
    assert model.score(X, y) > 0.95
    assert model.fallbacks_
    assert not MultiIMOVO().fit(*blobs(40, 5)).fallbacks_
