import gzip
import io
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from sklearn.datasets import load_wine

from imbrun import InputError
from imbrun.data.catalogue import catalogue, matching
from imbrun.data.downloads import UnavailableError

INSTALLED = [name for name, e in catalogue().items() if e.source in ("installed", "scikit-learn")]
COPIES = ["letter", "mice_protein", "oil_spill", "solar_flare", "meu_mobile", "epileptic"]


def labels(name):
    return [label for label, n in catalogue()[name].classes.items() for _ in range(n)]


@pytest.mark.parametrize("name", INSTALLED)
def test_every_installed_set_loads_to_its_stated_shape(read, name):
    data, entry = read(name=name), catalogue()[name]
    assert data.X.shape == (entry.rows, entry.features)
    assert dict(zip(data.classes, data.class_counts, strict=True)) == entry.classes


def test_values_arrive_unchanged(read):
    np.testing.assert_array_equal(read(name="wine").X, load_wine().data)
    assert read(name="glass").X[0].tolist() == [1.52101, 13.64, 4.49, 1.1, 71.78, 0.06, 8.75, 0, 0]


def test_patterns_and_misspelt_names():
    assert [entry.name for entry in matching("keel/ecoli?")] == [f"keel/ecoli{i}" for i in "1234"]
    with pytest.raises(InputError, match="Did you mean 'ionosphere'"):
        matching("ionosphre")


def test_solar_flare_joins_two_uci_files_and_is_cached(server, read):
    lines = [
        f"C S O 1 2 1 1 2 1 {i % 3} 7 {label} 9" for i, label in enumerate(labels("solar_flare"))
    ]
    for number, part in ((1, lines[:323]), (2, lines[323:])):
        page = "\n".join(["******* DATA FROM 1969 *******", *part, ""])
        server.pages[f"/uci/solar-flare/flare.data{number}"] = page.encode()
    data = read(name="solar_flare")
    assert (data.X.shape, data.class_counts, data.X.max()) == ((1389, 10), [1321, 68], 2)
    assert read(name="solar_flare", positive=2).class_counts == [1380, 9]
    assert len(server.asked) == 2


def test_epileptic_is_grouped_by_recording(server, read):
    header = ",".join(['""', *(f"X{j}" for j in range(1, 179)), "y"])
    rows = [f"X{i % 23}.V1.{i // 23},{'3,' * 178}{y}" for i, y in enumerate(labels("epileptic"))]
    server.pages["/uci/00388/data.csv"] = "\n".join([header, *rows]).encode()
    data = read(name="epileptic")
    assert data.X.shape == (11500, 178)
    assert np.bincount(data.groups).tolist() == [23] * 500


def test_meu_mobile_comes_from_a_workbook(server, read):
    frame = pd.DataFrame(np.full((2856, 71), None)).add_prefix("t").assign(t0=0.1 + 0.2, t1=5)
    frame.insert(0, "Subject", list(map(int, labels("meu_mobile"))))
    frame.to_excel(workbook := io.BytesIO(), index=False)
    server.pages["/uci/00399/MEU-Mobile KSD 2016.xlsx"] = workbook.getvalue()
    data = read(name="meu_mobile", class_sizes={"2": 46, "1": 51, "10": 35})
    assert (data.classes, data.class_counts) == (("1", "2", "10"), [51, 46, 35])
    assert data.X[0, :2] == pytest.approx([0.3, 5])


def test_a_withdrawn_file_says_where_to_get_it_and_where_to_put_it(server, read):
    with pytest.raises(
        UnavailableError, match=r"HTTP 404.*00388/data.csv.*epileptic.csv.*IMBRUN_DATA"
    ):
        read(name="epileptic")


def test_a_web_page_in_place_of_the_data_is_not_kept(server, read):
    server.pages["/uci/00388/data.csv"] = b"<html>\n<p>We have moved, sorry, again</p>\n</html>"
    for _ in range(2):
        with pytest.raises(UnavailableError, match="sent something else"):
            read(name="epileptic")
    assert len(server.asked) == 2


def test_offline_nothing_is_asked_for(server, read, monkeypatch):
    monkeypatch.setenv("IMBRUN_OFFLINE", "1")
    for name in ("solar_flare", "letter", "snp"):
        with pytest.raises(UnavailableError, match=f"{name}.csv"):
            read(name=name)
    assert not server.asked


def test_an_own_copy_comes_first_and_is_checked(server, read, monkeypatch):
    monkeypatch.setenv("IMBRUN_DATA", ".")
    lines = [",".join([*(f"x{j}" for j in range(25)), "class"])]
    lines += ["1," * 25 + label for label in labels("snp")]
    Path("snp.csv.gz").write_bytes(gzip.compress("\n".join(lines).encode()))
    assert read(name="snp").class_counts == [2891, 183]
    Path("snp.csv").write_text("\n".join(lines[:-1]))
    with pytest.raises(InputError, match="3073 rows and 25 features, but snp has 3074"):
        read(name="snp")


@pytest.mark.parametrize("name", COPIES)
def test_real_copies_meet_the_catalogue(read, shared, monkeypatch, name):
    monkeypatch.setenv("IMBRUN_DATA", str(shared / "data"))
    data = read(name=name)
    n_groups = None if data.groups is None else data.groups.max() + 1
    assert n_groups == {"mice_protein": 72, "epileptic": 500}.get(name)


def test_the_real_workbook_equals_the_real_copy(server, read, shared, monkeypatch):
    workbook = (shared / "formats/meu_mobile.xlsx").read_bytes()
    server.pages["/uci/00399/MEU-Mobile KSD 2016.xlsx"] = workbook
    downloaded = read(name="meu_mobile")
    monkeypatch.setenv("IMBRUN_DATA", str(shared / "data"))
    np.testing.assert_allclose(downloaded.X, read(name="meu_mobile").X, rtol=1e-15)


def test_the_keel_benchmark_is_its_hundred_imbalanced_sets():
    counts = [sorted(entry.classes.values()) for entry in matching("keel/*")]
    assert len(counts) == 100
    assert min(more / fewer for fewer, more in counts) >= 1.5
    assert [entry.rows for entry in matching("KEEL/crx")] == [653]
