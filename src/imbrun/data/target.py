"""Which column holds the classes, and how sure that is."""

import re
from collections.abc import Collection, Sequence

import numpy as np

from imbrun.data.columns import ColumnReader
from imbrun.data.columns.categories import Categories, tidy
from imbrun.data.columns.cells import ALL_MISSING, BLANKS, is_missing, is_number
from imbrun.data.columns.numbers import MANY
from imbrun.data.notes import Note, TableError
from imbrun.data.readers.header import TARGET_NAMES
from imbrun.data.readers.parquet import OPAQUE
from imbrun.data.sheet import Cells, as_text, distinct
from imbrun.words import listed

_TELLING = re.compile(
    r"^y$|(?<![a-z])(class|target|label|outcome|result|response|diagnosis|surviv|churn|fraud|fail|exit|status)",
    re.IGNORECASE,
)
#: A last column of such a name is no guess.
_SURE = re.compile(r"y$|(outcome|result|response|diagnosis|surviv|churn|(is.?)?fraud)", re.I)


def read_target(
    reader: ColumnReader, stated: str | None, taken: Collection[str | None]
) -> tuple[str, Categories, list[Note]]:
    """The stated target, or the declared one, or one that is named so, or the last column."""
    sheet = reader.sheet
    taken = {*taken, *(name for name, reason in sheet.ignored.items() if reason != OPAQUE)}
    free = [name for name in sheet.columns if name not in taken] or list(sheet.columns)
    named = [name for name in free if name.casefold() in TARGET_NAMES]
    given = [sheet.find(stated)] if stated else list(map(sheet.find, sheet.targets))
    target = (given or named or free[-1:])[0]
    others = given[1:] if given else named[1:]
    if not given and len(named) == 1 and target not in (free[0], free[-1]):
        others = [name for name in free[-1:] if _may_be_classes(sheet.columns[name])]
    if not given and not named:
        others = free[:-1]
        if sheet.declared.get(target) == "category":
            others = [name for name in others if sheet.declared.get(name) != "number"]
        others = [name for name in others if _may_be_classes(sheet.columns[name])]
        others.sort(key=lambda name: not _TELLING.search(name))

    def refuse(cause: str, candidates: list[str]) -> TableError:
        offer = f" It may be {in_words(candidates)}." if candidates else ""
        remedy = "Give the column of the classes as 'target': its name, first, last or its number."
        return TableError(f"{sheet.origin}: {cause}. {remedy}{offer}", "target", tuple(candidates))

    if sheet.ignored.get(target) == OPAQUE:
        raise refuse(f"the column {target!r} {OPAQUE}", others)
    if named[1:] and not given:
        raise refuse("several columns are named like a target, so 'drop' the others", named)
    classes = _read_classes(reader, target)
    counts = np.bincount(classes.codes[classes.codes >= 0])
    are_numbers = len(counts) > MANY and all(map(is_number, classes.names))
    has_fractions = are_numbers and not all(map(_is_whole, classes.names))
    is_continuous = has_fractions or (len(counts) > MANY and np.median(counts) < 3)
    is_measurement = is_continuous or (
        are_numbers and not (given or named or reader.is_categorical(target))
    )
    if not (given or sheet.has_header):
        raise refuse("it seems to have no header", others if is_measurement else [target, *others])
    if is_measurement:
        found = f"{len(counts):,} different values in {counts.sum():,} rows"
        raise refuse(f"the column {target!r} has {found}, so it looks continuous", others)
    [last] = as_text(sheet.columns[target][-1:])
    if re.fullmatch(r"(?i)(grand )?totals?:?", last) and counts[classes.codes[-1]] == 1:
        raise TableError(f"{sheet.where(target, len(sheet) - 1)} is a row of totals. Remove it.")
    notes = classes.merges(target, "class")
    is_telling = others and _SURE.match(target) and not _TELLING.search(others[0])
    if others and (given or not is_telling):
        notes.append(guess(target, others))
    return target, classes, notes


def guess(target: str, others: Sequence[str]) -> Note:
    """The note on a target that nobody has named."""
    text = f"{target!r} as the target is a guess"
    text += f", and it may be {in_words(others)}" if others else ""
    return Note("guess", text, "target", (target, *others))


def in_words(candidates: Sequence[str]) -> str:
    """The candidates by name, unless they would fill the screen."""
    text = listed(candidates)
    return text if len(text) < 1000 else f"any of the {len(candidates):,} columns of few values"


def likeliest(candidates: tuple[str, ...]) -> str:
    """The first candidate with a telling name, or else the first."""
    return min(candidates, key=lambda name: not _TELLING.search(name))


def _read_classes(reader: ColumnReader, target: str) -> Categories:
    """NA among words may be a class, but not among numbers or truth values."""
    classes, missing = reader.categories(target), ALL_MISSING - {"none"}
    names = {name.casefold() for name in classes.names} - missing
    if (len(names) > 1 and all(map(is_number, names))) or names == {"true", "false"}:
        is_declared = reader.sheet.declared.get(target) == "category"
        if len(names) < len(classes.names) and not is_declared:
            return reader.categories(target, BLANKS | missing)
    return classes


def _is_whole(name: str) -> bool:
    return tidy(name).lstrip("-").isdecimal()


def _may_be_classes(column: Cells) -> bool:
    """Whether a column has few values, or more that are words or are about equally common."""
    sample = column.take(np.arange(0, len(column), 1 + len(column) // 2000))
    cells, places = distinct(sample)
    if len(cells) > 100:
        return False
    if len(cells) < 2:  # A rare class may be missing from the sample.
        cells, places = distinct(column)
    counts = {c: n for c, n in zip(cells, np.bincount(places), strict=True) if not is_missing(c)}
    if any(is_number(cell) and not _is_whole(cell) for cell in counts) or len(counts) < 2:
        return False
    sizes = sorted(counts.values())
    is_even = sizes[-1] <= 1.5 * sizes[0] or not any(map(is_number, counts))
    return len(sizes) <= MANY or (is_even and sizes[len(sizes) // 2] >= 3)
