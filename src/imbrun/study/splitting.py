"""The split of one data set, and what a reader must be told of a test file or spans of time."""

from dataclasses import replace

import numpy as np

from imbrun.arrays import Floats, Ints, Mask
from imbrun.data.columns.dates import date_text
from imbrun.data.dataset import Dataset
from imbrun.data.notes import Note
from imbrun.errors import InputError
from imbrun.protocol.splits import ByTime, HeldOutFile, RowInfo, Split, TimeSpans
from imbrun.study.config import Config
from imbrun.study.reading import ReadingLine, by_class


def with_split_defaults(config: Config) -> Config:
    """The config with the defaults that follow from its data sets, written out for the manifest."""
    if "protocol" not in config.model_fields_set and any(spec.time for spec in config.dataset):
        config = config.model_copy(update={"protocol": ByTime()})
    if "repeats" in config.protocol.model_fields_set:
        return config
    # The many repeats that hold-outs have by default would all test the same file.
    specs = [
        spec.model_copy(update={"repeats": 1}) if spec.test and not spec.repeats else spec
        for spec in config.dataset
    ]
    return config.model_copy(update={"dataset": specs})


def with_split(dataset: Dataset, protocol: Split) -> tuple[Dataset, Split]:
    """The data set, with any caveats that its split gives it, and that split."""
    info = RowInfo.of(dataset)
    split: Split
    if dataset.test_file:
        split = HeldOutFile(untested=dataset.n_own_rows / len(dataset.y))
    else:
        split = protocol.for_dataset(info, dataset.name)
    if not split.may_leak and any(protocol.preprocess_before_split):
        raise InputError(
            f"{dataset.name} is tested on {dataset.test_file or 'later rows'}, where the rows that "
            "'preprocess_before_split' makes have no place. Remove that key."
        )
    if not isinstance(split, HeldOutFile | TimeSpans):
        return dataset, split
    sides = [split.sides(info, fold) for fold in range(split.n_folds)]
    is_tested = np.any([tested for _, tested in sides], axis=0)
    if len(found := np.unique(dataset.y[is_tested])) < 2:
        raise InputError(
            f"The test rows of {dataset.name} are all of the class {dataset.classes[found[0]]!r}, "
            "which defines no score. Test more rows, or label these with `imbrun predict`."
        )
    if isinstance(split, HeldOutFile):
        return dataset, split
    span = split.span_of(info)
    split = split.model_copy(update={"period": _period(dataset, span > 0)})
    caveats = _span_caveats(dataset, span, sides, is_tested)
    notes = (*dataset.notes, *(Note("note", text) for text in caveats))
    return replace(dataset, notes=notes, caveats=(*dataset.caveats, *caveats)), split


def _span_caveats(
    dataset: Dataset, span: Ints, sides: list[tuple[Mask, Mask]], is_tested: Mask
) -> list[str]:
    caveats = []
    if n_unscored := np.count_nonzero((span > 0) & (dataset.y >= 0) & ~is_tested):
        why = "group or copy" if dataset.groups is not None else "copy"
        caveats.append(f"rows whose {why} is in an earlier span, not scored: {n_unscored:,}")
    for label, name in enumerate(dataset.classes):
        n_unaware = sum(label not in dataset.y[trains] for trains, _ in sides)
        if n_unaware:
            caveats.append(
                f"the class {name!r} first comes in span {n_unaware + 1}, so {n_unaware} of the "
                f"{len(sides)} folds cannot learn it"
            )
    return caveats


def split_lines(dataset: Dataset, split: Split) -> list[ReadingLine]:
    """Which rows train and which are tested, if a test file or the time decides that."""
    info = RowInfo.of(dataset)
    if isinstance(split, HeldOutFile):
        trains, tested = split.sides(info, 0)
        return [
            ("trains", f"{_counts(dataset, trains)}; the protocol's split is not used"),
            ("tests", f"{dataset.test_file}, {_counts(dataset, tested)}"),
        ]
    if not isinstance(split, TimeSpans):
        return []
    span = split.span_of(info)
    lines = [
        ("span 1", f"{_period(dataset, span == 0)} only trains: {_counts(dataset, span == 0)}")
    ]
    for fold in range(split.n_folds):
        counts = _counts(dataset, split.sides(info, fold)[1])
        lines.append((f"span {fold + 2}", f"{_period(dataset, span == fold + 1)} tests {counts}"))
    return lines


def _period(dataset: Dataset, rows: Mask) -> str:
    """The first and the last time of these rows."""
    times: Floats = np.asarray(dataset.times)[rows]
    is_date = dataset.time_column is not None and dataset.time_column.kind == "date"
    ends = (date_text(t) if is_date else f"{t:.15g}" for t in (times.min(), times.max()))
    return " to ".join(dict.fromkeys(ends))


def _counts(dataset: Dataset, rows: Mask) -> str:
    return f"{rows.sum():,} rows ({by_class(dataset.classes, dataset.y[rows])})"
