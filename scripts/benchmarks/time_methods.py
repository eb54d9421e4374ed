"""Time every registered method on one thread, beside the library's version where there is one.

A cell has our processor time, and how many times as fast as the library's version that is.
The second is left out where the library's passes the time limit.
"""

import multiprocessing
import signal
import time
import warnings
from collections.abc import Callable
from functools import cache, partial
from typing import Any

import numpy as np
from imblearn import combine, over_sampling, under_sampling
from imblearn import ensemble as balanced
from lightgbm import LGBMClassifier
from sklearn import ensemble, impute, neighbors, semi_supervised
from sklearn.base import clone
from sklearn.experimental import enable_iterative_imputer  # noqa: F401
from sklearn.linear_model import LogisticRegression
from sklearn.neural_network import MLPClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC
from sklearn.tree import DecisionTreeClassifier
from threadpoolctl import threadpool_limits
from timing import Shape, best_seconds, print_header, print_row, read_options, synthetic, time_text
from xgboost import XGBClassifier

from imbrun.methods.abilities import abilities
from imbrun.methods.registry import REGISTRY, Role
from imbrun.study.method import Step

LIBRARY = {
    "imputer": {"knn": impute.KNNImputer(), "iterative": impute.IterativeImputer()},
    "sampler": {
        "random_over": over_sampling.RandomOverSampler(),
        "random_under": under_sampling.RandomUnderSampler(),
        "near_miss": under_sampling.NearMiss(),
        "smote": over_sampling.SMOTE(),
        "borderline_smote": over_sampling.BorderlineSMOTE(),
        "adasyn": over_sampling.ADASYN(),
        "kmeans_smote": over_sampling.KMeansSMOTE(),
        "smote_enn": combine.SMOTEENN(),
        "smote_tomek": combine.SMOTETomek(),
    },
    "semi_supervised": {
        "self_training": semi_supervised.SelfTrainingClassifier(
            LogisticRegression(), threshold=0.0, max_iter=1
        )
    },
    "classifier": {
        "cart": DecisionTreeClassifier(),
        "knn": neighbors.KNeighborsClassifier(),
        "svm": SVC(),
        "mlp": make_pipeline(StandardScaler(), MLPClassifier(random_state=0)),
        "adaboost": ensemble.AdaBoostClassifier(),
        "samme": ensemble.AdaBoostClassifier(
            DecisionTreeClassifier(min_samples_split=10), n_estimators=20
        ),
        "random_forest": ensemble.RandomForestClassifier(),
        "extra_trees": ensemble.ExtraTreesClassifier(),
        "gradient_boosting": ensemble.GradientBoostingClassifier(),
        "lightgbm": LGBMClassifier(n_jobs=1, verbose=-1),
        "xgboost": XGBClassifier(n_jobs=1),
        "easy_ensemble": balanced.EasyEnsembleClassifier(),
        "balanced_random_forest": balanced.BalancedRandomForestClassifier(),
        "rusboost": balanced.RUSBoostClassifier(DecisionTreeClassifier(), learning_rate=0.1),
        # Its default graph would take 20 GB for 50,000 rows.
        "label_spreading": semi_supervised.LabelSpreading("knn"),
    },
}
#: These, and the methods of the folder `multiclass`, would have little to do with two classes.
MULTI_CLASS = ("adaboost_m1", "samme", "adac2_m1", "adaboost_nc", "piboost", "mc_hddt")
MANY_CLASSES = 5
LIMIT_SECONDS = 5
MANY_ROWS = 5000
TOY = Shape(200, 4)
#: The number of classes, and whether values and labels are missing.
Kind = tuple[int, bool, bool]


@cache
def problem(shape: Shape, n_classes: int, missing: bool, unlabelled: bool) -> tuple[Any, Any]:
    """Rows and labels, perhaps with 20% of the values or 80% of the labels missing."""
    X, y = synthetic(shape, n_classes)
    if missing:
        X[np.random.default_rng(0).random(shape) < 0.2] = np.nan
    if unlabelled:
        y[np.arange(len(y)) % 5 > 0] = -1
    return X, y


