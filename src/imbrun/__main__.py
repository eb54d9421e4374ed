"""The `imbrun` program."""

import gc
import os

from imbrun.cli.app import app


def main() -> None:
    """Run the command line, sparing it work that only slows a process's start and end."""
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # No trial would use the other threads.
    # The libraries bring many objects and no garbage.
    gc.set_threshold(100_000)
    try:
        app(prog_name="imbrun")
    finally:
        gc.freeze()


if __name__ == "__main__":
    main()
