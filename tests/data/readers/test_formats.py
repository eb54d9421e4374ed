"""What holds for every format: real files load, one table is one data set, damage is an error."""

import gzip
import io
import subprocess
import sys
from functools import cache
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.io import savemat
from scipy.sparse import csc_array
from sklearn.datasets import dump_svmlight_file

from imbrun import InputError

REAL = [
    ("cleveland-0_vs_4.dat", {}, (177, 13), 4, [164, 13]),
    ("glass4-5-1tra.dat", {"fold": "none"}, (171, 9), 0, [161, 10]),
    ("glass4-5-1tst.dat", {"fold": "none"}, (43, 9), 0, [40, 3]),
    ("vote.arff", {}, (435, 16), 392, [267, 168]),
    ("glass.arff", {}, (214, 9), 0, [76, 70, 29, 17, 13, 9]),
    ("fbis_sparse.arff.gz", {}, (2463, 2000), 0, 17),
    ("breast-cancer-wisconsin.data", {"target": "last", "drop": 1}, (699, 9), 16, [458, 241]),
    ("hepatitis.data", {"target": "first"}, (155, 19), 167, [123, 32]),
    ("heart_scale", {}, (270, 13), 0, [150, 120]),
    ("Immunotherapy.xlsx", {}, (90, 7), 0, [71, 19]),
    ("meu_mobile.xlsx", {"target": "first"}, (2856, 71), 0, 56),
    ("vertebral.mat", {}, (240, 6), 0, [210, 30]),
]


@pytest.mark.parametrize(("file", "spec", "shape", "holes", "classes"), REAL)
def test_real_files(read, shared, file, spec, shape, holes, classes):
    data = read(path=str(shared / "formats" / file), **spec)
    assert (data.X.shape, data.n_missing) == (shape, holes)
    counts = sorted(data.class_counts, reverse=True)
    assert (counts if isinstance(classes, list) else len(counts)) == classes


rng = np.random.default_rng(0)
X = rng.normal(size=(30, 4)).round(4) * (rng.random((30, 4)) < 0.7) * [1, 1, 1024, 1] + 0.0
X[:, 1], X[3, 0] = rng.integers(0, 5, 30), np.nan
X = X.round(4)
Y = np.where(np.arange(30) % 4 == 0, 1, -1)
NUMBERS = pd.DataFrame(X, columns=list("abcd")).assign(**{"class": Y})
WORDS = NUMBERS.assign(
    b=["low", "very high", None, "mittelgroß", "low"] * 6,
    **{"class": np.where(Y > 0, "sick", "well")},
)


def written(save, *args, **options):
    save(*args, buffer := io.BytesIO(), **options)
    return buffer.getvalue()


def arff(frame, *, sparse=False, hole="?", ending=""):
    lines, text = (
        ["@relation t"],
        frame.astype(object).map(lambda v: hole if pd.isna(v) else repr(v)),
    )
    for name in frame:
        worded = name == "class" or not pd.api.types.is_numeric_dtype(frame[name])
        kinds = ",".join(sorted(set(text[name]) - {hole}))
        lines.append(f"@attribute {name} {'{' + kinds + '}' if worded else 'real'}")
    lines.append(f"{ending}@data")
    for row in text.to_numpy():
        pairs = ", ".join(f"{j} {cell}" for j, cell in enumerate(row) if cell != "0.0")
        lines.append("{" + pairs + "}" if sparse else ", ".join(row))
    return "\n".join(lines).encode()


