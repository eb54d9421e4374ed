"""Fetching a file once, into a cache that later runs read without any network."""

import logging
import os
from pathlib import Path

from imbrun.errors import InputError

UCI = "https://archive.ics.uci.edu/ml/machine-learning-databases/"
#: Seconds to wait for a silent server.
PATIENCE = 20.0


class UnavailableError(InputError):
    """A data set is named rightly but cannot be had here and now."""


def cache_folder() -> Path:
    """`$IMBRUN_CACHE`, or else the platform's place for caches."""
    import pooch

    return Path(os.environ.get("IMBRUN_CACHE") or pooch.os_cache("imbrun"))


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
    try:
        pooch.retrieve(
            url,
            known_hash=f"md5:{md5}" if md5 else None,
            fname=path.name,
            path=path.parent,
            downloader=pooch.HTTPDownloader(timeout=PATIENCE),
        )
    except ValueError as error:
        raise UnavailableError("the download does not match its checksum") from error
    except OSError as error:
        raise download_failed(error) from error
    return path


def download_failed(error: BaseException) -> UnavailableError:
    """The error for a failed request, without the client's page of detail."""
    status = getattr(getattr(error, "response", None), "status_code", None)
    cause = f"HTTP {status}" if status else getattr(error, "message", type(error).__name__)
    return UnavailableError(f"the download failed ({cause})")
