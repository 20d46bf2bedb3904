"""The scorer of linear models: a bounded cache of word scores, and context over it."""

import threading
from typing import NamedTuple

import numpy as np

from dravlid.errors import DravlidError
from dravlid.kernels.compiled import Array, fork_safe, inlined, inner, kernel, with_fixed_types
from dravlid.kernels.simd import LANES, fill, load, store, times_plus
from dravlid.models.checks import check_linear, require
from dravlid.models.context import (
    ContextTables,
    context_tables,
    enter_stretch,
    enter_word,
    is_plain,
    rivals_of,
    stretch_inputs,
)
from dravlid.models.doubts import Doubts, Narrowing, narrow, resolve
from dravlid.models.format_1 import upgraded
from dravlid.models.layers import AT_ONCE, best_of
from dravlid.models.post_language import IS_INDIAN, language_ranks
from dravlid.models.saved import Model
from dravlid.models.scorer import Scores
from dravlid.models.stretches import Rivals, WordRun, find_stretches
from dravlid.models.word_cache import WordCache, look_up, unpacked
from dravlid.models.word_scores import is_word
from dravlid.models.word_tables import WordTables, word_tables
from dravlid.text.chunks import with_spare
from dravlid.text.normal import FOREIGN
from dravlid.text.words import Words

CACHE_BYTES = 128 << 20  # a million words for the bundled model; when it is full, it starts afresh
_MAX_POST_WORDS = 2_000_000  # a post must fit in the cache, whose row numbers have 21 bits
_TOGETHER = 512  # words looked up together, so that their reads from memory overlap
_SCORING = fork_safe(threading.Lock())  # guards the caches and scratch arrays


class _Tables(NamedTuple):
    words: WordTables
    context: ContextTables
    doubts: Doubts
    rivals: Rivals
    narrowing: Narrowing


