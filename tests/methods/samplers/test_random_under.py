import numpy as np
import pytest
from imblearn.under_sampling import RandomUnderSampler

from imbrun.methods import RandomUnder


@pytest.mark.parametrize(("sizes", "ratio"), [((50, 7), 1.0), ((50, 7), 0.3), ((30, 4, 12), 1.0)])
def test_keeps_as_many_distinct_rows_as_imbalanced_learn(blobs, sizes, ratio):
    X, y = blobs(*sizes)
    rows, labels = RandomUnder(ratio=ratio).fit_resample(X, y)
    theirs = RandomUnderSampler(sampling_strategy="auto" if ratio == 1 else ratio)
    np.testing.assert_array_equal(labels, theirs.fit_resample(X, y)[1])
    assert len(np.unique(rows, axis=0)) == len(rows)
