"""The errors that are no fault of imbrun, and the suggestion that goes with a user's."""

from collections.abc import Iterable
from difflib import get_close_matches

_LISTED = 24


class InputError(ValueError):
    """A config, data file or results folder cannot be used. The message gives cause and remedy."""


class NotApplicableError(ValueError):
    """The method or the condition is not defined for this problem."""


def suggest(word: object, choices: Iterable[str]) -> str:
    """A sentence that offers the choice closest to `word`, or else lists the choices.

    >>> suggest("Samplr", ["sampler", "classifier"])
    "Did you mean 'sampler'?"
    """
    folded = {choice.casefold(): choice for choice in choices}
    if close := get_close_matches(str(word).casefold(), folded, n=1):
        return f"Did you mean {folded[close[0]]!r}?"
    names = list(folded.values())
    if not names:
        return "There is none to choose from."
    return f"Choose from {', '.join(names[:_LISTED])}{', ...' if len(names) > _LISTED else '.'}"


def unreadable(path: object, error: Exception) -> InputError:
    """The error for a file that could not be opened."""
    cause = getattr(error, "strerror", None) or error
    return InputError(f"{path} cannot be read: {cause}. Check the path and the file.")
