"""Time the loading of each kind of file, beside a library call that only parses it."""

import gzip
import io
from collections.abc import Callable
from contextlib import suppress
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
from timing import Case, Shape, chosen, measure, read_options, synthetic
from timing_tables import print_tables

from imbrun.data.load import load
from imbrun.data.spec import DataSpec

TOY = Shape(60, 3)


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


def _arrays(frame: pd.DataFrame) -> dict[str, Any]:
    return {"X": frame.drop(columns="class").to_numpy(), "y": frame["class"].to_numpy()}


class Format(NamedTuple):
    """A kind of file, how to write a table in it, and the usual call that reads it."""

    suffix: str
    write: Callable[[pd.DataFrame, Any], object]
    library: Callable[[Path], object] | None


FORMATS = {
    "csv": Format(".csv", lambda frame, file: file.write(as_csv(frame)), pd.read_csv),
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


def case(name: str, folder: Path) -> Case:
    """The case of one format, whose files go in `folder`."""
    suffix, write, library = FORMATS[name]

    def path(shape: Shape) -> Path:
        return folder / f"{shape.rows}x{shape.features}{suffix}"

    def setup(shape: Shape) -> None:
        if not path(shape).exists():
            X, y = synthetic(shape)
            frame = pd.DataFrame(np.round(X, 6)).add_prefix("x").assign(**{"class": y})
            content = io.BytesIO()  # A writer that is cut short must leave no file.
            write(frame, content)
            path(shape).write_bytes(content.getvalue())

    def read(shape: Shape) -> None:
        if (found := load(DataSpec(path=str(path(shape)))).X.shape) != shape:
            raise ValueError(f"the table was read as {found}")

    theirs = library and (lambda shape: partial(library, path(shape)))
    return Case(name, lambda shape: partial(read, shape), theirs, setup)


def main() -> None:
    """Measure and print."""
    options = read_options(__doc__, limit=5, budget=45)
    with TemporaryDirectory() as folder:
        cases = chosen([case(name, Path(folder)) for name in FORMATS], options.names)
        # The children inherit what a reader imports at its first call, so that is not measured.
        for each in cases:
            each.setup(TOY)
            for prepare in filter(None, (each.library, each.ours)):
                with suppress(Exception):  # The child will meet it again, and report it.
                    prepare(TOY)()
        lines = measure(cases, options)
    print_tables("Readers", lines, options.rows, "What loading adds to the peak of a process.")


if __name__ == "__main__":
    main()
