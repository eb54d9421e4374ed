"""The sentences under a table: what was measured, and each reason to read a cell with care."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable
from itertools import product
from statistics import median

from imbrun.metrics.table import METRICS, SAME, CountMetric
from imbrun.report.cells import CellResult
from imbrun.report.tables.table import LEAK_MARK
from imbrun.study.record import DataRecord, Printed, Record, Value, is_leaky, show
from imbrun.study.step_names import STEPS, pipeline
from imbrun.study.values import MetricSpec
from imbrun.words import MOST_LISTED, some

INCOMPLETE, RECONSTRUCTED, CAVEAT = "*", "†", "‡"
LEAKY = (
    "Leaky cells were imputed and sampled before the split, so their test rows were altered with "
    "their labels known. They show a protocol's effect and do not estimate performance."
)
QUICK = "A quick run has fewer repeats and rows than the study. Do not cite its figures."
_MOST_CHOICES = 5
_MOST_NAMED = 3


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
    datasets = _datasets(record, results)
    notes = [" ".join(definitions(metrics, datasets)), *pooling_notes(record, results, metrics)]
    notes += tests + tuning_notes(results)
    notes += leak_notes(results, f"{LEAK_MARK} ")
    notes += _labelled(results)
    notes += method_notes(record, results)
    if any(result.scores and not result.complete for result in results):
        notes.append(f"{INCOMPLETE} Trials are missing; the figure is of the others.")
    return notes + trouble_notes(results) + data_notes(datasets, figures)


def trouble_notes(results: list[CellResult]) -> list[str]:
    """The trials that gave no score, or gave one in another way than was asked."""
    return [
        *one_class_notes(results),
        *counted("No score", results, lambda r: +Counter({"one class was tested": r.undefined})),
        *counted("Failed", results, lambda result: result.failed),
        *counted("Not applicable", results, lambda result: result.not_applicable),
        *counted("Fallback", results, lambda result: result.fallbacks),
    ]


def one_class_notes(results: list[CellResult]) -> list[str]:
    """For each method, the trials that gave all test rows the same class."""
    parts = []
    for name, own in _by_steps(results).items():
        if datasets := names_on("dataset", [result for result in own if result.one_class]):
            done = sum(result.done for result in own if result.axes["dataset"] in datasets)
            where = some(datasets) if len(datasets) <= _MOST_NAMED else f"{len(datasets)} data sets"
            n_trials = sum(result.one_class for result in own)
            parts.append(f"{n_trials:,} of {done:,} trials of {name} on {where}")
    return [f"One class was predicted for all test rows in {'; '.join(parts)}."] if parts else []


def _by_steps(results: list[CellResult]) -> dict[str, list[CellResult]]:
    """The cells of each method and, if it has several choices for a step here, of each choice."""
    groups = defaultdict(list)
    for name, own in _by_name(results).items():
        varying = [axis for axis in STEPS if len({result.axes.get(axis) for result in own}) > 1]
        for result in own:
            steps = ", ".join(f"{axis} {result.axes[axis]}" for axis in varying)
            groups[f"{name} ({steps})" if steps else name].append(result)
    return groups


def _by_name(results: list[CellResult]) -> dict[str, list[CellResult]]:
    groups = defaultdict(list)
    for result in results:
        groups[str(result.axes["method"])].append(result)
    return groups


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
    for method, own in _by_steps(results).items():
        for result in own:
            for name, counts in result.tuned.items():
                chosen.setdefault((method, name), Counter()).update(counts)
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


def pooling_notes(
    record: Record, results: list[CellResult], metrics: list[MetricSpec] | None = None
) -> list[str]:
    """What follows for these metrics, or the study's, if some test sets lack a class."""
    pooled = names_on("dataset", [result for result in results if result.pooled])
    scores = [metric for metric in metrics or record.metrics if not metric.is_time]
    if not pooled or not scores:
        return []
    consequences = []
    if not record.split(_datasets(record, results)[0]).pools_folds:
        consequences.append("their scores are of the other classes")
    else:
        if any(isinstance(metric.metric, CountMetric) for metric in scores):
            consequences.append(
                "the counts of each repeat are pooled, which gives one score a repeat"
            )
        if not all(isinstance(metric.metric, CountMetric) for metric in scores):
            consequences.append("an area is of the folds and classes that define it")
    return [f"Some test sets of {some(pooled)} lack a class, so {', and '.join(consequences)}."]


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
        return record.split(data).describe(data.repeats or record.repeats)

    kinds = dict.fromkeys(splits(data) for data in datasets if not data.unavailable)
    sentence = f"{opening} {' or '.join(kinds) or 'the trials'}."
    if grouped := [data.name for data in datasets if data.groups]:
        sentence += f" Split by group: {some(grouped)}."
    if fixed := [data.name for data in datasets if data.fixed_folds]:
        sentence += f" Folds from the file: {some(fixed)}."
    return sentence


def _labelled(results: list[CellResult]) -> list[str]:
    """How many labels a ratio left: with small classes, more than the ratio suggests."""
    counts: dict[str, dict[Value, dict[str, None]]] = defaultdict(lambda: defaultdict(dict))
    for result in results:
        if result.complete and result.labelled and result.axes["label_ratio"] != 1:
            ratio = show(result.axes["label_ratio"], percent=True)
            text = "/".join(f"{round(count, 1):g}" for count in result.labelled)
            if len(result.labelled) > MOST_LISTED:
                text = f"{sum(result.labelled):.0f} in all"
            # Outliers add to them, and so does a sampler in a leaky cell.
            counts[ratio][result.axes["dataset"]][text] = None
    return [
        f"Labelled training rows by class at {ratio}: "
        f"{', '.join(f'{name} ' + some(texts, ' or ') for name, texts in by_name.items())}."
        for ratio, by_name in counts.items()
    ]


def method_notes(record: Record, results: list[CellResult]) -> list[str]:
    """The steps behind the names of these cells' methods, and the mark of a reconstruction."""
    steps = {name: _steps(record, name, own) for name, own in _by_name(results).items()}
    named = [f"{name} = {text}" for name, text in steps.items() if text != name]
    notes = [f"{'; '.join(named)}."] if named else []
    return notes + reconstruction_notes(record, steps)


def _steps(record: Record, method: str, results: list[CellResult]) -> str:
    """A method's steps, with only the choices that these cells of it have."""
    if method not in record.steps:  # An older store has only the text.
        return record.methods[method]
    steps = {}
    for role, choices in record.steps[method].items():
        shown = {result.axes.get(role, "") for result in results}
        steps[role] = {label: text for label, text in choices.items() if label in shown}
    return pipeline(steps)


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