class LinearScorer:
    def __init__(self, model: Model) -> None:
        model = upgraded(model)
        check_linear(model)
        self._labels = labels = model.manifest["labels"]
        self._words = word_tables(model.arrays, labels, model.manifest["lexicon_columns"])
        self._context, self._rivals = context_tables(model.arrays), model.arrays["rivals"]
        self._is_indian = language_ranks(labels, model.manifest["languages"]) == IS_INDIAN
        width = self._words.width
        self._blocks = (0,) * (width // LANES)  # a tuple's length is known at compile time
        self._score = with_fixed_types(_score)
        self._tables: dict[bytes, _Tables] = {}
        self._cache = WordCache.empty(CACHE_BYTES // (4 * width), width)

    def score(self, words: Words, allowed: Array, *, totals: bool = False) -> Scores:
        count, width = len(words.offsets) - 1, self._words.width
        longest = count if count <= _TOGETHER else int(np.diff(words.posts).max())
        if longest > _MAX_POST_WORDS:
            raise DravlidError(f"a post has {longest:,} words, and the limit is {_MAX_POST_WORDS:,}")
        of_posts = np.empty((len(words.posts) - 1 if totals else 0, width), np.float32)
        scores = Scores(np.empty(count, np.int16), np.empty(count, np.float32), of_posts)
        if (key := allowed.tobytes()) not in self._tables:
            self._tables[key] = self._tables_for(allowed)
        scratch, data = np.empty((6, min(longest + _TOGETHER, count) + 1), np.int64), with_spare(words.data)
        offsets, posts = (np.ascontiguousarray(bounds, np.int32) for bounds in (words.offsets, words.posts))
        with _SCORING:
            if len(self._cache.chances) < (longest + _TOGETHER + 1) * width:
                self._cache = WordCache.empty(longest + _TOGETHER + 1, width)
            highest = self._score(
                data, offsets, posts, self._blocks, self._tables[key], self._cache, scratch, scores
            )
        require(highest < len(self._labels), "it chose a label that its manifest lacks")
        return scores

    def _tables_for(self, allowed: Array) -> _Tables:
        spare = (0, self._words.width - len(allowed))
        wide, heirs = np.pad(allowed, spare), np.pad(allowed & self._is_indian, spare)
        other = self._labels.index("other") if "other" in self._labels else -1
        narrowing, rivals = Narrowing(not allowed.all(), wide, heirs, other), rivals_of(self._rivals, wide)
        return _Tables(self._words, self._context, Doubts.empty(self._words.width), rivals, narrowing)


@kernel
def _score(
    data: Array,
    offsets: Array,
    posts: Array,
    blocks: tuple[int, ...],
    tables: _Tables,
    cache: WordCache,
    scratch: Array,
    scores: Scores,
) -> int:
    """Label every word, and fill in the totals if they have rows. Returns the highest label."""
    first, found = 0, scratch[0]
    while first + 1 < len(posts):
        stop = first + 1
        while stop + 1 < len(posts) and posts[stop] - posts[first] < _TOGETHER:
            stop += 1
        look_up(data, offsets, posts[first], posts[stop] - posts[first], blocks, tables.words, cache, found)
        _score_posts(posts, first, stop, blocks, tables, cache.chances, scratch, scores)
        first = stop
    highest = 0
    for word in range(len(scores.labels)):
        highest = max(highest, scores.labels[word])
    return highest


@inlined
def _copy(chances: Array, row: int, width: int, out: Array) -> None:
    for lane in range(0, width, LANES):
        store(out, lane, load(chances, row + lane))


@inlined
def _read_post(
    found: Array,
    first: int,
    width: int,
    tables: _Tables,
    run: WordRun,
    doubtful: Array,
    scores: Scores,
    total: Array,
) -> tuple[int, int]:
    """Label each token alone, and list the words. Returns how many there are, and how many are in doubt."""
    count, doubts = 0, 0
    for lane in range(0, width, LANES):
        store(total, lane, fill(0))
    for token in range(len(found)):
        row, group = unpacked(found[token], width)
        word, chances = np.uint64(first + token), run.chances[np.uint64(row) :]
        label, confidence = best_of(chances, 0, width)
        # Links, numbers and symbols neither give context nor take it. Adding saves a branch.
        at = np.uint64(count)
        run.rows[at], run.groups[at], run.places[at], doubtful[np.uint64(doubts)] = row, group, word, count
        in_doubt = is_word(group) & (confidence < tables.context.sure[np.uint64(label)])
        count, doubts = count + is_word(group), doubts + in_doubt
        if tables.narrowing.narrows and not in_doubt:
            _copy(chances, 0, width, tables.context.inputs)
            narrow(tables.context.inputs, chances, tables.narrowing)
            chances = tables.context.inputs
            label, confidence = best_of(chances, 0, width)
        scores.labels[word], scores.confidence[word] = label, confidence
        share = np.float32((is_word(group) | (group == FOREIGN)) & ~in_doubt)
        for lane in range(0, width, LANES):
            store(total, lane, times_plus(load(chances, lane), share, load(total, lane)))
    return count, doubts


@inner
def _resolve(
    count: int, asked: int, blocks: tuple[int, ...], tables: _Tables, alone: Array, scores: Scores
) -> None:
    """Both callers share this one copy, which compiles sooner."""
    resolve(
        tables.doubts,
        count,
        asked,
        LANES * len(blocks),
        tables.context.network,
        alone,
        tables.narrowing,
        scores,
    )


@inner
def _score_posts(
    posts: Array,
    first: int,
    stop: int,
    blocks: tuple[int, ...],
    tables: _Tables,
    chances: Array,
    scratch: Array,
    scores: Scores,
) -> None:
    """These posts' words have been looked up."""
    _, context, queue, rivals, _ = tables
    width, costs, waiting, asked = LANES * len(blocks), context.switch_costs, 0, 0
    run, doubtful, starts = WordRun(chances, scratch[3], scratch[4], scratch[5]), scratch[1], scratch[2]
    for post in range(first, stop):
        found = scratch[0][posts[post] - posts[first] : posts[post + 1] - posts[first]]
        total = scores.totals[post] if len(scores.totals) else context.logits
        count, doubts = _read_post(found, posts[post], width, tables, run, doubtful, scores, total)
        # The stretches are taken from the last to the first. Most posts are one, and need no search.
        start, end, is_cut = 0, count, False
        while doubts:
            in_context = context.network.units > 0 and end - start > 1
            if in_context:
                gain = stretch_inputs(run, start, end, width, rivals, context.logits, context.stretch)
                has_symbol = run.places[count - 1] - run.places[0] >= count
                if not is_cut and gain > costs[np.uint64(has_symbol)]:
                    find_stretches(run, count, width, rivals, costs, context.logits, starts)
                    start, is_cut = starts[end - 1], True
                    if start:
                        continue
            entered = False
            while doubts and doubtful[doubts - 1] >= start:
                if waiting == AT_ONCE:
                    _resolve(waiting, asked, blocks, tables, chances, scores)
                    waiting = asked = 0
                doubts -= 1
                place, final = doubtful[doubts], queue.chances[waiting * width :]
                word, row = run.places[place], run.rows[place]
                queue.words[waiting], queue.posts[waiting], queue.rows[waiting] = word, post, row
                _copy(chances, row, width, final)
                if in_context and not is_plain(
                    final, min(scores.labels[word], width - 1), width, rivals, context
                ):
                    if not entered:
                        enter_stretch(width, context)
                        entered = True
                    enter_word(run, start, end, place, width, context, asked, queue.logits[asked * width :])
                    queue.asked[asked], asked = waiting, asked + 1
                waiting += 1
            start, end = starts[start - 1] if start else 0, start
    _resolve(waiting, asked, blocks, tables, chances, scores)
