"""`from imbrun.methods import ...` is typed, and imports only what it is asked for."""

import ast
import re
import subprocess
import sys
from pathlib import Path

from imbrun import methods

PROGRAM = """\
from imbrun.methods import SMOTE, S2MAID
from imbrun.methods import S2MAD
S2MAID(n_estimators=10, max_depth="auto", random_state=0).fit([[0.0]], [0]).predict([[0.0]])
SMOTE(ratio=0.5, k_neighbors=3)
S2MAID(typo=1)
S2MAID(n_estimators="ten")
S2MAID(accuracy="polled")
SMOTE(3)
"""


def test_the_stub_has_a_line_for_each_registered_class():
    stub = ast.parse(Path(methods.__file__).with_suffix(".pyi").read_text())
    expected = set()
    for name in methods.__all__:
        module = getattr(methods, name).__module__.removeprefix(methods.__name__)
        expected.add(f"from {module} import {name} as {name}")
    assert {ast.unparse(line) for line in stub.body} == expected


def test_mypy_refuses_wrong_names_and_types():
    Path("program.py").write_text(PROGRAM)
    # Reading the types of these libraries would take most of the time.
    Path("mypy.ini").write_text(
        "[mypy]\n[mypy-numba.*,scipy.*,pandas.*,pydantic.*]\nfollow_imports = skip\n"
    )
    done = subprocess.run(
        [sys.executable, "-m", "mypy", "program.py"], capture_output=True, text=True
    )
    errors = re.findall(r"^program\.py:(\d+): error: .*\[([\w-]+)\]$", done.stdout, re.MULTILINE)
    assert [int(line) for line, _ in errors] == [2, 5, 6, 7, 8], done.stdout
    assert [code for _, code in errors[:4]] == ["attr-defined", "call-arg", "arg-type", "arg-type"]


def test_a_class_is_imported_only_when_it_is_used():
    code = (
        "import sys, imbrun.methods; print('sklearn' in sys.modules);"
        "from imbrun.methods import SMOTE; print('imbrun.methods.trees' in sys.modules)"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True).split() == ["False"] * 2
