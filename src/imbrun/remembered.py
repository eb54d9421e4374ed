"""Answers that depend only on the installed code, kept on disk beside the downloads.

To ask a class for its parameters takes scikit-learn and numba, which need a second to load. With
the answers at hand, a run that fits nothing imports neither. Any change of imbrun's source, or of a
library's version, discards them all, and so does deleting the file.
"""

import marshal
import os
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import cache
from hashlib import blake2b
from importlib.metadata import version
from pathlib import Path
from typing import Any, TypeVar

from imbrun.paths import cache_folder

_Answer = TypeVar("_Answer")
#: The libraries that an answer may come from, each with the name of its module.
_LIBRARIES = {
    "numpy": "numpy",
    "pydantic": "pydantic",
    "scipy": "scipy",
    "scikit-learn": "sklearn",
    "imbalanced-learn": "imblearn",
}
#: A long sweep asks thousands of questions. Beyond so many, the file starts afresh.
_MOST_ANSWERS = 20_000
_PACKAGE = Path(__file__).parent
_IMPORTED_AT = time.time()

#: The marshalled answers by their questions, while `remembering` lasts.
_answers: list[dict[tuple[str, ...], bytes]] = []


def remembered(question: tuple[str, ...], ask: Callable[[], _Answer]) -> _Answer:
    """What `ask` gives, or gave for this question before. An error is not remembered."""
    if not _answers:
        return ask()
    answers = _answers[-1]
    if question in answers:
        return marshal.loads(answers[question])
    answer: Any = ask()
    with suppress(ValueError):  # Only plain values are kept, since reading those runs no code.
        kept = marshal.dumps(answer)
        if repr(marshal.loads(kept)) == repr(answer):  # A NumPy number would come back as bytes.
            answers[question] = kept
    return answer


@contextmanager
def remembering() -> Iterator[None]:
    """Read the answers from the disk, and afterwards write them back if there are new ones."""
    path = cache_folder() / "answers" / f"{_digest(str(_PACKAGE).encode())}.marshal"
    answers = _read(path)
    n_known = len(answers)
    _answers.append(answers)
    try:
        yield
    finally:
        _answers.pop()
    if len(answers) > n_known and _runs_installed_code():
        draft = path.with_suffix(f".{os.getpid()}")
        with suppress(OSError):  # Without a cache, a run is only slower.
            path.parent.mkdir(parents=True, exist_ok=True)
            content = marshal.dumps(answers)
            draft.write_bytes(_signature(content) + content)
            draft.replace(path)


def _runs_installed_code() -> bool:
    """False in a notebook that has outlived an upgrade. Its answers would mislead later runs."""
    for library, module in _LIBRARIES.items():
        loaded = getattr(sys.modules.get(module), "__version__", None)
        if loaded and loaded != version(library):
            return False
    return all(path.stat().st_ctime <= _IMPORTED_AT for path in _PACKAGE.rglob("*.py"))


def _read(path: Path) -> dict[tuple[str, ...], bytes]:
    """The answers in a file, if they are whole and of this installation as it is now."""
    try:
        stored = path.read_bytes()
    except OSError:
        return {}
    content = stored[len(_signature(b"")) :]
    answers = marshal.loads(content) if stored.startswith(_signature(content)) else {}
    return answers if len(answers) <= _MOST_ANSWERS else {}


def _signature(content: bytes) -> bytes:
    return _digest(_installation().encode() + content).encode()


@cache
def _installation() -> str:
    """A hash of all that an answer may depend on."""
    sources = [path.read_bytes() for path in sorted(_PACKAGE.rglob("*.py"))]
    versions = [sys.version, *map(version, _LIBRARIES)]
    return _digest(b"\0".join([*sources, *map(str.encode, versions)]))


def _digest(content: bytes) -> str:
    return blake2b(content, digest_size=12).hexdigest()