@cache
def saved(table):
    """The table in each format and style that can hold it, by file name."""
    frame = {"numbers": NUMBERS, "words": WORDS}[table]
    texts = {
        "plain.csv": written(frame.to_csv, index=False),
        "indexed.csv": written(frame.to_csv),
        "r.csv": written(frame.to_csv, index=False, na_rep="NA", quoting=2),
        "tabs.tsv": written(frame.to_csv, index=False, sep="\t", encoding="utf-16"),
        "spaces.txt": written(frame.to_csv, index=False, sep=" ", na_rep="?"),
        "german.csv": written(
            frame.to_csv,
            index=False,
            sep=";",
            decimal=",",
            encoding="cp1252",
            lineterminator="\r\n",
        ),
        "dense.arff": arff(frame),
        "sparse.arff": arff(frame, sparse=True),
        "keel.dat": arff(frame, hole="<null>", ending="@inputs a, b, c, d\n@outputs class\n"),
    }
    files = {
        "book.xlsx": written(frame.to_excel, index=False),
        "plain.parquet": written(frame.to_parquet),
        "indexed.parquet": written(frame.set_axis([0, 1, 2] * 10).to_parquet, row_group_size=7),
        "coded.parquet": written(frame.astype({"class": "category"}).to_parquet, compression=None),
    }
    if table == "numbers":

        def svmlight(file, **options):
            dump_svmlight_file(np.nan_to_num(X, nan=777), Y, file, **options)

        texts["libsvm"] = written(svmlight, zero_based=False).replace(b":777", b":nan")
        texts["from0.svm"] = written(svmlight, comment="Made").replace(b":777", b":nan")
        for name, variables, options in [
            ("plain", {"X": X, "y": Y[:, None]}, {}),
            ("packed", {"X": X, "Y": Y, "other": "text"}, {"do_compression": True}),
            ("sparse", {"X": csc_array(X), "y": Y.astype(float)}, {}),
            ("old", {"X": X, "y": Y.astype(float)}, {"format": "4"}),
        ]:
            savemat(buffer := io.BytesIO(), variables, **options)
            files[f"{name}.mat"] = buffer.getvalue()
    return (
        files | texts | {f"{name}.gz": gzip.compress(text, mtime=0) for name, text in texts.items()}
    )


@pytest.mark.parametrize("table", ["numbers", "words"])
def test_one_table_is_one_data_set_in_every_format_and_style(read, table):
    found = {name: read(content, name) for name, content in saved(table).items()}
    plain = found["plain.csv"]
    np.testing.assert_array_equal(plain.X[:, [0, 2, 3]], X[:, [0, 2, 3]])
    assert plain.y.tolist() == (Y > 0).tolist()
    assert {name for name, data in found.items() if data.digest != plain.digest} == set()
    assert {data.classes for data in found.values()} == {plain.classes}


def test_and_gives_the_same_scores(study):
    names = ["plain.csv", "sparse.arff", "libsvm", "plain.parquet", "sparse.mat"]
    for name in names:
        Path(name).write_bytes(saved("numbers")[name])
    summary = study(dataset=[{"path": name, "label": name} for name in names], metrics="mcc")
    assert (len(summary), summary["mean"].nunique(), summary["mean"].isna().sum()) == (5, 1, 0)


def test_a_text_file_or_a_catalogue_set_is_read_without_the_slow_imports():
    for name in ("r.csv", "german.csv", "sparse.arff", "coded.parquet"):
        Path(name).write_bytes(saved("words")[name])
    code = """if True:
        import glob, sys
        from imbrun.data.load import DataSpec, load
        for path in glob.glob("*.*"):
            load(DataSpec(name="mine", path=path))
        load(DataSpec(name="glass")), load(DataSpec(name="keel/ecoli1"))
        print({"scipy", "sklearn", "pooch", "openml"} & set(sys.modules))"""
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "set()\n"


PIECES = [
    *(bytes([c]) for c in b"@{},:;'\"%#?\n\r \t-.e09\0\xff"),
    b"nan",
    b"inf",
    b"@data",
    b"9" * 12,
]
EDITS = st.lists(
    st.tuples(
        st.floats(0, 1), st.sampled_from([0, 1, 4, 40, 10**6]), st.sampled_from([b"", *PIECES])
    ),
    min_size=1,
    max_size=3,
)


@pytest.mark.parametrize(
    "name",
    [
        *("keel.dat", "dense.arff", "sparse.arff", "keel.dat.gz", "libsvm", "german.csv"),
        *("book.xlsx", "coded.parquet"),
    ],
)
@settings(max_examples=40)
@given(edits=EDITS, in_place=st.booleans())
def test_damage_gives_a_data_set_or_a_clear_error(read, name, edits, in_place):
    check_damaged(read, name, edits, in_place)


@settings(max_examples=8)  # Each starts a process.
@given(name=st.sampled_from(["plain.mat", "packed.mat", "sparse.mat"]), edits=EDITS)
def test_and_so_does_damage_to_a_mat_file(read, name, edits):
    check_damaged(read, name, edits, in_place=True)


def check_damaged(read, name, edits, in_place):
    content = saved("words").get(name) or saved("numbers")[name]
    for share, length, piece in edits:
        at = int(share * len(content))
        content = content[:at] + piece + content[at + (len(piece) if in_place else length) :]
    try:
        data = read(content, name)
    except InputError:
        return
    assert len(data.X) == len(data.y) >= 2
    assert not np.isinf(data.X).any()
