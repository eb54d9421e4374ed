"""Time the heaviest steps of the papers' studies, at their real sizes and on one thread."""

import resource
from collections.abc import Callable
from functools import partial
from timeit import repeat

import numpy as np
import sklearn.impute
from sklearn.preprocessing import minmax_scale
from sklearn.tree import DecisionTreeClassifier
from threadpoolctl import threadpool_limits

from imbrun import methods
from imbrun.data.load import load
from imbrun.data.spec import DataSpec


def seconds(task: Callable[[], object]) -> float:
    """The best of three runs, or one run if it is long."""
    [first] = repeat(task, number=1, repeat=1)
    return first if first > 2 else min(first, *repeat(task, number=1, repeat=2))


def satimage_lines() -> None:
    """C4.5 on all of satimage, and k-NN imputation of nine tenths of it with 20% holes."""
    data, rng = load(DataSpec(name="satimage")), np.random.default_rng(0)
    X = minmax_scale(data.X)
    trees = methods.C45Classifier(), DecisionTreeClassifier(criterion="entropy")
    holed = rng.permutation(np.where(rng.random(X.shape) < 0.2, np.nan, X))[: len(X) * 9 // 10]
    imputers = methods.KNNImputer(), sklearn.impute.KNNImputer()
    for name, tasks in {
        "`c45` beside the entropy tree": [partial(tree.fit, X, data.y) for tree in trees],
        "`knn` beside KNNImputer": [partial(imputer.fit_transform, holed) for imputer in imputers],
    }.items():
        tasks[0]()  # Compile.
        ours, theirs = map(seconds, tasks)
        print(f"{name}: {1000 * ours:.0f} ms, {theirs / ours:.1f}×")


def relabelling_lines() -> None:
    """4,774 picks among 134,995 negatives of 180 features, the size of PDNA-543 at 50%."""
    y = np.repeat([0, 1], [134_995, 9_549])
    X = np.random.default_rng(0).random((len(y), 180))
    X[y == 1, :20] += 0.2
    methods.MMPCC().fit(X[::100], y[::100])  # Compile.
    product = seconds(lambda: X[:134_995] @ X[0])
    print(f"4,774 matrix-vector products: {4774 * product:.1f} s")
    for sampler in (methods.MAXR(), methods.MMPCC(redundancy="negatives"), methods.MMPCC()):
        print(f"{sampler}: {seconds(partial(sampler.fit_resample, X, y)):.1f} s")
    print(
        f"Peak memory: {resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024:.0f} MB on Linux"
    )


if __name__ == "__main__":
    with threadpool_limits(1):
        relabelling_lines()  # First, so that the peak memory is its own.
        satimage_lines()
