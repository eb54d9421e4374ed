"""The function that builds each kind of table."""

from collections.abc import Callable
from dataclasses import replace

from imbrun.report.cells import CellResult, selected
from imbrun.report.notes.protocol import QUICK
from imbrun.report.published import Published
from imbrun.report.statistics.bands import BAND_NOTE, in_bands
from imbrun.report.tables.datasets import datasets_table
from imbrun.report.tables.leaderboard import leaderboard_table
from imbrun.report.tables.mann_whitney import mann_whitney_table
from imbrun.report.tables.printed import best_printed_table, printed_table
from imbrun.report.tables.ranks import friedman_table, ranks_table, wilcoxon_table
from imbrun.report.tables.scores import score_table
from imbrun.report.tables.table import Table
from imbrun.report.tables.wins import wins_table
from imbrun.study.record import Record
from imbrun.study.views.specs import BAND
from imbrun.study.views.tables import LeaderboardSpec, ScoresSpec, TableSpec

#: Each takes the record, the table's spec, the results of its cells and the published values.
TABLES: dict[str, Callable[..., Table]] = {
    "scores": score_table,
    "leaderboard": leaderboard_table,
    "datasets": datasets_table,
    "printed": printed_table,
    "best_printed": best_printed_table,
    "ranks": ranks_table,
    "wins": wins_table,
    "friedman": friedman_table,
    "wilcoxon": wilcoxon_table,
    "test": mann_whitney_table,
}


def build_table(
    record: Record, spec: TableSpec, results: list[CellResult], published: Published
) -> Table:
    """The table of a spec, with the notes that any kind may have."""
    cells = selected(spec, results)
    if BAND in spec.placed:
        cells = in_bands(record, cells)
    table = TABLES[spec.kind](record, spec, cells, published)
    if BAND in spec.placed:
        table.notes.append(BAND_NOTE)
    if table.printed_in_a_column:
        table.notes.append("In brackets is our score minus the printed one.")
    if spec.note:
        table.notes.append(spec.note)
    table.repeats_leaderboard = _repeats_leaderboard(record, spec) and not table.has_published
    if not record.quick:
        return table
    return replace(
        table, title=f"{table.title} (quick run)", notes=[QUICK, *table.notes], quick=True
    )


def _repeats_leaderboard(record: Record, spec: TableSpec) -> bool:
    """Whether it is a default table of scores beside a leaderboard of all conditions.

    Tests against a `reference` that the config names are in no leaderboard.
    """
    is_asked = "tables" in record.config or "reference" in record.config
    if is_asked or not isinstance(spec, ScoresSpec):
        return False
    return any(isinstance(table, LeaderboardSpec) and not table.where for table in record.tables)
