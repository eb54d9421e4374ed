"""A random typed table, saved in each format and locale, reads back as the same data set."""

import csv
import gzip
import zipfile
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import xlwt

WORDS = [
    "Köln",
    "San José",
    "a, b",
    "it's",
    'say "hi"',
    "x;y",
    "50%+",
    "AA",
    "Aa",
    "aa",
    "€",
    "None",
]
LOCALES = {
    "iso": (",", "", ".", "{}", "%Y-%m-%d", "utf-8"),
    "us": (",", ",", ".", "${}", "%m/%d/%Y", "utf-8-sig"),
    "british": ("\t", ",", ".", "£{}", "%d %b %Y", "utf-16"),
    "german": (";", ".", ",", "{} €", "%d.%m.%Y", "cp1252"),
    "french": (";", "\u202f", ",", "{}\u00a0€", "%d/%m/%Y", "utf-8"),
    "swiss": ("|", "'", ".", "CHF {}", "%d.%m.%Y", "utf-8"),
}


def random_table(seed):
    """The table, and the matrix that it must give. Its last row settles day and month."""
    rng = np.random.default_rng(seed)
    n = rng.integers(30, 60)
    frame, expected = {}, []
    for j, kind in enumerate(
        rng.permutation(["real", "count", "price", "day", "time", "word"] * 2)
    ):
        gone = (rng.random(n) < rng.choice([0, 0.15])) & (np.arange(n) < n - 1)
        if kind == "word":
            cells = rng.choice(rng.choice(WORDS, 4, replace=False), n).astype(object)
            names = sorted(set(cells[~gone]), key=lambda word: (word.casefold(), word))
            values = np.array([names.index(c) if c in names else 0 for c in cells], float)
        elif kind in ("day", "time"):
            seconds = 86_400 * np.append(rng.integers(-3000, 20_000, n - 1), 18_000 + 4)
            seconds += rng.integers(0, 86_400, n) if kind == "time" else 0
            cells, values = seconds.astype("datetime64[s]"), (seconds / 86_400).round(9)
        else:
            scale, digits = {"real": (1, 5), "count": (9, 0), "price": (9000, 2)}[kind]
            cells = values = (rng.normal(size=n) * scale).round(digits) + 0.0
        frame[f"{kind} {j}"] = pd.Series(cells).mask(gone)
        expected.append(np.where(gone, np.nan, values))
    frame["class"] = np.where(np.arange(n) % 3, "good", "bad")
    return pd.DataFrame(frame), np.column_stack(expected)


def as_text(frame, locale, missing="", quote=str):
    _, grouping, decimal, currency, date, _ = LOCALES[locale]

    def cell(kind, value):
        if pd.isna(value):
            return missing
        if kind in ("day", "time"):
            return quote(value.strftime(date + (" %H:%M:%S" if kind == "time" else "")))
        if kind in ("word", "class"):
            return quote(value)
        text = f"{value:,.{ {'real': 5, 'count': 0, 'price': 2}[kind] }f}"
        text = text.translate({ord(","): grouping, ord("."): decimal})
        return currency.format(text) if kind == "price" else text

    kinds = [name.split()[0] for name in frame]
    return [list(map(cell, kinds, row)) for row in frame.itertuples(index=False)]


def save_delimited(frame, locale):
    with Path(f"{locale}.csv").open("w", encoding=LOCALES[locale][-1], newline="") as file:
        csv.writer(file, delimiter=LOCALES[locale][0]).writerows([frame, *as_text(frame, locale)])


def save_arff(frame):
    def quote(text):
        return "'" + text.replace("'", "\\'") + "'"

    types = {"day": "date yyyy-MM-dd", "time": "date 'yyyy-MM-dd HH:mm:ss'"}
    lines = ["@relation random"]
    for name, cells in frame.items():
        kind = types.get(name.split()[0], "numeric")
        if name.startswith(("word", "class")):
            kind = "{" + ",".join(map(quote, cells.dropna().unique())) + "}"
        lines.append(f"@attribute {quote(name)} {kind}")
    rows = as_text(frame, "iso", "?", quote)
    dense = list(map(",".join, rows))
    sparse = ["{" + ",".join(f"{j} {c}" for j, c in enumerate(r) if c != "0") + "}" for r in rows]
    for name, body in {"dense.arff": dense, "sparse.arff": sparse}.items():
        Path(name).write_text("\n".join([*lines, "@data", *body]), encoding="utf-8")


def save_xls(frame):
    book, dated = xlwt.Workbook(), xlwt.easyxf(num_format_str="yyyy-mm-dd hh:mm")
    page = book.add_sheet("rows")
    for i, row in enumerate([list(frame), *frame.itertuples(index=False)]):
        for j, value in enumerate(row):
            if not pd.isna(value):
                page.write(i, j, value, *([dated] if isinstance(value, pd.Timestamp) else []))
    book.save("a.xls")


@pytest.mark.parametrize("seed", range(12))
def test_every_format_and_locale_gives_the_same_data_set(read, seed):
    frame, expected = random_table(seed)
    for locale in LOCALES:
        save_delimited(frame, locale)
    save_arff(frame)
    save_xls(frame)
    frame.to_excel("a.xlsx", index=False)
    frame.to_excel("a.ods", index=False)
    frame.to_parquet("a.parquet")
    frame.astype({name: "category" for name in frame if "word" in name}).to_parquet("coded.parquet")
    Path("a.csv.gz").write_bytes(gzip.compress(Path("german.csv").read_bytes()))
    with zipfile.ZipFile("a.zip", "w") as archive:
        archive.write("a.xlsx")

    found = {file.name: read(path=file.name) for file in Path().glob("*.*")}
    assert len(found) == 15
    for name, data in found.items():
        np.testing.assert_allclose(data.X, expected, rtol=0, atol=2e-9, err_msg=name)
    described = {
        (data.digest, data.classes, *((c.name, c.kind, c.categories) for c in data.columns))
        for data in found.values()
    }
    assert len(described) == 1
