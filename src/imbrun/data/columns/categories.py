"""A column as categories, and which spellings are one category."""

import re
import unicodedata
from collections.abc import Collection, Sequence
from typing import NamedTuple

import numpy as np

from imbrun.arrays import Ints
from imbrun.data.columns.cells import NARROW, is_number, parse_number
from imbrun.data.notes import Note

_SHORT_WORDS = {"no", "ja", "si", "sí", "да"}
_TRUTH_VALUES = {"true", "false"}


class Categories(NamedTuple):
    """A column's categories in sorted order, and each row's place among them (-1 if missing)."""

    names: list[str]
    codes: Ints
    #: The spellings that were taken for one category.
    merged: list[list[str]]
    ignores_case: bool

    def merges(self, column: str, what: str) -> list[Note]:
        """A note on the spellings that were joined, if any were."""
        sets = "; ".join(" = ".join(map(repr, same)) for same in self.merged)
        text = f"spellings of one {what} in {column!r}: {sets}"
        return [Note("guess", text, "categorical", (column,))] if sets else []


def categorise(
    cells: list[str], places: Ints, missing: Collection[str], *, exact: bool
) -> Categories:
    """Join the spellings of a value among distinct cells, unless they are to be taken `exact`."""
    commonest_first = [cells[at] for at in np.argsort(-np.bincount(places), kind="stable")]
    keys = {c: c if exact else tidy(c) for c in commonest_first if c.casefold() not in missing}
    ignores_case = not exact and _case_is_accidental(set(keys.values()))
    if ignores_case:
        keys = {cell: _without_case(key) for cell, key in keys.items()}
    # UCI's test files end each row with a full stop, and their training files do not.
    known = set() if exact else set(keys.values())
    spellings: dict[str, list[str]] = {}
    for cell, key in keys.items():
        bare = key.removesuffix(".")
        spellings.setdefault(bare if bare in known else key, []).append(cell)
    ordered = sorted(spellings, key=_numbers_first)
    code_of = {cell: code for code, key in enumerate(ordered) for cell in spellings[key]}
    return Categories(
        [key if is_number(key) else spellings[key][0] for key in ordered],
        np.array([code_of.get(cell, -1) for cell in cells])[places],
        [spellings[key] for key in ordered if len(spellings[key]) > 1],
        ignores_case,
    )


def look_up(
    cells: list[str], names: Sequence[str], *, ignores_case: bool, are_numbers: bool = False
) -> list[int]:
    """The place of each cell among known categories, or their number if it is none of them.

    Cells that `are_numbers` have lost their spelling, so 7 is also the category 007.
    """

    def key(cell: str) -> str | float:
        number = parse_number(cell, ".") if are_numbers else None
        if number is not None:
            return number
        text = tidy(cell).removesuffix(".")
        # Each format has its own way to write a truth value.
        return _without_case(text) if ignores_case or text.casefold() in _TRUTH_VALUES else text

    same = {name: at for at, name in enumerate(names)}
    alike = {key(name): at for at, name in enumerate(names)}
    return [same.get(cell, alike.get(key(cell), len(names))) for cell in cells]


def tidy(cell: str) -> str:
    """A cell without the differences that never carry a meaning.

    >>> [tidy(cell) for cell in ("New  York", "ｙｅｓ", "1.0", "010")]
    ['New York', 'yes', '1', '010']
    """
    text = " ".join(unicodedata.normalize("NFC", cell).translate(NARROW).split())
    whole = re.fullmatch(r"\+?(-?\d+)(?:[.,]0{1,2}|\.0+)?", text)
    return whole[1] if whole else text


def _without_case(text: str) -> str:
    """Lower case for a word in a plain spelling. `Aa` and `hId` are codes, and keep theirs."""
    is_word = sum(map(str.isalpha, text)) >= 3 or text.casefold().rstrip(".") in _SHORT_WORDS
    is_plain = text in (text.lower(), text.upper(), text.title(), text.capitalize())
    return text.casefold() if is_word and is_plain else text


def _case_is_accidental(spellings: set[str]) -> bool:
    """Whether no two spellings are told apart by case alone, once plain words are joined."""
    return len(set(map(_without_case, spellings))) == len(set(map(str.casefold, spellings)))


def _numbers_first(key: str) -> tuple[bool, float, str, str]:
    number = parse_number(key, ".")
    return number is None, number or 0.0, key.casefold(), key
