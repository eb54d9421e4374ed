"""A user's Python files as they were when the study began.

Trials import this copy and not the disk's. So the code that runs is the code that was hashed,
whatever is edited meanwhile, and a worker on another machine needs none of the files.
"""

import sys
from dataclasses import dataclass
from importlib import import_module
from importlib.abc import MetaPathFinder, SourceLoader
from importlib.machinery import ModuleSpec
from importlib.util import spec_from_loader
from pathlib import Path
from types import ModuleType
from typing import NamedTuple, Self

from imbrun.study.code import read_code

_PACKAGE = "__init__.py"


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

    @classmethod
    def take(cls, path: Path) -> Self:
        """Read a file, and all that it imports from the folder where it or its package lies."""
        root = path.parent
        while (root / _PACKAGE).is_file():
            root = root.parent
        parts = path.relative_to(root).with_suffix("").parts
        # A lone file may be named like a library, or not like a module at all.
        module = ".".join(parts).removesuffix(".__init__")
        waiting = [(module if len(parts) > 1 else f"{module.replace('.', '_')}_py", path)]
        files: dict[str, File] = {}
        while waiting:
            module, path = waiting.pop()
            if module not in files:
                source = path.read_bytes() if path.exists() else b""
                parent = module.rpartition(".")[0]
                code = read_code(source, str(path), module if path.name == _PACKAGE else parent)
                files[module] = File(module, str(path), source, code.text)
                waiting += [(name, own) for name in code.imports if (own := locate(name, root))]
                if parent:
                    waiting.append((parent, root.joinpath(*parent.split("."), _PACKAGE)))
        return cls(tuple(files.values()))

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


def locate(module: str, root: Path) -> Path | None:
    """The file of a module under `root`, unless the name is Python's own or ours."""
    parts = module.split(".")
    if parts[0] in sys.stdlib_module_names or parts[0] == "imbrun":
        return None
    base = root.joinpath(*parts)
    return next((path for path in (base / _PACKAGE, Path(f"{base}.py")) if path.is_file()), None)


def run_snapshot(snapshot: Snapshot) -> ModuleType:
    """The first module. From now on these modules' names mean this copy, and no earlier one."""
    if sys.meta_path[0] != snapshot:  # It stays there, for imports inside functions.
        sys.meta_path[:] = [snapshot, *(other for other in sys.meta_path if other != snapshot)]
        for name in (file.module for file in snapshot.files):
            if (module := sys.modules.pop(name, None)) and isinstance(module.__loader__, Snapshot):
                _set_aside[module.__loader__, name] = module
            if (snapshot, name) in _set_aside:
                sys.modules[name] = _set_aside[snapshot, name]
    return import_module(snapshot.files[0].module)


#: Modules that gave way to a namesake from another snapshot.
_set_aside: dict[tuple[Snapshot, str], ModuleType] = {}
