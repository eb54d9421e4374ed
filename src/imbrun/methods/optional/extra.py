"""The libraries that only the extra `boosting` installs."""

from importlib import import_module
from typing import Any

from imbrun.errors import InputError


def import_extra(library: str) -> Any:
    """The library's module, or an error that says how to get it."""
    try:
        return import_module(library)
    except ImportError:
        raise InputError(
            f"{library} is not installed. Install imbrun with its extra: pip install '.[boosting]'."
        ) from None
    except (OSError, ValueError) as error:  # XGBoost's own error is a ValueError.
        cause = str(error).strip().partition("\n")[0]
        raise InputError(
            f"{library} cannot be loaded: {cause.rstrip('.')}. It needs OpenMP: "
            "`brew install libomp` on macOS, or the package libgomp1 on Debian."
        ) from None
