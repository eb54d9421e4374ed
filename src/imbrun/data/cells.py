"""What the text of one cell means: a hole, a number as people write it, or a category."""

import re
import unicodedata

#: These are missing in every column, the target too.
BLANKS = frozenset({"", "?", "<null>"})
#: These are missing in a feature. In a target of words they are classes.
HOLE_WORDS = frozenset({"na", "n/a", "#n/a", "#na", "<na>", "nan", "null"})
#: These are missing among numbers, and categories among words.
HOLES_AMONG_NUMBERS = frozenset({"none", "missing", "-", "--", "–", "—", "."})

# East Asian keyboards type a wide form of every ASCII character.
_NARROW = {code + 0xFEE0: code for code in range(ord("!"), ord("~") + 1)}
_DECORATION = str.maketrans({"−": "-"} | dict.fromkeys("$€£¥%"))


def _pattern(decimal: str, grouping: str) -> re.Pattern[str]:
    whole = rf"[1-9]\d{{0,2}}(?:[{grouping}'’ \u00a0\u202f]\d{{3}})+|\d+"
    return re.compile(rf"[-+]?(?:(?:{whole})(?:[{decimal}]\d*)?|[{decimal}]\d+)(?:[eE][-+]?\d+)?")


_LETTER = re.compile("[A-DF-Za-df-z]")
_NUMBER = {".": _pattern(".", ","), ",": _pattern(",", ".")}


def parse_number(cell: str, decimal: str) -> float | None:
    """The number in a cell that has this decimal mark, or None.

    >>> parse_number("1.234,5 €", ","), parse_number("12%", "."), parse_number("1,5", ".")
    (1234.5, 0.12, None)
    """
    if _LETTER.search(cell):
        return None
    cell = cell.translate(_NARROW)
    bare = cell.translate(_DECORATION).strip()
    if owed := re.fullmatch(r"\((.+)\)|(.+)-", bare):  # As accountants write a negative.
        bare = "-" + (owed[1] or owed[2]).strip()
    if not _NUMBER[decimal].fullmatch(bare):
        return None
    number = float(re.sub(rf"[^-+\deE{decimal}]", "", bare).replace(",", "."))
    return float(f"{number / 100:.15g}") if "%" in cell else number


def is_number(cell: str) -> bool:
    """Whether a cell is a number with either decimal mark."""
    return parse_number(cell, ".") is not None or parse_number(cell, ",") is not None


def is_hole(cell: str) -> bool:
    """Whether a cell would be missing in a column of numbers."""
    word = cell.strip().casefold()
    return word in BLANKS or word in HOLE_WORDS or word in HOLES_AMONG_NUMBERS


def category_key(cell: str) -> str:
    """What all spellings of a category share. Single letters keep their case.

    >>> [category_key(cell) for cell in ("Yes ", "YES", "A", "1.0", "010")]
    ['yes', 'yes', 'A', '1', '010']
    """
    text = " ".join(unicodedata.normalize("NFC", cell).translate(_NARROW).split())
    if whole := re.fullmatch(r"\+?(-?\d+)(?:[.,]0{1,2}|\.0+)?", text):
        return whole[1]
    return text if len(text) == 1 else text.casefold()
