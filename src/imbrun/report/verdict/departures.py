"""Where a study has left the protocol of its paper."""

from imbrun.report.cells import CellResult
from imbrun.report.published import Published
from imbrun.study.record import Record
from imbrun.words import some


def departure_sentences(
    record: Record, results: list[CellResult], published: Published
) -> list[str]:
    """With how many cells the printed figures no longer compare, and why."""
    paper, sentences = record.against_paper, []
    if not (paper and record.published):
        return []
    if n_cells := sum(not published.compares_with(result.axes) for result in results):
        if n_cells == len(results):
            extent = ", and are left out"
        else:
            extent = f" with {n_cells:,} of {len(results):,} cells, and are left out there"
        sentences.append(
            f"The printed figures no longer compare{extent}. This study departs from the paper's "
            f"in {some(paper.departures)}."
        )
    if paper.fewer_repeats:
        sentences.append(
            f"This study has fewer repeats than the paper's on {some(paper.fewer_repeats)}. Its "
            "means estimate the same figures, but less surely."
        )
    return sentences
