"""A column of text as numbers, under each decimal mark that it can be read with."""

import re
from contextlib import suppress

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from imbrun.arrays import Floats
from imbrun.data.columns.cells import ALL_MISSING, is_missing, is_number, parse_number
from imbrun.data.sheet import Cells, Texts, distinct

#: More different values than this are measurements or ids, and seldom classes or codes.
MANY = 10
_MISSING = sorted({spell(word) for word in ALL_MISSING for spell in (str, str.upper, str.title)})
#: Cells that leave open whether a dot or comma marks thousands: 2.609, 536, or no number.
_IN_DOUBT = r"^(?:[-+]?(?:\d+|[1-9]\d{0,2}[.,]\d{3})|\D*)$"
_CURRENCY = r"EUR|USD|GBP|CHF|JPY|CNY|INR|CAD|AUD|[SND][EOK]K|PLN|RM|R |Rs\.?|kr\.?|[A-Z]{1,2}\$"
_UNIT = re.compile(
    rf"^(?:{_CURRENCY}|[^\0-~−–]+)(?=[\d -])"
    r"|(?<=\d)(?: +[^\d\s]\D*[23]?|[kcm]?[mgl]|kr|[^\d.,)%]*[^\0-~]\D*)$"
)


def number_readings(cells: Cells) -> dict[str, Floats]:
    """The numbers by decimal mark, or under "" if the mark makes no difference.

    A cell that is no number is infinite. Only the marks that leave the fewest such are given.
    """
    if isinstance(cells, np.ndarray):
        return {"": cells.astype(float)}
    return _plain(cells) or _spelled_out(cells)


def _plain(cells: Texts) -> dict[str, Floats]:
    """Arrow reads the numbers that are written as programs write them."""
    top = cells[:20].to_pylist()
    mark, other = ",." if "," in "".join(top) else ".,"
    if not (top[0][-1:].isdigit() or is_missing(top[0])) or (mark == "," and _has(cells, ".")):
        return {}
    with suppress(pa.ArrowInvalid):
        values = _cast(pc.replace_substring(cells, ",", ".") if mark == "," else cells)
        if all(re.match(_IN_DOUBT, cell) for cell in top):
            if not _has(cells, mark):
                return {"": values}
            if pc.all(pc.match_substring_regex(cells, _IN_DOUBT)).as_py():
                return {mark: values, other: _cast(pc.replace_substring(cells, mark, ""))}
        return {mark: values}
    return {}


def _has(cells: Texts, mark: str) -> bool:
    return bool(pc.any(pc.match_substring(cells, mark)).as_py())


def _cast(cells: Texts) -> Floats:
    with suppress(pa.ArrowInvalid):
        return cells.cast(pa.float64()).to_numpy()
    is_absent = pc.is_in(cells, pa.array(_MISSING))
    return pc.if_else(is_absent, None, cells).cast(pa.float64()).to_numpy()


def _spelled_out(column: Texts) -> dict[str, Floats]:
    """Any other way to write a number. Each different cell is looked at once."""
    cells, places = distinct(column)
    absent = np.array(list(map(is_missing, cells)))
    units = [found[0].strip() for found in map(_UNIT.search, cells[:200]) if found]
    if len(set(units)) == 1 and len(units) > max(MANY, len(cells[:200]) / 2):
        cells = [cell.removeprefix(units[0]).removesuffix(units[0]).strip() for cell in cells]
    readings = {}
    for mark in ".," if re.search("[.,．，]", "".join(cells)) else ".":
        parsed = np.array([parse_number(cell, mark) for cell in cells], float)
        readings[mark] = np.where(np.isnan(parsed) & ~absent, np.inf, parsed)[places]
    if np.array_equal(readings["."], readings.get(",", readings["."]), equal_nan=True):
        return {"": readings["."]}
    return with_fewest_strays(readings)


def unit_of(cells: Cells) -> str:
    """The unit, if any, in the first value of a column that has been read as numbers."""
    if isinstance(cells, np.ndarray):
        return ""
    first = next((text for text in map(str, cells[:200]) if not is_missing(text)), "0")
    found = _UNIT.search(first)
    return found[0].strip() if found and not is_number(first) else ""


def without_unit(cells: Cells, unit: str) -> Cells:
    """The cells without a unit that is known, however few they are."""
    if isinstance(cells, np.ndarray) or not unit:
        return cells
    return pc.replace_substring_regex(cells, rf"^\Q{unit}\E *| *\Q{unit}\E$", "")


def with_fewest_strays(readings: dict[str, Floats]) -> dict[str, Floats]:
    """The readings of a column that leave the fewest cells unread, which are infinite."""
    n_strays = {key: np.isinf(values).sum() for key, values in readings.items()}
    return {key: readings[key] for key in readings if n_strays[key] == min(n_strays.values())}


def is_text(cells: Texts, values: Floats) -> bool:
    """Whether the cells that are no numbers make the column text, or are strays among numbers."""
    is_word, is_value = np.isinf(values), np.isfinite(values)
    n_words, n_numbers = np.count_nonzero(is_word), np.count_nonzero(is_value)
    if not n_words or not n_numbers:
        return bool(n_words)
    words, numbers = distinct(cells.filter(is_word))[0], np.unique(values[is_value])
    is_common = n_words >= max(3, 0.05 * (n_words + n_numbers))
    if len(numbers) <= MANY:  # Such as 0, 1, 2 and 3+.
        return bool(is_common or n_words >= n_numbers)
    # A code mixes digits with letters or hyphens. A bound such as <0.5 is a measurement.
    codes = [word for word in words if re.match(r"\w.*[^\W\d]|[^\W\d].*\d|\d+[-/]\d", word)]
    n_codes = sum(any(map(str.isdigit, code)) for code in codes)
    return n_codes >= (3 if is_common else MANY) or len(words) > len(numbers)


def are_amounts(cells: Texts, values: Floats) -> bool:
    """Whether numbers are many and are more than bare digits, as no codes are."""
    has_more = pc.match_substring_regex(cells.filter(np.isfinite(values)), r"\D")
    return len(cells.unique()) > MANY and bool(pc.any(has_more).as_py())


def has_odd_dots(cells: Texts, separator: str = "") -> bool:
    """Whether dots before three digits stand beside whole numbers as decimals seldom do."""
    found = distinct(cells)[0]
    has_whole = any("." not in cell and re.search("[1-9]", cell) for cell in found)
    is_padded = any(re.search(r"\.\d\d0", cell) for cell in found)
    # A program that writes 1.510 would write 536.000.
    return has_whole and (is_padded or separator in ("\t", "|"))


def may_mark_thousands(cells: Texts, separator: str) -> bool:
    """Whether a mark before three digits is in doubt. A dot is so only in some company."""
    return separator == ";" or _has(cells, ",") or has_odd_dots(cells, separator)
