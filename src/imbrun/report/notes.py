"""The sentences under a table: what was measured, and each reason to read a cell with care."""

from collections import Counter
from collections.abc import Callable, Iterable
from statistics import median

from imbrun.metrics.scores import METRICS, SAME
from imbrun.report.cells import CellResult
from imbrun.report.table import LEAK_MARK
from imbrun.study.record import DataRecord, Printed, Record, Value, is_leaky, show
from imbrun.study.values import MetricSpec
from imbrun.words import MOST_LISTED, some

INCOMPLETE, RECONSTRUCTED, CAVEAT = "*", "†", "‡"
LEAKY = (
    "Leaky cells were imputed and sampled before the split, so their test rows were altered with "
    "their labels known. They show a protocol's effect and do not estimate performance."
)
QUICK = "A quick run has fewer repeats and rows than the study. Do not cite its figures."
_MOST_CHOICES = 5


def metric_title(metric: MetricSpec) -> str:
    """A metric's name for readers."""
    title = METRICS[metric.name].title
    return title if metric.label == metric.name else f"{title} (β = {metric.beta:g})"


def definitions(metrics: list[MetricSpec], datasets: list[DataRecord]) -> list[str]:
    """What these metrics are, for the numbers of classes that these data sets have."""
    sentences = []
    for metric in metrics:
        about = METRICS[metric.name]
        text = f"{metric_title(metric)}: {about.two_classes}"
        if metric.label != metric.name:
            text += ", with weights 1 and β²"
        if any(len(data.classes) > 2 for data in datasets) and about.more_classes != SAME:
            text += f"; with more than two classes, {about.more_classes}"
        sentences.append(f"{text}.")
    return sentences


def score_notes(
    record: Record,
    metrics: list[MetricSpec],
    results: list[CellResult],
    figures: list[Printed],
    tests: list[str],
) -> list[str]:
    """The notes for a table of these cells and published figures, with those on its tests."""
    datasets, only_times = _datasets(record, results), all(metric.is_time for metric in metrics)
    best = "lowest" if only_times else "best"
    notes = [
        f"{protocol_note(record, results, 'Mean ± standard deviation over')} The {best} is bold."
    ]
    notes.append(" ".join(definitions(metrics, datasets)))
    notes += [] if only_times else pooling_notes(record, results)
    notes += tests + tuning_notes(results)
    notes += leak_notes(results, f"{LEAK_MARK} ")
    notes += _labelled(results)
    notes += method_notes(record, names_on("method", results))
    if any(result.scores and not result.complete for result in results):
        notes.append(f"{INCOMPLETE} Trials are missing; the figure is of the others.")
    return notes + trouble_notes(results) + data_notes(datasets, figures)


def trouble_notes(results: list[CellResult]) -> list[str]:
    """The trials that gave no score, or gave one in another way than was asked."""
    unscored = [result for result in results if result.undefined]
    return [
        *counted("No score", unscored, lambda r: Counter({"one class was tested": r.undefined})),
        *counted("Failed", results, lambda result: result.failed),
        *counted("Not applicable", results, lambda result: result.not_applicable),
        *counted("Fallback", results, lambda result: result.fallbacks),
    ]


def gap_notes(results: list[CellResult]) -> list[str]:
    """Which methods a figure of these cells cannot show everywhere."""
    gaps = names_on("method", [r for r in results if r.planned and not r.complete])
    return [f"Left out where trials are missing or not applicable: {some(gaps)}."] * bool(gaps)


def figure_notes(record: Record, results: list[CellResult]) -> list[str]:
    """The end of the caption of any figure of these cells."""
    notes = leak_notes(results, "") + reconstruction_notes(record, names_on("method", results))
    return notes + data_notes(_datasets(record, results), [])


def tuning_notes(results: list[CellResult]) -> list[str]:
    """The values that inner cross-validation chose for each method, over all these cells."""
    chosen: dict[tuple[str, str], Counter[Value]] = {}
    for result in results:
        for name, counts in result.tuned.items():
            chosen.setdefault((str(result.axes["method"]), name), Counter()).update(counts)
    parts = [f"{name} of {method}: {_choices(counts)}" for (method, name), counts in chosen.items()]
    return [f"Chosen by inner cross-validation. {some(parts, '; ')}."] * bool(parts)


