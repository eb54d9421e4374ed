"""Data sets in bands, by the ratio of their largest class to their smallest."""

from dataclasses import replace

from imbrun.report.cells import CellResult
from imbrun.study.record import DataRecord, Record
from imbrun.study.views.specs import BAND

_BANDS = ("under 5", "5 to 10", "10 to 50", "over 50", "unknown")

BAND_NOTE = (
    "A data set's band is by the ratio of its largest class to its smallest, as it was read. "
    "Ratios of exactly 10 and 50 are in the band 10 to 50."
)


def in_bands(record: Record, results: list[CellResult]) -> list[CellResult]:
    """The same cells with their band as a further axis, from the most balanced to the least."""
    bands = {data.name: _band(data) for data in record.datasets}
    banded = [replace(r, axes=r.axes | {BAND: bands[str(r.axes["dataset"])]}) for r in results]
    return sorted(banded, key=lambda result: _BANDS.index(result.axes[BAND]))


def _band(data: DataRecord) -> str:
    if data.unavailable:
        return "unknown"
    counts = [count for _, count in data.classes]
    ratio = max(counts) / min(counts)
    if ratio < 5:
        return "under 5"
    if ratio < 10:
        return "5 to 10"
    return "10 to 50" if ratio <= 50 else "over 50"
