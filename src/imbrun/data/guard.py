"""What a library raises on a damaged file, as an error that names the file."""

import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from imbrun.errors import InputError, unreadable


@contextmanager
def reading(path: Path) -> Iterator[None]:
    """A binary file raises whatever the layer that meets its damage does: zip, XML, Thrift."""
    try:
        with warnings.catch_warnings(action="ignore"):  # They are about styles, charts and such.
            yield
    except InputError:
        raise
    except Exception as error:
        raise unreadable(path, error) from error
