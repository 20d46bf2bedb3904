"""Character n-gram TF-IDF, with the values of scikit-learn's TfidfVectorizer."""

from typing import NamedTuple

import numpy as np

from dravlid.features.hashing import expect, find, key_of, key_table, mix, seed
from dravlid.kernels.compiled import Array, inlined
from dravlid.kernels.integers import fill_integers, load_integers, store_integers
from dravlid.kernels.simd import LANES, add, fill, load, prefetch, same, store, times, times_plus, total
from dravlid.text.normal import MAX_CHARS

MAX_N = 8  # the longest that a recipe may ask for
NGRAM_VIEW = 1
CHARS_ROOM = MAX_CHARS + 2 + LANES  # a marked word, which is read a vector at a time
_OPEN, _CLOSE = b"<>"


class Ngrams(NamedTuple):
    """A vocabulary, ready for compiled code."""

    slots: Array  # finds a key's row
    idf: Array
    shortest: int
    longest: int
    ends: int  # 1 if the marks round a word count as characters

    @classmethod
    def of(cls, keys: Array, idf: Array, shortest: int, longest: int, ends: bool) -> Ngrams:
        return cls(key_table(keys), idf, shortest, min(longest, MAX_CHARS + 2), int(ends))


def max_terms(longest: int) -> int:
    """Room for the n-grams or subwords of any word, which are handled two vectors at a time."""
    return (MAX_CHARS + 2) * max(min(longest, MAX_CHARS + 2), 1) + 1 + 2 * LANES


@inlined
def mark_ends(chars: Array, size: int) -> None:
    """Put `<` and `>` round the normal form in `chars[1 : size + 1]`."""
    chars[0], chars[size + 1] = _OPEN, _CLOSE


@inlined
def ngram_keys(chars: Array, size: int, ngrams: Ngrams, keys: Array) -> int:
    """The keys of a marked word's n-grams. With `ends`, the marks count, and so does the whole word."""
    shortest, longest, ends = ngrams.shortest, ngrams.longest, ngrams.ends
    count, end = 0, size + 1 + ends
    for first in range(1 - ends, end, LANES):
        key = fill_integers(seed(NGRAM_VIEW))  # a lane for each place where an n-gram starts
        for last in range(first, first + longest):
            key = mix(key ^ load_integers(chars, min(last, end)))
            store_integers(keys, count, key)
            count += min(max(end - last, 0), LANES) * (last - first + 1 >= shortest)
    if ends and end > longest:
        keys[count] = key_of(NGRAM_VIEW, chars, 0, end)
        count += 1
    return count


@inlined
def expect_terms(ngrams: Ngrams, keys: Array, count: int) -> None:
    """Prefetch the slots that `term_rows` will read."""
    for term in range(count):
        expect(ngrams.slots, keys[np.uint64(term)])


@inlined
def term_rows(ngrams: Ngrams, keys: Array, count: int, rows: Array) -> int:
    """Write the row of each key that the vocabulary has, repeats included. Returns how many."""
    found = 0
    for term in range(count):
        row = find(ngrams.slots, keys[np.uint64(term)])
        prefetch(ngrams.idf, row)
        rows[np.uint64(found)] = row
        found += row >= 0
    return found


@inlined
def term_weights(idf: Array, rows: Array, count: int, weights: Array) -> float:
    """Each occurrence's IDF. Returns the factor that gives the word's vector a length of one."""
    store(weights, count, fill(0))
    store(weights, count + LANES, fill(0))
    for term in range(np.uint64(count)):
        weights[term] = idf[np.uint64(rows[term])]
    squares = fill(0)
    for first in range(0, count, 2 * LANES):
        some, more = load(rows, first), load(rows, first + LANES)
        repeats, more_repeats = fill(0), fill(0)
        for term in range(np.uint64(count)):
            repeats, more_repeats = (
                add(repeats, same(some, rows[term])),
                add(more_repeats, same(more, rows[term])),
            )
        some, more = load(weights, first), load(weights, first + LANES)
        squares = times_plus(times(some, some), repeats, times_plus(times(more, more), more_repeats, squares))
    return float(1 / np.sqrt(total(squares))) if count else 0.0
