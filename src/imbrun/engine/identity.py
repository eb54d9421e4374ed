"""What a cell's numbers depend on: its settings, its data, its code and the numeric libraries."""

import ast
import json
from dataclasses import astuple
from functools import cache
from hashlib import blake2b
from importlib.metadata import version
from pathlib import Path

import imbrun
from imbrun.store import Identity
from imbrun.study.describe import NUMERIC_LIBRARIES
from imbrun.study.plan import Cell, Plan

# A trial imports these, but they cannot change its numbers unnoticed: the data have their own
# hash, and each method's line of the registry is hashed with that method.
_NEUTRAL = ("imbrun.arrays", "imbrun.data.", "imbrun.methods.registry", "imbrun.store")


def identify(plan: Plan, cell: Cell) -> Identity | None:
    """The identity of a cell that has data. No name, position or count of repeats is in it."""
    dataset, method = plan.datasets[cell.dataset], cell.method
    if isinstance(dataset, str):
        return None
    settings = [
        plan.config.seed,
        astuple(plan.scheme(dataset)),
        cell.label_ratio,
        astuple(cell.damage),
        [(step.role, step.settings) for step in method.steps],
        method.threshold,
        cell.leaky,
    ]
    entries = [part.entry for step in method.steps for part in step.parts()]
    code = [(entry.path, entry.fixed, source_hash(entry.module)) for entry in entries]
    protocol = source_hash("imbrun.engine.leaky" if cell.leaky else "imbrun.engine.trial")
    return Identity(_hash(settings), dataset.digest, _hash([protocol, code]), _libraries())


def _hash(value: object) -> str:
    return blake2b(json.dumps(value).encode(), digest_size=12).hexdigest()


@cache
def _libraries() -> str:
    minor = {name: ".".join(version(name).split(".")[:2]) for name in NUMERIC_LIBRARIES}
    return ", ".join(f"{name} {number}" for name, number in minor.items())


@cache
def source_hash(module: str) -> str:
    """A hash of one of our modules and of those it imports. Comments and layout do not count."""
    return _hash([_read(name)[0] for name in sorted(modules_behind(module))])


def modules_behind(module: str) -> set[str]:
    """Our modules that can affect what `module` computes."""
    found, waiting = set(), [module]
    while waiting:
        name = waiting.pop()
        ours = name.startswith("imbrun.") and not name.startswith(_NEUTRAL)
        if ours and name not in found and _path(name).is_file():
            found.add(name)
            waiting += _read(name)[1]
    return found


def _path(module: str) -> Path:
    return Path(imbrun.__file__).parent.parent / f"{module.replace('.', '/')}.py"


@cache
def _read(module: str) -> tuple[str, list[str]]:
    """A module's code without docstrings, and the names under `imbrun` that it imports."""
    tree = ast.parse(_path(module).read_bytes())
    imported = []
    for node in ast.walk(tree):
        if isinstance(node, ast.ImportFrom) and (node.module or "").startswith("imbrun"):
            imported += [str(node.module), *(f"{node.module}.{name.name}" for name in node.names)]
        elif isinstance(node, ast.Module | ast.ClassDef | ast.FunctionDef):
            node.body = node.body[bool(ast.get_docstring(node)) :]
    return ast.unparse(tree), imported
