"""KEEL's folds: a training file `NAME-5-1tra.dat` and a test file `NAME-5-1tst.dat` for each."""

import re
from dataclasses import replace
from fnmatch import fnmatchcase
from pathlib import Path
from typing import NamedTuple

import numpy as np

from imbrun.data.readers import read_sheet
from imbrun.data.readers.folds import SavedFold, untested_places
from imbrun.data.sheet import Sheet, as_text, texts
from imbrun.errors import InputError

_NAME = re.compile(r"(?P<set>.*?)(?P<fold>[0-9]*)(?P<part>tra|tst)(?P<end>\.dat(?:\.gz)?)")


class FoldFiles(NamedTuple):
    """The files of one fold."""

    train: Path
    test: Path


class _Row(NamedTuple):
    file: str
    line: int
    place: int
    cells: tuple[str, ...]


def find_pairs(path: Path) -> list[FoldFiles]:
    """The folds in a folder, or those that a pattern matches. A single file has none."""
    if path.is_dir():
        files = list(path.iterdir())
    elif not path.exists() and re.search(r"[*?[]", path.name):
        files = [file for file in path.parent.iterdir() if fnmatchcase(file.name, path.name)]
    else:
        return []
    folder = path if path.is_dir() else path.parent
    names = [name for file in files if (name := _NAME.fullmatch(file.name))]
    if not names:
        raise InputError(
            f"{path} has no KEEL folds (NAME-5-1tra.dat, NAME-5-1tst.dat, ...) and no protein "
            "profiles (labels.fasta). Name one file."
        )
    if len(sets := sorted({name["set"] for name in names})) > 1:
        raise InputError(
            f"{path} has the folds of {len(sets)} data sets. Give each its own entry, with a path "
            f"such as {folder / sets[0]}*.dat."
        )
    names.sort(key=lambda name: (int(name["fold"] or 0), name[0]))
    return list({name["fold"]: _pair(folder, name) for name in names}.values())


def hints(path: Path) -> list[str]:
    """For one file of a fold, how to get the folds."""
    if not (path.is_file() and (name := _NAME.fullmatch(path.name))):
        return []
    return [f"this file alone is read; the path {name['set']}*{name['end']} takes KEEL's folds"]


def read_folds(pairs: list[FoldFiles], *, fixed: bool = True) -> Sheet:
    """Each row once. If the folds stay `fixed`, a row has the one that tests it, or else -1."""
    sheets = {file: read_sheet(file) for pair in pairs for file in pair}
    first = sheets[pairs[0].train]
    for file, sheet in sheets.items():
        if list(sheet.columns) != list(first.columns):
            raise InputError(f"{file} has other columns than {first.origin}. Check the files.")
    tests = [_rows(sheets[pair.test]) for pair in pairs]
    untested = _untested(pairs, sheets, tests)
    rows = [*untested, *(row for test in tests for row in test)]

    columns = map(texts, zip(*(row.cells for row in rows), strict=True))
    folds = np.repeat(np.arange(-1, len(pairs)), [len(untested), *map(len, tests)])
    return replace(
        first,
        origin=str(pairs[0].train.parent / f"{_set_of(pairs[0])}*") if pairs[1:] else first.origin,
        columns=dict(zip(first.columns, columns, strict=True)),
        lines=np.array([row.line for row in rows]),
        files=np.array([row.file for row in rows], dtype=object),
        folds=folds if fixed else None,
        places=np.array([row.place for row in rows]) if fixed else None,
        notes=[_note(pairs, untested, tests[0], fixed)],
    )


def _pair(folder: Path, name: re.Match[str]) -> FoldFiles:
    return FoldFiles(
        *(folder / f"{name['set']}{name['fold']}{p}{name['end']}" for p in ("tra", "tst"))
    )


def _set_of(pair: FoldFiles) -> str:
    return _NAME.sub(r"\g<set>", pair.train.name)


def _rows(sheet: Sheet) -> list[_Row]:
    cells = zip(*map(as_text, sheet.columns.values()), strict=True)
    rows = zip(sheet.lines.tolist(), range(len(sheet)), cells, strict=True)
    return [_Row(sheet.origin, *row) for row in rows]


def _untested(
    pairs: list[FoldFiles], sheets: dict[Path, Sheet], tests: list[list[_Row]]
) -> list[_Row]:
    """The rows that only train."""
    trains = [_rows(sheets[pair.train]) for pair in pairs]
    folds = [
        SavedFold(str(pair.train), [row.cells for row in train], [row.cells for row in test])
        for pair, train, test in zip(pairs, trains, tests, strict=True)
    ]
    places = untested_places(folds, remedy="Give each training file its own entry.")
    return [trains[0][place] for place in places]


def _note(pairs: list[FoldFiles], untested: list[_Row], tested: list[_Row], fixed: bool) -> str:
    (train, test), n_untested = pairs[0], len(untested)
    if not fixed:
        return f"the rows of {2 * len(pairs)} KEEL files, without their folds"
    if pairs[1:]:
        always = f"; {n_untested:,} rows always train" if n_untested else ""
        return f"the {len(pairs)} folds of the files {_set_of(pairs[0])}* are used{always}"
    if {row.cells for row in tested} <= {row.cells for row in untested}:
        raise InputError(f"Every row of {test} is also in {train.name}, so nothing is tested.")
    return (
        f"one split: {train.name} trains ({n_untested:,} rows), {test.name} tests ({len(tested):,})"
    )
