"""The user's files that a trial really ran, beyond those that `import` lines name.

Python reports each module that it executes to an audit hook, however it was loaded: by
`import_module`, from a path, by `runpy` or by unpickling.
"""

import sys
from collections import defaultdict
from contextlib import suppress
from functools import cache
from hashlib import blake2b
from importlib.util import source_from_cache
from inspect import currentframe
from pathlib import Path
from traceback import walk_stack
from typing import Any, NamedTuple

from imbrun.paths import absolute_path, relative_path
from imbrun.study.user_code.code import read_code
from imbrun.study.user_code.snapshot import Snapshot, is_user_folder, locate, root_and_name


class LoadedFile(NamedTuple):
    """A file as it was when it ran."""

    #: Its module's name, if Python finds it by that, and its path from the snapshot's root.
    module: str
    path: str
    digest: str

    def is_unchanged(self, root: Path) -> bool:
        """Whether a new run would find the same code."""
        found = locate(self.module, root) if self.module else None
        return _digest(found or absolute_path(root, self.path)) == self.digest


#: The snapshot whose code is running, if any.
_watched: list[Snapshot] = []
_loaded: dict[Snapshot, set[LoadedFile]] = defaultdict(set)
#: Libraries generate modules in such files and folders, which no later run would find.
_temporary: list[str] = []


def watch(snapshot: Snapshot | None) -> None:
    """Record the files that run from now on for this snapshot, or for none."""
    _watched.clear()
    if snapshot:
        _install_hook()
        _watched.append(snapshot)


def loaded_by(snapshot: Snapshot) -> list[LoadedFile]:
    """The further files that a snapshot's code has run in this process."""
    return sorted(_loaded[snapshot])


def forget() -> None:
    """Drop what was recorded, before the next study."""
    _loaded.clear()
    _temporary.clear()


@cache
def _install_hook() -> None:
    sys.addaudithook(_audit_hook)


def _audit_hook(event: str, arguments: tuple[Any, ...]) -> None:
    if not _watched:
        return
    if event == "exec":
        _record_file(_watched[0], getattr(arguments[0], "co_filename", ""))
    elif event == "open" and _is_user_bytecode(arguments[0]) and _is_loader_reading():
        # Python then reads the source. Its cache misses an edit within the same second.
        raise FileNotFoundError(arguments[0])
    elif event in ("tempfile.mkdtemp", "tempfile.mkstemp") and isinstance(arguments[0], str):
        _temporary.append(arguments[0])


def _is_user_bytecode(file: object) -> bool:
    if isinstance(file, str) and file.endswith(".pyc"):
        with suppress(ValueError):
            return is_user_folder(str(Path(source_from_cache(file)).parent))
    return False


def _is_loader_reading() -> bool:
    """Whether it is the import system that opens a file, and not a program that copies it."""
    return any(frame.f_code.co_name == "get_code" for frame, _ in walk_stack(currentframe()))


def _record_file(snapshot: Snapshot, file: str) -> None:
    if not file.endswith(".py") or any(file == own.path for own in snapshot.files):
        return
    path = Path(file).absolute()
    if not is_user_folder(str(path.parent)) or any(map(path.is_relative_to, _temporary)):
        return
    digest = _digest(path)
    if digest:
        name, root = root_and_name(path)[1], snapshot.root
        found = locate(name, root)
        module = name if found and found.samefile(path) else ""
        _loaded[snapshot].add(LoadedFile(module, relative_path(root, path), digest))


def _digest(path: Path) -> str:
    """A hash of a file's code, comments and layout aside. It is empty if there is no such code."""
    try:
        code = read_code(path.read_bytes(), str(path), "")
    except (OSError, SyntaxError, ValueError):
        return ""
    return blake2b(code.text.encode(), digest_size=12).hexdigest()
