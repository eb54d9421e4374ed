"""Fuzz the parsers that imbrun has of its own: any input must end in a data set or an InputError.

pip install atheris
python scripts/fuzz_readers.py -max_total_time=600
"""

import sys
import warnings
from pathlib import Path
from tempfile import TemporaryDirectory

import atheris
import numpy as np

with atheris.instrument_imports(include=["imbrun"]):
    from imbrun.data.load import load
    from imbrun.data.spec import DataSpec
    from imbrun.errors import InputError

_ROWS = [f"{i};{i % 7},5;{1 + i}.0{1 + i % 9}.2021 10:{10 + i};{i}.234 €;Aa" for i in range(12)]
_ARFF = "@attribute a real\n@attribute 'b c' {x,'y, z'}\n@attribute d date 'yyyy-MM-dd'\n"
_ARFF += "@attribute s string\n@attribute class {p,n}\n"
_SCORES = " -1" * 20
#: The first byte chooses what a seed is the content of, and the rest is that content.
SEEDS = [
    b"\0Title\n\nid;x;day;price;snp;class\n"
    + "".join(f"{row};{'pn'[i % 2]}\n" for i, row in enumerate(_ROWS)).encode(),
    b'\0a,"b",c,class\nm,,s,\n1.5,"x, y",NA,yes\n(2),"x\n""y""",3 Jan 2020,No\n?,z,1/2/03,YES\n',
    b"\0a b  c\n 1 2.5 x\n3\t4 y \n",
    b"\0" + f"{_ARFF}@data\n1,x,2020-01-02,7,p,{{2}}\n? 'y, z' ? u n % c\n{{0 3,4 n}}\n".encode(),
    b"\1" + f"{_ARFF}@outputs class\n@data\n1, x, ?, a, p\n<null>, x, ?, b, n\n".encode(),
    b"\2" + f"header\n 1 K{_SCORES}\n 2 L{_SCORES}\n".encode(),
    b"\3>p\n01\n",
]
_FILES = ["table.csv", "folds/t-1tra.dat", "proteins/p.pssm", "proteins/labels.fasta"]


def try_input(data: bytes, folder: Path) -> None:
    """Put the input in the place of one file among sound ones, and load it."""
    file = folder / _FILES[data[0] % len(_FILES) if data else 0]
    sound = file.read_bytes()
    file.write_bytes(data[1:])
    try:
        path = file if file.parent == folder else file.parent
        dataset = load(DataSpec(name="fuzz", path=str(path)))
        if (
            len(dataset.classes) < 2
            or np.isinf(dataset.X).any()
            or len(dataset.X) != len(dataset.y)
        ):
            raise AssertionError("the data set is unsound")
    except InputError:
        pass
    finally:
        file.write_bytes(sound)


def main() -> None:
    """Lay out the files and the seeds, and hand over to the fuzzer."""
    warnings.simplefilter("error")
    with TemporaryDirectory() as name:
        folder = Path(name)
        for part in ("folds", "proteins", "seeds"):
            (folder / part).mkdir()
        for at, seed in enumerate(SEEDS):
            (folder / "seeds" / str(at)).write_bytes(seed)
            (folder / _FILES[seed[0]]).write_bytes(seed[1:])
        (folder / "folds/t-1tst.dat").write_bytes(SEEDS[4][1:].replace(b"1, x", b"2, x"))
        atheris.Setup([*sys.argv, str(folder / "seeds")], lambda data: try_input(data, folder))
        atheris.Fuzz()


if __name__ == "__main__":
    main()
