"""Hashed keys, which models store in place of words, and a table that finds their rows."""

from typing import Any

import numpy as np

from dravlid.errors import DravlidError
from dravlid.kernels.compiled import Array, inlined, kernel
from dravlid.kernels.simd import LANES, aligned_zeros, choose, lanes_equal, lowest_bit, prefetch

_MULTIPLIER = np.uint64(0x9E3779B97F4A7C15)
_PLACES = LANES // 2  # in a bucket
MAX_ROWS = (1 << 24) - 1  # a float32 holds any row's number exactly


@inlined
def mix(value: Any) -> Any:
    """Stir the bits of one uint64, or of a vector of them. Saved models depend on this formula."""
    mixed = value * _MULTIPLIER
    return mixed ^ (mixed >> np.uint64(29))


@inlined
def extend(key: np.uint64, value: int) -> np.uint64:
    """The key of a string once `value` is appended to it."""
    return mix(key ^ np.uint64(value))  # type: ignore[no-any-return]


@inlined
def seed(view: int) -> np.uint64:
    """The key of an empty string. Each view of a word starts from its own."""
    return extend(_MULTIPLIER, view)


@inlined
def key_of(view: int, chars: Array, start: int, end: int) -> np.uint64:
    key = seed(view)
    for at in range(start, end):
        key = extend(key, chars[np.uint64(at)])
    return key


def key_table(keys: Array) -> Array:
    """Buckets of one cache line: the high halves of eight keys, then their rows plus one.

    A key's low bits choose its bucket. If that is full, the key is in the next one that had room.
    """
    if len(keys) > MAX_ROWS:
        raise DravlidError(f"a vocabulary may have {MAX_ROWS:,} entries, not {len(keys):,}")
    slots = aligned_zeros(LANES << (5 * len(keys) // LANES).bit_length(), dtype=np.uint32)
    _insert(keys, slots)
    return slots


@inlined
def _bucket(slots: Array, key: np.uint64) -> np.uint64:
    return key * np.uint64(LANES) & np.uint64(len(slots) - 1)


@inlined
def _is_full(slots: Array, bucket: np.uint64) -> bool:
    return bool(slots[bucket + np.uint64(LANES - 1)])


@kernel
def _insert(keys: Array, slots: Array) -> None:
    for row in range(len(keys)):
        expect(slots, keys[min(row + 16, len(keys) - 1)])
        key = keys[row]
        while _is_full(slots, _bucket(slots, key)):
            key += np.uint64(1)
        bucket = np.int64(_bucket(slots, key))
        at = bucket + lowest_bit(lanes_equal(slots, bucket, 0) >> _PLACES)
        slots[at], slots[at + _PLACES] = keys[row] >> np.uint64(32), row + 1


@inlined
def expect(slots: Array, key: np.uint64) -> None:
    prefetch(slots, _bucket(slots, key))


@inlined
def find(slots: Array, key: np.uint64) -> int:
    """A key's row, or -1. About one absent key in a billion is taken for another.

    Whether the key is there costs no branch, which the processor could not predict.
    """
    high = key >> np.uint64(32)
    while True:
        bucket = _bucket(slots, key)
        matches = lanes_equal(slots, bucket, high) & (1 << _PLACES) - 1
        if matches | (not _is_full(slots, bucket)):
            place = np.uint64(_PLACES + lowest_bit(matches | 1 << (_PLACES - 1)))
            return int(choose(matches != 0, np.int64(slots[bucket + place]), 0)) - 1
        key += np.uint64(1)
