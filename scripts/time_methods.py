"""Time our estimators beside the libraries' on one thread, and print a Markdown table."""

from collections.abc import Callable
from functools import partial
from timeit import repeat
from typing import Any

import imblearn.over_sampling
from sklearn.datasets import make_classification
from sklearn.ensemble import AdaBoostClassifier, RandomForestClassifier
from sklearn.tree import DecisionTreeClassifier
from threadpoolctl import threadpool_limits

from imbrun import methods

SHAPES = [(200, 10), (5_000, 20), (2_000, 200), (50_000, 10)]
PAIRS = {
    "cart": (methods.CART, DecisionTreeClassifier),
    "adaboost": (methods.AdaBoost, AdaBoostClassifier),
    "random_forest": (methods.RandomForest, RandomForestClassifier),
    "smote": (methods.SMOTE, imblearn.over_sampling.SMOTE),
}


def use(estimator: Any, X: Any, y: Any) -> None:
    """Sample the rows, or fit on them and predict a tenth as many."""
    if hasattr(estimator, "fit_resample"):
        estimator.fit_resample(X, y)
    else:
        estimator.fit(X, y).predict(X[::10])


def seconds(task: Callable[[], None]) -> float:
    """The best of three runs, or one run if it is long."""
    [first] = repeat(task, number=1, repeat=1)
    return first if first > 2 else min(first, *repeat(task, number=1, repeat=2))


def main() -> None:
    """A row for each method, a column for each shape of data."""
    print("| Method |", " | ".join(f"{rows:,} × {features}" for rows, features in SHAPES), "|")
    print("|---" * (len(SHAPES) + 1) + "|")
    sets = [
        make_classification(*s, n_informative=5, weights=[0.85], random_state=7) for s in SHAPES
    ]
    for name, pair in PAIRS.items():
        use(pair[0](), *sets[0])  # Compile.
        cells = []
        for X, y in sets:
            ours, theirs = (seconds(partial(use, make(), X, y)) for make in pair)
            cells.append(f"{1000 * ours:,.1f} ms, {theirs / ours:.1f}×")
        print(f"| `{name}` |", " | ".join(cells), "|", flush=True)


if __name__ == "__main__":
    with threadpool_limits(1):
        main()
