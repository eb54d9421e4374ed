"""What `imbrun predict` writes: a file's rows as they were, with their classes and scores."""

import csv
import os
import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from itertools import count
from pathlib import Path
from typing import TextIO

import numpy as np
import pyarrow.compute as pc

from imbrun.arrays import Floats
from imbrun.data.columns import usual_convention
from imbrun.data.columns.cells import is_missing, is_number
from imbrun.data.dataset import Dataset
from imbrun.data.layout import decimal_mark
from imbrun.data.sheet import UNNAMED, Cells, Sheet, as_text
from imbrun.engine.classifying import Answer
from imbrun.errors import InputError
from imbrun.report.writers.formats import csv_field

_ROWS_AT_ONCE = 20_000


def check_new(path: Path) -> None:
    """Refuse, before the fit, a file that could not be written or that exists."""
    if path.suffix.lower() != ".csv":
        raise InputError(f"Predictions are written as CSV, so give {path} the ending .csv.")
    if os.path.lexists(path):
        raise InputError(f"{path} exists, and stays. Delete it, or name another file with --out.")
    if not os.path.isdir(path.parent):  # noqa: PTH112  # Which raises on a name that is too long.
        raise InputError(f"There is no folder {path.parent}. Make it, or give another --out.")


def added_names(sheet: Sheet, classes: Sequence[str], answer: Answer) -> list[str]:
    """`predicted` and a `score_CLASS` for each class, all with a number if the sheet has any."""
    names = ["predicted"]
    if answer.scores is not None:
        names += [f"score_{classes[label]}" for label in answer.classes]
    taken = {name.casefold() for name in sheet.columns}
    endings = (f"_{number}" if number > 1 else "" for number in count(1))
    ending = next(e for e in endings if taken.isdisjoint(f"{n}{e}".casefold() for n in names))
    return [name + ending for name in names]


def write_labelled(path: Path, sheet: Sheet, data: Dataset, answer: Answer) -> None:
    """Write a new file, in the sheet's separator and decimal mark. A failure leaves none."""
    classes, decimal = data.classes, _mark_of_scores(sheet, data)
    separator = sheet.separator.strip(" ") or ","
    own_names = [sheet.renamed.get(name, name) for name in sheet.columns]
    header = ["" if re.fullmatch(rf"{UNNAMED}\d+", name) else name for name in own_names]
    labels = np.array(list(map(_as_field, classes)), object)
    with _new_file(path) as file:
        writer = csv.writer(file, delimiter=separator, lineterminator="\n")
        writer.writerow(map(_as_field, [*header, *added_names(sheet, classes, answer)]))
        for start in range(0, len(sheet), _ROWS_AT_ONCE):
            rows = slice(start, start + _ROWS_AT_ONCE)
            columns = [_fields(cells[rows]) for cells in sheet.columns.values()]
            columns.append(labels[answer.labels[rows]].tolist())
            if answer.scores is not None:
                columns += [_score_fields(scores, decimal) for scores in answer.scores[rows].T]
            writer.writerows(zip(*columns, strict=True))


def _mark_of_scores(sheet: Sheet, data: Dataset) -> str:
    """That of a text file's numbers. If they show none, the training file's may do."""
    if not sheet.separator:
        return "."
    if shown := usual_convention(sheet, "number"):
        return shown
    return "," if decimal_mark(data.columns) == "," and sheet.separator != "," else "."


def _score_fields(scores: Floats, decimal: str) -> list[str]:
    return pc.replace_substring(pc.cast(scores, "string"), ".", decimal).to_pylist()


@contextmanager
def _new_file(path: Path) -> Iterator[TextIO]:
    try:
        file = path.open("x", encoding="utf-8", newline="")
        try:
            with file:
                yield file
        except BaseException:
            path.unlink()
            raise
    except OSError as error:
        raise InputError(
            f"{path} cannot be written: {error.strerror}. Name another file with --out."
        ) from error


def _fields(cells: Cells) -> list[str]:
    fields = as_text(cells)
    if not isinstance(cells, np.ndarray):
        may_be_formula = pc.match_substring_regex(cells, r"^(?:[=@+]|-.*[^\d.,])")
        for row in np.flatnonzero(may_be_formula.to_numpy()):
            fields[row] = _as_field(fields[row])
    return fields


def _as_field(text: str) -> str:
    """Text that no spreadsheet takes for a formula. A number such as -1 stays as it is."""
    return text if is_number(text) or is_missing(text) else csv_field(text)