def use(estimator: Any, X: Any, y: Any) -> None:
    """Sample or transform the rows, or fit on them and predict a tenth as many."""
    if hasattr(estimator, "fit_resample"):
        estimator.fit_resample(X, y)
    elif hasattr(estimator, "predict"):
        estimator.fit(X, y).predict(X[: len(X) // 10])
    else:
        estimator.fit_transform(X)


def in_child(measure: Callable[[], Any], limit: float) -> Any:
    """What `measure` gives in a process of its own, or None after an error or `limit` seconds."""

    def run() -> None:
        # This counts processor time, and then kills. It makes the process's clock coarse, but not
        # the thread's.
        signal.setitimer(signal.ITIMER_PROF, limit)
        answers.put(measure())

    fork = multiprocessing.get_context("fork")
    answers = fork.SimpleQueue()
    child = fork.Process(target=run)
    child.start()
    child.join()
    return None if answers.empty() else answers.get()


def seconds_by_shape(estimator: Any, shapes: list[Shape], kind: Kind) -> list[float | None]:
    """The time of one use at each shape, or None where it would pass the limit or fails."""
    use(clone(estimator), *problem(TOY, *kind))  # Loads the kernels, which the children inherit.
    found: dict[Shape, float | None] = {}
    for shape in shapes:
        if any(rules_out(shape, *earlier) for earlier in found.items()):
            found[shape] = None
            continue
        task = partial(use, estimator, *problem(shape, *kind))
        found[shape] = in_child(partial(best_seconds, task, time.thread_time, 0.2), LIMIT_SECONDS)
    return [found[shape] for shape in shapes]


def rules_out(shape: Shape, earlier: Shape, seconds: float | None) -> bool:
    """Whether the time on a smaller table shows that this one would pass the limit."""
    if earlier.rows > shape.rows or earlier.features > shape.features:
        return False
    # On a few rows most of the time is fixed, and tells nothing about many.
    growth = shape.rows / earlier.rows if earlier.rows >= MANY_ROWS else 1
    return seconds is None or seconds * growth > 1.5 * LIMIT_SECONDS


def kind_of_problem(role: Role, estimator: Any, n_classes: int) -> Kind:
    """What `problem` needs beside a shape, for data that this method is meant for."""
    able = abilities(estimator)
    return n_classes, role == "imputer" or able.repairs, able.unlabelled


def time_method(role: Role, name: str, shapes: list[Shape]) -> None:
    """Print the row of a method with its default parameters, on data that it is meant for."""
    ours = Step(role, name).build(seed=0)
    library = LIBRARY.get(role, {}).get(name)
    if getattr(library, "random_state", 0) is None:
        library.random_state = 0
    is_multi_class = name in MULTI_CLASS or ".multiclass." in REGISTRY[role][name].module
    n_classes = MANY_CLASSES if is_multi_class else 2
    kind = kind_of_problem(role, ours, n_classes)
    our_times = seconds_by_shape(ours, shapes, kind)
    their_times = [None] * len(shapes)
    if library is not None:
        their_times = seconds_by_shape(library, shapes, kind)
    cells = [
        "–" if seconds is None else time_text(seconds, theirs)
        for seconds, theirs in zip(our_times, their_times, strict=True)
    ]
    print_row(f"`{name}`", role, n_classes, *cells)


def main() -> None:
    """Print a Markdown table."""
    all_names = dict.fromkeys(name for registered in REGISTRY.values() for name in registered)
    names, shapes = read_options(__doc__, all_names, "500x10 5000x10 5000x100 50000x10")
    warnings.simplefilter("ignore")
    print(f"A dash means over {LIMIT_SECONDS} s, or an error that is shown above its row.\n")
    print_header("Method", "Role", "Classes", *shapes)
    with threadpool_limits(1):
        for role, registered in REGISTRY.items():
            for name in names:
                if name in registered:
                    time_method(role, name, shapes)


if __name__ == "__main__":
    main()
