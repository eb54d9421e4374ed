"""Arrays into and out of Arrow, by their buffers.

`pyarrow.array`, `to_numpy` and any Python value given to a compute function import pandas, which
takes longer than reading 100,000 rows.
"""

from collections.abc import Callable, Generator, Iterable, Sequence
from typing import Any, TypeAlias, TypeVar

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

#: Text cells, without nulls.
Texts: TypeAlias = pa.ChunkedArray
_Item = TypeVar("_Item")
_Result = TypeVar("_Result")


def texts(cells: Iterable[str]) -> Texts:
    """The cells without the white space around them."""
    encoded = list(map(str.encode, cells))
    ends = np.cumsum([0, *map(len, encoded)], dtype=np.int32)
    buffers = [None, pa.py_buffer(ends), pa.py_buffer(b"".join(encoded))]
    array = pa.Array.from_buffers(pa.string(), len(encoded), buffers)
    return pa.chunked_array([pc.utf8_trim_whitespace(array)])


def take(cells: Texts, rows: NDArray[Any]) -> Texts:
    """The cells in these rows."""
    buffer = pa.py_buffer(np.ascontiguousarray(rows, np.int64))
    return cells.take(pa.Array.from_buffers(pa.int64(), len(rows), [None, buffer]))


def to_numpy(numbers: pa.ChunkedArray) -> NDArray[Any]:
    """A copy of numbers or truth values, with NaN for a null."""
    if pa.types.is_boolean(numbers.type):
        return to_numpy(numbers.cast(pa.uint8())).view(np.bool_)
    if numbers.null_count:
        nan = texts(["nan"]).cast(pa.float64())[0]
        numbers = pc.coalesce(numbers.cast(pa.float64(), safe=False), nan)
    parts = [np.from_dlpack(chunk) for chunk in numbers.chunks if len(chunk)]
    return np.concatenate(parts) if parts else np.empty(0, np.uint8)


def is_empty(cells: Texts) -> NDArray[np.bool_]:
    """Which cells hold nothing."""
    return to_numpy(pc.binary_length(cells)) == 0


def on_all_cores(
    work: Callable[[_Item], _Result], items: Sequence[_Item]
) -> Generator[_Result, None, None]:
    """`map` for work that is mostly Arrow's, which lets other threads run. Close it to stop."""
    if (n_threads := min(pa.cpu_count(), len(items))) < 2:
        yield from map(work, items)
        return
    from concurrent.futures import ThreadPoolExecutor

    with ThreadPoolExecutor(n_threads) as pool:
        yield from pool.map(work, items)
