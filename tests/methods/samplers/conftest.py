import numpy as np
import pytest


@pytest.fixture
def pairs():
    """The rows that a SMOTE variant would join for class 1, counted within the class."""

    def draw(sampler, X, y, n_new):
        sampler.fit(X, y).fallbacks_.clear()
        return sampler._pairs(X, y, 1, n_new, np.random.default_rng(0))

    return draw
