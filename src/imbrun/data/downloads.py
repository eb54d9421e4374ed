"""Fetching a file once, into a cache that later runs read without any network."""

import logging
import os
import re
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

from imbrun.errors import InputError

UCI = "https://archive.ics.uci.edu/ml/machine-learning-databases/"
#: Seconds to wait for a silent server.
PATIENCE = 20.0
#: Seconds to wait before each further try at a server that reports a fault of its own.
PAUSES = (1.0, 4.0)


class UnavailableError(InputError):
    """A data set is named rightly but cannot be had here and now."""


class ServerError(UnavailableError):
    """The server or the way to it failed, perhaps only for now."""


def check_online() -> None:
    """Stop here if the user forbids downloads."""
    if os.environ.get("IMBRUN_OFFLINE", "").lower() not in ("", "0", "false", "no"):
        raise UnavailableError("IMBRUN_OFFLINE forbids the download")


def fetch(url: str, path: Path, md5: str | None = None) -> Path:
    """`path`, downloaded from `url` unless it is there. It appears whole or not at all."""
    if path.exists():
        return path
    check_online()
    import pooch

    pooch.get_logger().setLevel(logging.WARNING)
    checksum, downloader = md5 and f"md5:{md5}", pooch.HTTPDownloader(timeout=PATIENCE)
    request(lambda: pooch.retrieve(url, checksum, path.name, path.parent, downloader=downloader))
    return path


def request(ask: Callable[[], Any], n_failed: int = 0) -> Any:
    """What a client's call gives. The error of the last try loses its page of detail."""
    try:
        return ask()
    except ValueError as error:
        raise UnavailableError("the download does not match its checksum") from error
    except Exception as error:  # The clients raise their own, their parsers' and requests'.
        status = re.search(r"(?:^|Status code: )(\d{3})\b", str(error))
        cause = f"HTTP {status[1]}" if status else getattr(error, "message", type(error).__name__)
        is_passing = re.match(r"HTTP (5|429)|KeyError|Chunked|.*[Dd]atabase", cause)
        if not (is_passing and PAUSES[n_failed:]):
            failure = ServerError if is_passing or isinstance(error, OSError) else UnavailableError
            raise failure(f"the download failed ({cause})") from error
    time.sleep(PAUSES[n_failed])
    return request(ask, n_failed + 1)
