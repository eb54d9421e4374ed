"""The methods and data sets that some cells belong to, and the cells that can be compared."""

from collections import defaultdict
from collections.abc import Iterable

from imbrun.report.cells import CellResult
from imbrun.study.record import DataRecord, Record
from imbrun.study.views.step_names import STEPS


def has_every_score(result: CellResult, metric: str) -> bool:
    """Whether a cell's mean is over all the splits that its rivals' means are over."""
    return result.complete and metric in result.scores and not has_own_gaps(result, metric)


def has_own_gaps(result: CellResult, metric: str) -> bool:
    """Whether a finished trial has no score. One whose test set has one class has none for all."""
    return metric in result.own_gaps


def names_on(axis: str, results: Iterable[CellResult]) -> list[str]:
    """The values that these cells have on an axis, as text."""
    return list(dict.fromkeys(str(result.axes[axis]) for result in results))


def datasets_of(record: Record, results: list[CellResult]) -> list[DataRecord]:
    """The data sets of these cells."""
    names = set(names_on("dataset", results))
    return [data for data in record.datasets if data.name in names]


def by_method(results: Iterable[CellResult]) -> dict[str, list[CellResult]]:
    """The cells of each method. Any other name has none."""
    groups = defaultdict(list)
    for result in results:
        groups[str(result.axes["method"])].append(result)
    return groups


def by_method_and_steps(results: list[CellResult]) -> dict[str, list[CellResult]]:
    """The cells of each method and, if it has several choices for a step here, of each choice."""
    groups = defaultdict(list)
    for name, own in by_method(results).items():
        varying = [axis for axis in STEPS if len({result.axes.get(axis) for result in own}) > 1]
        for result in own:
            steps = ", ".join(f"{axis} {result.axes[axis]}" for axis in varying)
            groups[f"{name} ({steps})" if steps else name].append(result)
    return groups
