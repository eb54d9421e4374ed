"""Notes that say in words what the conditions did."""

from imbrun.protocol.conditions import CONDITIONS
from imbrun.report.cells import CellResult
from imbrun.study.record import Record, Value


def is_under(key: str, result: CellResult) -> bool:
    """Whether a condition changed anything in a cell."""
    return key in result.axes and result.axes[key] != CONDITIONS[key].neutral


def condition_notes(record: Record, results: list[CellResult]) -> list[str]:
    """A sentence for each condition of these cells, and for each option off its default."""
    notes = []
    for key, condition in CONDITIONS.items():
        affected = [result for result in results if is_under(key, result)]
        if not affected:
            continue
        if condition.note:
            notes.append(condition.note)
        for name, option in condition.options.items():
            only_value = _first_value(record, key, name)
            values = {result.axes.get(name, only_value) for result in affected}
            if values != {option.default}:
                notes += [note for value, note in option.notes.items() if value in values]
    return notes


def _first_value(record: Record, key: str, option: str) -> Value:
    """An option with one value is no axis, so only the config has it."""
    condition = CONDITIONS[key]
    # The record of an older study has a bare rate where the condition had no options yet.
    listed = [
        level[option][0]
        for level in record.config.get(key, [])
        if isinstance(level, dict) and level["rate"] != condition.neutral
    ]
    return listed[0] if listed else condition.options[option].default
