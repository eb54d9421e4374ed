"""The common checks of scikit-learn and imbalanced-learn, over every registered method."""

import numpy as np
import pytest
from imblearn.base import BaseSampler
from imblearn.pipeline import make_pipeline
from imblearn.utils.estimator_checks import estimator_checks_generator as sampler_checks
from sklearn.model_selection import cross_val_score
from sklearn.utils.estimator_checks import estimator_checks_generator

from imbrun import methods
from imbrun.methods.abilities import abilities
from imbrun.methods.parameters import refusal
from imbrun.methods.registry import REGISTRY

MINUS_ONE = "it uses -1 as a class, which here means unlabelled"
EQUIVALENCE = "check_sample_weight_equivalence_on_dense_data"
SAMPLER = {
    "check_samplers_fit": "amounts are `ratio` and `percentage`; there is no `sampling_strategy_`",
    "check_samplers_one_label": "one class is returned as it is, so that no fold is lost",
    "check_samplers_multiclass_ova": "classes are one column, never an indicator matrix",
    "check_samplers_pandas_sparse": "rows are dense",
}
TWO_FEATURES = dict.fromkeys(
    (
        "check_estimators_overwrite_params",
        "check_estimators_fit_returns_self",
        "check_readonly_memmap_input",
        "check_fit_idempotent",
        "check_fit_check_is_fitted",
        "check_n_features_in",
    ),
    "its rows have two features, and two numbers always correlate by 0 or ±1",
)
#: Every check that a method does not pass, with the reason. One that passes fails the test.
EXCEPTIONS = {
    "random_forest": {EQUIVALENCE: "bootstrap samples differ, as in scikit-learn's forest"},
    **{
        name: {EQUIVALENCE: "a balanced sample counts rows, and a weight of 2 is not two rows"}
        for name in ("balanced_random_forest", "rusboost")
    },
    "mlp": {EQUIVALENCE: "without weights it trains in single precision, and differs by 1e-7"},
    "adaboost": {EQUIVALENCE: "rounding picks among equal stumps, as in scikit-learn's AdaBoost"},
    **{
        name: {EQUIVALENCE: "its trees split from 10 rows, and a weight of 2 is not two rows"}
        for name in ("adaboost_m1", "samme", "adac2_m1", "adaboost_nc", "piboost")
    },
    **{
        name: {"check_classifiers_classes": MINUS_ONE}
        for name in (
            "s2maid",
            "safe_labelling",
            "inno",
            "cosnet",
            "evidence_svm",
            "s3vm",
            *REGISTRY["semi_supervised"],
        )
    },
    **dict.fromkeys(REGISTRY["sampler"], SAMPLER),
    **dict.fromkeys(("mmpcc", "maxr", "minr"), SAMPLER | TWO_FEATURES),
    **dict.fromkeys(
        ("fid", "ifid", "rifid"), SAMPLER | {"check_samplers_nan": "it fills the holes"}
    ),
}
#: The checks fit hundreds of times.
SMALL = {
    "random_forest": {"n_estimators": 10},
    "balanced_random_forest": {"n_estimators": 10},
    "self_paced_ensemble": {"n_estimators": 5},
    "easy_ensemble": {"n_estimators": 2},
    "balance_cascade": {"n_estimators": 2},
    "mlp": {"max_iter": 100, "hidden_layer_sizes": 20},
    "adac2_m1": {"generations": 2},
    **{name: {"pool": ("svm", "knn3", "cart")} for name in ("dovo", "decoc")},
}
OURS = {
    name: entry.load()(**SMALL.get(name, {}))
    for entries in REGISTRY.values()
    for name, entry in entries.items()
    if entry.class_name in methods.__all__
}


def _with_sampler_tags(sampler):
    """imbalanced-learn's checks read two tags that only its own base class has."""
    template = BaseSampler.__sklearn_tags__

    class Tagged(type(sampler)):
        def __sklearn_tags__(self):
            tags = template(self)
            tags.input_tags.sparse = False
            tags.input_tags.allow_nan = self.takes_holes
            tags.sampler_tags.sample_indices = hasattr(self, "_kept_rows")
            return tags

    return Tagged(**({"random_state": 0} if hasattr(sampler, "random_state") else {}))


def _checks():
    for name, estimator in OURS.items():
        pairs = list(estimator_checks_generator(estimator))
        if name in REGISTRY["sampler"]:
            pairs += sampler_checks(_with_sampler_tags(estimator))
        for instance, check in pairs:
            reason = EXCEPTIONS.get(name, {}).get(check.func.__name__)
            marks = [pytest.mark.xfail(reason=reason, raises=BaseException)] if reason else []
            yield pytest.param(instance, check, id=f"{name}-{check.func.__name__}", marks=marks)


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize(("estimator", "check"), list(_checks()))
def test_common_checks(estimator, check):
    check(estimator)


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")
@pytest.mark.parametrize("name", REGISTRY["classifier"])
def test_a_prediction_does_not_depend_on_the_other_rows(name, blobs):
    X, y = blobs(90, 30, apart=1.5)
    classifier = REGISTRY["classifier"][name].load()()
    if abilities(classifier).unlabelled:
        y[::2] = -1
    classifier.fit(X, y)
    rows, _ = blobs(20, 20, apart=1.5, seed=1)
    alone = [classifier.predict(row[None])[0] for row in rows]
    assert len(set(alone)) == 2
    assert classifier.predict(rows).tolist() == alone
    assert classifier.predict(np.vstack([rows, 50 * rows]))[:40].tolist() == alone


@pytest.mark.parametrize("name", [name for name in OURS if hasattr(OURS[name], "random_state")])
def test_a_bad_parameter_is_named_with_what_is_allowed(name):
    message = refusal(type(OURS[name])(random_state="seven"))
    assert "'random_state' parameter" in message
    assert "'seven'" in message


def test_methods_work_in_the_libraries_own_tools(blobs):
    pipeline = make_pipeline(methods.SMOTE(random_state=0), methods.AdaBoost(random_state=0))
    assert cross_val_score(pipeline, *blobs(80, 20), scoring="f1").mean() > 0.8
