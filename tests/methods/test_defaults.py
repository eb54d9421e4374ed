"""Every method made for imbalance works as it comes."""

import numpy as np
import pytest
from imblearn.pipeline import make_pipeline
from threadpoolctl import threadpool_limits

from imbrun.methods import KNN
from imbrun.methods.abilities import abilities
from imbrun.methods.registry import REGISTRY

#: These make no claim about imbalance, and have the defaults of their sources.
PLAIN = {
    "cart",
    "c45",
    "knn",
    "svm",
    "lda",
    "logistic_regression",
    "naive_bayes",
    "mlp",
    "adaboost",
    "random_forest",
    "extra_trees",
    "gradient_boosting",
    "lightgbm",
    "xgboost",
    "label_spreading",
    "s3vm",
}
CLASSIFIERS = [name for name in REGISTRY["classifier"] if name not in PLAIN]
#: They cross-validate a pool for each task, which takes too long for more classes.
MOST_CLASSES = {"dovo": 15, "decoc": 15}


@pytest.fixture(autouse=True, scope="module")
def _one_thread():
    """As in a trial. More threads only slow these small problems down."""
    with threadpool_limits(1):
        yield


def build(role, name):
    method = REGISTRY[role][name].load()()
    return method.set_params(random_state=0) if hasattr(method, "random_state") else method


def far_apart(sizes):
    """Training rows and labels, and as many test rows for each class."""
    rng, classes = np.random.default_rng(0), np.arange(len(sizes))
    # In each feature the classes come in another order, 20 standard deviations apart.
    centres = 20.0 * np.column_stack([rng.permutation(classes) for _ in range(4)])
    y, truth = classes.repeat(sizes), classes.repeat(max(5, 200 // len(sizes)))
    X, rows = (rng.normal(centres[labels]) for labels in (y, truth))
    return X, y, rows, truth


def imbalanced(n_classes):
    return far_apart(np.geomspace(40, 8, n_classes).astype(int))


@pytest.mark.parametrize("n_classes", [2, 10, 100])
@pytest.mark.parametrize("name", CLASSIFIERS)
def test_a_classifier_tells_classes_far_apart(name, n_classes):
    model = build("classifier", name)
    most = MOST_CLASSES.get(name, 100) if abilities(model).multi_class else 2
    X, y, rows, truth = imbalanced(min(n_classes, most))
    if abilities(model).unlabelled:
        y[::4] = -1
    assert model.fit(X, y).score(rows, truth) > 0.85


@pytest.mark.parametrize("n_classes", [2, 10, 100])
@pytest.mark.parametrize("name", REGISTRY["sampler"])
def test_a_sampler_leaves_classes_far_apart(name, n_classes):
    X, y, rows, truth = imbalanced(n_classes)
    model = make_pipeline(build("sampler", name), KNN())
    assert model.fit(X, y).score(rows, truth) > 0.85


@pytest.mark.parametrize("sizes", [(6, 2), (40, 4, 3, 2)], ids=str)
@pytest.mark.parametrize(
    "name", [name for name in CLASSIFIERS if not abilities(build("classifier", name)).unlabelled]
)
def test_a_class_of_a_few_rows_that_lies_apart_is_not_lost(name, sizes):
    model = build("classifier", name)
    X, y, _, _ = far_apart(sizes if abilities(model).multi_class else sizes[:2])
    assert set(model.fit(X, y).predict(X)) == set(y)


@pytest.mark.parametrize(
    ("name", "settings"),
    [
        ("fuzzy_imb_ecoc", {"dataset": "haberman"}),
        ("easy_ensemble", {"dataset": "dermatology"}),
        ("balance_cascade", {"dataset": "dermatology"}),
        ("rusboost", {"dataset": "glass"}),
        ("cosnet", {"dataset": {"name": "yeast", "positive": "ME3"}, "label_ratio": "15%"}),
    ],
)
def test_on_ordinary_data_a_default_is_not_far_below_one_tree(study, name, settings):
    summary = study(classifier=[name, "cart"], metrics="g_mean", **settings)
    ours, tree = summary["mean"]
    assert ours > tree - 0.1
