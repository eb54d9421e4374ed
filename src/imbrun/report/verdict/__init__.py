"""Does a paper reproduce? How near our scores are to the printed ones, and if its claim holds."""

from dataclasses import replace
from typing import NamedTuple

from imbrun.report.cells import CellResult
from imbrun.report.labels import Labels
from imbrun.report.published import Published
from imbrun.report.tables.kinds import build_table
from imbrun.report.tables.table import Table
from imbrun.report.verdict.claim import ClaimTest
from imbrun.report.verdict.departures import departure_sentences
from imbrun.report.verdict.nearness import nearness_sentences, nearness_table
from imbrun.study.record import Record
from imbrun.study.views.specs import View
from imbrun.study.views.tables import BestPrintedSpec


class Verdict(NamedTuple):
    """A few plain sentences, and the counts behind them."""

    sentences: list[str]
    tables: list[Table]


def judge(record: Record, results: list[CellResult], published: Published) -> Verdict:
    """The verdict, which is empty for a study with neither published values nor a claim."""
    labels = Labels(record, View(name="verdict", metric=record.metrics))
    axis = record.verdict and record.verdict.each
    readings = dict.fromkeys(result.axes[axis] for result in results if axis in result.axes)
    sentences, tables = departure_sentences(record, results, published), []
    if not axis or len(readings) < 2:
        verdict = _of_one_reading(record, labels, results, published)
        return Verdict(sentences + verdict.sentences, verdict.tables)

    verdicts = {}
    for reading in readings:
        own = [result for result in results if result.axes.get(axis, reading) == reading]
        verdicts[labels.alone(axis, reading)] = _of_one_reading(record, labels, own, published)
    first, *others = (verdict.sentences for verdict in verdicts.values())
    shared = [sentence for sentence in first if all(sentence in own for own in others)]
    for phrase, verdict in verdicts.items():
        sentences += [f"With {phrase}: {s}" for s in verdict.sentences if s not in shared]
        tables += [replace(t, title=f"{t.title}, with {phrase}") for t in verdict.tables]
    return Verdict(sentences + shared, tables)


def _of_one_reading(
    record: Record, labels: Labels, results: list[CellResult], published: Published
) -> Verdict:
    metrics = [metric.label for metric in record.metrics if not metric.is_time]
    scores = published.reproduced(results, metrics)
    sentences, tables = nearness_sentences(record, scores), []
    if measured := [score for score in scores if score.ours is not None]:
        tables.append(nearness_table(record, labels, measured))
    if record.verdict:
        claim = ClaimTest(record, record.verdict, results)
        sentences += claim.sentences()
        if claim.has_comparisons:
            tables.append(claim.table(labels))
    specs = [spec for spec in record.tables if isinstance(spec, BestPrintedSpec)]
    built = [build_table(record, spec, results, published) for spec in specs]
    standings = [table for table in built if table.summary]
    for table in standings:
        sentences.append(f"{table.title}: {table.summary}" if standings[1:] else table.summary)
    return Verdict(sentences, tables)
