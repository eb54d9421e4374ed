"""The sentences under a table: what was measured, and each reason to read a cell with care."""

from collections import Counter
from collections.abc import Callable, Iterable

from imbrun.metrics.scores import METRICS
from imbrun.report.cells import CellResult
from imbrun.report.table import LEAK_MARK
from imbrun.study.config import MetricSpec
from imbrun.study.record import DataRecord, Printed, Record, is_leaky, show

INCOMPLETE, RECONSTRUCTED, CAVEAT = "*", "†", "‡"
LEAKY = (
    "Leaky cells were imputed and sampled before the split, so their test rows were altered with "
    "their labels known. They show a protocol's effect and do not estimate performance."
)
QUICK = "A quick run has fewer repeats and rows than the study. Do not cite its figures."
_MOST_LISTED = 8


def metric_title(metric: MetricSpec) -> str:
    """A metric's name for readers."""
    title = METRICS[metric.name].title
    return title if metric.label == metric.name else f"{title} (β = {metric.beta:g})"


def score_notes(
    record: Record, metrics: list[MetricSpec], results: list[CellResult], figures: list[Printed]
) -> list[str]:
    """The notes for a table of these cells and published figures."""
    datasets = _datasets(record, results)
    notes = [f"Mean ± standard deviation over {_protocol(record, datasets)} The best is bold."]
    notes += pooling_notes(record, results)
    if any(len(data.classes) > 2 for data in datasets):
        rules = (f"{metric_title(m)}: {METRICS[m.name].more_classes}" for m in metrics)
        notes.append(f"With more than two classes, {'; '.join(rules)}.")
    notes += leak_notes(results, f"{LEAK_MARK} ")
    notes += _labelled(results)
    notes += method_notes(record, _names(results, "method"))
    if any(result.scores and not result.complete for result in results):
        notes.append(f"{INCOMPLETE} Trials are missing; the figure is of the others.")
    notes += counted("No score", results, lambda r: +Counter({"one class was tested": r.undefined}))
    notes += counted("Failed", results, lambda result: result.failed)
    notes += counted("Not applicable", results, lambda result: result.not_applicable)
    notes += counted("Fallback", results, lambda result: result.fallbacks)
    return notes + data_notes(datasets, figures)


def figure_notes(record: Record, results: list[CellResult]) -> list[str]:
    """The caption for a figure of these cells."""
    datasets = _datasets(record, results)
    notes = [f"Means with a band of one standard error over {_protocol(record, datasets)}"]
    notes += pooling_notes(record, results) + leak_notes(results, "")
    if gaps := _names([r for r in results if r.planned and not r.complete], "method"):
        notes.append(f"Left out where trials are missing or not applicable: {some(gaps)}.")
    if rebuilt := [name for name in _names(results, "method") if name in record.reconstructed]:
        notes.append(f"{RECONSTRUCTED}\N{NO-BREAK SPACE}Reconstructed: {some(rebuilt)}.")
    return notes + data_notes(datasets, [])


def pooling_notes(record: Record, results: list[CellResult]) -> list[str]:
    """What follows if some test sets of these cells lack a class."""
    if not (pooled := _names([result for result in results if result.pooled], "dataset")):
        return []
    consequence = "the counts of each repeat are pooled, which gives one score a repeat"
    if record.test_size is not None:
        consequence = "their scores are of the other classes"
    return [f"Some test sets of {', '.join(pooled)} lack a class, so {consequence}."]


def leak_notes(results: list[CellResult], mark: str) -> list[str]:
    """The warning, if any of these cells leaks."""
    return [mark + LEAKY] if any(is_leaky(result.axes) for result in results) else []


def _datasets(record: Record, results: list[CellResult]) -> list[DataRecord]:
    names = set(_names(results, "dataset"))
    return [data for data in record.datasets if data.name in names]


