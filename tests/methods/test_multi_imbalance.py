"""The 18 methods of the Multi_Imbalance toolbox, on its own folds and on awkward classes."""

from functools import partial

import numpy as np
import pandas as pd
import pytest
import yaml
from sklearn.metrics import recall_score

from imbrun.methods.base import class_scores
from imbrun.methods.registry import REGISTRY
from imbrun.study.plan import make_plan

#: Accuracy and G-mean on wine, then on thyroid. The Hellinger methods' are the printed ones, and
#: FuzzyImb's are those that the toolbox would give if test rows did not widen its ranges.
EXACT = {
    "mc_hddt": [0.9270, 0.9254, 0.9722, 0.8621],
    "hddt_ova": [0.9324, 0.9246, 0.9722, 0.7606],
    "hddt_ecoc": [0.9324, 0.9246, 0.9750, 0.7765],
    "fuzzy_imb_ecoc": [0.8316, 0.8327, 0.6792, 0.4598],
}
PRINTED_NAMES = {
    "adaboost_m1": "AdaBoost.M1",
    "samme": "SAMME",
    "adac2_m1": "AdaC2.M1",
    "adaboost_nc": "AdaBoost.NC",
    "piboost": "PIBoost",
    "imecoc_sparse": "imECOC+sparse",
    "imecoc_dense": "imECOC+dense",
    "imecoc_ova": "imECOC+OVA",
    "dovo": "DOVO",
    "decoc": "DECOC",
    "multi_im_ova": "Multi-IM+OVA",
    "multi_im_ovo": "Multi-IM+OVO",
    "multi_im_oaho": "Multi-IM+OAHO",
    "multi_im_ao": "Multi-IM+A&O",
}
NAMES = [*EXACT, *PRINTED_NAMES]


def build(name, seed=0, **params):
    model = REGISTRY["classifier"][name].load()(**params)
    return model.set_params(random_state=seed) if hasattr(model, "random_state") else model


def as_in_the_paper(root, name, seed=0):
    config = yaml.safe_load((root / "configs/papers/multi_imbalance.yaml").read_text())
    steps = [method["classifier"] for method in config["methods"].values()]
    step = next((s for s in steps if isinstance(s, dict) and s["name"] == name), {"name": name})
    if "estimator" in step:
        step["estimator"] = build(**step["estimator"])
    return build(seed=seed, **step)


def on_their_folds(model, path):
    table = np.loadtxt(path, delimiter=",", skiprows=1)
    X, y, folds, scores = table[:, :-2], table[:, -2], table[:, -1], []
    for held in (folds == fold for fold in set(folds)):
        predicted = model.fit(X[~held], y[~held]).predict(X[held])
        recalls = recall_score(y[held], predicted, average=None)
        scores.append([np.mean(predicted == y[held]), recalls.prod() ** (1 / len(recalls))])
    return np.mean(scores, axis=0)


@pytest.mark.parametrize("name", EXACT)
def test_methods_without_chance_give_known_scores(root, shared, name):
    paths = [shared / f"data/multi_imbalance/{data}.csv" for data in ("wine", "thyroid")]
    scores = [on_their_folds(as_in_the_paper(root, name), path) for path in paths]
    assert np.ravel(scores) == pytest.approx(EXACT[name], abs=5e-5)


@pytest.mark.parametrize("data", ["wine", "thyroid"])
@pytest.mark.parametrize("name", [*PRINTED_NAMES, "cart"])
def test_the_others_are_not_far_below_the_printed_scores(root, shared, name, data):
    printed = pd.read_csv(shared / "published/multi_imbalance.csv", index_col=[1, 2, 3]).value
    floor = [
        printed[data, PRINTED_NAMES.get(name, "CART"), metric] - tolerance
        for metric, tolerance in [("accuracy", 0.04), ("g_mean", 0.06)]
    ]
    path = shared / f"data/multi_imbalance/{data}.csv"
    seeds = range(1 if name in ("dovo", "decoc") else 5)  # These two take seconds a seed.
    # With the toolbox's shared row weights, PIBoost is 0.042 below on wine.
    make = build if name == "piboost" else partial(as_in_the_paper, root)
    models = [make(name, seed) for seed in seeds]
    scores = np.mean([on_their_folds(model, path) for model in models], axis=0)
    assert (scores >= floor).all()


@pytest.mark.parametrize("sizes", [(40, 15), (40, 15, 2), (40, 15, 1)], ids=str)
@pytest.mark.parametrize("name", NAMES)
def test_named_classes_however_small_are_predicted_by_their_scores(blobs, name, sizes):
    X, y = blobs(*sizes, apart=4)
    labels = np.array(["oak", "elm", "yew"])[y]
    model = build(name).fit(X, labels)
    predicted = model.predict(X)
    assert predicted.tolist() == model.classes_[class_scores(model, X).argmax(axis=1)].tolist()
    # A method may give a class of one or two rows some of its neighbour's.
    assert min(recall_score(labels, predicted, labels=["oak", "elm"], average=None)) > 0.5


@pytest.mark.parametrize("base", ["svm", "c45", "logistic_regression"])
@pytest.mark.parametrize("name", ["adaboost", "adaboost_m1", "samme", "piboost"])
def test_a_boosted_classifier_that_counts_weight_as_rows_still_learns(study, name, base):
    classifier = {"name": name, "estimator": base, "n_estimators": 3}
    assert study(dataset="wine", classifier=classifier, metrics="g_mean")["mean"][0] > 0.8


@pytest.mark.parametrize("name", NAMES)
def test_fifteen_classes(name):
    libras = make_plan({"dataset": "libras", "classifier": "cart"}).datasets["libras"]
    X, y = libras.X[:, ::5], libras.y
    model = build(name, **({"pool": ["svm", "knn3"]} if name in ("dovo", "decoc") else {}))
    assert model.fit(X[::2], y[::2]).score(X[1::2], y[1::2]) > 4 / 15
