"""The studies that ship with imbrun: for each paper a config, and a CSV of its printed figures."""

from itertools import takewhile
from pathlib import Path

from imbrun.errors import InputError, suggest

_HOW_TO_EDIT = """\
# This copy is yours to edit, and its results go to a folder of their own.
#
# - Add your method under 'methods', as in  Mine: {{classifier: "mine.py:MyClassifier"}}
#   It joins every table, and is set against the best printed figures.
# - Delete the methods that you need not run. Their printed figures stay in the tables.
# - If you change the data, the splits or the conditions, the printed figures no longer compare.
name: my_{paper}

"""


def paper_configs(names: list[str]) -> dict[str, Path]:
    """The configs of these papers, or of all if none is named."""
    package = Path(__file__).parent.parent
    # The wheel holds a copy of the checkout's configs/papers.
    folder = package / "shipped"
    if not folder.is_dir():
        folder = package.parent.parent / "configs" / "papers"
    configs = {path.stem: path for path in sorted(folder.glob("*.yaml"))}
    for name in names:
        if name.lower() not in configs:
            raise InputError(f"There is no paper {name!r}. {suggest(name, configs)}")
    return {name.lower(): configs[name.lower()] for name in names} or configs


def citation(config: Path) -> str:
    """The paper of a shipped config, from the comment that it opens with."""
    lines = config.read_text(encoding="utf-8").splitlines()
    return " ".join(line[2:] for line in takewhile(lambda line: line.startswith("# "), lines))


def editable_copy(shipped: Path, config: Path) -> dict[Path, str]:
    """The text of a paper's config under another name, and of its printed figures beside it."""
    printed = shipped.with_suffix(".csv")
    text = _HOW_TO_EDIT.format(paper=shipped.stem) + shipped.read_text(encoding="utf-8")
    files = {config: text}
    beside = config.with_name(printed.name)
    # Several copies of the config may share the figures.
    if not (beside.is_file() and beside.read_bytes() == printed.read_bytes()):
        files[beside] = printed.read_text(encoding="utf-8")
    return files
