"""A FastText model as arrays. A word's vector is the mean of its subwords' rows and its own."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from dravlid.errors import DravlidError
from dravlid.features.hashing import expect, find, key_of, key_table
from dravlid.features.ngrams import CHARS_ROOM
from dravlid.kernels.compiled import Array, inlined, kernel
from dravlid.kernels.integers import Integers, fill_integers, load_integers, store_integers
from dravlid.kernels.simd import LANES
from dravlid.text.normal import MAX_CHARS

_VIEW = 2
_FNV_START, _FNV_PRIME = 2166136261, 16777619


class Embedding(NamedTuple):
    word_keys: Array  # of the first rows of the matrix; the other rows are buckets of subwords
    matrix: Array
    shortest: int
    longest: int


NO_EMBEDDING = Embedding(np.zeros(0, np.uint64), np.zeros((0, 0), np.float32), 0, 0)


class Subwords(NamedTuple):
    """An embedding's vocabulary, ready for compiled code."""

    slots: Array  # finds a whole word's row
    words: int
    buckets: int
    shortest: int
    longest: int
    utf8: Array  # scratch space

    @classmethod
    def of(cls, embedding: Embedding) -> Subwords:
        keys, matrix, shortest, longest = embedding
        if len(keys) > len(matrix):
            raise DravlidError("the embedding has more words than vectors")
        return cls(
            key_table(keys),
            len(keys),
            len(matrix) - len(keys),
            int(shortest),
            min(int(longest), MAX_CHARS + 2),
            np.zeros(CHARS_ROOM, np.uint32),
        )


def word_keys(words: Sequence[str]) -> Array:
    """The keys of a model's words, spelled as they are in it."""
    chars = np.frombuffer("".join(words).encode("utf-32-le"), np.int32).copy()
    keys = np.empty(len(words), np.uint64)
    _word_keys(chars, np.cumsum([0, *map(len, words)]), keys)
    return keys


@kernel
def _word_keys(chars: Array, bounds: Array, keys: Array) -> None:
    for word in range(len(keys)):
        keys[word] = key_of(_VIEW, chars, bounds[word], bounds[word + 1])


@inlined
def _utf8(code: int) -> int:
    """A code point's bytes as one number, with the first lowest."""
    if code < 0x80:
        return code
    more = 1 if code < 0x800 else 2 if code < 0x10000 else 3
    tails = (code & 0x3F) << 24 | (code >> 6 & 0x3F) << 16 | (code >> 12 & 0x3F) << 8 | 0x80808000
    return (tails >> (8 * (4 - more)) << 8) | ((0x780 >> more) & 0xFF) | (code >> (6 * more))


@inlined
def _add_chars(state: Integers, utf8: Integers, widest: int) -> Integers:
    """FNV-1a over one character in each lane. `widest` has every bit that any lane of `utf8` has."""
    # fastText sign-extends each byte, which changes the hash of every Indic letter.
    state = (state ^ (utf8 & 0xFF) ^ ((utf8 >> 7 & 1) * 0xFFFFFF00)) * _FNV_PRIME
    while widest > 0xFF:
        utf8, widest = utf8 >> 8, widest >> 8
        is_byte = utf8 >> 7 & 1
        state = (state ^ (utf8 & 0xFF) ^ (is_byte * 0xFFFFFF00)) * (is_byte * (_FNV_PRIME - 1) + 1)
    return state


@inlined
def subword_rows(chars: Array, size: int, subwords: Subwords, rows: Array) -> int:
    """The matrix rows of the subwords of a word that `mark_ends` has marked."""
    _, words, buckets, shortest, longest, utf8 = subwords
    count, end, widest = 0, size + 2, 0
    for at in range(np.uint64(end)):
        utf8[at] = _utf8(chars[at])
        widest |= utf8[at]
    for first in range(0, end if buckets else 0, LANES):
        state = fill_integers(_FNV_START)  # a lane for each place where a subword starts
        for last in range(first, first + longest):
            state = _add_chars(state, load_integers(utf8, min(last, end)), widest)
            store_integers(rows, count, state % buckets + words)
            stop = end - (last == first)  # a mark alone is no subword
            count += min(max(stop - last, 0), LANES) * (last - first + 1 >= shortest)
            if last == 0 and count:  # so the last row takes the place of the lone `<`
                count -= 1
                rows[0] = rows[count]
    return count


@inlined
def expect_word(chars: Array, size: int, subwords: Subwords) -> np.uint64:
    """The key of a whole marked word, for `with_word_row`. Its slot is prefetched."""
    key = key_of(_VIEW, chars, 1, size + 1)
    expect(subwords.slots, key)
    return key


@inlined
def with_word_row(subwords: Subwords, key: np.uint64, rows: Array, count: int) -> int:
    """Put the whole word's row, if it has one, after those of its subwords. Returns the new count."""
    rows[count] = find(subwords.slots, key)
    return count + int(np.int64(rows[count] >= 0))
