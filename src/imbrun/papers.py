"""The studies that ship with imbrun: a config for each paper."""

from pathlib import Path

from imbrun.errors import InputError, suggest


def paper_configs(names: list[str]) -> dict[str, Path]:
    """The configs of these papers, or of all if none is named."""
    package = Path(__file__).parent
    # The wheel holds a copy of the checkout's configs/papers.
    folder = package / "shipped"
    if not folder.is_dir():
        folder = package.parent.parent / "configs" / "papers"
    configs = {path.stem: path for path in sorted(folder.glob("*.yaml"))}
    for name in names:
        if name.lower() not in configs:
            raise InputError(f"There is no paper {name!r}. {suggest(name, configs)}")
    return {name.lower(): configs[name.lower()] for name in names} or configs
