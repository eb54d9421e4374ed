"""Which of a user's modules Python sees, while that code runs and afterwards.

Each snapshot has its own copy of every user module that it uses. So two files may have one name.
A module that is loaded by a computed name runs anew for each snapshot, and `loaded.py` records it.
"""

import sys
from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from importlib import import_module
from importlib.machinery import ModuleSpec, PathFinder
from inspect import getattr_static
from pathlib import Path
from types import ModuleType

from imbrun.study.user_code import loaded
from imbrun.study.user_code.snapshot import OUR_LIBRARIES, Snapshot, is_user_folder

#: The program that called us, and a debugger that lies outside `site-packages`.
_LEFT_ALONE = ("__main__", "__mp_main__", "pydev", "_pydev")

#: The snapshots whose modules are visible. If two have a module of one name, the first wins.
_visible: list[Snapshot] = []
#: The modules of each snapshot, and under None the caller's.
_modules: dict[Snapshot | None, dict[str, ModuleType]] = defaultdict(dict)
#: The names in `sys.modules` that are known to be libraries.
_libraries: set[str] = set()


class _BesideFinder:
    """Finds a module beside a user's file that no `import` line names, if nothing else does."""

    @staticmethod
    def find_spec(name: str, path: object, target: object = None) -> ModuleSpec | None:
        if path is not None:
            return None
        return PathFinder.find_spec(name, [str(snapshot.root) for snapshot in _visible])


def import_snapshot(snapshot: Snapshot) -> ModuleType:
    """Import a snapshot's first module. From now on its modules' names mean this copy."""
    others = _visible if snapshot in _visible else []
    make_visible([snapshot, *others])
    return import_module(snapshot.files[0].module)


def make_visible(snapshots: Iterable[Snapshot]) -> None:
    """Let Python see the modules of these snapshots alone or, with none, the caller's."""
    wanted = list(dict.fromkeys(snapshots))
    if wanted == _visible:
        return
    _set_aside()
    owners: list[Snapshot | None] = [*reversed(wanted)] or [None]
    for owner in owners:
        for file in owner.files if owner else ():
            same_name = sys.modules.pop(file.module, None)
            if same_name and file.module in _libraries:
                _libraries.remove(file.module)
                _modules[None][file.module] = same_name
        sys.modules.update(_modules[owner])
    # The snapshots stay on the import path, for imports inside functions.
    others = [f for f in sys.meta_path if not isinstance(f, Snapshot | _BesideFinder)]
    sys.meta_path[:] = [*wanted, *others, _BesideFinder()] if wanted else others
    _visible[:] = wanted
    loaded.watch(wanted[0] if wanted else None)


@contextmanager
def imports_restored() -> Iterator[None]:
    """Afterwards the caller's own modules are back, and imports read the disk again."""
    try:
        yield
    finally:
        make_visible([])
        _modules.clear()
        _libraries.clear()
        loaded.forget()


def _set_aside() -> None:
    """Take the user's modules out of `sys.modules`, and keep each for whoever loaded it."""
    names = sys.modules.keys() - _libraries
    user_modules = [name for name in names if _is_user_module(name, sys.modules[name])]
    _libraries.update(names.difference(user_modules))
    for name in user_modules:
        module = sys.modules.pop(name)
        if not any(_modules[owner].get(name) is module for owner in _visible):
            loader = getattr_static(module, "__loader__", None)
            owner = loader if isinstance(loader, Snapshot) else next(iter(_visible), None)
            _modules[owner][name] = module


def _is_user_module(name: str, module: ModuleType) -> bool:
    if name.partition(".")[0] in OUR_LIBRARIES:
        return False
    # Asking a lazy module in the usual way would load it.
    spec = getattr_static(module, "__spec__", None)
    if not isinstance(spec, ModuleSpec):
        return False
    if isinstance(spec.loader, Snapshot):
        return True
    if name.startswith(_LEFT_ALONE):
        return False
    if spec.origin:  # A compiled module cannot be loaded twice.
        return spec.origin.endswith(".py") and is_user_folder(str(Path(spec.origin).parent))
    folders = list(spec.submodule_search_locations or ())
    return bool(folders) and all(map(is_user_folder, folders))
