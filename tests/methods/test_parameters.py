import numpy as np
import pytest
from sklearn.base import clone

from imbrun import methods
from imbrun.methods import KNN, MLP, SMOTE


class Jittered(SMOTE):
    def __init__(self, noise=0.0, k_neighbors=5, **others):
        super().__init__(k_neighbors=k_neighbors, random_state=0, **others)
        self.noise = noise

    def fit_resample(self, X, y):
        rows, labels = super().fit_resample(X, y)
        return rows + self.noise, labels


def test_a_subclass_with_its_own_constructor_can_be_cloned_and_fitted(blobs):
    X, y = blobs(30, 10)
    sampler = clone(Jittered(k_neighbors=3)).set_params(noise=2)
    assert sampler.get_params() == {"k_neighbors": 3, "noise": 2}
    plain = SMOTE(k_neighbors=3, random_state=0).fit_resample(X, y)[0]
    np.testing.assert_array_equal(sampler.fit_resample(X, y)[0], plain + 2)


@pytest.mark.parametrize("bad", [{"k_neighbors": 0}, {"ratio": 7}], ids=str)
def test_the_parameters_that_a_subclass_inherits_are_still_checked(blobs, bad):
    with pytest.raises(ValueError, match=f"'{next(iter(bad))}' parameter of Jittered"):
        Jittered(**bad).fit_resample(*blobs(30, 10))


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")
@pytest.mark.parametrize("name", methods.__all__)
def test_every_method_can_be_given_a_further_parameter(blobs, name):
    parent = getattr(methods, name)
    fixed = {KNN: {"metric": "cosine"}, MLP: {"max_iter": 5}}.get(parent, {})

    class Mine(parent):
        def __init__(self, extra=1):
            super().__init__(**fixed)
            self.extra = extra

    model = clone(Mine(extra=2)).fit(*blobs(20, 10, apart=8))
    assert (model.get_params(), model.n_features_in_) == ({"extra": 2}, 4)
