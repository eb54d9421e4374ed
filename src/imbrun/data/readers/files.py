"""The content of a file, which may be packed, and its text."""

import gzip
import re
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from zipfile import ZipFile

from bs4.dammit import UnicodeDammit

from imbrun.data.limits import check_bytes
from imbrun.errors import InputError, unreadable

#: What a gzip file holds beyond this is measured before it is kept.
_TRUSTED_BYTES = 2**28
#: What an archive holds beside its table: folders, hidden files and documentation.
_NO_TABLE = re.compile(
    r"(^|/)(\.[^/]*|index|(readme|licen[cs]e)[^/]*|)$|\.(names?|info|md|pdf|docx?|html?)$", re.I
)


@contextmanager
def reading(origin: object) -> Iterator[None]:
    """Name the file in whatever a library raises on damage: zip's, XML's or Thrift's error."""
    try:
        with warnings.catch_warnings(action="ignore"):
            yield
    except InputError:
        raise
    except Exception as error:
        raise unreadable(origin, error) from error


def unpack(path: Path) -> tuple[str, bytes]:
    """The name and the content of a file, of a gzip file, or of the one table in a zip file."""
    with reading(path):
        for archive in (path, *path.parents):
            if archive.suffix.lower() == ".zip" and archive.is_file():
                return _unzip(archive, path)
        if path.suffix.lower() != ".gz":
            check_bytes(path, path.stat().st_size)
            return str(path), path.read_bytes()
        with gzip.open(path) as stream:
            content = stream.read(_TRUSTED_BYTES)
            while stream.read(2**20):
                check_bytes(path, stream.tell())
            stream.seek(len(content))
            return str(path), content + stream.read()


def _unzip(archive: Path, path: Path) -> tuple[str, bytes]:
    with ZipFile(archive) as files:
        tables = [name for name in files.namelist() if not _NO_TABLE.search(name)]
        if not tables:
            raise InputError(f"{archive} holds no table.")
        chosen = [name for name in tables if path in (archive, archive / name)]
        if len(chosen) != 1:
            raise InputError(
                f"{archive} holds {', '.join(tables)}. Name one, as in {archive / tables[0]}."
            )
        check_bytes(archive, files.getinfo(chosen[0]).file_size)
        return str(archive / chosen[0]), files.read(chosen[0])


def decode(origin: str, content: bytes) -> str:
    """The text of a file, in which every line ends in a line feed."""
    if not content:
        raise InputError(f"{origin} is empty.")
    text = UnicodeDammit(content, user_encodings=["utf-8", "cp1252", "latin-1"]).unicode_markup
    if text is None or "\0" in text:
        raise InputError(
            f"{origin} is not a text file: it has zero bytes in it. Save it as CSV in UTF-8."
        )
    return text.replace("\r\n", "\n").replace("\r", "\n") if "\r" in text else text


def read_text(path: Path) -> str:
    """The text of a file, which may be packed."""
    return decode(*unpack(path))


def numbered_lines(text: str) -> Iterator[tuple[int, str]]:
    """The lines, one by one: a reader may want only the first few of millions."""
    return enumerate((line[0].strip() for line in re.finditer(r".*\n|.+", text)), 1)


def line_start(text: str, line: int) -> int:
    """The number of characters before a line."""
    start = 0
    for _ in range(line - 1):
        start = text.find("\n", start) + 1 or len(text)
    return start
