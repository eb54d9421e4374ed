import numpy as np
import pytest
from sklearn.ensemble import GradientBoostingClassifier

from imbrun.methods import GradientBoosting


@pytest.mark.parametrize(
    "method",
    [
        "predict",
        "predict_proba",
        "decision_function",
        "staged_predict",
        "staged_predict_proba",
        "staged_decision_function",
        "apply",
    ],
)
def test_on_ordinary_columns_it_is_scikit_learns(blobs, method):
    X, y = blobs(60, 30, 20, apart=1)
    rows = blobs(20, 20, 20, apart=1, seed=1)[0]
    ours, theirs = (
        list(getattr(model(n_estimators=5, random_state=0).fit(X, y), method)(rows))
        for model in (GradientBoosting, GradientBoostingClassifier)
    )
    np.testing.assert_allclose(ours, theirs)
