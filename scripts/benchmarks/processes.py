"""Timing a whole command, with the peak memory of all its processes. It needs Linux."""

import os
import subprocess
import sys
import tempfile
from contextlib import suppress
from pathlib import Path
from threading import Event, Thread
from time import perf_counter
from typing import NamedTuple

import psutil

IMBRUN = Path(sys.executable).with_name("imbrun")
_SAMPLE_SECONDS = 0.1


class Cost(NamedTuple):
    """What a command took."""

    seconds: float
    #: The peak sum over its processes, in which a page that they share counts once.
    megabytes: float
    #: The peak resident size of its first process alone.
    parent_megabytes: float


def cost_of(*command: object, folder: Path, **variables: str) -> Cost:
    """Run a command in `folder`. Its output is shown only if it fails."""
    peaks, ended = [0, 0], Event()

    def watch(parent: psutil.Process) -> None:
        while not ended.wait(_SAMPLE_SECONDS):
            with suppress(psutil.Error):
                sizes = [p.memory_full_info() for p in (parent, *parent.children(recursive=True))]
                peaks[:] = max(peaks[0], sum(s.pss for s in sizes)), max(peaks[1], sizes[0].rss)

    with tempfile.TemporaryFile("w+") as output:
        start = perf_counter()
        process = subprocess.Popen(
            list(map(str, command)),
            cwd=folder,
            env=os.environ | variables,
            stdout=output,
            stderr=subprocess.STDOUT,
        )
        Thread(target=watch, args=(psutil.Process(process.pid),)).start()
        try:
            status = process.wait()
        finally:
            ended.set()
        seconds = perf_counter() - start
        if status:
            output.seek(0)
            sys.exit(f"{' '.join(map(str, command))} failed:\n{output.read()}")
    return Cost(seconds, peaks[0] / 1e6, peaks[1] / 1e6)
