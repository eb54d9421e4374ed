import gzip
import tracemalloc

import numpy as np
import pandas as pd
import pytest
from openpyxl import Workbook
from scipy.io import savemat
from scipy.sparse import csc_array

from imbrun import InputError
from imbrun.data import limits
from imbrun.data.readers import files


def refused(read, message, *args, **spec):
    """Assert the refusal, and that it came before the table took its memory."""
    tracemalloc.start()
    try:
        with pytest.raises(InputError, match=message):
            read(*args, **spec)
        assert tracemalloc.get_traced_memory()[1] < 200e6
    finally:
        tracemalloc.stop()


def test_a_small_sparse_file_cannot_ask_for_a_huge_table(read):
    import sklearn.datasets  # noqa: F401  (Not to be traced.)

    refused(read, "2 rows and 2,000,000,000 columns", "1 1:1\n0 2000000000:1\n", "wide")
    refused(read, "6,000 rows and 100,000 columns", "1 1:1\n0 100000:1\n" * 3000, "long")
    header = "".join(f"@attribute a{j} real\n" for j in range(10_000)) + "@data\n"
    refused(read, "60,000 rows and 10,000 columns", header + "{}\n" * 60_000, "a.arff")
    savemat("a.mat", {"X": csc_array((10**6, 1000)), "y": np.zeros(10**6, np.uint8)})
    refused(read, "1,000,000 rows and 1,000 columns", path="a.mat")


def test_a_stray_cell_in_the_corner_of_a_worksheet(read):
    book = Workbook()
    book.active["A1"] = book.active["XFD40000"] = 1
    book.save("a.xlsx")
    refused(read, "limit exceeded", path="a.xlsx")


def test_the_width_with_a_column_for_each_category_counts(read, monkeypatch):
    monkeypatch.setattr(limits, "CELLS", 50_000)
    text = "x,street,class\n" + "".join(f"1,s{i // 3},{i % 2}\n" for i in range(900))
    with pytest.raises(InputError, match=r"900 rows and 102 columns"):
        read(text)
    assert read(text, drop="street").features == ("x",)


@pytest.mark.parametrize("name", ["a.csv", "a.parquet", "a.xlsx"])
@pytest.mark.parametrize(("limit", "value"), [("CELLS", 250), ("COLUMNS", 2), ("BYTES", 150)])
def test_each_limit_holds_for_dense_files(read, monkeypatch, name, limit, value):
    frame = pd.DataFrame({"a": np.arange(100) / 8, "b": 1, "class": [0, 1] * 50})
    {"csv": frame.to_csv, "parquet": frame.to_parquet, "xlsx": frame.to_excel}[name[2:]](
        name, index=False
    )
    monkeypatch.setattr(limits, limit, value)
    with pytest.raises(InputError, match=f"limit.* {value} {limit.lower()}"):
        read(path=name)


def test_a_gzip_file_is_measured_before_it_is_kept(read, monkeypatch):
    monkeypatch.setattr(files, "_TRUSTED_BYTES", 1000)
    monkeypatch.setattr(limits, "BYTES", 300_000_000)
    assert len(read(gzip.compress(b"a,class\n" + b"1,x\n1,y\n" * 500), "a.csv.gz").y) == 1000
    bomb = gzip.compress(b"0," * 500_000) * 400
    refused(read, "limit of 300,000,000 bytes", bomb, "a.csv.gz")
