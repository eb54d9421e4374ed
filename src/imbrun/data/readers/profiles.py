"""Protein residues: windows over PSI-BLAST profiles, with a class for each residue."""

import re
from pathlib import Path
from urllib.parse import quote

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from imbrun.arrays import Floats
from imbrun.data.columns import Column
from imbrun.data.dataset import Dataset
from imbrun.data.limits import check_table
from imbrun.data.readers.files import read_text
from imbrun.errors import InputError

LABELS = "labels.fasta"
RESIDUES = "ARNDCQEGHILKMFPSTWYV"
WINDOW = 9

# In the fixed columns of older BLAST versions, a score of -10 touches the one before it.
_LINE = re.compile(rf"^ *\d+ ([A-Z*])((?: *-\d+| +\d+){{{len(RESIDUES)}}})(?=\s|$)", re.MULTILINE)


def read_fasta(path: Path) -> dict[str, str]:
    """Each record's letters, by the first word of its header."""
    before, *records = re.split(r"(?m)^\s*>", read_text(path))
    if before.strip() or not records:
        raise InputError(f"{path} is not a FASTA file: it must begin with '>' and a name.")
    found = {}
    for record in records:
        header, _, letters = record.partition("\n")
        if not (words := header.split()) or words[0] in found:
            raise InputError(f"{path}: the header '>{header.strip()}' needs a name of its own.")
        found[words[0]] = "".join(letters.split()).upper()
    return found


def profile_path(folder: Path, protein: str) -> Path:
    """Where a protein's profile lies. Whatever its name holds, it stays one file name."""
    return folder / f"{quote(protein, safe='')}.pssm"


def read_profile(path: Path) -> tuple[str, Floats]:
    """The sequence in a file of `psiblast -out_ascii_pssm`, and each residue's 20 scores."""
    lines = _LINE.findall(read_text(path))
    scores = " ".join(line for _, line in lines).replace("-", " -").split()
    sequence = "".join(residue for residue, _ in lines)
    return sequence, np.array(scores, float).reshape(-1, len(RESIDUES))


def windows(scores: Floats) -> Floats:
    """For each residue, the logistic of its window's scores; 0 beyond the ends of the chain."""
    padded = np.pad(1 / (1 + np.exp(-scores)), ((WINDOW // 2, WINDOW // 2), (0, 0)))
    return sliding_window_view(padded, (WINDOW, len(RESIDUES))).reshape(len(scores), -1)


def read_proteins(name: str, folder: Path) -> Dataset:
    """A row for each residue of a folder with `labels.fasta` and profiles, grouped by protein."""
    labels = read_fasta(folder / LABELS)
    lengths = [len(letters) for letters in labels.values()]
    check_table(str(folder), sum(lengths), WINDOW * len(RESIDUES))
    X, start = np.empty((sum(lengths), WINDOW * len(RESIDUES))), 0
    for protein, letters in labels.items():
        if not letters or letters.strip("01"):
            raise InputError(f"{folder / LABELS}: {protein} must have a 0 or a 1 for each residue.")
        _, scores = read_profile(path := profile_path(folder, protein))
        if len(scores) != len(letters):
            raise InputError(
                f"{path} has scores for {len(scores)} residues, but {protein} has {len(letters)} "
                "labels. Make the profile again."
            )
        X[start : start + len(letters)] = windows(scores)
        start += len(letters)
    y = np.frombuffer("".join(labels.values()).encode(), np.uint8).astype(np.int64) - ord("0")
    if not np.ptp(y):
        raise InputError(f"{folder / LABELS} has only the class {y[0]}.")
    offsets = range(-(WINDOW // 2), WINDOW // 2 + 1)
    return Dataset(
        name=name,
        X=X,
        y=y,
        classes=("0", "1"),
        columns=tuple(Column(f"{acid}{at:+}", "number") for at in offsets for acid in RESIDUES),
        groups=np.repeat(np.arange(len(labels)), lengths),
    )
