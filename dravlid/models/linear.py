"""The scorer of linear models: a bounded cache of word scores, and context over it."""

import threading
from typing import Any

import numpy as np

from dravlid.compiled import Array, inner, kernel
from dravlid.features.hashing import expect, extend, seed
from dravlid.models.context import choices, context_tables, enter_post, score_in_post
from dravlid.models.layers import top
from dravlid.models.saved import Model
from dravlid.models.scorer import Scores
from dravlid.models.word_scores import score_word, word_tables
from dravlid.simd import prefetch
from dravlid.text.words import Words

CACHE_BYTES = 64 << 20  # a million words for the bundled model; when it is full, it starts afresh
_ROW_BITS = np.uint64(23)  # a slot holds the high bits of a word's key, its row, and whether it is a WORD
_GROUP = 4096  # words looked up together, so that their reads from memory overlap
_POSSIBLE = 1e-10  # below this, a limit has ruled the label out


class LinearScorer:
    def __init__(self, model: Model) -> None:
        labels = model.manifest["labels"]
        self._words = tuple(word_tables(model.arrays, labels, model.manifest["lexicon_columns"]))
        self._context = context_tables(model.arrays)
        self._rivals = model.arrays["rivals"]
        self._other = labels.index("other") if "other" in labels else -1
        self._choices: dict[bytes, Array] = {}
        self._lock = threading.Lock()
        self._allocate(CACHE_BYTES // self._rivals.nbytes)

    def _allocate(self, rows: int) -> None:
        self._capacity = rows
        floats = np.zeros(rows * len(self._rivals) + 16, np.float32)
        aligned = floats[-floats.ctypes.data % 64 // 4 :][:-16]  # a row is then one cache line
        self._cache = (np.zeros(2 << (rows - 1).bit_length(), np.uint64), aligned, np.zeros(1, np.int64))

    def score(self, words: Words, allowed: Array) -> Scores:
        count = len(words.offsets) - 1
        longest = count if count <= _GROUP else int(np.diff(words.posts).max())
        scores = Scores(np.empty(count, np.int16), np.empty(count, np.float32))
        if (key := allowed.tobytes()) not in self._choices:
            self._choices[key] = choices(allowed, self._rivals)
        with self._lock:
            if self._capacity < longest + _GROUP + 1:
                self._allocate(longest + _GROUP + 1)
            scratch = np.empty((2, min(longest + _GROUP, count)), np.int64)
            options = (self._choices[key], self._other, not allowed.all())
            _score(*words, self._words, self._context, self._cache, options, scratch, *scores)
        return scores


@inner
def _look_up(
    data: Array, offsets: Array, first: int, count: int, tables: Any, cache: Any, found: Array
) -> None:
    """For each word: twice the place of its probabilities in the cache, plus one if it is a WORD."""
    (slots, chances, used), width = cache, tables[0]
    if (used[0] + count + 1) * width > len(chances):
        slots[:] = 0
        used[0] = 0
    for word in range(count):
        at, end = np.uint64(offsets[first + word]), np.uint64(offsets[first + word + 1])
        key = seed(int(np.int64(end - at)))
        for position in range(at, end):
            key = extend(key, data[position])
        found[word] = np.int64(key)
        expect(slots, key)
    mask = np.uint64(len(slots) - 1)
    for word in range(count):
        key = np.uint64(found[word])
        slot = key & mask
        while slots[slot] and (slots[slot] ^ key) >> _ROW_BITS:
            slot = (slot + np.uint64(1)) & mask
        if not slots[slot]:
            used[0] += 1
            at, end = offsets[first + word], offsets[first + word + 1]
            is_word = score_word(data, np.int64(at), np.int64(end), tables, chances, used[0] * width)
            slots[slot] = key >> _ROW_BITS << _ROW_BITS | np.uint64(2 * used[0] + is_word)
        entry = np.int64(slots[slot] ^ (key >> _ROW_BITS << _ROW_BITS))
        found[word] = (entry >> 1) * width * 2 + (entry & 1)
        prefetch(chances, found[word] >> 1)


@inner
def _best(chances: Array, at: int, width: int) -> tuple[int, float]:
    best, label = top(chances, at, width), 0
    for lane in range(width):
        label = max(label, lane * (chances[np.uint64(at + lane)] == best))
    return label, best


@inner
def _narrow(chances: Array, alone: Array, allowed: Array, other: int, width: int) -> None:
    """Give the chance of each language that is not allowed to the likeliest one that is."""
    heir, moved = other, 0.0
    for label in range(width):
        if not allowed[label]:
            moved += chances[label]
            chances[label] = 0
        elif allowed[width + label] and label != other and alone[label] > _POSSIBLE:
            heir = label if heir == other or chances[label] > chances[heir] else heir
    if heir >= 0:
        chances[heir] = min(chances[heir] + moved, 1)


@kernel
def _score(
    data: Array,
    offsets: Array,
    posts: Array,
    tables: Any,
    context: Any,
    cache: Any,
    options: Any,
    scratch: Array,
    labels: Array,
    confidence: Array,
) -> None:
    width, chances, (allowed, other, narrowed) = tables[0], cache[1], options
    found, rows, final = scratch[0], scratch[1], context[4][4]
    first = stop = 0
    for post in range(len(posts) - 1):
        if posts[post + 1] > stop:
            first, last = int(posts[post]), post + 1
            while last + 1 < len(posts) and posts[last] - first < _GROUP:
                last += 1
            stop = int(posts[last])
            _look_up(data, offsets, first, stop - first, tables, cache, found)
        count = 0  # links, numbers and symbols neither give context nor take it
        for word in range(posts[post], posts[post + 1]):
            rows[count] = found[word - first] >> 1
            count += found[word - first] & 1
        in_context = count > 1 and context[3] > 0
        if in_context:
            enter_post(chances, rows, count, context, allowed)
        place = 0
        for word in range(posts[post], posts[post + 1]):
            row = found[word - first] >> 1
            if in_context and found[word - first] & 1:
                score_in_post(chances, rows, count, place, context, final)
                place += 1
            else:
                for lane in range(width):
                    final[lane] = chances[np.uint64(row + lane)]
            if narrowed:
                _narrow(final, chances[row:], allowed, other, width)
            labels[word], confidence[word] = _best(final, 0, width)
