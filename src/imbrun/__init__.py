"""Classification experiments on imbalanced, partly labelled, incomplete and polluted data."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from imbrun.errors import InputError

if TYPE_CHECKING:
    from imbrun.predicting.fitting import fit
    from imbrun.report.predictions import predictions
    from imbrun.runner import run

__all__ = ["InputError", "fit", "predictions", "run"]
__version__ = "0.3.0"

_MODULES = {"fit": "predicting.fitting", "predictions": "report.predictions", "run": "runner"}


def __getattr__(name: str) -> Any:
    # The numeric libraries take over a second to import, and `imbrun --help` needs none.
    if name in _MODULES:
        return getattr(import_module(f"imbrun.{_MODULES[name]}"), name)
    raise AttributeError(f"module 'imbrun' has no attribute {name!r}")
