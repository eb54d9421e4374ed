import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

from imbrun import remembered as module
from imbrun.paths import cache_folder
from imbrun.remembered import remembered, remembering

RERUN = """
import sys
import imbrun

config = {
    "dataset": ["haberman", "keel/glass4", "keel/ecoli1"],
    "protocol": {"kind": "kfold", "folds": 2},
    "sampler": ["none", {"name": "smote", "k_neighbors": 2}],
    "classifier": ["cart", {"name": "naive_bayes", "class_weight": "balanced"}],
    "metrics": sys.argv[1:],
    "figures": [],
}
imbrun.run(config, jobs=0)
print(*(name for name in ("sklearn", "numba", "joblib", "scipy.stats") if name in sys.modules))
"""


def answer_to(value):
    with remembering():
        return remembered(("question",), lambda: value)


def test_a_run_that_fits_nothing_imports_no_library_that_fits():
    def imported(*metrics):
        command = [sys.executable, "-c", RERUN, *metrics]
        return subprocess.run(command, capture_output=True, text=True, check=True).stdout.split()

    assert imported("mcc") == ["sklearn", "numba", "joblib", "scipy.stats"]
    assert imported("mcc", "brier") in ([], ["scipy.stats"])  # A new ranking needs its test.
    assert imported("mcc", "brier") == []


def test_an_answer_holds_until_the_installation_changes(monkeypatch):
    assert [answer_to("first"), answer_to("second")] == ["first", "first"]
    monkeypatch.setattr(module, "_installation", lambda: "another")
    assert answer_to("third") == "third"


def test_a_damaged_file_is_passed_over():
    answer_to("first")
    [file] = cache_folder().glob("answers/*")
    file.write_bytes(file.read_bytes().replace(b"first", b"frost"))
    assert answer_to("second") == "second"


@pytest.mark.parametrize("values", [[Path("a"), Path("b")], [np.False_, np.True_]])
def test_only_plain_values_are_kept(values):
    assert list(map(answer_to, values)) == values


@pytest.mark.parametrize("older", [(np, "__version__", "1.0"), (module, "_IMPORTED_AT", 0)])
def test_a_process_that_has_outlived_an_upgrade_leaves_no_answers(monkeypatch, older):
    with monkeypatch.context() as notebook:
        notebook.setattr(*older)
        answer_to("of the old code")
    assert answer_to("of the new code") == "of the new code"


@pytest.mark.skipif(sys.platform == "win32", reason="the error differs")
def test_a_cache_that_cannot_be_written_is_no_error():
    cache_folder().touch()
    assert [answer_to("first"), answer_to("second")] == ["first", "second"]
