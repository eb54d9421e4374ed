"""The commands. Each imports its machinery only when it runs, so that `--help` is instant."""

from collections.abc import Iterator
from contextlib import contextmanager
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from imbrun import __version__
from imbrun.errors import InputError

if TYPE_CHECKING:
    from imbrun.engine.dispatch.execution import Options
    from imbrun.study.plan import Plan

FAILED, BAD_INPUT, INTERRUPTED = 1, 2, 130

app = typer.Typer(no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False)

Jobs = Annotated[
    int | None,
    typer.Option(
        "--jobs",
        "-j",
        min=0,
        metavar="N",
        help="Worker processes; with 0, a debugger can reach the trials.",
        show_default="all cores",
    ),
]
Quick = Annotated[bool, typer.Option("--quick", help="Cut repeats and large data sets.")]
Cluster = Annotated[
    str | None, typer.Option(metavar="ADDRESS", help="Run on the workers of this Dask scheduler.")
]


class Topic(StrEnum):
    """What `imbrun list` can show."""

    datasets = "datasets"
    methods = "methods"
    metrics = "metrics"
    papers = "papers"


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
def init(
    data: Annotated[Path, typer.Argument(metavar="DATA", help="A data file, or a paper's name.")],
    target: Annotated[
        str | None,
        typer.Option(metavar="COLUMN", help="The class column: a name, first, last or a number."),
    ] = None,
    out: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="The config to write.", show_default="DATA.yaml, here"),
    ] = None,
) -> None:
    """Write a commented starter config for a data file, or copy a paper's study to edit."""
    with _plain_errors():
        from imbrun.cli.starting import start_study

        start_study(data, target, out)


@app.command()
def run(
    config: Annotated[Path, typer.Argument(help="A study's YAML file. Code that it names runs.")],
    out: Annotated[
        Path | None,
        typer.Option(metavar="DIR", help="The results folder.", show_default="results/NAME"),
    ] = None,
    jobs: Jobs = None,
    quick: Quick = False,
    dry_run: Annotated[
        bool, typer.Option("--dry-run", help="Show the data and count the trials, but run none.")
    ] = False,
    fail_fast: Annotated[
        bool, typer.Option("--fail-fast", help="Stop at the first failure, with its traceback.")
    ] = False,
    cluster: Cluster = None,
) -> None:
    """Run the trials of a study that are not yet stored, and write its tables."""
    with _plain_errors():
        from imbrun.cli.screen import progress_screen
        from imbrun.engine.dispatch.execution import Options
        from imbrun.runner import default_folder, preview
        from imbrun.study.plan import make_plan

        plan = make_plan(config, quick=quick)
        folder = out or default_folder(plan)
        if dry_run:
            with progress_screen() as screen:
                preview(plan, folder, screen)
            return
        n_failed = _run_and_show(plan, folder, Options(jobs, cluster, fail_fast))
        if n_failed:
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
    cluster: Cluster = None,
) -> None:
    """Regenerate the tables of papers, with our figures beside the printed ones."""
    with _plain_errors():
        from imbrun.study.shipped import paper_configs

        configs = paper_configs(papers or [])

        from imbrun.engine.dispatch.execution import Options
        from imbrun.runner import default_folder
        from imbrun.study.plan import make_plan

        n_failed = 0
        for name, config in configs.items():
            plan = make_plan(config, quick=quick)
            folder = out / name if out else default_folder(plan)
            n_failed += _run_and_show(plan, folder, Options(jobs, cluster))
        if n_failed:
            raise typer.Exit(FAILED)


@app.command()
def verify(
    folder: Annotated[Path, typer.Argument(metavar="DIR", help="A results folder.")],
    cells: Annotated[int, typer.Option(min=1, metavar="N", help="How many cells to run.")] = 10,
    dataset: Annotated[
        list[str] | None,
        typer.Option(metavar="NAME", help="Only of this data set. May be repeated."),
    ] = None,
    seed: Annotated[int, typer.Option(min=0, metavar="N", help="Draws other cells.")] = 0,
    jobs: Jobs = None,
) -> None:
    """Run a sample of a study's cells afresh, and compare them with its summary."""
    with _plain_errors():
        from imbrun import verification
        from imbrun.cli.screen import progress_screen
        from imbrun.cli.verification import show_verification
        from imbrun.engine.dispatch.execution import Options

        sampling = verification.Sampling(cells, dataset or [], seed)
        with progress_screen() as screen:
            result = verification.verify(folder, sampling, Options(jobs), screen)
        show_verification(result)
        if not result.agrees:
            raise typer.Exit(FAILED)


