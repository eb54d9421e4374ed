"""Notes on the tests and intervals of one data set: which they are, and what they cannot show."""

import math
from collections import defaultdict
from collections.abc import Iterable

from imbrun.report.cells import CellResult
from imbrun.report.statistics.comparisons import Comparison, share_won
from imbrun.report.statistics.hypothesis_tests import LEVEL
from imbrun.words import some

_NOT_NONE = "which does not mean that there is none"
UNMARKED = f"No mark: no difference shown, {_NOT_NONE}."
EQUAL_SPLITS = "A split with equal scores counts as half won."
TALLY_TITLE = "Wins/no difference shown/losses"
#: With fewer test rows of a class than this, a bootstrap interval can miss the truth far too often.
_FEW = 30


def name_of_test(comparisons: Iterable[Comparison]) -> str:
    """The test behind these comparisons, for the end of a sentence."""
    by_bootstrap = {c.by_bootstrap for c in comparisons if not c.why_untested}
    name = "the corrected resampled t-test on one data set"
    if by_bootstrap == {True}:
        name = "the paired bootstrap of the test set"
    elif True in by_bootstrap:
        name += " or, with a single split, the paired bootstrap of the test set"
    return f"{name} (p < {LEVEL}, not adjusted for many tests)"


def tally_notes(comparisons: Iterable[Comparison]) -> list[str]:
    """How to read the counts of these comparisons."""
    note = f"The middle count is of those with no difference shown, {_NOT_NONE}."
    if math.isnan(share_won(comparisons)):
        return [note]
    return [f"{note} In brackets is the mean share of splits won. {EQUAL_SPLITS}"]


def untested_notes(comparisons: Iterable[Comparison]) -> list[str]:
    """A sentence for each reason why some of these comparisons have no test."""
    datasets: dict[str, dict[str, None]] = defaultdict(dict)
    for comparison in comparisons:
        if comparison.why_untested:
            datasets[comparison.why_untested][comparison.dataset] = None
    return [f"No test on {some(list(names))} where {why}." for why, names in datasets.items()]


def bootstrap_notes(results: list[CellResult], *, lacks_intervals: bool) -> list[str]:
    """What the intervals of a single split are, and where they are not to be trusted."""
    fewest = {str(r.axes["dataset"]): r.fewest_tested for r in results if r.resampled}
    if not fewest:
        return []
    notes = [
        "In square brackets is a 95% bootstrap interval over the test rows, or over their groups "
        "if they have any. It leaves out how a score would vary with other training rows."
    ]
    if few := [f"{n} in {name}" for name, n in fewest.items() if n < _FEW]:
        notes.append(
            f"The rarest class has few test rows or groups: {some(few)}. Intervals on so few can "
            "be too narrow, and the test can show little."
        )
    if lacks_intervals:
        notes.append(
            "A score has no interval if the resamples do not vary it, as when a class has one test "
            "row, or all its rows are right or all wrong. That does not make the score certain."
        )
    return notes
