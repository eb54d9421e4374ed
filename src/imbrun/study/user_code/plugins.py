"""A class or function that a config names by its import path or file. Naming it runs its module."""

import sys
import traceback
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stdout
from functools import cache
from hashlib import blake2b
from importlib import import_module
from importlib.util import find_spec
from inspect import isclass, isfunction, signature
from pathlib import Path
from types import ModuleType
from typing import Any, NamedTuple

from imbrun.errors import InputError, suggest
from imbrun.study.user_code.imports import import_snapshot
from imbrun.study.user_code.snapshot import OUR_LIBRARIES, Snapshot, locate

_EXAMPLES = {
    "class": '"my_method.py:MyClass", or an import path such as '
    "sklearn.ensemble.ExtraTreesClassifier",
    "function": '"my_metrics.py:lift", or an import path such as my_package.metrics.lift',
}


class Plugin(NamedTuple):
    """A class in an installed module, or in the user's own files."""

    source: str | Snapshot
    class_name: str

    def module(self) -> ModuleType:
        """Import the class's module."""
        if isinstance(self.source, str):
            return import_module(self.source)
        return import_snapshot(self.source)

    def load(self) -> Any:
        """Import the class."""
        return getattr(self.module(), self.class_name)

    def defaults(self) -> dict[str, Any]:
        """The parameters of its constructor with their defaults, under `**` if it takes any."""
        return _defaults(self.load())

    def code(self) -> object:
        """What changes whenever the class's behaviour may."""
        if isinstance(self.source, str):
            return _package_hash(self.source.partition(".")[0])
        first, *others = self.source.files
        return [first.code, sorted((file.module, file.code) for file in others)]

    def snapshot(self) -> Snapshot | None:
        """Its files. An installed class has an empty snapshot, since it too may load a user's."""
        if isinstance(self.source, Snapshot):
            return self.source
        return None if self.libraries() <= OUR_LIBRARIES else Snapshot((), self.libraries())

    def libraries(self) -> frozenset[str]:
        """The installed packages that it is known to import."""
        if isinstance(self.source, str):
            return frozenset([self.source.partition(".")[0]])
        return self.source.libraries


@cache
def _defaults(cls: Any) -> dict[str, Any]:
    listed = (p for p in signature(cls).parameters.values() if p.kind != p.VAR_POSITIONAL)
    return {"**" if p.kind == p.VAR_KEYWORD else p.name: p.default for p in listed}


def is_class_path(name: object) -> bool:
    """Whether a step's name is a path to a class, and not one of ours."""
    return isinstance(name, str) and ("." in name or ":" in name)


def find_plugin(name: str, folder: Path, kind: str = "class") -> Plugin:
    """The class or function `file.py:name` or `package.module.name`, or an error with the cause."""
    where, _, class_name = name.rpartition(":" if ":" in name else ".")
    if class_name == "py" or not class_name.isidentifier() or not where.strip("."):
        raise InputError(f"{name!r} names no {kind}. Write {_EXAMPLES[kind]}.")
    with user_errors_explained(where):
        plugin = Plugin(_source(where, folder), class_name)
        module = plugin.module()
        if not callable(getattr(module, class_name, None)):
            is_of_kind = isclass if kind == "class" else isfunction
            others = [key for key, value in vars(module).items() if is_of_kind(value)]
            raise InputError(f"{where} has no {kind} {class_name!r}. {suggest(class_name, others)}")
        plugin.defaults()
    return plugin


def _source(where: str, folder: Path) -> str | Snapshot:
    if where.lower().endswith(".py"):
        path = folder / Path(where).expanduser()
        if not path.is_file():
            others = [other.name for other in sorted(path.parent.glob("*.py"))]
            raise InputError(f"there is no file {path}. {suggest(path.name, others)}")
    elif where == "__main__":
        raise InputError("workers cannot import a class of __main__. Move it to a file of its own.")
    elif user_file := locate(where, folder):
        path = user_file
    elif find_spec(where.partition(".")[0]):
        return where
    else:
        raise InputError(
            f"no module {where!r} is installed or lies beside the config. Install it, or check "
            "the name."
        )
    # Running a file may add to `sys.path`, and so make more of the user's modules importable.
    snapshot = Snapshot.take(path.absolute())
    path_before = sys.path.copy()
    import_snapshot(snapshot)
    return snapshot if sys.path == path_before else Snapshot.take(path.absolute())


@contextmanager
def user_errors_explained(name: str) -> Iterator[None]:
    """Turn what a user's code raises into an error that gives the file and line."""
    try:
        with redirect_stdout(sys.stderr):
            yield
    except InputError:
        raise
    except (Exception, SystemExit) as error:
        message = str(error)
        frames = [
            f"{frame.f_code.co_filename}, line {line}"
            for frame, line in traceback.walk_tb(error.__traceback__)
            if isinstance(frame.f_globals.get("__loader__"), Snapshot)
        ]
        if isinstance(error, SyntaxError):
            message, frames = error.msg, [f"{error.filename}, line {error.lineno}"]
        location = f" in {frames[-1]}" if frames else ""
        raise InputError(f"{name} raised {type(error).__name__}{location}: {message}") from error


@cache
def _package_hash(name: str) -> str:
    """A hash of an installed package's source, which may change while its version does not."""
    package = import_module(name)
    folders = getattr(package, "__path__", ())
    files = [path for folder in folders for path in Path(folder).rglob("*.py")]
    digest = blake2b(str(getattr(package, "__version__", "")).encode(), digest_size=12)
    single_file = getattr(package, "__file__", None)
    if single_file and not files:
        files = [Path(single_file)]
    for path in sorted(files):
        digest.update(path.read_bytes())
    return digest.hexdigest()
