import numpy as np
import pytest
from sklearn.base import BaseEstimator, ClassifierMixin


@pytest.fixture
def scripted():
    """A classifier whose fits give these answers in turn, and each fit's row weights as shares.

    Its one feature is a row's number.
    """

    def make(*answers):
        given = []

        class Scripted(ClassifierMixin, BaseEstimator):
            def fit(self, X, y, sample_weight=None):
                self.answers_ = np.array(answers[len(given) % len(answers)])
                given.append(sample_weight / len(y))
                return self

            def predict(self, X):
                return self.answers_[X[:, 0].astype(int)]

        return Scripted(), given

    return make
