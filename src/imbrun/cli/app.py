"""The commands. Each imports its machinery only when it runs, so that `--help` is instant."""

from collections.abc import Iterator
from contextlib import contextmanager
from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from imbrun import __version__
from imbrun.errors import InputError

FAILED, BAD_INPUT, INTERRUPTED = 1, 2, 130

app = typer.Typer(no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False)

Jobs = Annotated[
    int | None,
    typer.Option(
        "--jobs", "-j", min=1, metavar="N", help="Worker processes.", show_default="all cores"
    ),
]
Quick = Annotated[bool, typer.Option("--quick", help="Cut repeats and large data sets.")]


class Topic(StrEnum):
    """What `imbrun list` can show."""

    datasets = "datasets"
    methods = "methods"
    metrics = "metrics"


def _show_version(asked: bool) -> None:
    if asked:
        typer.echo(f"imbrun {__version__}")
        raise typer.Exit


@app.callback()
def main(
    version: Annotated[
        bool,
        typer.Option("--version", callback=_show_version, is_eager=True, help="Show the version."),
    ] = False,
) -> None:
    """Classification experiments on imbalanced, partly labelled, incomplete and polluted data."""


@app.command()
def run(
    config: Annotated[Path, typer.Argument(help="A study's YAML file.")],
    out: Annotated[
        Path | None,
        typer.Option(metavar="DIR", help="The results folder.", show_default="results/NAME"),
    ] = None,
    jobs: Jobs = None,
    quick: Quick = False,
) -> None:
    """Run the trials of a study that are not yet stored, and write its tables."""
    with _plain_errors():
        from imbrun.cli.screen import run_and_show
        from imbrun.runner import default_folder
        from imbrun.study.plan import make_plan

        plan = make_plan(config, quick=quick)
        if run_and_show(plan, out or default_folder(plan), jobs).n_failed:
            raise typer.Exit(FAILED)


@app.command()
def tables(
    papers: Annotated[
        list[str] | None,
        typer.Argument(metavar="PAPER", help="The papers.", show_default="all"),
    ] = None,
    out: Annotated[
        Path | None,
        typer.Option(metavar="DIR", help="Gets a folder for each paper.", show_default="results"),
    ] = None,
    jobs: Jobs = None,
    quick: Quick = False,
) -> None:
    """Regenerate the tables of papers, with our figures beside the printed ones."""
    with _plain_errors():
        from imbrun.papers import paper_configs

        configs = paper_configs(papers or [])

        from imbrun.cli.screen import run_and_show
        from imbrun.runner import default_folder
        from imbrun.study.plan import make_plan

        n_failed = 0
        for name, config in configs.items():
            plan = make_plan(config, quick=quick, skip_unavailable=True)
            n_failed += run_and_show(
                plan, out / name if out else default_folder(plan), jobs
            ).n_failed
        if n_failed:
            raise typer.Exit(FAILED)


@app.command()
def report(
    folder: Annotated[Path, typer.Argument(metavar="DIR", help="A results folder.")],
) -> None:
    """Rebuild the outputs of a results folder from its stored trials."""
    with _plain_errors():
        from imbrun.cli.terminal import show_report
        from imbrun.report.outputs import rebuild

        rebuilt = rebuild(folder)
        show_report(rebuilt)
        if rebuilt.n_failed:
            raise typer.Exit(FAILED)


@app.command("list")
def list_(topic: Annotated[Topic, typer.Argument(help="What to list.")]) -> None:
    """Show the data sets, methods or metrics that a config can name."""
    with _plain_errors():
        from imbrun.cli import listings

        getattr(listings, f"list_{topic}")()


@contextmanager
def _plain_errors() -> Iterator[None]:
    try:
        yield
    except InputError as error:
        for line in str(error).splitlines():
            typer.echo(typer.style("error: ", fg="red", bold=True) + line, err=True)
        raise typer.Exit(BAD_INPUT) from None
    except KeyboardInterrupt:
        typer.echo("Interrupted. Finished trials are stored; the same command resumes.", err=True)
        raise typer.Exit(INTERRUPTED) from None
