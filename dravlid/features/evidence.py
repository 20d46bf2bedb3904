"""Look a word up in a lexicon: its views, its stems, and an ending after an English stem."""

from typing import NamedTuple

import numpy as np

from dravlid.features.hashing import find, key_table
from dravlid.features.lexicon import (
    ENDING,
    ENGLISH,
    ENGLISH_WITH_ENDING,
    LEVELS,
    LONGEST_STEM,
    STEM,
    VIEWS,
    Lexicon,
    ending_key,
)
from dravlid.kernels.compiled import Array, inlined, kernel
from dravlid.kernels.integers import load_integers, store_integers
from dravlid.kernels.simd import LANES, count_bits, lanes_equal, lowest_bit, prefetch
from dravlid.text.normal import MAX_CHARS

_SHORTEST_STEM, _LONGEST_ENDING = 3, 8
_INDEX_SHIFT = np.uint64(13)
_TWICE = np.uint64((1 << 32) + 1)  # makes a 32-bit key into the 64 bits that `key_table` needs
_PROBES = 32  # more than a word has keys
_STEPS = np.arange(LANES, dtype=np.uint32) * _PROBES  # from one match to those of the entries after it

# A stem counts for more the longer it is, and the more of the word it covers. A view counts in full.
_LENGTHS, _SIZES = np.arange(_PROBES) - ENDING, np.arange(MAX_CHARS + 1).clip(1)[:, None]
_BY_LENGTH = np.where(_LENGTHS < 0, 1 / LEVELS, _LENGTHS.clip(0, 7) / (7 * LEVELS)).astype(np.float32)
_BY_SHARE = np.where(_LENGTHS < 0, 1, 0.5 + 0.5 * _LENGTHS / _SIZES).astype(np.float32)


class LexiconTables(NamedTuple):
    """A lexicon, ready for compiled code. A column that it lacks is -1."""

    starts: Array  # for each value of a key's high bits, where those keys start
    keys: Array
    facts: Array
    targets: Array  # for each column, the one that takes its value: when a view matches, and when a stem does
    english: int
    english_with_ending: int
    ending_slots: Array  # the column of endings again, in a table that stays in the processor's cache
    ending_values: Array  # the last is zero, for an ending that it lacks
    matches: Array  # scratch space: entry * _PROBES + probe

    @classmethod
    def of(cls, lexicon: Lexicon) -> LexiconTables:
        columns, keys, facts = lexicon
        starts = np.zeros((1 << 32 - int(_INDEX_SHIFT)) + 1 if len(keys) else 0, np.int32)
        largest = _fill_index(keys, starts)
        targets = np.array([(own, lexicon.find(STEM + name)) for own, name in enumerate(columns)], np.int32)
        endings = np.flatnonzero(facts >> 6 == lexicon.find(VIEWS[ENDING]))
        short = LANES - len(keys) if 0 < len(keys) < LANES else 0  # they are read a vector at a time
        return cls(
            starts,
            np.pad(keys, (0, short), "edge") if short else keys,
            np.pad(facts, (0, short), "edge") if short else facts,
            targets.ravel(),
            lexicon.find(ENGLISH),
            lexicon.find(ENGLISH_WITH_ENDING),
            key_table(keys[endings].astype(np.uint64) * _TWICE),
            np.append(facts[endings] & LEVELS, 0).astype(np.float32) / LEVELS,
            np.empty(_PROBES * (largest + 2 * LANES), np.uint64),  # a bucket is read in whole vectors
        )


@kernel
def _fill_index(keys: Array, starts: Array) -> int:
    """Returns the size of the largest bucket."""
    for key in keys:
        starts[(key >> _INDEX_SHIFT) + np.uint64(1)] += 1
    largest = 0
    for bucket in range(1, len(starts)):
        largest = max(largest, starts[bucket])
        starts[bucket] += starts[bucket - 1]
    return largest


@inlined
def _probes(lexicon: LexiconTables, size: int) -> int:
    """How many of the keys from `write_keys` are looked up."""
    return ENDING + max(min(size, LONGEST_STEM + 1) - _SHORTEST_STEM, 0) if len(lexicon.keys) else 0


@inlined
def _probe(number: int) -> np.uint64:
    """A key's place among those from `write_keys`."""
    return np.uint64(number + _SHORTEST_STEM * (number >= ENDING))


@inlined
def expect_buckets(lexicon: LexiconTables, keys: Array, size: int) -> None:
    """Prefetch what `expect_facts` will read."""
    for number in range(_probes(lexicon, size)):
        prefetch(lexicon.starts, keys[_probe(number)] >> _INDEX_SHIFT)


@inlined
def expect_facts(lexicon: LexiconTables, keys: Array, size: int) -> None:
    """Prefetch what `add_evidence` will read."""
    for number in range(_probes(lexicon, size)):
        start = lexicon.starts[keys[_probe(number)] >> _INDEX_SHIFT]
        prefetch(lexicon.keys, start)
        prefetch(lexicon.keys, start + LANES - 1)
        prefetch(lexicon.facts, start)


@inlined
def _match(lexicon: LexiconTables, keys: Array, size: int) -> int:
    """List the entries of all the keys together, since a loop for each would end unpredictably."""
    count = 0
    for number in range(_probes(lexicon, size)):
        probe = _probe(number)
        bucket = keys[probe] >> _INDEX_SHIFT
        at, end = int(lexicon.starts[bucket]), lexicon.starts[bucket + np.uint64(1)]
        while True:
            at = min(at, len(lexicon.keys) - LANES)
            equal = lanes_equal(lexicon.keys, at, keys[probe])
            first = (at + lowest_bit(equal | 1 << LANES)) * _PROBES + np.int64(probe)
            store_integers(lexicon.matches, count, load_integers(_STEPS, 0) + first)
            count, at = count + count_bits(equal), at + LANES
            if at >= end:
                break
    return count


@inlined
def add_evidence(lexicon: LexiconTables, chars: Array, size: int, keys: Array, out: Array) -> None:
    """Raise each column of `out` to the best value that a marked word's keys find for it."""
    matches, english_stems = lexicon.matches, 0
    for number in range(np.uint64(_match(lexicon, keys, size))):
        match = matches[number]
        fact, probe = lexicon.facts[match // np.uint64(_PROBES)], match % np.uint64(_PROBES)
        target = lexicon.targets[np.uint64(2 * (fact >> 6) + (probe > ENDING))]
        value = np.float32((fact & LEVELS) * (target >= 0)) * _BY_LENGTH[probe]
        column = np.uint64(max(target, 0))
        out[column] = max(out[column], value * _BY_SHARE[np.uint64(size), probe])
        matches[np.uint64(english_stems)] = match  # the list's start, now read, keeps the English stems
        english_stems += (fact >> 6 == lexicon.english) & (probe > ENDING) & (target >= 0)
    with_ending = lexicon.english_with_ending
    for match in matches[: english_stems if with_ending >= 0 else 0]:
        fact, probe = lexicon.facts[match // np.uint64(_PROBES)], match % np.uint64(_PROBES)
        length = int(np.int64(probe)) - ENDING
        if size - length <= _LONGEST_ENDING:
            ending = find(lexicon.ending_slots, ending_key(chars, length + 1, size + 1) * _TWICE)
            value = np.float32(fact & LEVELS) * _BY_LENGTH[probe]
            out[with_ending] = max(out[with_ending], value * lexicon.ending_values[ending])
