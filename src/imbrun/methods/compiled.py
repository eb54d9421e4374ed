"""The decorators of the compiled kernels.

numba renews a cached kernel only when the kernel's own file changes, so kernels that call each
other live in one file.
"""

from collections.abc import Callable
from typing import Any, TypeVar

from numba import njit

_Function = TypeVar("_Function", bound=Callable[..., Any])


def kernel(function: _Function) -> _Function:
    """Compile on first use and keep the machine code on disk."""
    return njit(cache=True, nogil=True, error_model="numpy")(function)


def inlined(function: _Function) -> _Function:
    """A part of a kernel, called so often that passing it arrays would cost more than its work."""
    return njit(inline="always", error_model="numpy")(function)