def data_notes(datasets: list[DataRecord], figures: list[Printed]) -> list[str]:
    """What could not be had, the caveats, and what the file of published figures remarks."""
    notes = list(dict.fromkeys(data.unavailable for data in datasets if data.unavailable))
    notes += [f"{CAVEAT} {d.name}: {'; '.join(d.caveats)}." for d in datasets if d.caveats]
    remarks: dict[str, dict[str, None]] = {}
    for figure in figures:
        if figure.note:
            remarks.setdefault(figure.note, {})[str(figure.axes.get("dataset", "all"))] = None
    return notes + [f"Printed, {', '.join(names)}: {note}." for note, names in remarks.items()]


def _names(results: Iterable[CellResult], axis: str) -> list[str]:
    return list(dict.fromkeys(str(result.axes[axis]) for result in results))


def _protocol(record: Record, datasets: list[DataRecord]) -> str:
    def splits(data: DataRecord) -> str:
        repeats = data.repeats or record.repeats
        if record.test_size is not None:
            return (
                f"{repeats} hold-out{'s' * (repeats > 1)} of {show(record.test_size, percent=True)}"
            )
        return f"{repeats} × " * (repeats > 1) + f"{data.folds} folds"

    kinds = dict.fromkeys(splits(data) for data in datasets if not data.unavailable)
    sentence = f"{' or '.join(kinds) or 'the trials'}."
    if grouped := [data.name for data in datasets if data.groups]:
        sentence += f" Split by group: {', '.join(grouped)}."
    if fixed := [data.name for data in datasets if data.fixed_folds]:
        sentence += f" Folds from the file: {', '.join(fixed)}."
    return sentence


def _labelled(results: list[CellResult]) -> list[str]:
    """How many labels a ratio left: with small classes, more than the ratio suggests."""
    counts: dict[str, dict[str, str]] = {}
    for result in results:
        if result.labelled and result.axes["label_ratio"] != 1:
            ratio = show(result.axes["label_ratio"], percent=True)
            text = "/".join(f"{round(count, 1):g}" for count in result.labelled)
            if len(result.labelled) > _MOST_LISTED:
                text = f"{sum(result.labelled):.0f} in all"
            counts.setdefault(ratio, {}).setdefault(str(result.axes["dataset"]), text)
    return [
        f"Labelled training rows by class at {ratio}: "
        f"{', '.join(f'{name} {text}' for name, text in by_name.items())}."
        for ratio, by_name in counts.items()
    ]


def method_notes(record: Record, names: list[str]) -> list[str]:
    """The steps behind these methods' names, and the mark of a reconstruction."""
    steps = {name: record.methods[name] for name in names}
    named = [f"{name} = {text}" for name, text in steps.items() if text != name]
    notes = [f"{'; '.join(named)}."] if named else []
    if rebuilt := [name for name in steps if name in record.reconstructed]:
        notes.append(f"{RECONSTRUCTED} Reconstructed without a full description: {some(rebuilt)}.")
    return notes


def counted(
    heading: str, results: list[CellResult], counter: Callable[[CellResult], Counter[str]]
) -> list[str]:
    """A sentence for each of the commonest causes, with the trials that it touched."""
    totals = sum(map(counter, results), Counter[str]())
    notes = []
    for cause, n_trials in totals.most_common(_MOST_LISTED):
        touched = [result for result in results if cause in counter(result)]
        where = " on ".join(some(_names(touched, axis)) for axis in ("method", "dataset"))
        planned = sum(result.planned for result in touched)
        notes.append(
            f"{heading} in {n_trials:,} of {planned:,} trials of {where}: {cause.rstrip('.')}."
        )
    if len(totals) > _MOST_LISTED:
        notes.append(f"{heading}: {len(totals) - _MOST_LISTED} more causes are in trials.csv.")
    return notes


def some(names: list[str]) -> str:
    """The first names, and how many follow."""
    more = len(names) - _MOST_LISTED
    return ", ".join(names[:_MOST_LISTED]) + (f" and {more} more" if more > 0 else "")
