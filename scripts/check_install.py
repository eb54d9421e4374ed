"""Install imbrun outside the checkout, from a wheel and from a git URL, and use it there."""

import shutil
import subprocess
import sys
import tempfile
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent


def call(*command: str | Path, cwd: Path) -> None:
    """Run a command, and show its output only if it fails."""
    done = subprocess.run(command, cwd=cwd, capture_output=True, text=True, check=False)
    if done.returncode:
        sys.exit(f"{' '.join(map(str, command))} failed:\n{done.stdout}{done.stderr}")


def main() -> None:
    """Try both ways in one new environment, which has only the declared dependencies."""
    with tempfile.TemporaryDirectory() as name:
        scratch = Path(name)
        call(sys.executable, "-m", "build", "--outdir", scratch, ROOT, cwd=scratch)
        [wheel] = scratch.glob("*.whl")
        venv.create(scratch / "env", with_pip=True)
        pip, imbrun = (scratch / "env" / "bin" / program for program in ("pip", "imbrun"))
        for way, source in (("wheel", wheel), ("git", f"git+{ROOT.as_uri()}")):
            work = scratch / way
            work.mkdir()
            shutil.copy(ROOT / "configs" / "quickstart.yaml", work)
            call(pip, "install", "--constraint", ROOT / "constraints.txt", source, cwd=work)
            call(imbrun, "run", "quickstart.yaml", cwd=work)
            call(imbrun, "tables", "s2maid", "--quick", cwd=work)
            call(imbrun, "init", "s2maid", cwd=work)
            call(imbrun, "run", "s2maid.yaml", "--dry-run", cwd=work)
            for table in ("quickstart/summary.csv", "quick/s2maid/tables/table3.md"):
                if not (work / "results" / table).is_file():
                    sys.exit(f"Installed from {way}, imbrun did not write {table}.")
            call(pip, "uninstall", "--yes", "imbrun", cwd=work)
            print(f"Installed from {way}: `imbrun run`, `tables` and `init` work.")


if __name__ == "__main__":
    main()
