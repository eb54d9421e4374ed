"""A study flows one way, and each package imports only those below it."""

import re

import pytest

EVERYWHERE = {"arrays", "errors", "paths", "remembered", "words"}
MAY_IMPORT = {
    "report": {"study", "store", "metrics", "protocol"},
    "engine": {"study", "store", "metrics", "protocol", "methods", "data"},
    "study": {"data", "protocol", "methods", "metrics"},
    "store": set(),
    "metrics": set(),
    "protocol": set(),
    "methods": set(),
    "data": set(),
}


@pytest.mark.parametrize("package", MAY_IMPORT)
def test_imports(root, package):
    files = [*root.glob(f"src/imbrun/{package}.py"), *root.glob(f"src/imbrun/{package}/**/*.py")]
    code = "".join(file.read_text(encoding="utf-8") for file in files)
    imported = set(re.findall(r"(?m)^\s*(?:from|import) imbrun\.(\w+)", code))
    assert imported
    assert imported <= MAY_IMPORT[package] | EVERYWHERE | {package}


def test_only_methods_name_a_paper(root):
    papers = [path.stem for path in root.glob("configs/papers/*.yaml")]
    files = [path for path in root.glob("src/imbrun/**/*.py") if "methods" not in path.parts[-3:]]
    assert papers
    assert not [f.name for f in files for p in papers if p in f.read_text(encoding="utf-8").lower()]
