"""Time every registered method on one thread, beside the library's version where there is one."""

import time
import warnings
from collections.abc import Callable
from contextlib import suppress
from functools import cache, partial
from typing import Any

import numpy as np
from imblearn import combine, over_sampling, under_sampling
from imblearn import ensemble as balanced
from joblib import cpu_count
from sklearn import ensemble, impute, neighbors, semi_supervised
from sklearn.base import clone
from sklearn.linear_model import LogisticRegression
from sklearn.neural_network import MLPClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.tree import DecisionTreeClassifier
from threadpoolctl import threadpool_limits
from timing import Case, Shape, chosen, measure, read_options, synthetic
from timing_tables import print_tables

from imbrun.methods.abilities import abilities
from imbrun.methods.registry import REGISTRY, Role
from imbrun.study.method import Step

LIBRARY = {
    "imputer": {"knn": impute.KNNImputer()},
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
        "mlp": make_pipeline(StandardScaler(), MLPClassifier(random_state=0)),
        "adaboost": ensemble.AdaBoostClassifier(),
        "samme": ensemble.AdaBoostClassifier(
            DecisionTreeClassifier(min_samples_split=10), n_estimators=20
        ),
        "random_forest": ensemble.RandomForestClassifier(),
        "gradient_boosting": ensemble.GradientBoostingClassifier(),
        "easy_ensemble": balanced.EasyEnsembleClassifier(),
        "balanced_random_forest": balanced.BalancedRandomForestClassifier(),
        "rusboost": balanced.RUSBoostClassifier(DecisionTreeClassifier(), learning_rate=0.1),
        # Its default graph would take 20 GB for 50,000 rows.
        "label_spreading": semi_supervised.LabelSpreading("knn"),
    },
}
#: These, and the methods of the folder `multiclass`, would have little to do with two classes.
MULTI_CLASS = ("adaboost_m1", "samme", "adac2_m1", "adaboost_nc", "piboost", "mc_hddt")
MANY = 5
TOY = Shape(200, 4)


@cache
def problem(shape: Shape, n_classes: int, holes: bool, hidden: bool) -> tuple[Any, Any]:
    """Rows and labels, perhaps with 20% of the cells or 80% of the labels missing."""
    X, y = synthetic(shape, n_classes)
    if holes:
        X[np.random.default_rng(0).random(shape) < 0.2] = np.nan
    if hidden:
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


def task(estimator: Any, data: Callable[[Shape], Any], shape: Shape) -> Callable[[], None]:
    """One use of a seeded copy of `estimator`."""
    estimator = clone(estimator)
    if getattr(estimator, "random_state", 0) is None:
        estimator.random_state = 0
    return partial(use, estimator, *data(shape))


def case(role: Role, name: str) -> tuple[Case, Callable[[Shape], Any]]:
    """A method with its default parameters, and the source of the data that it is meant for."""
    ours, library = Step(role, name).build(seed=0), LIBRARY.get(role, {}).get(name)
    able = abilities(ours)
    many = name in MULTI_CLASS or ".multiclass." in REGISTRY[role][name].module
    data = partial(
        problem,
        n_classes=MANY if many else 2,
        holes=role == "imputer" or able.repairs,
        hidden=able.unlabelled,
    )
    label = f"{name} ({MANY} classes)" if many else name
    if role != "classifier" and sum(name in entries for entries in REGISTRY.values()) > 1:
        label = f"{name} ({role})"
    theirs = None if library is None else partial(task, library, data)
    return Case(label, partial(task, ours, data), theirs, fixed=0.5), data


def main() -> None:
    """Measure and print."""
    options = read_options(__doc__, limit=10, budget=170, jobs=cpu_count())
    sources = dict(case(role, name) for role, entries in REGISTRY.items() for name in entries)
    cases = chosen(list(sources), options.names)
    warnings.simplefilter("ignore")
    with threadpool_limits(1):
        # The children inherit the kernels and the data, so that neither is measured.
        for each in cases:
            with suppress(Exception):  # The child will meet it again, and report it.
                each.ours(TOY)()
            for rows in options.rows:
                for features in options.features:
                    sources[each](Shape(rows, features))
        lines = measure(cases, options, clock=time.process_time)
    memory = "What a method adds to the peak of a process that holds its input. About 5 MB is code."
    print_tables("Methods", lines, options.rows, memory)


if __name__ == "__main__":
    main()
