"""Time the loading of each kind of file, beside a library call that only parses it.

A cell has our time, and how many times as fast as the library's call that is.
"""

import gzip
import io
from collections.abc import Callable
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.csv
import scipy.io.arff
from sklearn.datasets import dump_svmlight_file, load_svmlight_file
from timing import (
    Shape,
    as_frame,
    best_seconds,
    print_header,
    print_row,
    read_options,
    synthetic,
    time_text,
)

from imbrun.data.load import load
from imbrun.data.spec import DataSpec

LONG_CSV, LONG_SHAPE = "long_csv", Shape(1_000_000, 10)
#: A larger workbook takes minutes to write.
MAX_WORKBOOK_VALUES = 500_000


def as_csv(frame: pd.DataFrame, header: bool = True) -> bytes:
    """The table as text. pandas would take longer to write it than all the readers to read it."""
    rows = io.BytesIO()
    plain = pyarrow.csv.WriteOptions(include_header=False)
    pyarrow.csv.write_csv(pa.Table.from_pandas(frame), rows, plain)
    return (",".join(frame).encode() + b"\n" if header else b"") + rows.getvalue()


def as_arff(frame: pd.DataFrame, keel: bool = False) -> bytes:
    """Weka's format, or KEEL's dialect of it."""
    features = list(frame)[:-1]
    kind = "real [0.0, 1.0]" if keel else "numeric"
    lines = ["@relation timed", *(f"@attribute {name} {kind}" for name in features)]
    lines += ["@attribute class {0,1}"]
    lines += [f"@inputs {', '.join(features)}", "@outputs class"] if keel else []
    return "\n".join([*lines, "@data\n"]).encode() + as_csv(frame, header=False)


def as_mixed_csv(frame: pd.DataFrame) -> bytes:
    """The table with its first three columns turned into dates, prices and text."""
    days = pd.Timestamp("2020-01-01") + pd.to_timedelta((1500 * frame["x0"]).round(), unit="D")
    towns = np.array(["Leeds", "Newcastle, Tyne", "Bath", "St Albans", "York"])
    mixed = frame.assign(
        x0=days.dt.strftime("%d/%m/%Y"),
        x1=(5000 * frame["x1"]).map("${:,.2f}".format),
        x2=towns[(4 * frame["x2"]).round().astype(int)],
    )
    return as_csv(mixed)


def _arrays(frame: pd.DataFrame) -> dict[str, Any]:
    return {"X": frame.drop(columns="class").to_numpy(), "y": frame["class"].to_numpy()}


class Format(NamedTuple):
    """A kind of file, how to write a table in it, and the usual call that reads it."""

    suffix: str
    write: Callable[[pd.DataFrame, Any], object]
    library: Callable[[Path], object] | None


FORMATS = {
    "csv": Format(".csv", lambda frame, file: file.write(as_csv(frame)), pd.read_csv),
    "mixed_csv": Format(".csv", lambda frame, file: file.write(as_mixed_csv(frame)), pd.read_csv),
    "gzip": Format(
        ".csv.gz", lambda frame, file: file.write(gzip.compress(as_csv(frame), 1)), pd.read_csv
    ),
    "arff": Format(".arff", lambda frame, file: file.write(as_arff(frame)), scipy.io.arff.loadarff),
    "keel": Format(".dat", lambda frame, file: file.write(as_arff(frame, keel=True)), None),
    "xlsx": Format(".xlsx", partial(pd.DataFrame.to_excel, index=False), pd.read_excel),
    "parquet": Format(".parquet", pd.DataFrame.to_parquet, pd.read_parquet),
    "libsvm": Format(
        ".libsvm",
        lambda frame, file: dump_svmlight_file(**_arrays(frame), f=file, zero_based=False),
        load_svmlight_file,
    ),
    "mat": Format(
        ".mat", lambda frame, file: scipy.io.savemat(file, _arrays(frame)), scipy.io.loadmat
    ),
}


def time_reader(name: str, shape: Shape) -> None:
    """Write a table in one format, and print the row of its reading."""
    suffix, write, library = FORMATS[name]
    X, y = synthetic(shape)
    with TemporaryDirectory() as folder:
        path = Path(folder, f"data{suffix}")
        with path.open("wb") as file:
            write(as_frame(X.round(6), y), file)
        spec = DataSpec(path=str(path))
        found = load(spec).X.shape  # The first call also imports.
        if found != shape:
            raise ValueError(f"{name}: a table of {shape} was read as {found}")
        ours = best_seconds(partial(load, spec))
        theirs = best_seconds(partial(library, path)) if library else None
    print_row(f"`{name}`", shape, time_text(ours, theirs))


def main() -> None:
    """Print a Markdown table."""
    names, shapes = read_options(__doc__, [*FORMATS, LONG_CSV], "500x10 50000x10 50000x100")
    print_header("Format", "Shape", "Time")
    for name in names:
        if name == LONG_CSV:
            time_reader("csv", LONG_SHAPE)
            continue
        for shape in shapes:
            if name != "xlsx" or shape.rows * shape.features <= MAX_WORKBOOK_VALUES:
                time_reader(name, shape)


if __name__ == "__main__":
    main()
