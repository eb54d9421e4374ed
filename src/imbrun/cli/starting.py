"""`imbrun init`."""

import os
import shlex
import sys
from difflib import get_close_matches
from pathlib import Path

import typer

from imbrun.errors import InputError
from imbrun.study.shipped import editable_copy, paper_configs


def start_study(data: Path, target: str | None, out: Path | None) -> None:
    """Write the config for a data file or, if there is none of that name, for a paper."""
    papers, name = paper_configs([]), str(data).lower()
    if name in papers and not data.is_file():
        if target:
            raise InputError("A paper's study names its own targets. Leave out --target.")
        _copy_paper(papers[name], out or Path(papers[name].name))
    elif (
        not data.suffix and not os.path.lexists(data) and (near := get_close_matches(name, papers))
    ):
        raise InputError(f"{data} is no file and no paper. Did you mean {near[0]!r}?")
    else:
        _start_from_data(data, target, out)


def _copy_paper(shipped: Path, config: Path) -> None:
    files = editable_copy(shipped, config)
    _write_new(files)
    typer.echo(
        f"Wrote {' and '.join(map(str, files))}. Add your method or change a setting, and then: "
        f"imbrun run {shlex.quote(str(config))}"
    )


def _start_from_data(data: Path, target: str | None, out: Path | None) -> None:
    from imbrun.cli.reading import show_reading
    from imbrun.cli.terminal import console
    from imbrun.data.load import name_of
    from imbrun.study.starter import start

    config = out or Path(f"{name_of(str(data))}.yaml")
    is_attended = sys.stdin.isatty() and sys.stdout.isatty()
    starter = start(data, config, target, _ask_for_target if is_attended else None)
    _write_new({config: starter.text})
    show_reading(console(), starter.title, starter.reading)
    first = "Read it" if starter.can_run else "Settle there what is open"
    typer.echo(f"Wrote {config}. {first}, and then: imbrun run {shlex.quote(str(config))}")


def _ask_for_target(remark: str, likeliest: str) -> str:
    if remark:
        typer.echo(remark)
    return typer.prompt("Which column is the target?", default=likeliest or None)


def _write_new(files: dict[Path, str]) -> None:
    """Write all of these files, or none. No file is replaced."""
    written = []
    for path, text in files.items():
        try:
            with path.open("x", encoding="utf-8") as file:
                written.append(path)
                file.write(text)
        except OSError as error:
            for own in written:
                own.unlink()
            place = "another folder" if written else "another file"
            raise InputError(
                f"{path} cannot be written: {error.strerror}. Name {place} with --out."
            ) from error
