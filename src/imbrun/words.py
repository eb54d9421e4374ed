"""Long lists in short sentences."""

import re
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


def listed(names: Iterable[str]) -> str:
    """All the names, in quotes. Only a numbered series is shortened, which hides none.

    >>> listed(["age", *(f"x{j}" for j in range(1, 51)), "sex"])
    "'age', 'x1' to 'x50', 'sex'"
    """
    series: list[list[str]] = []
    expected = None
    for name in names:
        if name == expected:
            series[-1].append(repr(name))
        else:
            series.append([repr(name)])
        expected = re.sub(r"\d{1,9}(?=\D*$)", lambda n: f"{int(n[0]) + 1:0{len(n[0])}}", name)
    return ", ".join(f"{run[0]} to {run[-1]}" if run[3:] else ", ".join(run) for run in series)
