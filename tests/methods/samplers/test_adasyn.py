import imblearn.over_sampling
import numpy as np

from imbrun.methods import ADASYN


def test_each_row_seeds_as_many_as_in_imbalanced_learn_but_for_rounding(blobs, pairs):
    X, y = blobs(900, 60, apart=1)
    ours = np.bincount(pairs(ADASYN(), X, y, 840)[0], minlength=60)
    assert ours.sum() == 840

    class NoSteps(np.random.RandomState):
        """With steps of 0, each new row is a copy of its seed."""

        def uniform(self, size):
            return np.zeros(size)

    new = imblearn.over_sampling.ADASYN(random_state=NoSteps(0)).fit_resample(X, y)[0][960:]
    theirs = (new[:, 0] == X[y == 1][:, [0]]).sum(axis=1)
    assert np.ptp(theirs) > 10
    assert np.abs(ours - theirs).max() <= 1
