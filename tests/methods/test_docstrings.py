"""Every method's docstring is complete and true, so that `help` alone is enough to use it."""

import ast
import doctest
import inspect
import re

import pandas as pd
import pytest

from imbrun import methods
from imbrun.methods.docstrings import entries, sections
from imbrun.methods.parameters import Estimator, parameters

pytestmark = pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")

CLASSES = [getattr(methods, name) for name in methods.__all__]
#: Defaults that are too long to print.
DEFAULTS_IN_WORDS = {"all candidates": methods.DOVO().pool}
every_method = pytest.mark.parametrize("cls", CLASSES, ids=methods.__all__)


def described(cls, heading):
    """The entries of a section, under each of the names that they describe."""
    found = entries(sections(cls).get(heading, ""))
    return {name: text for names, text in found.items() for name in names.split(", ")}


def from_scikit_learn(cls, heading):
    """The names that a subclass of one of scikit-learn's models leaves to that library."""
    return set() if issubclass(cls, Estimator) else set(described(cls.__base__, heading))


@every_method
def test_parameters_have_the_names_and_defaults_of_the_signature(cls):
    documented, signature = described(cls, "Parameters"), inspect.signature(cls).parameters
    assert set(documented) == set(signature)
    for name in set(documented) - from_scikit_learn(cls, "Parameters"):
        match = re.fullmatch(rf"{name} : .+, default=(.+)(\n    .+)+", documented[name])
        assert match, f"Write `{name} : type, default=value`, and an indented description."
        default = DEFAULTS_IN_WORDS.get(match[1]) or ast.literal_eval(match[1])
        assert repr(default) == repr(signature[name].default), name


@every_method
def test_attributes_are_those_of_a_fitted_estimator(cls, blobs):
    X, y = blobs(20, 10, apart=8)
    model = cls().fit(pd.DataFrame(X, columns=list("abcd")), y)
    documented = set(described(cls, "Attributes")) - from_scikit_learn(cls, "Attributes")
    assert [name for name in documented if not hasattr(model, name)] == []
    if issubclass(cls, Estimator):
        assert {name for name in vars(model) if name.endswith("_")} <= documented


@every_method
def test_a_source_is_cited_and_a_reconstruction_is_explained(cls):
    assert sections(cls)["References"].startswith(".. [1] ")
    explained = "reconstructed" in sections(cls).get("Notes", "").lower()
    assert explained == getattr(cls, "reconstructed", False)


@every_method
def test_the_example_runs_without_any_other_import(cls):
    text = sections(cls)["Examples"]
    assert f"{cls.__name__}(" in text
    example = doctest.DocTestParser().get_doctest(text, {}, cls.__name__, None, None)
    assert doctest.DocTestRunner(verbose=False).run(example).failed == 0


@every_method
def test_signatures_print_plainly(cls):
    assert ":" not in str(inspect.signature(cls))
    for name, function in inspect.getmembers(cls, inspect.isfunction):
        if not name.startswith("_"):
            assert "numpy." not in str(inspect.signature(function)), name


def test_a_subclass_inherits_entries_and_its_own_win():
    @parameters
    class Wide(methods.SMOTE):
        """SMOTE among more neighbours.

        Parameters
        ----------
        k_neighbors : int, default=50
            Many.

        Notes
        -----
        It is slower.
        """

        k_neighbors: int = 50

    assert list(sections(Wide)) == ["", "Parameters", "Attributes", "Notes"]
    own = {"k_neighbors": "k_neighbors : int, default=50\n    Many."}
    assert described(Wide, "Parameters") == described(methods.SMOTE, "Parameters") | own
    assert described(Wide, "Attributes") == described(methods.SMOTE, "Attributes")
