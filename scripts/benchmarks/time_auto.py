"""The processor time of `auto` against our forest, and its memory, as the rows grow."""

import time
import tracemalloc
from functools import partial
from typing import Any

from threadpoolctl import threadpool_limits
from timing import Shape, best_seconds, print_header, print_row, synthetic

from imbrun.methods import Auto, RandomForest


def fit_and_predict(classifier: Any, X: Any, y: Any) -> None:
    """As in one of five folds, a quarter as many rows are scored as are learnt."""
    classifier(random_state=0).fit(X, y).predict_proba(X[: len(X) // 4])


def main() -> None:
    """Print a row for each size."""
    for classifier in (Auto, RandomForest):
        fit_and_predict(classifier, *synthetic(Shape(500, 3)))  # This compiles the kernels.
    print_header("Rows × features", "Classes", "`auto`", "Forest", "Ratio", "Memory of `auto`")
    sizes = [(Shape(n_rows, 30), 2) for n_rows in (500, 2_000, 10_000, 50_000, 285_000)]
    sizes += [(Shape(500, 8), 2), (Shape(10_000, 8), 2), (Shape(500, 500), 2)]
    sizes += [(Shape(500, 30), 3), (Shape(10_000, 30), 3), (Shape(10_000, 30), 10)]
    for shape, n_classes in sizes:
        X, y = synthetic(shape, n_classes)
        ours, forest = (
            best_seconds(partial(fit_and_predict, classifier, X, y), time.process_time)
            for classifier in (Auto, RandomForest)
        )
        tracemalloc.start()
        fit_and_predict(Auto, X, y)
        megabytes = tracemalloc.get_traced_memory()[1] / 1e6
        tracemalloc.stop()
        times = f"{ours:.3g} s", f"{forest:.3g} s", f"{ours / forest:.1f}"
        print_row(str(shape), str(n_classes), *times, f"{megabytes:,.0f} MB")


if __name__ == "__main__":
    with threadpool_limits(1):
        main()
