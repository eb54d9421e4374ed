"""Time the heaviest steps of the papers' studies, at their real sizes and on one thread."""

import sys
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import sklearn.impute
from sklearn.preprocessing import minmax_scale
from sklearn.tree import DecisionTreeClassifier
from threadpoolctl import threadpool_limits
from timing import best_seconds, cost_of

from imbrun import methods
from imbrun.data.load import load
from imbrun.data.spec import DataSpec


def satimage_lines() -> None:
    """C4.5 on satimage, and k-NN imputation of nine tenths of it with 20% missing values."""
    data, rng = load(DataSpec(name="satimage")), np.random.default_rng(0)
    X = minmax_scale(data.X)
    trees = methods.C45Classifier(), DecisionTreeClassifier(criterion="entropy")
    incomplete = rng.permutation(np.where(rng.random(X.shape) < 0.2, np.nan, X))[: len(X) * 9 // 10]
    imputers = methods.KNNImputer(), sklearn.impute.KNNImputer()
    for name, tasks in {
        "`c45` beside the entropy tree": [partial(tree.fit, X, data.y) for tree in trees],
        "`knn` beside KNNImputer": [
            partial(imputer.fit_transform, incomplete) for imputer in imputers
        ],
    }.items():
        tasks[0]()  # Compile.
        ours, theirs = map(best_seconds, tasks)
        print(f"{name}: {1000 * ours:.0f} ms, {theirs / ours:.1f}×")


def protein_sized() -> tuple[Any, Any]:
    """134,995 negatives of 180 features and 9,549 positives, the size of PDNA-543."""
    y = np.repeat([0, 1], [134_995, 9_549])
    X = np.random.default_rng(0).random((len(y), 180))
    X[y == 1, :20] += 0.2
    return X, y


def relabelling_lines() -> None:
    """4,774 picks among the negatives, as at a ratio of 50%."""
    X, y = protein_sized()
    methods.MMPCC().fit(X[::100], y[::100])  # Compile.
    product = best_seconds(lambda: X[:134_995] @ X[0])
    print(f"4,774 matrix-vector products: {4774 * product:.1f} s")
    for sampler in (methods.MAXR(), methods.MMPCC(redundancy="negatives"), methods.MMPCC()):
        print(f"{sampler}: {best_seconds(partial(sampler.fit_resample, X, y)):.1f} s")


def relabelling_memory() -> None:
    """The same picks in a process of their own."""
    code = "from time_paper_tasks import *; methods.MMPCC().fit_resample(*protein_sized())"
    cost = cost_of(sys.executable, "-c", code, folder=Path(__file__).parent, OMP_NUM_THREADS="1")
    print(f"Peak memory of MMPCC(): {cost.megabytes:.0f} MB")


if __name__ == "__main__":
    with threadpool_limits(1):
        satimage_lines()
        relabelling_lines()
    relabelling_memory()
