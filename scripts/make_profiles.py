"""Make the PSI-BLAST profiles that imbrun reads as a protein data set.

Needs NCBI BLAST+ and a protein database, such as that of Debian's metastudent-data: see
docs/data.md. A profile that is already there is kept, so a run can be stopped and resumed.

    python scripts/make_profiles.py sequences.fasta labels.fasta --db swissprot --out data/pdna316
"""

import argparse
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from joblib import Parallel, delayed

from imbrun import InputError
from imbrun.data.readers.profiles import LABELS, profile_path, read_fasta, read_profile

SEARCH = ("-num_iterations", "3", "-evalue", "0.001", "-inclusion_ethresh", "0.001")
# Against itself a sequence gets the plain scores of the substitution matrix.
ALONE = ("-num_iterations", "2", "-evalue", "1e6", "-inclusion_ethresh", "1e6")


def make_profile(protein: str, sequence: str, database: str, out: Path) -> bool:
    """Write one profile unless it is there. Return whether the database had no relative."""
    path, alone = profile_path(out, protein), False
    if not path.exists():
        with tempfile.TemporaryDirectory(dir=out) as scratch:
            query, draft = Path(scratch, "query.fasta"), Path(scratch, "draft")
            query.write_text(f">query\n{sequence}\n", encoding="utf-8")
            psiblast(protein, query, draft, "-db", database, *SEARCH)
            alone = not draft.exists()
            if alone:
                psiblast(protein, query, draft, "-subject", query, *ALONE)
            if not draft.exists():
                raise InputError(f"psiblast made no profile of {protein}.")
            draft.replace(path)
    if len(read_profile(path)[0]) != len(sequence):
        raise InputError(f"{path} is not a profile of the sequence of {protein}. Remove it.")
    return alone


def psiblast(protein: str, query: Path, draft: Path, *options: str | Path) -> None:
    """One search, of which only the profile is kept."""
    command = ["psiblast", "-query", query, "-out_ascii_pssm", draft, "-outfmt", "6", *options]
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    if done.returncode:
        raise InputError(f"psiblast failed on {protein}: {done.stderr.strip()}")


def main(arguments: argparse.Namespace) -> None:
    """Check the two FASTA files against each other, then search for each sequence."""
    if not shutil.which("psiblast"):
        raise InputError("psiblast was not found. Install NCBI BLAST+ (Debian: ncbi-blast+).")
    sequences, labels = read_fasta(arguments.sequences), read_fasta(arguments.labels)
    for protein, letters in labels.items():
        if letters.strip("01") or len(sequences.get(protein, "")) != len(letters):
            raise InputError(f"{protein} needs a sequence, and a 0 or a 1 for each residue of it.")
    arguments.out.mkdir(parents=True, exist_ok=True)
    alone = Parallel(arguments.jobs, prefer="threads", verbose=1)(
        delayed(make_profile)(protein, sequences[protein], arguments.db, arguments.out)
        for protein in labels
    )
    # The labels come last: with them, imbrun takes the folder for complete.
    text = "".join(f">{protein}\n{letters}\n" for protein, letters in labels.items())
    (arguments.out / LABELS).write_text(text, encoding="utf-8")
    print(f"{arguments.out} has {len(labels)} profiles.")
    without_relative = [protein for protein, flag in zip(labels, alone, strict=True) if flag]
    if without_relative:
        names = ", ".join(without_relative)
        print(f"Without a relative in the database, so of the sequence alone: {names}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("sequences", type=Path, help="a FASTA file of protein sequences")
    parser.add_argument("labels", type=Path, help="a FASTA file with a 0 or 1 for each residue")
    parser.add_argument("--db", required=True, help="a BLAST protein database")
    parser.add_argument("--out", required=True, type=Path, help="the data set's folder")
    parser.add_argument(
        "--jobs", type=int, default=-1, help="searches at once (default: all cores)"
    )
    try:
        main(parser.parse_args())
    except (InputError, OSError) as error:
        sys.exit(f"error: {error}")
