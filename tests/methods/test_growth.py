"""No method holds all pairs of rows or of features, whatever it declares of its time."""

import tracemalloc

import numpy as np
import pytest
from scipy.spatial.distance import pdist
from sklearn.base import clone

from imbrun.errors import InputError
from imbrun.methods import MWMOTE, SMOTE
from imbrun.methods.abilities import abilities
from imbrun.methods.growth import cost_of_fit, quadratic_in, speed_up
from imbrun.methods.registry import REGISTRY
from imbrun.study.method import Step

#: Either table takes under 1 MB. The pairs of the smaller class, or of the features, take 40 MB.
TALL, WIDE = (6600, 3), (24, 3200)
MOST_BYTES = 35e6
#: Fewer rounds take less time, and a cache is as large as it is told to be.
BRIEF = {"n_estimators": 2, "max_iter": 2, "max_rounds": 2, "cache_size": 1}
EXCEPTIONS = {
    ("iterative", WIDE): "its model is a weight for each pair of features",
    **{
        (name, TALL): "the kernel cache of its SVM grows to 200 MB, and no further"
        for name in ("evidence_svm", "dovo", "decoc")
    },
}
METHODS = [(role, name) for role, by_name in REGISTRY.items() for name in by_name]


def use(estimator, role, shape):
    rng, able = np.random.default_rng(0), abilities(estimator)
    y = (np.arange(shape[0]) > 0.52 * shape[0]).astype(int)
    X = (rng.random(shape) + 0.8 * y[:, None]) / 1.8
    if role == "imputer" or able.repairs:
        X[rng.random(shape) < 0.1] = np.nan
    if able.unlabelled:
        y[1::2] = -1
    fitted = clone(estimator).fit(X, y)
    for call in ("predict", "transform"):
        if hasattr(fitted, call):
            getattr(fitted, call)(X)


def peak_bytes(estimator, role, shape):
    use(estimator, role, (60, 3))  # Imports and compiles.
    tracemalloc.start()
    try:
        use(estimator, role, shape)
        return tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("shape", [TALL, WIDE], ids=["tall", "wide"])
@pytest.mark.parametrize(("role", "name"), METHODS)
def test_memory_is_far_from_quadratic(role, name, shape):
    if REGISTRY[role][name].library:
        pytest.skip("tracemalloc does not see that library's memory")
    if (name, shape) in EXCEPTIONS:
        pytest.skip(EXCEPTIONS[name, shape])
    estimator = Step(role, name).build(seed=0)
    estimator.set_params(**{key: BRIEF[key] for key in BRIEF.keys() & estimator.get_params()})
    assert peak_bytes(estimator, role, shape) < MOST_BYTES


class HoldsPairs(SMOTE):
    def _resample(self, X, y):
        pdist(max(X[y == 1], X.T, key=len))
        return X, y


@pytest.mark.parametrize("shape", [TALL, WIDE])
def test_a_method_that_holds_the_pairs_is_caught(shape):
    assert peak_bytes(HoldsPairs(), "sampler", shape) > MOST_BYTES


def test_the_cost_is_the_highest_that_the_declaration_gives():
    slow = type("Slow", (), {"quadratic_in": {"rows": 1000, "classes": 10}})
    sizes = {"rows": 5000, "features": 60, "classes": 2}
    assert cost_of_fit(slow, sizes) == (60 * 25 * 2, "rows")
    assert cost_of_fit(slow, sizes | {"classes": 100}) == (60 * 100, "classes")
    assert cost_of_fit(object, sizes) is None


@pytest.mark.parametrize("declared", ["rows", ("rows",), {"row": 5}, {"rows": 0}, {"rows": "9"}])
def test_a_wrong_declaration_is_refused_with_an_example(declared):
    with pytest.raises(InputError, match=r"Slow\.quadratic_in is .* such as \{'rows': 50000\}"):
        quadratic_in(type("Slow", (), {"quadratic_in": declared}))


def test_only_a_neighbour_search_gains_from_correlated_features():
    rng = np.random.default_rng(0)
    independent = rng.normal(size=(2000, 30))
    correlated = independent[:, :4] @ rng.normal(size=(4, 30))
    for X in (independent, correlated):
        X[:, 0], X[:, 1], X[::3, 2], X[:, 3] = 7, np.nan, np.nan, 1e6 * X[:, 3]
    assert speed_up(SMOTE, correlated) > 1
    assert speed_up(SMOTE, independent) == speed_up(MWMOTE, correlated) == 1
