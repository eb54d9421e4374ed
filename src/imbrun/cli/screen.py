"""What a running study shows: how its data were read, what is to be done, and a progress bar."""

from collections.abc import Iterator
from contextlib import contextmanager
from time import perf_counter

from rich.progress import (
    BarColumn,
    MofNCompleteColumn,
    Progress,
    TaskID,
    TextColumn,
    TimeRemainingColumn,
)

from imbrun.cli.reading import show_reading
from imbrun.cli.terminal import console
from imbrun.engine.dispatch.execution import Observer
from imbrun.engine.dispatch.schedule import Schedule
from imbrun.engine.dispatch.slow import slow_notices
from imbrun.report.notes.protocol import LEAKY
from imbrun.report.writers.formats import one_line
from imbrun.study.reading import headline, target_line
from imbrun.study.record import Record

_REFRESH_SECONDS = 0.2


@contextmanager
def progress_screen() -> Iterator[Observer]:
    """An observer that shows a study's progress on standard error."""
    screen = _Screen()
    try:
        yield screen
    finally:
        screen.end()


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
            # A forked worker would inherit the locks of a thread that draws, and its streams.
            auto_refresh=False,
            redirect_stdout=False,
            redirect_stderr=False,
            speed_estimate_period=600,
        )
        self._task = TaskID(0)
        self._n_done = 0
        self._start = perf_counter()
        self._drawn_at = 0.0

    def begin(self, record: Record, schedule: Schedule) -> None:
        self._print(f"{record.name} (quick run)" if record.quick else record.name, "bold")
        for data in record.datasets:
            if data.unavailable:
                self._print(f"  {data.unavailable}", "yellow")
                continue
            lines = [(topic, text) for topic, _, text in (n.partition(": ") for n in data.notes)]
            lines += [("caveat", text) for text in data.caveats if text not in " ".join(data.notes)]
            title = headline(data.name, data.rows, data.features, data.groups)
            target = target_line(data.target, data.classes)
            if data.citation:  # One line, since a study may have a hundred catalogue sets.
                show_reading(self._console, f"{title}; target {target}", lines)
            else:
                show_reading(self._console, title, [("target", target), *lines])
        if record.leaky:
            self._print(LEAKY, "yellow")
        self._print(f"Trials to run: {schedule.n_trials:,}. Already stored: {schedule.n_reused:,}.")
        for reason, n_trials in schedule.reasons.items():
            self._print(f"Running {n_trials:,} again, because {reason}.")
        for notice in slow_notices(schedule):
            self._print(notice, "yellow")
        self._task = self._bar.add_task("", total=schedule.n_trials)
        self._bar.start()

    def waiting(self, why: str) -> None:
        self._print(why)

    def advance(self, n_trials: int) -> None:
        self._n_done += n_trials
        if perf_counter() > self._drawn_at + _REFRESH_SECONDS:
            self._bar.update(self._task, completed=self._n_done, refresh=True)
            self._drawn_at = perf_counter()

    def end(self) -> None:
        """Remove the bar, and say how many trials ran."""
        if self._bar.live.is_started:
            self._bar.stop()
        if self._n_done:
            self._print(f"Trials run: {self._n_done:,}, in {perf_counter() - self._start:.1f} s.")

    def _print(self, text: str, style: str = "") -> None:
        self._console.print(one_line(text), style=style, soft_wrap=not self._console.is_terminal)