def _choices(counts: Counter[Value]) -> str:
    numbers = [value for value in counts.elements() if not isinstance(value, str)]
    if len(counts) > _MOST_CHOICES and len(numbers) == counts.total():
        return f"{min(numbers):.3g} to {max(numbers):.3g}, median {median(numbers):.3g}"
    shares = [
        f"{f'{value:.4g}' if isinstance(value, float) else value} in {n / counts.total():.0%}"
        for value, n in counts.most_common()
    ]
    return some(shares)


def pooling_notes(record: Record, results: list[CellResult]) -> list[str]:
    """What follows if some test sets of these cells lack a class."""
    if not (pooled := names_on("dataset", [result for result in results if result.pooled])):
        return []
    consequence = "the counts of each repeat are pooled, which gives one score a repeat"
    if record.test_size is not None:
        consequence = "their scores are of the other classes"
    return [f"Some test sets of {some(pooled)} lack a class, so {consequence}."]


def leak_notes(results: list[CellResult], mark: str) -> list[str]:
    """The warning, if any of these cells leaks."""
    return [mark + LEAKY] if any(is_leaky(result.axes) for result in results) else []


def _datasets(record: Record, results: list[CellResult]) -> list[DataRecord]:
    names = set(names_on("dataset", results))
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


def names_on(axis: str, results: Iterable[CellResult]) -> list[str]:
    """The places of these cells on an axis, as text."""
    return list(dict.fromkeys(str(result.axes[axis]) for result in results))


def protocol_note(record: Record, results: list[CellResult], opening: str) -> str:
    """A sentence that ends in the splits behind these cells."""
    datasets = _datasets(record, results)

    def splits(data: DataRecord) -> str:
        repeats = data.repeats or record.repeats
        if record.test_size is not None:
            return (
                f"{repeats} hold-out{'s' * (repeats > 1)} of {show(record.test_size, percent=True)}"
            )
        return f"{repeats} × " * (repeats > 1) + (
            f"{data.folds} folds" if data.folds > 1 else "one split"
        )

    kinds = dict.fromkeys(splits(data) for data in datasets if not data.unavailable)
    sentence = f"{opening} {' or '.join(kinds) or 'the trials'}."
    if grouped := [data.name for data in datasets if data.groups]:
        sentence += f" Split by group: {some(grouped)}."
    if fixed := [data.name for data in datasets if data.fixed_folds]:
        sentence += f" Folds from the file: {some(fixed)}."
    return sentence


def _labelled(results: list[CellResult]) -> list[str]:
    """How many labels a ratio left: with small classes, more than the ratio suggests."""
    counts: dict[str, dict[str, str]] = {}
    for result in results:
        if result.labelled and result.axes["label_ratio"] != 1:
            ratio = show(result.axes["label_ratio"], percent=True)
            text = "/".join(f"{round(count, 1):g}" for count in result.labelled)
            if len(result.labelled) > MOST_LISTED:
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
    return notes + reconstruction_notes(record, steps)


def reconstruction_notes(record: Record, names: Iterable[str]) -> list[str]:
    """What the mark on some of these methods means."""
    rebuilt = some([name for name in names if name in record.reconstructed])
    text = f"{RECONSTRUCTED}\N{NO-BREAK SPACE}Reconstructed without a full description: {rebuilt}."
    return [text] * bool(rebuilt)


def counted(
    heading: str, results: list[CellResult], counter: Callable[[CellResult], Counter[str]]
) -> list[str]:
    """A sentence for each of the commonest causes, with the trials that it touched."""
    totals = Counter[str]()
    for counts in filter(None, map(counter, results)):
        totals.update(counts)
    notes = []
    for cause, n_trials in totals.most_common(MOST_LISTED):
        touched = [result for result in results if cause in counter(result)]
        where = " on ".join(some(names_on(axis, touched)) for axis in ("method", "dataset"))
        planned = sum(result.planned for result in touched)
        notes.append(
            f"{heading} in {n_trials:,} of {planned:,} trials of {where}: {cause.rstrip('.')}."
        )
    if len(totals) > MOST_LISTED:
        notes.append(f"{heading}: {len(totals) - MOST_LISTED} more causes are in trials.csv.")
    return notes
