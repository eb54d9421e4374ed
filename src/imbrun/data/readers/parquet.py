"""Parquet files. Numbers stay numbers, and all else is read as a CSV file would have it."""

from dataclasses import replace
from pathlib import Path

import pyarrow as pa
import pyarrow.compute as pc

from imbrun.data import arrow
from imbrun.data.features import listed
from imbrun.data.guard import reading
from imbrun.data.limits import check_bytes, check_table
from imbrun.data.readers.header import TARGET_NAMES
from imbrun.data.sheet import UNNAMED, Column, Sheet


def read_parquet(path: Path) -> Sheet:
    """The table, with the index and the categories that pandas has recorded in it."""
    from pyarrow.parquet import ParquetFile

    with reading(path), path.open("rb") as stream:
        file = ParquetFile(stream, pre_buffer=False, page_checksum_verification=True)
        about, schema = file.metadata, file.schema_arrow
        check_table(str(path), about.num_rows, about.num_columns)
        groups = map(about.row_group, range(about.num_row_groups))
        check_bytes(path, sum(group.total_byte_size for group in groups))
        frame = schema.pandas_metadata or {}
        index = [name for name in frame.get("index_columns", []) if isinstance(name, str)]
        coded = [c["name"] for c in frame.get("columns", []) if c["pandas_type"] == "categorical"]

        names: list[str] = []
        columns, opaque = [], []
        # pandas stores its index last, where it would be taken for the target.
        ordered = sorted(dict.fromkeys(schema.names), key=lambda name: name not in index)
        # A few columns at a time, so that Arrow's copy of the table is never whole.
        step = max(1, 2**20 // max(about.num_rows, 1))
        for start in range(0, len(ordered), step):
            table = file.read(chosen := ordered[start : start + step], use_threads=False)
            for name, values in zip(table.column_names, table.columns, strict=True):
                if name not in chosen:  # Asking for `a` also brings a part of a struct `a.b`.
                    continue
                if (column := _column(values)) is None:
                    opaque.append(name)
                else:
                    names.append(name.strip() or f"{UNNAMED}{len(names) + 1}")
                    columns.append(column)
        if any(len(column) != about.num_rows for column in columns):
            raise ValueError("its columns differ in length")
        sheet = Sheet.from_columns(str(path), names, columns)
        return replace(
            sheet,
            categorical=frozenset(map(str.strip, coded)),
            lost_target=next(
                (name for name in opaque if name.casefold() in TARGET_NAMES or name == ordered[-1]),
                None,
            ),
            ignored=frozenset(name for name in index if name.startswith("__index_level_")),
            notes=[f"{listed(opaque)} left out: neither numbers nor text"] if opaque else [],
        )


def _column(values: pa.ChunkedArray) -> Column | None:
    if pa.types.is_dictionary(values.type):
        values = values.cast(values.type.value_type)
    if pa.types.is_integer(values.type) or pa.types.is_floating(values.type):
        return arrow.to_numpy(values)
    try:
        cells = values.cast(pa.string())
        cells.validate(full=True)
    except (pa.ArrowNotImplementedError, pa.ArrowInvalid):
        return None
    return pc.utf8_trim_whitespace(pc.coalesce(cells, arrow.texts([""])[0]))
