"""Label indices to Arrow strings, several times faster than Arrow's own `take`."""

from collections.abc import Sequence

import numpy as np
import pyarrow as pa

from dravlid.compiled import Array, kernel
from dravlid.text.chunks import CHUNK, copy_chunk, with_spare
from dravlid.text.words import to_utf8


class Names:
    def __init__(self, names: Sequence[str]) -> None:
        encoded = [to_utf8(name) for name in names]
        self._data = with_spare(np.frombuffer(b"".join(encoded), np.uint8))
        self._offsets = np.cumsum([0, *map(len, encoded)])

    def take(self, indices: Array) -> pa.StringArray:
        offsets = arrow_memory(len(indices) + 1, np.int32)
        _add_sizes(self._offsets, indices, offsets)
        data = arrow_memory(offsets[-1] + CHUNK, np.uint8)
        _spell(self._data, self._offsets, indices, offsets, data)
        return pa.StringArray.from_buffers(len(indices), pa.py_buffer(offsets), pa.py_buffer(data))


def arrow_memory(size: int, dtype: type[np.generic] | np.dtype[np.generic]) -> Array:
    """Like `np.empty`. Arrow's allocator takes large pages, so a large result faults far less."""
    return np.frombuffer(pa.allocate_buffer(size * np.dtype(dtype).itemsize), dtype)


@kernel
def _add_sizes(starts: Array, indices: Array, offsets: Array) -> None:
    total = offsets[0] = 0
    for row in range(len(indices)):
        index = np.uint64(indices[row])
        total += starts[index + np.uint64(1)] - starts[index]
        offsets[row + 1] = total


@kernel
def _spell(names: Array, starts: Array, indices: Array, offsets: Array, out: Array) -> None:
    for row in range(len(indices)):
        start, to = starts[np.uint64(indices[row])], offsets[row]
        copy_chunk(names, start, out, to, 0)
        for done in range(CHUNK, offsets[row + 1] - to, CHUNK):
            copy_chunk(names, start + done, out, to + done, 0)
