"""Notes on how the rows were split and labelled."""

from collections import defaultdict

from imbrun.protocol.conditions import SHARES
from imbrun.report.cells import CellResult
from imbrun.report.grouping import datasets_of
from imbrun.report.labels import in_words
from imbrun.report.marks import LEAK_MARK
from imbrun.report.notes.conditions import condition_notes, is_under
from imbrun.study.record import DataRecord, Record, Value, is_leaky, show
from imbrun.words import MOST_LISTED, some

LEAKY = (
    "Leaky cells were imputed and sampled before the split, so their test rows were altered with "
    "their labels known. They show a protocol's effect and do not estimate performance."
)
QUICK = "A quick run has fewer repeats and rows than the study. Do not cite its scores."


def protocol_note(record: Record, results: list[CellResult], opening: str) -> str:
    """A sentence that ends in the splits behind these cells, and what was done to their rows."""
    datasets = datasets_of(record, results)
    kinds = dict.fromkeys(_splits(record, data) for data in datasets if not data.unavailable)
    sentence = f"{opening} {' or '.join(kinds) or 'the trials'}."
    if grouped := [data.name for data in datasets if data.groups]:
        sentence += f" Split by group: {some(grouped)}."
    if fixed := [data.name for data in datasets if data.fixed_folds]:
        sentence += f" Folds from the file: {some(fixed)}."
    return " ".join([sentence, *condition_notes(record, results)])


def _splits(record: Record, data: DataRecord) -> str:
    return record.split(data).describe(data.repeats or record.repeats)


def leak_notes(results: list[CellResult], *, marked: bool = True) -> list[str]:
    """The warning, if any of these cells leaks. It is `marked` where their scores are."""
    if not any(is_leaky(result.axes) for result in results):
        return []
    return [f"{LEAK_MARK} {LEAKY}" if marked else LEAKY]


def labelled_row_notes(results: list[CellResult]) -> list[str]:
    """How many labels the methods met: with small classes, not as many as a level suggests."""
    counts: dict[str, dict[Value, dict[str, None]]] = defaultdict(lambda: defaultdict(dict))
    for result in results:
        levels = _levels_of_labels(result)
        if result.complete and result.labelled and levels:
            text = "/".join(f"{round(count, 1):g}" for count in result.labelled)
            if len(result.labelled) > MOST_LISTED:
                text = f"{sum(result.labelled):.0f} in all"
            # Outliers add to them, and so does a sampler in a leaky cell.
            counts[levels][result.axes["dataset"]][text] = None
    return [
        f"Labelled training rows by class at {levels}: "
        f"{', '.join(f'{name} ' + some(texts, ' or ') for name, texts in by_name.items())}."
        for levels, by_name in counts.items()
    ]


def _levels_of_labels(result: CellResult) -> str:
    """The levels of a cell that set the number of labels in each class, in words."""
    phrases = {
        key: in_words(key, show(result.axes[key], percent=key in SHARES))
        for key in ("imbalance", "label_ratio", "labels_per_class", "label_noise")
        if is_under(key, result)
    }
    if list(phrases) == ["label_ratio"]:
        return show(result.axes["label_ratio"], percent=True)
    if "label_noise" in phrases:
        phrases["label_noise"] += " (a wrong label counts for the class that it names)"
    return ", ".join(phrases.values())
