"""The script that imbrun replaces: a study on scikit-learn, imbalanced-learn and joblib alone.

It takes the configs that `bench.py` writes, so that both sides run the same models with the same
settings. Folds run on all cores, and each imputation and sample is computed once a fold.
"""

import json
import sys
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from imblearn.metrics import geometric_mean_score
from imblearn.over_sampling import ADASYN, SMOTE, BorderlineSMOTE
from imblearn.under_sampling import RandomUnderSampler
from joblib import Parallel, delayed
from sklearn.ensemble import AdaBoostClassifier, GradientBoostingClassifier, RandomForestClassifier
from sklearn.impute import KNNImputer
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import f1_score, matthews_corrcoef
from sklearn.model_selection import RepeatedStratifiedKFold, StratifiedShuffleSplit
from sklearn.neighbors import KNeighborsClassifier
from sklearn.preprocessing import MinMaxScaler
from sklearn.svm import SVC
from sklearn.tree import DecisionTreeClassifier

CLASSIFIERS = {
    "cart": DecisionTreeClassifier,
    "adaboost": AdaBoostClassifier,
    "random_forest": RandomForestClassifier,
    "gradient_boosting": GradientBoostingClassifier,
    "knn": lambda random_state: KNeighborsClassifier(),
    "svm": SVC,
    "logistic_regression": LogisticRegression,
}
#: Each takes the number of neighbours and a seed.
SAMPLERS = {
    "smote": lambda k, seed: SMOTE(k_neighbors=k, random_state=seed),
    "borderline_smote": lambda k, seed: BorderlineSMOTE(k_neighbors=k, random_state=seed),
    "adasyn": lambda k, seed: ADASYN(n_neighbors=k, random_state=seed),
    "random_under": lambda k, seed: RandomUnderSampler(random_state=seed),
}


def run_fold(config: dict[str, Any], X: Any, y: Any, train: Any, test: Any, seed: int) -> list[Any]:
    """The scores of every method on one split of one data set."""
    rng = np.random.default_rng(seed)
    X = np.where(rng.random(X.shape) < config["missing_rate"], np.nan, X)
    scaler = MinMaxScaler().fit(X[train])
    X_train, X_test = scaler.transform(X[train]), scaler.transform(X[test])
    if config["imputer"] == "knn":
        imputer = KNNImputer()
        X_train, X_test = imputer.fit_transform(X_train), imputer.transform(X_test)

    classes = [rng.permutation(np.flatnonzero(y[train] == label)) for label in np.unique(y)]
    average, lines = "binary" if len(classes) == 2 else "macro", []
    for ratio in config["label_ratio"]:
        shown = [rows[: max(2, int(ratio * len(rows) + 0.5))] for rows in classes]
        labelled = np.concatenate(shown)
        for sampler in config["sampler"]:
            rows = X_train[labelled], y[train][labelled]
            if sampler != "none":
                k = min(5, min(map(len, shown)) - 1)
                rows = SAMPLERS[sampler](k, seed).fit_resample(*rows)
            for name in config["classifier"]:
                predicted = CLASSIFIERS[name](random_state=seed).fit(*rows).predict(X_test)
                scores = {
                    "f_value": f1_score(y[test], predicted, average=average),
                    "g_mean": geometric_mean_score(y[test], predicted),
                    "mcc": matthews_corrcoef(y[test], predicted),
                }
                steps = [step for step in (config["imputer"], sampler, name) if step != "none"]
                lines += [(ratio, "+".join(steps), *score) for score in scores.items()]
    return lines


def main(config_path: str, out: str) -> None:
    """Write the mean and the standard deviation of each cell to `out/summary.csv`."""
    config = json.loads(Path(config_path).read_text())
    protocol, tables = config["protocol"], []
    if protocol["kind"] == "holdout":
        splits = StratifiedShuffleSplit(protocol["repeats"], test_size=0.5, random_state=0)
    else:
        splits = RepeatedStratifiedKFold(
            n_splits=protocol["folds"], n_repeats=protocol["repeats"], random_state=0
        )
    for path in config["dataset"]:
        frame = pd.read_csv(path)
        y, X = frame.pop("class").to_numpy(), frame.to_numpy(float)
        folds = Parallel(n_jobs=-1)(
            delayed(run_fold)(config, X, y, train, test, seed)
            for seed, (train, test) in enumerate(splits.split(X, y))
        )
        columns = ["label_ratio", "method", "metric", "score"]
        table = pd.DataFrame([line for lines in folds for line in lines], columns=columns)
        tables.append(table.assign(dataset=Path(path).stem))
    cells = pd.concat(tables).groupby(["dataset", "label_ratio", "method", "metric"])["score"]
    Path(out).mkdir()
    cells.agg(["mean", "std"]).to_csv(Path(out, "summary.csv"))


if __name__ == "__main__":
    main(*sys.argv[1:])
