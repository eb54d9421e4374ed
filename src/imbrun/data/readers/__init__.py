"""Files to sheets."""

import gzip
import zlib
from pathlib import Path

from charset_normalizer import from_bytes

from imbrun.data.readers.arff import is_arff, read_arff
from imbrun.data.readers.delimited import read_delimited
from imbrun.data.readers.xlsx import read_xlsx
from imbrun.data.sheet import Sheet
from imbrun.errors import InputError, unreadable

# A table has too few words for a free guess, which takes Western text for Chinese.
_ENCODINGS = ["utf_8", "utf_16", "utf_32", "cp1252"]


def read_sheet(path: Path, header: bool | None = None) -> Sheet:
    """The table in a workbook or a text file. `header` settles whether it names its columns."""
    if path.suffix.lower() in (".xlsx", ".xlsm"):
        return read_xlsx(path, header)
    text = read_text(path)
    return read_arff(str(path), text) if is_arff(text) else read_delimited(str(path), text, header)


def read_text(path: Path) -> str:
    """The text of a file, which may be compressed with gzip."""
    try:
        content = path.read_bytes()
        if path.suffix.lower() == ".gz":
            content = gzip.decompress(content)
    except (OSError, EOFError, zlib.error) as error:
        raise unreadable(path, error) from error
    if (text := from_bytes(content, cp_isolation=_ENCODINGS, threshold=1).best()) is None:
        raise InputError(f"{path} is not a text file. Save it as CSV in UTF-8.")
    return str(text)
