import imblearn.over_sampling
import numpy as np
import pytest
from scipy.spatial.distance import cdist
from scipy.stats import ks_2samp

from imbrun.methods import SMOTE


def test_each_new_row_lies_between_a_row_and_one_of_its_neighbours(blobs):
    X, y = blobs(80, 20)
    own = X[y == 1]
    pairs = [(i, j) for i, order in enumerate(cdist(own, own).argsort()) for j in order[1:4]]
    starts, ends = own[np.array(pairs).T]
    new = SMOTE(k_neighbors=3, random_state=0).fit_resample(X, y)[0][100:]
    detours = cdist(new, starts) + cdist(new, ends) - np.linalg.norm(starts - ends, axis=1)
    assert detours.min(axis=1).max() < 1e-12


def test_new_rows_are_distributed_as_those_of_imbalanced_learn(blobs):
    X, y = blobs(8000, 15)
    ours = SMOTE(random_state=0).fit_resample(X, y)[0][len(X) :]
    theirs = imblearn.over_sampling.SMOTE(random_state=0).fit_resample(X, y)[0][len(X) :]
    assert ks_2samp(ours, theirs).pvalue.min() > 0.01


@pytest.mark.parametrize(
    ("minority", "fallbacks"),
    [(6, []), (5, ["k was cut to fit a small class"]), (1, ["a class of one row was duplicated"])],
)
def test_a_small_class_is_sampled_and_the_fallback_recorded(blobs, minority, fallbacks):
    sampler = SMOTE()
    assert sampler.fit_resample(*blobs(50, minority))[1].sum() == 50
    assert sampler.fallbacks_ == fallbacks
