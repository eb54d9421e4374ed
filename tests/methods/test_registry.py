"""The common checks of scikit-learn and imbalanced-learn, over every registered method."""

from typing import NamedTuple

import numpy as np
import pytest
from imblearn.base import BaseSampler
from imblearn.pipeline import make_pipeline
from imblearn.utils.estimator_checks import estimator_checks_generator as sampler_checks
from sklearn.base import clone
from sklearn.model_selection import cross_val_score
from sklearn.utils import get_tags
from sklearn.utils.estimator_checks import estimator_checks_generator

from imbrun import methods
from imbrun.methods.abilities import abilities
from imbrun.methods.base import NotApplicableError
from imbrun.methods.parameters import refusal
from imbrun.methods.registry import REGISTRY


class Expected(NamedTuple):
    """The error with which a method fails a check, and why that is right."""

    reason: str
    error: type[Exception]
    #: A pattern in the message.
    message: str


def _weights_differ(reason):
    expected = Expected(reason, AssertionError, "is not equivalent to fitting with removed or")
    return {"check_sample_weight_equivalence_on_dense_data": expected}


MINUS_ONE = {
    "check_classifiers_classes": Expected(
        "its classes are -1 and 1, and -1 means unlabelled", ValueError, "-1 means unlabelled"
    )
}
ANY_SAMPLER = {
    "check_samplers_one_label": Expected(
        "one class is returned as it is, so that no fold is lost",
        AssertionError,
        "can't balance when only one class",
    ),
    "check_samplers_multiclass_ova": Expected(
        "classes are one column, never an indicator matrix", ValueError, "y should be a 1d array"
    ),
}
SAMPLER = ANY_SAMPLER | {
    "check_samplers_pandas_sparse": Expected("rows are dense", TypeError, "dense data is required")
}
NO_AMOUNTS = {
    "check_samplers_fit": Expected(
        "its rule decides how many rows stay", AssertionError, "No fitted attribute sampling_str"
    )
}
FILLS_MISSING = {
    "check_samplers_nan": Expected(
        "it fills the missing values that the check looks for", AssertionError, "^$"
    )
}
TWO_FEATURES = dict.fromkeys(
    (
        "check_estimators_overwrite_params",
        "check_estimators_fit_returns_self",
        "check_readonly_memmap_input",
        "check_fit_idempotent",
        "check_fit_check_is_fitted",
        "check_n_features_in",
        "check_samplers_fit",
    ),
    Expected(
        "its rows have two features, and two numbers always correlate by 0 or ±1",
        NotApplicableError,
        "needs 3 features",
    ),
)
#: Every check that a method does not pass. One that passes, or fails otherwise, fails the test.
EXCEPTIONS = {
    "random_forest": _weights_differ("bootstrap samples differ, as in scikit-learn's forest"),
    **dict.fromkeys(
        ("balanced_random_forest", "rusboost"),
        _weights_differ("a balanced sample counts rows, and a weight of 2 is not two rows"),
    ),
    "lightgbm": _weights_differ("a leaf's limit counts rows, and a weight of 2 is not two rows"),
    "svm": _weights_differ("both solutions are only within `tol` of the optimum, as SVC's are"),
    "mlp": _weights_differ("without weights it trains in single precision, and differs by 1e-7"),
    "adaboost": _weights_differ("rounding picks among equal cuts, as in scikit-learn's booster"),
    **dict.fromkeys(
        ("adaboost_m1", "samme", "adac2_m1", "adaboost_nc", "piboost"),
        _weights_differ("its trees leave small nodes whole, and a weight of 2 is not two rows"),
    ),
    **dict.fromkeys(
        ("auto", "s2maid", "safe_labelling", "inno", "cosnet", "evidence_svm", "s3vm"), MINUS_ONE
    ),
    **dict.fromkeys(REGISTRY["semi_supervised"], MINUS_ONE),
    "tri_training": MINUS_ONE
    | {
        "check_classifiers_train": Expected(
            "the majority's vote need not be the class of the highest mean score",
            AssertionError,
            "Arrays are not equal",
        )
    },
    **dict.fromkeys(REGISTRY["sampler"], SAMPLER),
    **dict.fromkeys(("random_over", "random_under"), ANY_SAMPLER),
    "us_density": SAMPLER | NO_AMOUNTS,
    **dict.fromkeys(("mmpcc", "maxr", "minr"), SAMPLER | TWO_FEATURES),
    **dict.fromkeys(("fid", "ifid", "rifid"), SAMPLER | FILLS_MISSING),
}
#: The checks fit hundreds of times.
SMALL = {
    "gradient_boosting": {"n_estimators": 5},
    "lightgbm": {"n_estimators": 10},
    "xgboost": {"n_estimators": 5},
    "rusboost": {"n_estimators": 5},
    "extra_trees": {"n_estimators": 10},
    "random_forest": {"n_estimators": 10},
    "balanced_random_forest": {"n_estimators": 10},
    "self_paced_ensemble": {"n_estimators": 5},
    "easy_ensemble": {"n_estimators": 2},
    "balance_cascade": {"n_estimators": 2},
    "mlp": {"max_iter": 100, "hidden_layer_sizes": 20},
    "iterative": {"max_iter": 2},
    "co_training": {"max_rounds": 2},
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
    """A twin with two tags that only imbalanced-learn's base class can give."""
    own = get_tags(sampler).input_tags

    class Tagged(type(sampler)):
        def __sklearn_tags__(self):
            tags = BaseSampler.__sklearn_tags__(self)
            for name in ("sparse", "allow_nan", "string"):
                setattr(tags.input_tags, name, getattr(own, name))
            tags.sampler_tags.sample_indices = hasattr(self, "_kept_rows")
            return tags

    return Tagged()


def _sampler_checks(sampler):
    """The twin lists the checks. The shipped class takes all but the one that reads those tags."""
    seeded = clone(sampler)
    if hasattr(seeded, "random_state"):
        seeded.set_params(random_state=0)
    for twin, check in sampler_checks(_with_sampler_tags(sampler)):
        yield twin if check.func.__name__ == "check_samplers_sample_indices" else seeded, check


def _checks():
    for name, estimator in OURS.items():
        pairs = list(estimator_checks_generator(estimator))
        if name in REGISTRY["sampler"]:
            pairs += _sampler_checks(estimator)
        for instance, check in pairs:
            expected = EXCEPTIONS.get(name, {}).get(check.func.__name__)
            yield pytest.param(instance, check, expected, id=f"{name}-{check.func.__name__}")


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize(("estimator", "check", "expected"), list(_checks()))
def test_common_checks(estimator, check, expected):
    if expected is None:
        check(estimator)
    else:
        with pytest.raises(expected.error, match=expected.message):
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
