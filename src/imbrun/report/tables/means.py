"""The entries of a table of scores that are means over data sets."""

import math
from collections import defaultdict

from imbrun.report.cells import CellResult
from imbrun.report.grouping import names_on
from imbrun.report.labels import AxisValues, Labels
from imbrun.report.notes.scope import scoped_notes
from imbrun.report.published import Published
from imbrun.report.statistics.means import Mean, mean_over_data_sets
from imbrun.report.tables.arrange import PlacedEntry
from imbrun.report.tables.score_entries import mark_best_score
from imbrun.report.tables.table import TableEntry
from imbrun.study.record import PROBLEM, Record, Value, is_leaky
from imbrun.study.views.specs import BAND
from imbrun.study.views.tables import ScoresSpec


class MeanEntries:
    """The means that a table asks for: of each band, of all its data sets, or none."""

    def __init__(
        self, record: Record, spec: ScoresSpec, results: list[CellResult], published: Published
    ) -> None:
        self._record, self._spec, self._published = record, spec, published
        self._labels = Labels(record, spec)
        self.entries: list[PlacedEntry] = []
        #: By the title of each metric: which data sets are left out, and how many each mean has.
        self._remarks: dict[str, list[str]] = defaultdict(list)
        self._sizes: dict[str, list[str]] = defaultdict(list)

        name = "mean over the data sets" if "mean" in names_on("dataset", results) else "mean"
        if BAND in spec.placed and (spec.mean_row or not spec.shows_data_sets):
            for band in names_on(BAND, results):
                own = [result for result in results if result.axes[BAND] == band]
                self._add(own, {"dataset": name, BAND: band}, f" with a ratio {_of(band)}")
        if spec.mean_row:
            self._add(results, {"dataset": name, BAND: "all"}, " in all" if self.entries else "")

    def _add(self, results: list[CellResult], place: dict[str, Value], which: str) -> None:
        for label, metric in self._labels.metrics.items():
            means, datasets, notes = mean_over_data_sets(self._record, results, label)
            noun = "data set" if len(datasets) == 1 else "data sets"
            self._sizes[metric.title].append(f"{len(datasets)} {noun}{which}")
            self._remarks[metric.title] += notes
            rivals: dict[AxisValues, list[TableEntry]] = defaultdict(list)
            for mean in means:
                entry = _entry(mean)
                rivals[tuple(map(mean.axes.get, PROBLEM))].append(entry)
                self.entries.append((mean.axes | place | {"metric": label}, entry))
                # It stands among printed values, and gets no more digits than those.
                entry.printed = round(mean.printed(self._published, self._spec.name), entry.digits)
            for group in rivals.values():
                mark_best_score(group, metric)

    def notes(self) -> list[str]:
        """How many data sets each mean is over, which it leaves out, and what it is not."""
        if not self.entries:
            return []
        sizes = {title: [f"Means are over {', '.join(own)}."] for title, own in self._sizes.items()}
        notes = scoped_notes(sizes) + scoped_notes(self._remarks)
        notes.append("Each data set weighs the same, and means are not tested.")
        if any(not math.isnan(entry.printed) for _, entry in self.entries):
            notes.append(
                "A printed mean is worked out from the printed values for the same data sets, if "
                "each has one."
            )
        return notes


def _entry(mean: Mean) -> TableEntry:
    if not mean.cells:
        return TableEntry(mark="n/a")
    return TableEntry(mean.value, leaky=is_leaky(mean.axes), n_datasets=len(mean.cells))


def _of(band: str) -> str:
    return f"of {band}" if band[0].isdigit() else band
