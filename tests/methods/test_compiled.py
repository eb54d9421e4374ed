import os
import shutil
import subprocess
import sys
from pathlib import Path

import imbrun

SCRIPT = """
import numpy as np
from imbrun.methods.trees import tree
print(tree.__file__)
print(tree.rank_rows(np.array([[5.0], [1.0], [3.0]])).ranks.tolist())
"""


def test_kernels_compile_where_nothing_can_be_written(tmp_path):
    package = tmp_path / "site" / "imbrun"
    shutil.copytree(Path(imbrun.__file__).parent, package, ignore=lambda *_: ["__pycache__"])
    # Permissions do not stop root, but nobody can make a folder where a file is.
    for module in list(package.rglob("__init__.py")):
        module.with_name("__pycache__").touch()
    home = tmp_path / "home"
    home.touch()
    settings = {"PYTHONPATH": str(package.parent), "NUMBA_CACHE_DIR": ""}
    settings |= dict.fromkeys(("HOME", "XDG_CACHE_HOME"), str(home))

    done = subprocess.run(
        [sys.executable, "-c", SCRIPT], env=os.environ | settings, capture_output=True, text=True
    )

    assert done.stderr == ""
    assert done.stdout.splitlines() == [str(package / "methods/trees/tree.py"), "[[2, 0, 1]]"]
