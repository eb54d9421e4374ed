"""Notes on the data sets."""

from imbrun.report.marks import CAVEAT
from imbrun.study.record import DataRecord, Printed


def data_notes(datasets: list[DataRecord], published: list[Printed]) -> list[str]:
    """Which data sets are unavailable, their caveats, and the notes on these published values."""
    notes = list(dict.fromkeys(data.unavailable for data in datasets if data.unavailable))
    notes += [f"{CAVEAT} {d.name}: {'; '.join(d.caveats)}." for d in datasets if d.caveats]
    remarks: dict[str, dict[str, None]] = {}
    for printed in published:
        if printed.note:
            remarks.setdefault(printed.note, {})[str(printed.axes.get("dataset", "all"))] = None
    return notes + [f"Printed, {', '.join(names)}: {note}." for note, names in remarks.items()]
