"""What the text of one cell means: a missing value, or a number as people write it."""

import re

#: These are missing in every column, the target too.
BLANKS = frozenset({"", "?", "<null>"})
#: These are missing in a feature. In a target of words they are classes.
MISSING_WORDS = frozenset(
    "na n/a #n/a #na <na> nan nat null #div/0! #value! #ref! #num! #name? #null!".split()  # noqa: SIM905
)
#: These are missing among numbers and dates, and categories among words.
MISSING_AMONG_NUMBERS = frozenset({"none", "missing", "-", "--", "–", "—", ".", "0000-00-00"})
ALL_MISSING = BLANKS | MISSING_WORDS | MISSING_AMONG_NUMBERS

#: East Asian keyboards type a wide form of every ASCII character.
NARROW = {code + 0xFEE0: code for code in range(ord("!"), ord("~") + 1)}
_SIGNS = "$¢£¤¥֏؋৳฿៛﷼￠￡￥￦" + "".join(map(chr, range(ord("₠"), ord("⃀") + 1)))
_DECORATION = str.maketrans({"−": "-", "–": "-"} | dict.fromkeys(_SIGNS + "%"))
_LETTER = re.compile("[A-DF-Za-df-z]")


def _pattern(decimal: str, grouping: str) -> re.Pattern[str]:
    mark = rf"[{grouping}'’ \u00a0\u202f]"
    # In India the groups before the last have two digits.
    whole = rf"[1-9]\d{{0,2}}(?:{mark}\d{{3}})+|[1-9]\d?(?:,\d\d)+,\d{{3}}|\d+"
    return re.compile(rf"[-+]?(?:(?:{whole})(?:[{decimal}]\d*)?|[{decimal}]\d+)(?:[eE][-+]?\d+)?")


_NUMBER = {".": _pattern(".", ","), ",": _pattern(",", ".")}


def parse_number(cell: str, decimal: str) -> float | None:
    """The number in a cell that has this decimal mark, or None.

    >>> parse_number("1.234,5 €", ","), parse_number("12%", "."), parse_number("1,5", ".")
    (1234.5, 0.12, None)
    """
    if _LETTER.search(cell):
        return None
    cell = cell.translate(NARROW)
    bare = cell.translate(_DECORATION).strip()
    if bare != cell and bare == "-":  # As accountants write no money, and Germans no cents.
        return 0.0
    bare = bare.removesuffix(f"{decimal}-")
    if owed := re.fullmatch(r"\((.+)\)|(.+)-|- (.+)", bare):  # As accountants write a negative.
        bare = "-" + (owed[1] or owed[2] or owed[3]).strip()
    if not _NUMBER[decimal].fullmatch(bare) or bare.count(decimal) > 1:
        return None
    number = float(re.sub(rf"[^-+\deE{decimal}]", "", bare).replace(",", "."))
    return float(f"{number / 100:.15g}") if "%" in cell else number


def is_number(cell: str) -> bool:
    """Whether a cell is a number with either decimal mark."""
    return parse_number(cell, ".") is not None or parse_number(cell, ",") is not None


def is_missing(cell: str) -> bool:
    """Whether a cell would be missing in a column of numbers."""
    return cell.casefold() in ALL_MISSING
