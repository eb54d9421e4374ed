"""Does a paper reproduce? How near our scores are to the printed ones, and if its claim holds."""

from typing import NamedTuple

from imbrun.report.cells import CellResult
from imbrun.report.labels import Labels
from imbrun.report.published import Published
from imbrun.report.tables.table import Table
from imbrun.report.verdict.claim import ClaimTest
from imbrun.report.verdict.nearness import nearness_sentences, nearness_table
from imbrun.study.record import Record
from imbrun.study.views.specs import View


class Verdict(NamedTuple):
    """A few plain sentences, and the counts behind them."""

    sentences: list[str]
    tables: list[Table]


def judge(record: Record, results: list[CellResult], published: Published) -> Verdict:
    """The verdict, which is empty for a study with neither published values nor a claim."""
    labels = Labels(record, View(name="verdict", metric=record.metrics))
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
    return Verdict(sentences, tables)
