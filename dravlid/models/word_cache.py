"""A bounded cache of the label probabilities that each spelling has alone."""

from typing import NamedTuple

import numpy as np

from dravlid.features.hashing import extend, seed
from dravlid.kernels.compiled import Array, inlined, inner
from dravlid.kernels.simd import LANES, aligned_zeros, prefetch
from dravlid.models.layers import AT_ONCE
from dravlid.models.word_scores import admit, score_waiting
from dravlid.models.word_tables import WordTables
from dravlid.text.chunks import eight_bytes

# A slot holds the high bits of a word's key, then its row, then its group.
_ROW_BITS, _GROUP_BITS = np.uint64(27), 6
_RECENT = np.uint64((1 << 15) - 1)


class WordCache(NamedTuple):
    """Each word's label probabilities, found by a hash of its spelling."""

    slots: Array
    recent: Array  # copies of the slots last used: a small table, so it stays in the processor's cache
    chances: Array  # a row for each word
    used: Array  # one number: the rows in use

    @classmethod
    def empty(cls, rows: int, width: int) -> WordCache:
        slots, recent = np.zeros(2 << (rows - 1).bit_length(), np.uint64), np.zeros(_RECENT + 1, np.uint64)
        return cls(slots, recent, aligned_zeros(rows * width), np.zeros(1, np.int64))


@inlined
def _key(data: Array, at: int, end: int) -> np.uint64:
    """A hash for the cache alone. A word of up to 16 bytes takes no loop."""
    key = seed(end - at)
    while True:
        for _ in range(2):
            half = np.uint64(4 * max(min(end - at, 8), 0))  # a shift of 64 bits at once is undefined
            value = eight_bytes(data, at) & (np.uint64(1) << half << half) - np.uint64(1)
            key, at = extend(extend(key, int(np.int64(value))), 0), at + 8
        if at >= end:
            return key


@inner
def look_up(
    data: Array,
    offsets: Array,
    first: int,
    count: int,
    blocks: tuple[int, ...],
    tables: WordTables,
    cache: WordCache,
    found: Array,
) -> None:
    """Score the words that the cache lacks. `found` gets each word's row and group, for `unpacked`."""
    slots, recent, chances, used = cache
    width, mask = LANES * len(blocks), np.uint64(len(slots) - 1)
    if (used[0] + count + 1) * width > len(chances):
        slots[:] = 0
        recent[:] = 0
        used[0] = 0
    for word in range(np.uint64(count)):
        key = _key(data, offsets[np.uint64(first) + word], offsets[np.uint64(first + 1) + word])
        found[word] = np.int64(key)
        # A recent word needs no slot. Prefetching slot 0 for it is cheaper than a branch.
        prefetch(slots, key & mask * np.uint64((recent[key & _RECENT] ^ key) >> _ROW_BITS > 0))
    word = 0
    while word < count:
        waiting = 0
        while word < count and waiting < AT_ONCE:
            key = np.uint64(found[np.uint64(word)])
            if (recent[key & _RECENT] ^ key) >> _ROW_BITS:
                slot = key & mask
                while slots[slot] and (slots[slot] ^ key) >> _ROW_BITS:
                    slot = (slot + np.uint64(1)) & mask
                if not slots[slot]:
                    group = admit(
                        data, offsets[first + word], offsets[first + word + 1], waiting, width, tables
                    )
                    waiting += 1
                    entry = used[0] + waiting << _GROUP_BITS | group
                    slots[slot] = key >> _ROW_BITS << _ROW_BITS | np.uint64(entry)
                recent[key & _RECENT] = slots[slot]
            found[np.uint64(word)] = entry = np.int64(recent[key & _RECENT] ^ (key >> _ROW_BITS << _ROW_BITS))
            for lane in range(0, width, LANES):
                prefetch(chances, (entry >> _GROUP_BITS) * width + lane)
            word += 1
        score_waiting(waiting, width, tables, chances[(used[0] + 1) * width :])
        used[0] += waiting


@inlined
def unpacked(entry: int, width: int) -> tuple[int, int]:
    """Where a word's probabilities start in the cache, and its group."""
    return (entry >> _GROUP_BITS) * width, entry & (1 << _GROUP_BITS) - 1
