"""Between Arrow and NumPy, by their buffers.

`pa.array`, `pa.scalar` and `to_numpy` import pandas, which takes longer than tagging 100,000 posts.
"""

from collections.abc import Sequence
from typing import Any

import numpy as np
import numpy.typing as npt
import pyarrow as pa

Array = npt.NDArray[Any]


def pooled(count: int, dtype: Any) -> Array:
    """An empty array in Arrow's pool, whose large pages make a big result cheaper to fill than NumPy's do."""
    return np.frombuffer(pa.allocate_buffer(count * np.dtype(dtype).itemsize), dtype)


def pooled_copy(values: Array) -> Array:
    copy = pooled(len(values), values.dtype)
    copy[:] = values
    return copy


def bitmap(valid: Array | None) -> pa.Buffer | None:
    return None if valid is None or valid.all() else pa.py_buffer(np.packbits(valid, bitorder="little"))


def numbers(values: Array, valid: Array | None = None) -> pa.Array:
    """Booleans, or numbers in the same memory, as an Arrow array, null where `valid` is false."""
    data = np.packbits(values, bitorder="little") if values.dtype == bool else np.ascontiguousarray(values)
    parts = [bitmap(valid), pa.py_buffer(data)]
    return pa.Array.from_buffers(pa.from_numpy_dtype(values.dtype), len(values), parts)


def strings(texts: Sequence[str | None], errors: str = "replace") -> pa.LargeStringArray:
    """By default, a lone surrogate becomes `?`."""
    encoded = [text.encode("utf-8", errors) if text else b"" for text in texts]
    offsets = np.zeros(len(texts) + 1, np.int64)
    np.cumsum(np.fromiter(map(len, encoded), np.int64, len(texts)), out=offsets[1:])
    valid = np.array([text is not None for text in texts]) if None in texts else None
    data = pa.py_buffer(b"".join(encoded))
    return pa.LargeStringArray.from_buffers(len(texts), pa.py_buffer(offsets), data, bitmap(valid))


def validity(array: pa.Array) -> Array:
    """True for each value that is not null."""
    if not array.null_count:
        return np.ones(len(array), bool)
    bits = np.frombuffer(array.buffers()[0], np.uint8)[array.offset // 8 :]
    skipped = array.offset % 8
    return np.unpackbits(bits, count=skipped + len(array), bitorder="little")[skipped:].view(bool)


def offsets_of(array: pa.StringArray | pa.LargeStringArray) -> Array:
    """Where each string starts in the array's data, and where the last one ends."""
    if len(array) == 0:
        return np.zeros(1, np.int32)
    kind = np.dtype(np.int64 if pa.types.is_large_string(array.type) else np.int32)
    return np.frombuffer(array.buffers()[1], kind, len(array) + 1, kind.itemsize * array.offset)
