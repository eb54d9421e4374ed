"""The decorators of the compiled kernels.

numba renews a cached kernel only when the kernel's own file changes, so kernels that call each
other live in one file.
"""

from collections.abc import Callable
from functools import partial
from typing import Any, TypeVar

from numba import njit

_Function = TypeVar("_Function", bound=Callable[..., Any])


def kernel(function: _Function, **options: Any) -> _Function:
    """Compile on first use, and keep the machine code on disk if there is a place for it."""
    compiler = partial(njit, nogil=True, error_model="numpy", **options)
    try:
        return compiler(cache=True)(function)
    except RuntimeError:  # numba can write neither beside the source nor in the user's home.
        return compiler(cache=False)(function)


def fused(function: _Function) -> _Function:
    """A kernel that may do a × b + c in one instruction. It keeps the order of its sums."""
    return kernel(function, fastmath={"contract"})


def inlined(function: _Function) -> _Function:
    """A part of a kernel, called so often that passing it arrays would cost more than its work."""
    return njit(inline="always", error_model="numpy")(function)
