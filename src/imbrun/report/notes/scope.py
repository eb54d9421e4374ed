"""Notes that may hold for only some of a view's metrics or rankings."""

from collections import defaultdict
from collections.abc import Iterable, Mapping

from imbrun.words import some


def scoped_notes(notes_of: Mapping[str, Iterable[str]]) -> list[str]:
    """Each note of these named parts once, with the parts that have it unless all do.

    >>> scoped_notes({"MCC": ["Few rows."], "Brier score": ["Few rows.", "No SVM."]})
    ['Few rows.', 'No SVM (Brier score).']
    """
    parts_of = defaultdict(list)
    for part, notes in notes_of.items():
        for note in dict.fromkeys(notes):
            parts_of[note].append(part)
    return [
        note if len(parts) == len(notes_of) else f"{note.removesuffix('.')} ({some(parts, '; ')})."
        for note, parts in parts_of.items()
    ]