@app.command()
def report(
    folder: Annotated[Path, typer.Argument(metavar="DIR", help="A results folder.")],
    predictions: Annotated[
        bool, typer.Option("--predictions", help="Also write each test row's prediction as CSV.")
    ] = False,
) -> None:
    """Rebuild the outputs of a results folder from its stored trials."""
    with _plain_errors():
        from imbrun.cli.terminal import show_report
        from imbrun.report.outputs import rebuild

        rebuilt = rebuild(folder, predictions=predictions)
        show_report(rebuilt)
        if rebuilt.n_failed:
            raise typer.Exit(FAILED)


@app.command()
def predict(
    config: Annotated[Path, typer.Argument(help="A study's YAML file. Code that it names runs.")],
    data: Annotated[Path, typer.Argument(help="A data file with the rows to label.")],
    method: Annotated[
        str | None,
        typer.Option(
            metavar="NAME",
            help="A method of the study, as in 'knn(n_neighbors=3)' for one of a sweep.",
            show_default="the stored best by the first metric",
        ),
    ] = None,
    dataset: Annotated[
        str | None, typer.Option(metavar="NAME", help="The data set, if the study has several.")
    ] = None,
    out: Annotated[
        Path | None,
        typer.Option(
            metavar="FILE", help="A new CSV file.", show_default="DATA_predicted.csv, here"
        ),
    ] = None,
    results: Annotated[
        Path | None,
        typer.Option(metavar="DIR", help="Where the study ran.", show_default="results/NAME"),
    ] = None,
) -> None:
    """Fit one method to all the rows of a study, and label the rows of a file with it."""
    with _plain_errors(interrupted="Interrupted. Nothing was written."):
        from imbrun.cli.predicting import label_file
        from imbrun.data.load import name_of
        from imbrun.predicting.fitting import choose
        from imbrun.predicting.labelled_file import check_new

        out = out or Path(f"{name_of(str(data))}_predicted.csv")
        check_new(out)
        label_file(*choose(config, method, dataset, results), data, out)


@app.command("list")
def list_(
    topic: Annotated[Topic, typer.Argument(help="What to list.")],
    name: Annotated[str | None, typer.Argument(help="A method to show in full.")] = None,
) -> None:
    """Show the data sets, methods, metrics or papers that a config can name."""
    with _plain_errors():
        from imbrun.cli import listings

        if name is None:
            getattr(listings, f"list_{topic}")()
        elif topic == Topic.methods:
            listings.show_method(name)
        else:
            raise InputError(f"Only methods can be shown by name. Use `imbrun list {topic}` alone.")


def _run_and_show(plan: "Plan", folder: Path, options: "Options") -> int:
    """Run a plan, show its progress and its tables, and return the number of failed trials."""
    from imbrun.cli.screen import progress_screen
    from imbrun.cli.terminal import show_report
    from imbrun.engine.dispatch.execution import TrialFailedError
    from imbrun.runner import run_plan

    try:
        with progress_screen() as screen:
            outputs = run_plan(plan, folder, options, screen)
    except TrialFailedError as error:
        typer.echo("\n".join([str(error).rstrip(), *error.__notes__]), err=True)
        return 1
    show_report(outputs)
    return outputs.n_failed


@contextmanager
def _plain_errors(
    interrupted: str = "Interrupted. Finished trials are stored; the same command resumes.",
) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        for line in str(error).splitlines():
            typer.echo(typer.style("error: ", fg="red", bold=True) + line, err=True)
        raise typer.Exit(BAD_INPUT) from None
    except KeyboardInterrupt:
        typer.echo(interrupted, err=True)
        raise typer.Exit(INTERRUPTED) from None
