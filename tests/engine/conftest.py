import numpy as np
import pytest


@pytest.fixture
def mixed(save, blobs):
    X, y = blobs(90, 40, apart=1.5)
    X[::7, 0] = np.nan
    return save(X, y, colour=np.array(["red", "blue", "green"])[(np.arange(130) % 2 + y) % 3])
