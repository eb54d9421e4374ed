"""Long lists in short sentences."""

from collections.abc import Iterable

MOST_LISTED = 8


def some(names: Iterable[str], between: str = ", ") -> str:
    """The first names, and how many follow.

    >>> some("abcdefghij")
    'a, b, c, d, e, f, g, h and 2 more'
    """
    every = list(names)
    more = len(every) - MOST_LISTED
    return between.join(every[:MOST_LISTED]) + (f" and {more:,} more" if more > 0 else "")
