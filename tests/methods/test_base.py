import numpy as np
import pandas as pd
import pytest

from imbrun import methods
from imbrun.methods.abilities import abilities

SEMI_SUPERVISED = [
    name for name in methods.__all__ if abilities(getattr(methods, name)()).unlabelled
]


@pytest.mark.parametrize("labels", [[-1, 1], [-1.0, 1.0], ["-1", "+1"], [0, -1]], ids=str)
@pytest.mark.parametrize("name", SEMI_SUPERVISED)
def test_a_class_called_minus_one_is_refused_with_the_convention(blobs, name, labels):
    X, y = blobs(20, 10)
    with pytest.raises(ValueError, match=r"-1 means unlabelled.*another label"):
        getattr(methods, name)().fit(X, np.array(labels)[y])


@pytest.mark.parametrize("mark", [-1, -1.0])
@pytest.mark.parametrize("container", [list, np.array, pd.Series, pd.Categorical])
@pytest.mark.parametrize("name", SEMI_SUPERVISED)
def test_minus_one_among_names_is_unlabelled(blobs, name, container, mark):
    X, y = blobs(30, 16, apart=8)
    names = np.array(["oak", "elm"])[y].tolist()
    given = container([mark if row % 2 else label for row, label in enumerate(names)])
    model = getattr(methods, name)().fit(X, given)
    assert model.classes_.tolist() == ["elm", "oak"]
    assert model.score(X, names) > 0.9
