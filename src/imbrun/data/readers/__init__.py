"""Files to sheets. A reader imports its library only when it is called."""

import gzip
import zlib
from pathlib import Path

from charset_normalizer import from_bytes

from imbrun.data import limits
from imbrun.data.readers.arff import is_arff, read_arff
from imbrun.data.readers.delimited import read_delimited
from imbrun.data.readers.libsvm import is_libsvm, read_libsvm
from imbrun.data.readers.mat import read_mat
from imbrun.data.readers.parquet import read_parquet
from imbrun.data.readers.xlsx import read_xlsx
from imbrun.data.sheet import Sheet
from imbrun.errors import InputError, unreadable

# A table has too few words for a free guess, which takes Western text for Chinese.
_ENCODINGS = ["utf_8", "utf_16", "utf_32", "cp1252"]
#: A gzip file that unpacks to more than this is measured before the rest is kept.
_TRUSTED_BYTES = 2**28


def read_sheet(path: Path, header: bool | None = None) -> Sheet:
    """The table in a file. `header` settles whether it names its columns, where that is open."""
    suffix = path.suffix.lower()
    if suffix in (".xlsx", ".xlsm"):
        return read_xlsx(path, header)
    if suffix in (".parquet", ".parq", ".pq"):
        return read_parquet(path)
    if suffix == ".mat":
        return read_mat(path)
    text = read_text(path)
    if is_arff(text):
        return read_arff(str(path), text)
    if header is None and is_libsvm(text):
        return read_libsvm(str(path), text)
    return read_delimited(str(path), text, header)


def read_text(path: Path) -> str:
    """The text of a file, which may be compressed with gzip. Every line ends in a line feed."""
    text = _decode(path)
    return text.replace("\r\n", "\n").replace("\r", "\n") if "\r" in text else text


def _decode(path: Path) -> str:
    try:
        limits.check_bytes(path, path.stat().st_size)
        content = _unpack(path) if path.suffix.lower() == ".gz" else path.read_bytes()
    except InputError:
        raise
    except (OSError, EOFError, ValueError, zlib.error) as error:
        raise unreadable(path, error) from error
    if (text := from_bytes(content, cp_isolation=_ENCODINGS, threshold=1).best()) is None:
        raise InputError(f"{path} is not a text file. Save it as CSV in UTF-8.")
    return str(text)


def _unpack(path: Path) -> bytes:
    with gzip.open(path) as stream:
        content = stream.read(_TRUSTED_BYTES)
        # The size that the file states is of no use: it wraps around at 4 GB.
        limits.check_bytes(path, stream.tell())
        while stream.read(2**20):
            limits.check_bytes(path, stream.tell())
        stream.seek(len(content))
        return content + stream.read()
