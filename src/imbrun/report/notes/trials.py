"""Notes on the trials that gave no score, or a score to be wary of."""

from collections import Counter
from collections.abc import Callable
from itertools import product

from imbrun.report.cells import CellResult
from imbrun.report.grouping import by_method_and_steps, has_own_gaps, names_on
from imbrun.study.metrics import MetricSpec
from imbrun.words import MOST_LISTED, some

#: More data sets than this are counted, not named.
_MOST_NAMED = 3


def trouble_notes(results: list[CellResult]) -> list[str]:
    """The trials that gave no score, or gave one in another way than was asked."""
    return [
        *one_class_notes(results),
        *_by_cause("No score", results, _without_a_score),
        *failure_notes(results),
        *_by_cause("Not applicable", results, lambda result: result.not_applicable),
        *_by_cause("Fallback", results, lambda result: result.fallbacks),
    ]


def failure_notes(results: list[CellResult]) -> list[str]:
    """A sentence for each common cause of failure."""
    return _by_cause("Failed", results, lambda result: result.failed)


def _without_a_score(result: CellResult) -> Counter[str]:
    return Counter({"one class was tested": result.undefined} if result.undefined else {})


def one_class_notes(results: list[CellResult]) -> list[str]:
    """For each method, the trials that gave all test rows the same class."""
    parts = []
    for name, own in by_method_and_steps(results).items():
        if datasets := names_on("dataset", [result for result in own if result.one_class]):
            done = sum(result.done for result in own if result.axes["dataset"] in datasets)
            where = some(datasets) if len(datasets) <= _MOST_NAMED else f"{len(datasets)} data sets"
            n_trials = sum(result.one_class for result in own)
            parts.append(f"{n_trials:,} of {done:,} trials of {name} on {where}")
    return [f"One class was predicted for all test rows in {'; '.join(parts)}."] if parts else []


def gap_notes(results: list[CellResult], metrics: list[MetricSpec]) -> list[str]:
    """Which methods a figure of these cells cannot show everywhere."""
    lacking = {
        "trials are missing or not applicable": [
            result for result in results if result.planned and not result.complete
        ],
        "some trials have no score": [
            result
            for result, metric in product(results, metrics)
            if result.complete and has_own_gaps(result, metric.label)
        ],
    }
    return [
        f"Left out where {reason}: {some(names_on('method', cells))}."
        for reason, cells in lacking.items()
        if cells
    ]


def _by_cause(
    heading: str, results: list[CellResult], causes_of: Callable[[CellResult], Counter[str]]
) -> list[str]:
    """A sentence for each of the commonest causes, with the trials that it touched."""
    totals = Counter[str]()
    for counts in filter(None, map(causes_of, results)):
        totals.update(counts)
    notes = []
    for cause, n_trials in totals.most_common(MOST_LISTED):
        touched = [result for result in results if cause in causes_of(result)]
        methods, datasets = names_on("method", touched), names_on("dataset", touched)
        where = f"{some(methods)} on {some(datasets)}"
        named = set(product(methods, datasets))
        planned = sum(r.planned for r in results if (r.axes["method"], r.axes["dataset"]) in named)
        notes.append(
            f"{heading} in {n_trials:,} of {planned:,} trials of {where}: {cause.rstrip('.')}."
        )
    if len(totals) > MOST_LISTED:
        notes.append(f"{heading}: {len(totals) - MOST_LISTED} more causes are in trials.csv.")
    return notes
