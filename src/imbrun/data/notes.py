"""What a user must know about how her table was read, and the error when it cannot be."""

from typing import Any, Literal, NamedTuple

from imbrun.errors import InputError

_REMEDIES = {
    "keep": "'keep' brings it back",
    "drop": "'drop' it, or 'keep' it if it is real",
    "categorical": "'categorical' takes the column as written",
    "numeric": "'numeric' makes them numbers",
    "target": "'target' settles it",
    "group": "if so, give it as 'group'",
    "fold": "if so, give it as 'fold'",
}


class Note(NamedTuple):
    """A decision or a doubt. Giving one of `choices` under a data set's `key` changes it."""

    topic: Literal["as asked", "left out", "guess", "leak?", "copies", "note"]
    text: str
    key: str = ""
    choices: tuple[Any, ...] = ()

    def __str__(self) -> str:
        return f"{self.text}; {_REMEDIES[self.key]}" if self.key in _REMEDIES else self.text


def left_out(column: str, reason: str) -> Note:
    """The note on a column that is no feature, although the config did not ask for that."""
    return Note("left out", f"{column!r} {reason}", "keep", (column,))


class TableError(InputError):
    """The file splits into cells, but they make no data set until these doubts are settled."""

    def __init__(self, text: str, key: str = "", choices: tuple[Any, ...] = ()) -> None:
        super().__init__(text)
        self.doubts = [Note("guess", text, key, choices)]

    @classmethod
    def of_all(cls, errors: list["TableError"]) -> "TableError":
        """One error with a line for each."""
        joined = cls("\n".join(map(str, errors)))
        joined.doubts = [doubt for error in errors for doubt in error.doubts]
        return joined
