"""A user's Python files as they were when the study began.

Trials import this copy and not the disk's. So the code that runs is the code that was hashed,
whatever is edited meanwhile, and a worker on another machine needs none of the files.
"""

import os
import sys
from dataclasses import dataclass
from functools import cache
from importlib.abc import MetaPathFinder, SourceLoader
from importlib.machinery import ModuleSpec
from importlib.util import spec_from_loader
from pathlib import Path
from typing import NamedTuple, Self

from imbrun.study.user_code.code import read_code

#: What imbrun itself runs on. Wherever they lie, these are not a user's files.
OUR_LIBRARIES = frozenset({"imblearn", "imbrun", "joblib", "numpy", "pandas", "scipy", "sklearn"})
_PACKAGE = "__init__.py"
_INSTALLED = ("site-packages", "dist-packages")
_STANDARD_LIBRARY = Path(os.__file__).parent


class SourceFile(NamedTuple):
    """One module, with its code in normal form."""

    module: str
    path: str
    source: bytes
    code: str


@dataclass(frozen=True)
class Snapshot(MetaPathFinder, SourceLoader):  # type: ignore[misc]
    """A user's module, which is the first file, and the user's other modules that it imports."""

    files: tuple[SourceFile, ...]
    #: The other packages that they import, apart from Python's own.
    libraries: frozenset[str]

    @classmethod
    def take(cls, path: Path) -> Self:
        """Read a file, and all that it imports which is not installed."""
        root, name = root_and_name(path)
        if path.parent == root and (not name.isidentifier() or _is_library(name)):
            name = f"{name.replace('.', '_')}_py"
        waiting, imported = [(name, path)], set()
        files: dict[str, SourceFile] = {}
        while waiting:
            name, path = waiting.pop()
            if name not in files:
                source = path.read_bytes() if path.exists() else b""
                parent = name.rpartition(".")[0]
                is_package = path.name == _PACKAGE
                code = read_code(source, str(path), name if is_package else parent)
                files[name] = SourceFile(name, str(path), source, code.text)
                imported |= {other.partition(".")[0] for other in code.imports}
                for other in code.imports:
                    if user_file := locate(other, root):
                        waiting.append((other, user_file))
                if parent:
                    parent_folder = path.parent.parent if is_package else path.parent
                    waiting.append((parent, parent_folder / _PACKAGE))
        return cls(tuple(files.values()), frozenset(imported - {*files, *sys.stdlib_module_names}))

    @property
    def root(self) -> Path:
        """The folder in which its first module, or that module's package, lies."""
        return root_and_name(Path(self.files[0].path))[0] if self.files else Path.cwd()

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


def root_and_name(path: Path) -> tuple[Path, str]:
    """The folder from which a file is imported, and its module's name there."""
    root = path.parent
    while (root / _PACKAGE).is_file():
        root = root.parent
    return root, ".".join(path.relative_to(root).with_suffix("").parts).removesuffix(".__init__")


@cache
def is_user_folder(folder: str) -> bool:
    """Whether the modules in a folder are a user's own: not Python's, ours or installed."""
    path = Path(folder).absolute()
    if set(_INSTALLED) & set(path.parts) or path.is_relative_to(_STANDARD_LIBRARY):
        return False
    root, name = root_and_name(path / _PACKAGE)
    return name.partition(".")[0] not in OUR_LIBRARIES and not _is_installed(root)


def locate(module: str, folder: Path) -> Path | None:
    """The file of a module that lies in `folder`, or that Python finds but is not installed."""
    parts = module.split(".")
    top = parts[0]
    if top in sys.stdlib_module_names or top in OUR_LIBRARIES:
        return None
    roots = [folder.absolute(), *(root for root in _roots(top) if not _is_installed(root))]
    bases = [root.joinpath(*parts) for root in roots]
    paths = (path for base in bases for path in (base / _PACKAGE, Path(f"{base}.py")))
    return next(filter(Path.is_file, paths), None)


def _roots(name: str) -> list[Path]:
    """The folders in which Python finds a module or package of this name."""
    for finder in sys.meta_path:
        spec = None if isinstance(finder, Snapshot) else finder.find_spec(name, None)
        if spec:
            locations = spec.submodule_search_locations or [spec.origin or ""]
            return [Path(location).absolute().parent for location in locations]
    return []


def _is_installed(root: Path) -> bool:
    return root.name in _INSTALLED or any(root.glob("*.dist-info"))


def _is_library(name: str) -> bool:
    known = name in sys.stdlib_module_names or name in OUR_LIBRARIES
    return known or any(map(_is_installed, _roots(name)))
