import re
import shutil
import subprocess
from pathlib import Path
from statistics import NormalDist

import numpy as np
import pytest
from sklearn.datasets import load_iris, load_wine

from imbrun.data.load import load
from imbrun.data.spec import DataSpec
from imbrun.methods import C45Classifier
from imbrun.methods.trees.c45 import estimated_errors
from imbrun.methods.trees.grower import LEAF

WEKA = Path("/usr/share/java/weka.jar")
needs_weka = pytest.mark.skipif(
    not (WEKA.exists() and shutil.which("java")), reason="Debian's weka is not installed"
)


def j48(X, y, X_test, *options):
    """The size of J48's tree, and its classes and probabilities for the test rows."""
    header = ["@relation r", *(f"@attribute x{j} numeric" for j in range(X.shape[1]))]
    header += [f"@attribute y {{{','.join(map(str, range(y.max() + 1)))}}}", "@data"]
    for name, rows, labels in (("train", X, y), ("test", X_test, np.zeros(len(X_test), int))):
        lines = [",".join(map(str, [*row, label])) for row, label in zip(rows, labels, strict=True)]
        Path(f"{name}.arff").write_text("\n".join(header + lines).replace("nan", "?"))

    def weka(*arguments):
        command = ["java", "-XX:TieredStopAtLevel=1", "-cp", WEKA, "weka.classifiers.trees.J48"]
        return subprocess.check_output([*command, *arguments, "-T", "test.arff"], text=True)

    size = re.search(r"Size of the tree :\s+(\d+)", weka(*options, "-t", "train.arff", "-d", "m"))
    rows = re.findall(
        r"(?m)^ *\d+ +\d+:\d+ +\d+:(\d+) +\+? *(\S+) *$",
        weka("-l", "m", "-p", "0", "-distribution"),
    )
    shares = [[float(share) for share in text.replace("*", "").split(",")] for _, text in rows]
    return int(size[1]), np.array([int(label) for label, _ in rows]), np.array(shares)


def check_against_j48(name, missing, options=(), **settings):
    data, rng = load(DataSpec(name=name)), np.random.default_rng(0)
    X = np.where(rng.random(data.X.shape) < missing, np.nan, data.X)
    train, test = np.array_split(rng.permutation(len(X))[:3000], [min(len(X) * 2 // 3, 2000)])
    # J48 does not cut between values within 1e-5, as some of glass's are, so it gets a finer unit.
    size, labels, shares = j48(1024 * X[train], data.y[train], 1024 * X[test], *options)
    ours = C45Classifier(**settings).fit(X[train], data.y[train])
    assert len(ours.tree_.feature) == size > 1
    np.testing.assert_allclose(ours.predict_proba(X[test]), shares, atol=5.01e-4)
    np.testing.assert_array_equal(ours.predict(X[test]), labels)


@needs_weka
@pytest.mark.parametrize("missing", [0, 0.2, 0.4])
@pytest.mark.parametrize(
    "name", ["wine", "glass", "dermatology", "ionosphere", "libras", "yeast", "satimage"]
)
def test_equals_j48(name, missing):
    check_against_j48(name, missing)


@needs_weka
@pytest.mark.parametrize(
    ("options", "settings"),
    [
        (["-U"], {"prune": False}),
        (["-S"], {"subtree_raising": False}),
        (["-C", "0.05", "-M", "5"], {"confidence": 0.05, "min_leaf_weight": 5}),
    ],
)
def test_equals_j48_with_its_options(options, settings):
    check_against_j48("yeast", 0.2, options, **settings)


@pytest.mark.parametrize(
    ("source", "splits", "right"),
    [
        (load_iris, [(3, 0.6), (3, 1.7), (2, 4.9), (3, 1.5)], 147),
        (load_wine, [(6, 1.57), (9, 3.8), (12, 720), (9, 3.4)], 176),
    ],
)
def test_the_known_trees_of_j48(source, splits, right):
    X, y = source(return_X_y=True)
    model = C45Classifier().fit(X, y)
    feature, threshold, left, _ = model.tree_

    def preorder(node):
        if feature[node] == LEAF:
            return []
        here = feature[node], round(threshold[node], 5)
        return [here, *preorder(left[node]), *preorder(left[node] + 1)]

    assert preorder(0) == splits
    assert (model.predict(X) == y).sum() == right


@pytest.mark.parametrize(
    ("n", "errors", "extra"),
    [(6, 0, 1.23780), (16, 1, 1.47571), (10, 0.5, 1.35353), (3, 1, 1.04431)],
)
def test_estimated_errors(n, errors, extra):
    found = estimated_errors(
        np.array([n - errors, errors], float), 0.25, NormalDist().inv_cdf(0.75)
    )
    assert found - errors == pytest.approx(extra, abs=1e-5)


def test_rows_that_are_nearly_all_missing_keep_their_whole_weight():
    rng = np.random.default_rng(0)
    y = np.arange(3000) % 2
    X = np.where(rng.random((3000, 60)) < 0.9, np.nan, rng.normal(size=(3000, 60)) + 3 * y[:, None])
    tree = C45Classifier(prune=False).fit(X, y).tree_
    assert len(tree.feature) > 50
    np.testing.assert_allclose(tree.counts[tree.feature == LEAF].sum(axis=0), [1500, 1500])


def test_values_that_differ_only_by_rounding_are_one_value():
    model = C45Classifier().fit([[0.3]] * 9 + [[0.1 + 0.2]] * 9, [0] * 9 + [1] * 9)
    assert model.tree_.feature.tolist() == [LEAF]
    model.fit([[0.3]] * 9 + [[0.4]] * 9, [0] * 9 + [1] * 9)
    assert model.predict([[0.1 + 0.2], [0.3001]]).tolist() == [0, 1]
