"""Notes on the methods: their steps, their tuned values, and which are reconstructed."""

from collections import Counter
from collections.abc import Iterable
from statistics import median

from imbrun.report.cells import CellResult
from imbrun.report.grouping import by_method, by_method_and_steps
from imbrun.report.marks import RECONSTRUCTED
from imbrun.study.metrics import MetricSpec
from imbrun.study.record import Record, Value
from imbrun.study.views.step_names import pipeline
from imbrun.words import some

#: Of more tuned numbers than this, only the range and the median are given.
_MOST_CHOICES = 5


def method_notes(record: Record, results: list[CellResult]) -> list[str]:
    """The steps behind the names of these cells' methods, and the mark of a reconstruction."""
    steps = {name: _steps(record, name, own) for name, own in by_method(results).items()}
    named = [f"{name} = {text}" for name, text in steps.items() if text != name]
    notes = [f"{'; '.join(named)}."] if named else []
    return notes + reconstruction_notes(record, steps)


def _steps(record: Record, method: str, results: list[CellResult]) -> str:
    """A method's steps, with only the choices that these cells of it have."""
    if method not in record.steps:  # A store of version 0.2.0 has only the text.
        return record.methods[method]
    steps = {}
    for role, choices in record.steps[method].items():
        shown = {result.axes.get(role, "") for result in results}
        steps[role] = {label: text for label, text in choices.items() if label in shown}
    return pipeline(steps)


def reconstruction_notes(record: Record, names: Iterable[str]) -> list[str]:
    """What the mark on some of these methods means."""
    listed = some([name for name in names if name in record.reconstructed])
    text = f"{RECONSTRUCTED}\N{NO-BREAK SPACE}Reconstructed without a full description: {listed}."
    return [text] if listed else []


def tuning_notes(record: Record, results: list[CellResult]) -> list[str]:
    """The values that inner cross-validation chose for each method, over all these cells."""
    chosen: dict[tuple[str, str], Counter[Value]] = {}
    for method, own in by_method_and_steps(results).items():
        for result in own:
            for name, counts in result.tuned.items():
                chosen.setdefault((method, name), Counter()).update(counts)
    parts = [f"{name} of {method}: {_choices(counts)}" for (method, name), counts in chosen.items()]
    if not parts:
        return []
    metric = MetricSpec.model_validate(record.config["tuning"]["metric"])
    return [f"Chosen by inner cross-validation, for {metric.title}. {some(parts, '; ')}."]


def _choices(counts: Counter[Value]) -> str:
    numbers = [value for value in counts.elements() if not isinstance(value, str)]
    if len(counts) > _MOST_CHOICES and len(numbers) == counts.total():
        return f"{min(numbers):.3g} to {max(numbers):.3g}, median {median(numbers):.3g}"
    if counts.total() == 1:
        return _shown(*counts)
    return some(f"{_shown(value)} in {n / counts.total():.0%}" for value, n in counts.most_common())


def _shown(value: Value) -> str:
    return f"{value:.4g}" if isinstance(value, float) else str(value)
