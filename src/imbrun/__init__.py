"""Classification experiments on imbalanced, partly labelled, incomplete and polluted data."""

from typing import TYPE_CHECKING, Any

from imbrun.errors import InputError

if TYPE_CHECKING:
    from imbrun.runner import run

__all__ = ["InputError", "run"]
__version__ = "0.3.0.dev0"


def __getattr__(name: str) -> Any:
    # The numeric libraries take over a second to import, and `imbrun --help` needs none.
    if name == "run":
        from imbrun.runner import run

        return run
    raise AttributeError(f"module 'imbrun' has no attribute {name!r}")
