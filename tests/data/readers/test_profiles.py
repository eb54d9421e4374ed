import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from scipy.special import expit

from imbrun import InputError
from imbrun.data.readers.profiles import RESIDUES, read_profile

SCORES = np.random.default_rng(0).integers(-12, 12, size=(14, 20))


@pytest.fixture
def folder():
    """Two proteins of 11 and 3 residues, in the new and the old layout of PSI-BLAST."""
    Path("p").mkdir()
    Path("p/labels.fasta").write_text(">a/1 first\n00100\n000001\n\n>b\r\n010\r\n")
    for name, rows, width in (("a%2F1", SCORES[:11], 4), ("b", SCORES[11:], 3)):
        lines = ["", "Last position-specific scoring matrix computed", "  ".join(RESIDUES * 2)]
        for at, row in enumerate(rows, 1):
            cells = "".join(f"{score:{width}}" for score in row)
            lines.append(f"{at:5} K  {cells} {'   5' * 20}  0.50 0.10")
        Path(f"p/{name}.pssm").write_text("\n".join([*lines, "", "Standard Ungapped  0.13  0.31"]))
    return "p"


def test_each_residue_gets_its_window_with_zeros_beyond_its_chain(read, folder):
    data = read(path=folder)
    assert (data.X.shape, np.flatnonzero(data.y).tolist()) == ((14, 180), [2, 10, 12])
    assert data.groups.tolist() == [0] * 11 + [1] * 3
    for row in range(14):
        for slot, other in enumerate(range(row - 4, row + 5)):
            inside = 0 <= other < 14 and data.groups[other] == data.groups[row]
            expected = expit(SCORES[other]) if inside else 0
            np.testing.assert_allclose(data.X[row, 20 * slot : 20 * slot + 20], expected)
    assert read(path=folder, group="none").caveats


@pytest.mark.parametrize(
    ("labels", "message"),
    [
        (">b\n0100", "3 residues, but b has 4 labels"),
        (">b\nMKV", "a 0 or a 1"),
        (">c\n010", "c.pssm cannot be read"),
        (">b\n010\n>b\n010", "a name of its own"),
        ("010", "not a FASTA file"),
    ],
)
def test_files_that_do_not_fit_are_refused(read, folder, labels, message):
    Path(folder, "labels.fasta").write_text(labels)
    with pytest.raises(InputError, match=message):
        read(path=folder)


def test_a_catalogue_name_finds_its_folder_and_checks_it(read, folder, monkeypatch):
    monkeypatch.setenv("IMBRUN_DATA", ".")
    with pytest.raises(InputError, match=r"make_profiles\.py"):
        read(name="pdna316")
    Path(folder).rename("pdna316")
    with pytest.raises(InputError, match="14 rows and 180 features, but pdna316 has 72718"):
        read(name="pdna316")


@pytest.mark.skipif(not shutil.which("psiblast"), reason="NCBI BLAST+ is not installed")
def test_the_script_makes_profiles_with_blast(read, root):
    rng = np.random.default_rng(0)
    known, stranger = ("".join(rng.choice(list(RESIDUES), 60)) for _ in range(2))
    Path("db.fasta").write_text(f">known\n{known}\n")
    Path("seq.fasta").write_text(f">known\n{known}\n>stranger\n{stranger}\n")
    Path("lab.fasta").write_text(f">known\n{'001' * 20}\n>stranger\n{'0' * 60}\n")
    subprocess.run(["makeblastdb", "-in", "db.fasta", "-dbtype", "prot", "-out", "db"], check=True)
    script = [sys.executable, root / "scripts/make_profiles.py", "seq.fasta", "lab.fasta"]
    said = subprocess.check_output([*script, "--db", "db", "--out", "p"], text=True)
    assert said.endswith("alone: stranger\n")
    assert read(path="p").class_counts == [100, 20]
    for name, sequence in (("known", known), ("stranger", stranger)):
        letters, scores = read_profile(Path(f"p/{name}.pssm"))
        assert letters == "".join(RESIDUES[best] for best in scores.argmax(axis=1)) == sequence
