import numpy as np
import pytest
from sklearn.svm import SVC

from imbrun.methods import EvidenceSVM
from imbrun.methods.semi_supervised.evidence_svm import fuse


def test_dempsters_rule_on_a_worked_example():
    support, doubt = fuse(np.array([[0.8], [0.6]]), 0.9)
    assert (support[0], doubt[0]) == pytest.approx((0.7999, 0.1846), abs=5e-5)


def test_with_all_labels_it_is_the_biased_svm_of_scikit_learn(blobs):
    X, y = blobs(80, 20, apart=1)
    theirs = SVC(class_weight={1: 4}).fit(X, y).decision_function(X + 0.1)
    np.testing.assert_allclose(
        EvidenceSVM().fit(X, y).decision_function(X + 0.1), theirs, atol=2e-3
    )


def test_a_round_labels_one_batch(blobs):
    X, truth = blobs(200, 50, apart=4)
    y = np.where(np.arange(250) % 5 == 0, truth, -1)
    added = EvidenceSVM(max_rounds=1, random_state=0).fit(X, y).labelled_ & (y < 0)
    assert np.bincount(truth[added]).tolist() == [16, 4]
