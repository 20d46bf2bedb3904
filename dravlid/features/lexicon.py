"""Lexicon evidence: what is known of a word, of words spelled nearly alike, and of its stem.

A lexicon is a sorted array of 32-bit keys, each with a fact: a column and a value from 0 to 1.
"""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from dravlid.features.hashing import extend, key_of, seed
from dravlid.kernels.compiled import Array, inlined, kernel
from dravlid.kernels.simd import choose
from dravlid.text.normal import MAX_CHARS, normalize
from dravlid.text.words import Strings, Words

VIEWS = ("exact", "loose", "skeleton", "typed", "ending")
EXACT, LOOSE, SKELETON, TYPED, ENDING = range(len(VIEWS))
LEVELS = 63  # a fact is 10 bits of column and 6 of value
ENGLISH, ENGLISH_WITH_ENDING = "english", "english+ending"
STEM = "stem:"  # the column "stem:x" holds the best value that any prefix of the word has in the column "x"
LONGEST_STEM = 12
KEYS_ROOM = ENDING + LONGEST_STEM + 2
_SEED = 10
_H = ord("h")


def _letters(merged: dict[str, str]) -> Array:
    return np.array([ord(merged.get(chr(code), chr(code))) for code in range(128)], np.uint8)


# Roman spellings of one Indian word vary in voicing, aspiration and vowel length.
_ALIKE = dict(zip("wdgbyz", "vtkpil", strict=True))
_LOOSE = np.stack([_letters(_ALIKE), _letters(_ALIKE | {"e": "i", "o": "u"})])  # a letter alone, and doubled
_SKELETON = _letters(dict(zip("wcqzxdgbfaeiouyh", "vkksktkpp" + "\0" * 7, strict=True)))


class Lexicon(NamedTuple):
    columns: list[str]
    keys: Array
    facts: Array

    @classmethod
    def of(cls, name: str, keys: Array, values: Array) -> Lexicon:
        """One column. Of several values for a key, the largest stays."""
        levels = np.rint(np.clip(values, 0, 1) * LEVELS).astype(np.uint64)
        entries = np.unique((keys.astype(np.uint64) << 6 | levels)[levels > 0])
        entries = entries[np.append(np.diff(entries >> 6) > 0, True)[: len(entries)]]
        return cls([name], (entries >> 6).astype(np.uint32), (entries & LEVELS).astype(np.uint16))

    @classmethod
    def join(cls, parts: Sequence[Lexicon]) -> Lexicon:
        """Columns of the same name become one."""
        columns = list(dict.fromkeys(name for part in parts for name in part.columns))
        parts = [part.select(columns) for part in parts]
        keys = np.concatenate([np.zeros(0, np.uint32), *(part.keys for part in parts)])
        facts = np.concatenate([np.zeros(0, np.uint16), *(part.facts for part in parts)])
        order = np.argsort(keys, kind="stable")
        return cls(columns, keys[order], facts[order])

    @classmethod
    def in_model(cls, model: Any) -> Lexicon:
        arrays = model.arrays
        return cls(list(model.manifest["lexicon_columns"]), arrays["lexicon_keys"], arrays["lexicon_facts"])

    def into[Saved: Any](self, model: Saved) -> Saved:
        """A copy of a `models.saved.Model`, with this lexicon in place of its own."""
        arrays = model.arrays | {"lexicon_keys": self.keys, "lexicon_facts": self.facts}
        return replace(model, manifest=model.manifest | {"lexicon_columns": self.columns}, arrays=arrays)

    def select(self, columns: Sequence[str]) -> Lexicon:
        """These columns in this order, empty where this lexicon lacks them."""
        return self._moved(self.columns, list(columns))

    def renamed(self, names: Sequence[str | None]) -> Lexicon:
        """Columns that get the same name become one. Those that get None are dropped."""
        return self._moved(names, [name for name in dict.fromkeys(names) if name])

    def _moved(self, names: Sequence[str | None], columns: list[str]) -> Lexicon:
        moved = np.array([columns.index(name) if name in columns else -1 for name in names], np.int16)
        column = moved[self.facts >> 6]
        kept = column >= 0
        return Lexicon(columns, self.keys[kept], (column.astype(np.uint16) << 6 | self.facts & LEVELS)[kept])

    def find(self, name: str) -> int:
        return self.columns.index(name) if name in self.columns else -1


@inlined
def _short(key: np.uint64) -> np.uint64:
    return extend(key, 0) >> np.uint64(32)


@inlined
def ending_key(chars: Array, start: int, end: int) -> np.uint64:
    return _short(key_of(_SEED + ENDING, chars, start, end))


@inlined
def write_keys(data: Array, at: int, end: int, chars: Array, size: int, keys: Array) -> None:
    """The keys of a word whose normal form is `chars[1 : size + 1]`, in the views before ENDING.

    Then `keys[ENDING + length]` has the exact key of each prefix, up to LONGEST_STEM.
    """
    exact, loose, skeleton = seed(_SEED + EXACT), seed(_SEED + LOOSE), seed(_SEED + SKELETON)
    last_loose = last_skeleton = -1
    for index in range(1, size + 1):
        # Choices of values, not of steps, so that there is no branch for the processor to mispredict.
        before, char, after = (
            chars[np.uint64(index - 1)],
            chars[np.uint64(index)],
            chars[np.uint64(index + 1)],
        )
        sound = bone = int(char)
        if char < 128:
            doubled = np.uint64((char == before) | (char == after))
            sound, bone = int(_LOOSE[doubled, np.uint64(char)]), int(_SKELETON[np.uint64(char)])
        heard = (sound != last_loose) & ((char != _H) | (index == 1))
        loose, last_loose = choose(heard, extend(loose, sound), loose), choose(heard, sound, last_loose)
        kept = (bone != last_skeleton) & ((bone != 0) | (index == 1))
        skeleton = choose(kept, extend(skeleton, bone + char * (bone == 0)), skeleton)
        exact, last_skeleton = extend(exact, char), choose(kept, bone, last_skeleton)
        keys[np.uint64(ENDING + min(index, LONGEST_STEM + 1))] = _short(exact)
    keys[EXACT], keys[LOOSE], keys[SKELETON] = _short(exact), _short(loose), _short(skeleton)
    keys[TYPED] = _short(key_of(_SEED + TYPED, data, at, min(end, at + 4 * MAX_CHARS)))


@kernel
def _all_views(data: Array, offsets: Array, chars: Array, own: Array, keys: Array) -> None:
    for word in range(len(keys)):
        at, end = int(offsets[word]), int(offsets[word + 1])
        size = normalize(data, at, end, chars[1:])
        chars[size + 1] = 0
        write_keys(data, at, end, chars, size, own)
        own[ENDING] = ending_key(chars, 1, size + 1)
        for view in range(ENDING + 1):
            keys[word, view] = own[view]


def view_keys(words: Strings) -> Array:
    """A row for each word, with its key in each view."""
    data, offsets, _ = Words.of(words)
    keys = np.empty((len(offsets) - 1, ENDING + 1), np.uint32)
    _all_views(data, offsets, np.zeros(MAX_CHARS + 2, np.int32), np.zeros(KEYS_ROOM, np.uint64), keys)
    return keys
