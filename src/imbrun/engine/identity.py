"""What a cell's numbers depend on: its settings, its data, its code and the numeric libraries."""

import json
from functools import cache
from hashlib import blake2b
from importlib.metadata import version
from pathlib import Path

import imbrun
from imbrun.engine.work import Work
from imbrun.store import Identity
from imbrun.study.describe import NUMERIC_LIBRARIES
from imbrun.study.method import Step
from imbrun.study.plan import Cell, Plan
from imbrun.study.user_code.code import Code, read_code
from imbrun.study.user_code.plugins import Plugin

# A trial imports these, but they cannot change its numbers unnoticed: the data have their own
# hash, and each method's line of the registry, or a user's code, is hashed with that method.
_NEUTRAL = (
    "imbrun.data.",
    "imbrun.errors",
    "imbrun.methods.registry",
    "imbrun.store",
    "imbrun.study.document",
    "imbrun.study.user_code.plugins",
)
# Only tuned trials use this.
_TUNING = "imbrun.engine.tuning"


def identify(plan: Plan, cell: Cell) -> Identity | None:
    """The identity of a cell that has data. No name, position or count of repeats is in it."""
    dataset, method = plan.datasets[cell.dataset], cell.method
    if isinstance(dataset, str):
        return None
    settings = [
        plan.config.seed,
        plan.splits[cell.dataset].model_dump(exclude={"repeats", "preprocess_before_split"}),
        cell.levels,
        [(step.role, step.settings) for step in method.steps],
        [str(method.threshold), method.tuning.settings] if method.tuning else method.threshold,
        cell.leaky,
    ]
    code = [
        source_hash("imbrun.engine.leaky" if cell.leaky else "imbrun.engine.trial"),
        source_hash(_TUNING) if method.tuning else None,
        [_step_hash(part) for step in method.steps for part in step.parts()],
    ]
    return Identity(_hash(settings), dataset.digest, _hash(code), _libraries())


def fingerprint(work: Work) -> str:
    """A hash that is the same on two machines only if they have the same code for this work."""
    engine = [source_hash(module) for module in ("imbrun.engine.dispatch.worker", _TUNING)]
    return _hash([engine, [_step_hash(step) for step in work.steps()], _libraries()])


def _step_hash(step: Step) -> str:
    if isinstance(entry := step.entry, Plugin):
        return _plugin_hash(entry)
    return _hash([entry.path, entry.fixed, source_hash(entry.module), entry.library_version()])


@cache
def _plugin_hash(plugin: Plugin) -> str:
    # A user's class may build on any of our methods.
    return _hash([plugin.code(), "imbrun" in plugin.libraries() and _all_methods()])


def _all_methods() -> list[str]:
    root = Path(imbrun.__file__).parent
    files = sorted(path.relative_to(root).with_suffix("") for path in root.glob("methods/**/*.py"))
    return [_read(".".join(["imbrun", *file.parts])).text for file in files]


def _hash(value: object) -> str:
    return blake2b(json.dumps(value).encode(), digest_size=12).hexdigest()


@cache
def _libraries() -> str:
    minor = {name: ".".join(version(name).split(".")[:2]) for name in NUMERIC_LIBRARIES}
    return ", ".join(f"{name} {number}" for name, number in minor.items())


@cache
def source_hash(module: str) -> str:
    """A hash of one of our modules and of those it imports. Comments and layout do not count."""
    return _hash([_read(name).text for name in sorted(modules_behind(module))])


def modules_behind(module: str) -> set[str]:
    """Our modules that can affect what `module` computes."""
    found, waiting = set(), [module]
    while waiting:
        name = waiting.pop()
        ours = name.startswith("imbrun.") and not name.startswith(_NEUTRAL)
        if ours and name not in found and _path(name).is_file():
            found.add(name)
            waiting += [imported for imported in _read(name).imports if imported != _TUNING]
    return found


def _path(module: str) -> Path:
    return Path(imbrun.__file__).parent.parent / f"{module.replace('.', '/')}.py"


@cache
def _read(module: str) -> Code:
    path = _path(module)
    return read_code(path.read_bytes(), str(path), module.rpartition(".")[0])
