import numpy as np
import pytest
from sklearn.naive_bayes import GaussianNB


class Cautious(GaussianNB):
    """Calls a row positive only if it is nearly sure."""

    own_decision_rule = True

    def predict(self, X):
        return (self.predict_proba(X)[:, 1] > 0.9).astype(int)


@pytest.mark.parametrize("wrapper", ["none", "self_training"])
def test_a_classifier_s_own_decision_rule_is_kept(study, register, classified, wrapper):
    register("classifier", Cautious)
    study(dataset="haberman", classifier="spy", semi_supervised=wrapper, label_ratio=0.5)
    for _, _, answer in classified:
        np.testing.assert_array_equal(answer.labels, answer.scores[:, 1] > 0.9)
        assert (answer.labels != answer.scores.argmax(axis=1)).any()


def test_a_rule_that_needs_only_the_scores_does_not_compute_them_again(study, register, classified):
    class FromScores(Cautious):
        def predict(self, X):
            raise AssertionError

        def predict_from_scores(self, scores):
            return (scores[:, 1] > 0.9).astype(int)

    register("classifier", FromScores)
    study(dataset="haberman", classifier="spy")
    assert len(classified) == 3
    for _, _, answer in classified:
        np.testing.assert_array_equal(answer.labels, answer.scores[:, 1] > 0.9)
