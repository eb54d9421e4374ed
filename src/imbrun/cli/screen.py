"""What a running study shows: how its data were read, what is to be done, and a progress bar."""

from pathlib import Path
from time import perf_counter

from rich.progress import (
    BarColumn,
    MofNCompleteColumn,
    Progress,
    TaskID,
    TextColumn,
    TimeRemainingColumn,
)

from imbrun.cli.terminal import console, show_report
from imbrun.engine.schedule import Schedule
from imbrun.engine.workers import Observer
from imbrun.report.formats import one_line
from imbrun.report.notes import LEAKY, some
from imbrun.report.outputs import Report
from imbrun.runner import run_plan
from imbrun.study.plan import Plan
from imbrun.study.record import DataRecord, Record


def run_and_show(plan: Plan, folder: Path, n_jobs: int | None) -> Report:
    """Run a plan under the user's eyes."""
    screen = _Screen()
    try:
        report = run_plan(plan, folder, n_jobs, screen)
    finally:
        screen.end()
    show_report(report)
    return report


class _Screen(Observer):
    def __init__(self) -> None:
        self._console = console(stderr=True)
        self._bar = Progress(
            BarColumn(),
            MofNCompleteColumn(),
            TextColumn("trials,"),
            TimeRemainingColumn(),
            TextColumn("left"),
            console=self._console,
            transient=True,
            disable=not self._console.is_terminal,
            refresh_per_second=4,
            speed_estimate_period=600,
        )
        self._task = TaskID(0)
        self._n_done, self._start = 0, perf_counter()

    def begin(self, record: Record, schedule: Schedule) -> None:
        self._say(record.name + " (quick run)" * record.quick, "bold")
        for data in record.datasets:
            self._say(f"  {data.unavailable or _describe(data)}", "yellow" * bool(data.unavailable))
            for note in data.notes:
                self._say(f"    {note}", "yellow")
        if record.leaky:
            self._say(LEAKY, "yellow")
        self._say(f"Trials to run: {schedule.n_trials:,}. Already stored: {schedule.n_reused:,}.")
        for reason, n_trials in schedule.reasons.items():
            self._say(f"Running {n_trials:,} again, because {reason}.")
        self._task = self._bar.add_task("", total=schedule.n_trials)
        self._bar.start()

    def compiling(self) -> None:
        self._say("Compiling, which takes some seconds once for each installation.")

    def advance(self, n_trials: int) -> None:
        self._n_done += n_trials
        self._bar.advance(self._task, n_trials)

    def end(self) -> None:
        """Take the bar away."""
        if self._bar.live.is_started:
            self._bar.stop()
        if self._n_done:
            self._say(f"Trials run: {self._n_done:,}, in {perf_counter() - self._start:.1f} s.")

    def _say(self, text: str, style: str = "") -> None:
        self._console.print(one_line(text), style=style, soft_wrap=not self._console.is_terminal)


def _describe(data: DataRecord) -> str:
    features = f"{data.features:,} features"
    if data.categorical:
        features += f" (categorical: {some(data.categorical)})"
    counts = [f"{name}: {count:,}" for name, count in data.classes]
    if len(counts) == 2:
        counts[1] = f"positive {counts[1]}".replace("positive positive", "positive")
    parts = [f"{data.rows:,} rows", features]
    parts += [f"{data.holes:,} holes"] if data.holes else []
    parts += [f"{data.groups:,} groups"] if data.groups else []
    return f"{data.name}: {', '.join(parts)}; target {data.target!r} ({some(counts)})"
