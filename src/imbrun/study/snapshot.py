"""A user's Python files as they were when the study began.

Trials import this copy and not the disk's. So the code that runs is the code that was hashed,
whatever is edited meanwhile, and a worker on another machine needs none of the files.
"""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from importlib import import_module
from importlib.abc import MetaPathFinder, SourceLoader
from importlib.machinery import ModuleSpec
from importlib.util import spec_from_loader
from pathlib import Path
from types import ModuleType
from typing import NamedTuple, Self

from imbrun.study.code import read_code

#: What imbrun itself runs on. Wherever they lie, these are not a user's files.
OUR_LIBRARIES = frozenset({"imblearn", "imbrun", "joblib", "numpy", "pandas", "scipy", "sklearn"})
_PACKAGE = "__init__.py"
#: Modules that gave way to a namesake, by their snapshot, if any, and their name.
_set_aside: dict[tuple["Snapshot | None", str], ModuleType] = {}


class File(NamedTuple):
    """One module, with its code in normal form."""

    module: str
    path: str
    source: bytes
    code: str


@dataclass(frozen=True)
class Snapshot(MetaPathFinder, SourceLoader):  # type: ignore[misc]
    """A module, first, and the user's other modules that it imports."""

    files: tuple[File, ...]
    #: The other packages that they import, but for Python's own.
    libraries: frozenset[str]

    @classmethod
    def take(cls, path: Path) -> Self:
        """Read a file, and all that it imports which is not installed."""
        root = path.parent
        while (root / _PACKAGE).is_file():
            root = root.parent
        name = ".".join(path.relative_to(root).with_suffix("").parts).removesuffix(".__init__")
        if path.parent == root and (not name.isidentifier() or _is_library(name)):
            name = f"{name.replace('.', '_')}_py"
        waiting, imported = [(name, path)], set()
        files: dict[str, File] = {}
        while waiting:
            name, path = waiting.pop()
            if name not in files:
                source = path.read_bytes() if path.exists() else b""
                parent, is_package = name.rpartition(".")[0], path.name == _PACKAGE
                code = read_code(source, str(path), name if is_package else parent)
                files[name] = File(name, str(path), source, code.text)
                imported |= {other.partition(".")[0] for other in code.imports}
                waiting += [(other, own) for other in code.imports if (own := locate(other, root))]
                if parent:
                    waiting.append((parent, path.parents[is_package] / _PACKAGE))
        return cls(tuple(files.values()), frozenset(imported - {*files, *sys.stdlib_module_names}))

    def find_spec(self, fullname: str, path: object, target: object = None) -> ModuleSpec | None:
        """Offer the import system those modules that are here."""
        is_here = any(file.module == fullname for file in self.files)
        return spec_from_loader(fullname, self) if is_here else None

    def get_filename(self, name: str | None = None) -> str:
        """Where a module was read."""
        return next(file.path for file in self.files if file.module == name)

    def get_data(self, path: str) -> bytes:
        """A module's source as it was, or any other file as it is."""
        sources = {file.path: file.source for file in self.files}
        return sources[path] if path in sources else Path(path).read_bytes()


def locate(module: str, folder: Path) -> Path | None:
    """The file of a module that lies in `folder`, or that Python finds but is not installed."""
    top, *_ = parts = module.split(".")
    if top in sys.stdlib_module_names or top in OUR_LIBRARIES:
        return None
    roots = [folder.absolute(), *(root for root in _roots(top) if not _is_installed(root))]
    bases = [root.joinpath(*parts) for root in roots]
    paths = (path for base in bases for path in (base / _PACKAGE, Path(f"{base}.py")))
    return next(filter(Path.is_file, paths), None)


def _roots(name: str) -> list[Path]:
    """The folders in which Python finds a module or package of this name."""
    finders = (finder for finder in sys.meta_path if not isinstance(finder, Snapshot))
    if spec := next(filter(None, (finder.find_spec(name, None) for finder in finders)), None):
        places = spec.submodule_search_locations or [spec.origin or ""]
        return [Path(place).absolute().parent for place in places]
    return []


def _is_installed(root: Path) -> bool:
    return root.name in ("site-packages", "dist-packages") or any(root.glob("*.dist-info"))


def _is_library(name: str) -> bool:
    known = name in sys.stdlib_module_names or name in OUR_LIBRARIES
    return known or any(map(_is_installed, _roots(name)))


def run_snapshot(snapshot: Snapshot) -> ModuleType:
    """The first module. From now on these modules' names mean this copy, and no earlier one."""
    if sys.meta_path[0] != snapshot:  # It stays there, for imports inside functions.
        sys.meta_path[:] = [snapshot, *(other for other in sys.meta_path if other != snapshot)]
        for file in snapshot.files:
            _swap(file.module, snapshot)
    return import_module(snapshot.files[0].module)


@contextmanager
def imports_restored() -> Iterator[None]:
    """Afterwards the caller has her own modules back, and imports from the disk again."""
    try:
        yield
    finally:
        for snapshot in [finder for finder in sys.meta_path if isinstance(finder, Snapshot)]:
            sys.meta_path.remove(snapshot)
            for file in snapshot.files:
                _swap(file.module, None)
        _set_aside.clear()


def _swap(name: str, owner: Snapshot | None) -> None:
    """Set aside the module of this name, and bring back that of `owner` if it has one."""
    if module := sys.modules.pop(name, None):
        loader = getattr(module, "__loader__", None)
        _set_aside[loader if isinstance(loader, Snapshot) else None, name] = module
    if (owner, name) in _set_aside:
        sys.modules[name] = _set_aside[owner, name]
