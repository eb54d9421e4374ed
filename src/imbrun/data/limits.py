"""The largest data that imbrun takes. Readers ask before they spend the memory."""

from imbrun.errors import InputError

#: A cell is a float of 8 bytes, so this is a table of 4 GB.
CELLS = 500_000_000
COLUMNS = 200_000
#: Of a text file, or of what a compressed file unpacks to.
BYTES = 4_000_000_000


def check_table(what: str, n_rows: int, n_columns: int) -> None:
    """Refuse a table that is too large to hold with every cell written out."""
    if n_rows * n_columns > CELLS or n_columns > COLUMNS:
        raise InputError(
            f"{what} makes a dense table of {n_rows:,} rows and {n_columns:,} columns. The limits "
            f"are {CELLS:,} cells and {COLUMNS:,} columns. Select rows or columns first."
        )


def check_bytes(origin: object, n_bytes: int) -> None:
    """Refuse a file whose content, once unpacked, is too large."""
    if n_bytes > BYTES:
        raise InputError(
            f"{origin} holds more than the limit of {BYTES:,} bytes, counted unpacked. Select rows "
            "or columns first."
        )
