"""Label indices to Arrow strings, several times faster than Arrow's own `take`."""

from collections.abc import Sequence

import numpy as np
import pyarrow as pa

from dravlid.kernels.compiled import Array, kernel
from dravlid.text.arrow import bitmap, pooled
from dravlid.text.chunks import CHUNK, copy_chunk, with_spare
from dravlid.text.words import to_utf8


class Names:
    def __init__(self, names: Sequence[str | None]) -> None:
        encoded = [to_utf8(name or "") for name in names]
        self._null = names.index(None) if None in names else None
        self._data = with_spare(np.frombuffer(b"".join(encoded), np.uint8))
        self._offsets = np.cumsum([0, *map(len, encoded)])

    def take(self, indices: Array) -> pa.StringArray:
        if len(indices) and not 0 <= indices.min() <= indices.max() < len(self._offsets) - 1:
            raise IndexError("an index has no name")
        offsets = pooled(len(indices) + 1, np.int32)
        _add_sizes(self._offsets, indices, offsets)
        data = pooled(int(offsets[-1]) + CHUNK, np.uint8)
        _spell(self._data, self._offsets, indices, offsets, data)
        valid = None if self._null is None else bitmap(indices != self._null)
        return pa.StringArray.from_buffers(len(indices), pa.py_buffer(offsets), pa.py_buffer(data), valid)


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
