"""Notes on what the metrics are."""

from imbrun.metrics.table import SAME, CountMetric, RowMetric
from imbrun.report.cells import CellResult
from imbrun.report.grouping import datasets_of, names_on
from imbrun.study.metrics import MetricSpec
from imbrun.study.record import DataRecord, Record
from imbrun.words import MOST_LISTED, some


def definitions(metrics: list[MetricSpec], datasets: list[DataRecord]) -> list[str]:
    """What these metrics are, for the numbers of classes that these data sets have."""
    sentences = []
    for metric in metrics:
        about = metric.metric
        text = f"{metric.title}: {about.two_classes}"
        if "beta" in metric.settings:
            text += ", with weights 1 and β²"
        if any(len(data.classes) > 2 for data in datasets) and about.more_classes != SAME:
            text += f"; with more than two classes, {about.more_classes}"
        if _is_loss(metric):
            text += "; lower is better"
        sentences.append(f"{text}.")
    return sentences


def direction_notes(metrics: list[MetricSpec]) -> list[str]:
    """For which of these scores less is better, where they are not defined."""
    titles = [metric.title for metric in metrics if _is_loss(metric)]
    return [f"Lower is better for {some(titles)}."] if titles else []


def _is_loss(metric: MetricSpec) -> bool:
    """Whether to say that lower is better. That goes without saying for a time."""
    return metric.sign < 0 and not metric.is_time


def pooling_notes(
    record: Record, results: list[CellResult], metrics: list[MetricSpec] | None = None
) -> list[str]:
    """What follows for these metrics, or the study's, if some test sets lack a class."""
    pooled = names_on("dataset", [result for result in results if result.pooled])
    scores = [metric for metric in metrics or record.metrics if not metric.is_time]
    if not pooled or not scores:
        return []
    consequences = []
    if not all(record.split(data).pools_folds for data in datasets_of(record, results)):
        consequences.append("their scores cover only the other classes")
    else:
        if any(isinstance(spec.metric, CountMetric) for spec in scores):
            consequences.append(
                "the counts of each repeat are pooled, which gives one score a repeat"
            )
        if titles := [s.title for s in scores if isinstance(s.metric, RowMetric)]:
            consequences.append(
                f"only the folds and classes that define it count for {' or '.join(titles)}"
            )
    return [f"Some test sets of {some(pooled)} lack a class, so {', and '.join(consequences)}."]


def unscored_notes(results: list[CellResult], metrics: list[MetricSpec]) -> list[str]:
    """Why some methods have no value of these metrics."""
    notes = []
    for metric in metrics:
        for why in dict.fromkeys(filter(None, (r.unscored.get(metric.label) for r in results))):
            methods = names_on(
                "method", [r for r in results if r.unscored.get(metric.label) == why]
            )
            notes.append(f"{metric.title} is not given for {some(methods)}: {why.rstrip('.')}.")
    return notes[:MOST_LISTED]


def metric_error_notes(results: list[CellResult]) -> list[str]:
    """What a user's metrics have raised."""
    errors = sorted({error.rstrip(".") for result in results for error in result.metric_errors})
    return [
        f"A metric failed: {error}. The trials are stored, so mend it and run again."
        for error in errors[:MOST_LISTED]
    ]
