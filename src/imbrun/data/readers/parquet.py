"""Parquet files, and any other table that Arrow holds. Both declare each column's type."""

from dataclasses import replace

import pyarrow as pa
import pyarrow.compute as pc
from pyarrow import types

from imbrun.data.limits import check_bytes, check_table
from imbrun.data.readers.files import reading
from imbrun.data.sheet import UNNAMED, Cells, Declared, Sheet, texts

#: Why a column of lists, say, is neither a feature nor a target.
OPAQUE = "holds neither numbers nor text"


def read_parquet(origin: str, content: bytes) -> Sheet:
    """The table of a file."""
    from pyarrow.parquet import ParquetFile

    with reading(origin):
        file = ParquetFile(pa.BufferReader(content), page_checksum_verification=True)
        about = file.metadata
        check_table(origin, about.num_rows, about.num_columns)
        groups = map(about.row_group, range(about.num_row_groups))
        check_bytes(origin, sum(group.total_byte_size for group in groups))
        return arrow_sheet(origin, file.read(use_threads=False))


def arrow_sheet(origin: str, table: pa.Table) -> Sheet:
    """The table, with the index and the categories that pandas has recorded in it."""
    table.validate(full=True)
    frame = table.schema.pandas_metadata or {}
    index = frame.get("index_columns", [])
    coded = {c["name"] for c in frame.get("columns", []) if c["pandas_type"] == "categorical"}
    # pandas stores its index last, where it would be taken for the target.
    stored = zip(table.column_names, table.columns, strict=True)
    names, arrays = zip(*sorted(stored, key=lambda column: column[0] not in index), strict=True)
    columns = list(map(arrow_cells, arrays))
    sheet = Sheet.from_columns(
        origin,
        [name.strip() or f"{UNNAMED}{j}" for j, name in enumerate(names, 1)],
        [texts([""] * len(table)) if cells is None else cells for cells in columns],
    )
    declared: dict[str, Declared] = {}
    ignored = {}
    for name, given, values, cells in zip(sheet.columns, names, arrays, columns, strict=True):
        if cells is None:
            ignored[name] = OPAQUE
        elif given.startswith("__index_level_"):
            ignored[name] = "is the index of a data frame"
        if given in coded or types.is_dictionary(values.type):
            declared[name] = "category"
        elif types.is_decimal(values.type):
            declared[name] = "number"
        elif types.is_string(values.type) or types.is_large_string(values.type):
            declared[name] = "text"
    return replace(sheet, declared=declared, ignored=ignored)


def arrow_cells(values: pa.ChunkedArray) -> Cells | None:
    """A column as numbers or text, or None if it is neither."""
    if types.is_dictionary(values.type):
        values = values.cast(values.type.value_type)
    if types.is_integer(values.type) or types.is_floating(values.type):
        numbers = values.to_numpy()
        # Whole numbers with gaps become floats, which would round a long id. That stays text.
        has_gaps = types.is_integer(values.type) and values.null_count
        if not (has_gaps and (abs(numbers) >= 2**53).any()):
            return numbers
    if types.is_duration(values.type):
        return values.cast(pa.duration("us"), safe=False).cast(pa.int64()).to_numpy() / 86_400e6
    try:
        return pc.utf8_trim_whitespace(values.cast(pa.string()).fill_null(""))
    except (pa.ArrowNotImplementedError, pa.ArrowInvalid):
        return None
