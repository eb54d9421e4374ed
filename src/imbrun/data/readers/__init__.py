"""Files to sheets. A reader only splits cells, and hands on what its format declares."""

from pathlib import Path

from imbrun.data.readers.arff import is_arff, read_arff
from imbrun.data.readers.delimited import read_delimited
from imbrun.data.readers.files import decode, unpack
from imbrun.data.readers.libsvm import is_libsvm, read_libsvm
from imbrun.data.readers.mat import read_mat
from imbrun.data.readers.parquet import read_parquet
from imbrun.data.readers.workbook import read_workbook
from imbrun.data.sheet import Sheet


def read_sheet(path: Path, header: bool | None = None) -> Sheet:
    """The table in a file. `header` settles whether it names its columns, where that is open."""
    origin, content = unpack(path)
    suffix = Path(origin.lower().removesuffix(".gz")).suffix
    if suffix in (".xlsx", ".xlsm", ".xlsb", ".xls", ".ods"):
        return read_workbook(origin, content, header)
    if suffix in (".parquet", ".parq", ".pq"):
        return read_parquet(origin, content)
    if suffix == ".mat":
        return read_mat(origin, content)
    text = decode(origin, content)
    del content  # It may be large.
    if is_arff(text):
        return read_arff(origin, text)
    if header is None and is_libsvm(text):
        return read_libsvm(origin, text)
    return read_delimited(origin, text, header)
