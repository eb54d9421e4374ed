"""What a worker is given: the study's work once, and then jobs that only point into it."""

from dataclasses import dataclass
from typing import NamedTuple

from imbrun.data.dataset import Dataset
from imbrun.engine.scoring import Scoring
from imbrun.protocol.conditions import Levels
from imbrun.protocol.splits import Split
from imbrun.study.method import Method, Step
from imbrun.study.user_code.plugins import Plugin


class Task(NamedTuple):
    """All that it takes to run the trials of one cell."""

    dataset: Dataset
    split: Split
    levels: Levels
    method: Method
    leaky: bool = False
    scoring: Scoring = Scoring()


class TrialId(NamedTuple):
    """One trial that is yet to run."""

    cell: str
    repeat: int
    fold: int


#: Trials of one repeat that share their training rows. They end in this order, so the first
#: without a result is the one that is running.
Job = list[TrialId]


@dataclass(frozen=True, eq=False)
class Work:
    """The cells that lack trials, by their keys, with their data and code."""

    seed: int
    tasks: dict[str, Task]
    #: The seconds after which a trial is stopped.
    timeout: float | None = None

    def steps(self) -> list[Step]:
        """One step for each class that the work uses, inner ones too."""
        steps = {step for task in self.tasks.values() for step in task.method.steps}
        parts = {(part.role, part.name): part for step in steps for part in step.parts()}
        return [parts[key] for key in sorted(parts)]

    def plugins(self) -> list[Plugin]:
        """The user's classes and metrics that the work runs."""
        found = {step.plugin for step in self.steps()}
        for task in self.tasks.values():
            tuning = [task.method.tuning.metric] if task.method.tuning else []
            found |= {metric.function for metric in (*task.scoring.of_rows, *tuning)}
        return [plugin for plugin in found if plugin]
