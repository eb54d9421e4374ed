"""The sparse text format of LIBSVM and SVMlight."""

import io
import re
from dataclasses import replace
from typing import Any

from imbrun.data.limits import check_table
from imbrun.data.readers.files import numbered_lines
from imbrun.data.sheet import Sheet
from imbrun.errors import InputError

_NUMBER = r"[-+.\deE]+"
# A comment, an empty line, or a row of zeros, which is its class alone.
_SAYS_NOTHING = re.compile(rf"\s*(?:{_NUMBER}\s*)?(?:#.*\s*)?")
_PAIR = rf"[ \t]+(?:\d+|qid):(?:{_NUMBER}|nan)"
# A lone pair after anything but a number is rather a time of day.
_ROW = re.compile(rf"\s*(?:[-+\w.,]+{_PAIR}\s+\d+:|{_NUMBER}{_PAIR}\s*(?:#|$))", re.I)


def is_libsvm(text: str) -> bool:
    """Whether the first line that can tell is a class followed by `column:value` pairs."""
    telling = (line for _, line in numbered_lines(text) if not _SAYS_NOTHING.fullmatch(line))
    return bool(_ROW.match(next(telling, "")))


def read_libsvm(origin: str, text: str) -> Sheet:
    """The table with its zeros written out. It ends at the last column that any row names."""
    content = text.encode()
    if (parsed := _parse(content)) is None:
        lines = content.split(b"\n")
        at = _first_fault(lines)
        raise InputError(
            f"{origin}, line {at + 1}: {lines[at].decode().strip()[:40]!r} is not a row of LIBSVM: "
            "one number for the class, then column:value pairs in rising order. Mend the line."
        )
    X, y = parsed
    first_index = 1 if X.nnz and X.indices.min() > 0 else 0
    check_table(origin, X.shape[0], X.shape[1] - first_index)
    sheet = Sheet.from_matrix(origin, X.toarray(order="F")[:, first_index:], y)
    return replace(sheet, first_index=first_index)


def _parse(content: bytes) -> Any:
    from sklearn.datasets import load_svmlight_file

    try:
        return load_svmlight_file(io.BytesIO(content), zero_based=True)
    except (ValueError, OverflowError, IndexError):
        return None


def _first_fault(lines: list[bytes]) -> int:
    """The library names no line, so halve the range that it refuses."""
    low, high = 0, len(lines)
    while high - low > 1:
        middle = (low + high) // 2
        if _parse(b"\n".join(lines[low:middle])) is None:
            high = middle
        else:
            low = middle
    return low
