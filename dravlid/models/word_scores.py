"""A word alone: LinearSVC's scores from folded tables, then label probabilities from a small network.

The SVM is linear, so its weights are multiplied into the n-gram and FastText tables when it is trained.
A word's scores are then a sum of short rows.
"""

from typing import Any

import numpy as np

from dravlid.features.evidence import add_evidence, expect_buckets, expect_facts
from dravlid.features.lexicon import write_keys
from dravlid.features.ngrams import expect_terms, mark_ends, ngram_keys, term_rows, term_weights
from dravlid.features.shape import SHAPES, TWO_SCRIPTS, shape
from dravlid.features.subwords import expect_word, subword_rows, with_word_row
from dravlid.kernels.compiled import Array, either, inlined, kernel
from dravlid.kernels.simd import LANES, add, fill, larger, load, prefetch, smaller, store, times, times_plus
from dravlid.models.layers import AT_ONCE, add_outputs, softmax, top, write_hidden
from dravlid.models.word_tables import (
    BAYES,
    BLOCKS,
    CLIPPED,
    CORRECTED,
    SOFTENED,
    UNDER_WAY,
    WordTables,
    word_tables,
)
from dravlid.text.normal import FOREIGN, KINDS, WORD, kind_of, normalize
from dravlid.text.unicode import LATIN, SCRIPTS
from dravlid.text.words import Strings, Words

__all__ = ["BLOCKS", "CORRECTED", "word_tables"]

SVM_SCALE = 2.5  # from SVM scores to logits, before the network adds its own
LOGIT_RANGE = 16.0  # no label is less likely than this, unless a limit rules it out
RULED_OUT = -28.0
MAX_BOOST = 63.0  # what a correction of value 1 adds to a logit
_SHAPES, _KINDS = len(SHAPES), len(KINDS)
GROUPS = _KINDS + 2 * len(SCRIPTS)


def word_inputs(tables: WordTables, words: Strings) -> tuple[Array, Array]:
    """For each word, the network's inputs, which start with the SVM's scores; and its row of the limits."""
    data, offsets, _ = Words.of(words)
    inputs = np.empty((len(offsets) - 1, tables.scratch.inputs.shape[1]), np.float32)
    groups = np.empty(len(inputs), np.int32)
    _all_inputs(data, offsets, tables, inputs, groups)
    return inputs, groups


@kernel
def _all_inputs(data: Array, offsets: Array, tables: WordTables, inputs: Array, groups: Array) -> None:
    for first in range(0, len(inputs), AT_ONCE):
        count = min(len(inputs) - first, AT_ONCE)
        for place in range(count):
            at, end = offsets[first + place], offsets[first + place + 1]
            groups[first + place] = admit(data, at, end, place, tables.width, tables)
        _write_inputs(count, tables.width, tables)
        for place in range(count):
            for lane in range(0, inputs.shape[1], LANES):
                store(inputs[first + place], lane, load(tables.scratch.inputs[place], lane))


@inlined
def admit(data: Array, at: int, end: int, place: int, width: int, tables: WordTables) -> int:
    """Put a word in this place among those that wait to be scored. Returns its group."""
    scratch = tables.scratch
    chars, inputs, keys = scratch.chars[place], scratch.inputs[place], scratch.lexicon_keys[place]
    size, group = normalize(data, at, end, chars[1:]), kind_of(data, at, end)
    mark_ends(chars, size)
    write_keys(data, at, end, chars, size, keys)
    expect_buckets(tables.lexicon, keys, size)
    for lane in range(0, len(inputs), LANES):
        store(inputs, lane, fill(0))
    shapes = inputs[BLOCKS * width :]
    script = shape(data, at, end, group, size, tables.scripts, shapes)
    if script < 0:
        group = FOREIGN
    elif script and group == WORD:
        group = group_of_script(script, int(shapes[TWO_SCRIPTS]))
    scratch.sizes[place], scratch.groups[place] = size, group
    return group


@inlined
def _write_inputs(count: int, width: int, tables: WordTables) -> None:
    """Finish the waiting words' inputs. Each step prefetches for the next, which is one word behind it."""
    for place in range(count + 2):
        if place < count:
            _hash_terms(place, tables)
        if 1 <= place <= count:
            _find_rows(place - 1, width, tables)
        if place >= 2:
            _add_rows(place - 2, width, tables)


@inlined
def _hash_terms(place: int, tables: WordTables) -> None:
    scratch, turn = tables.scratch, place % UNDER_WAY
    chars, size, part_rows = scratch.chars[place], scratch.sizes[place], scratch.part_rows[turn]
    scratch.term_counts[turn] = ngram_keys(chars, size, tables.ngrams, scratch.ngram_keys[turn])
    scratch.part_counts[turn] = subword_rows(chars, size, tables.subwords, part_rows)
    expect_terms(tables.ngrams, scratch.ngram_keys[turn], scratch.term_counts[turn])
    scratch.word_keys[turn] = expect_word(chars, size, tables.subwords)


@inlined
def _find_rows(place: int, width: int, tables: WordTables) -> None:
    scratch, weights, turn = tables.scratch, tables.weights, place % UNDER_WAY
    rows, part_rows = scratch.term_rows[turn], scratch.part_rows[turn]
    expect_facts(tables.lexicon, scratch.lexicon_keys[place], scratch.sizes[place])
    scratch.term_counts[turn] = term_rows(
        tables.ngrams, scratch.ngram_keys[turn], scratch.term_counts[turn], rows
    )
    scratch.part_counts[turn] = with_word_row(
        tables.subwords, scratch.word_keys[turn], part_rows, scratch.part_counts[turn]
    )
    _expect_rows(weights.ngram_rows, len(weights.ngram_scale), rows, scratch.term_counts[turn])
    _expect_rows(weights.subword_rows, width, part_rows, scratch.part_counts[turn])


@inlined
def _expect_rows(table: Array, width: int, rows: Array, count: int) -> None:
    for index in range(np.uint64(count)):
        prefetch(table, rows[index] * width)


@inlined
def _sum_rows(table: Array, width: int, rows: Array, shares: Array, count: int, out: Array) -> None:
    """out = shares[:count] @ table[rows[:count]]. It takes two vectors of columns at a time."""
    for lane in range(0, width, 2 * LANES):
        low, high, second = fill(0), fill(0), min(lane + LANES, width - LANES)
        for index in range(np.uint64(count)):
            low = times_plus(load(table, rows[index] * width + lane), shares[index], low)
            high = times_plus(load(table, rows[index] * width + second), shares[index], high)
        store(out, lane, low)
        store(out, second, high)


@inlined
def _add_rows(place: int, width: int, tables: WordTables) -> None:
    scratch, weights, turn = tables.scratch, tables.weights, place % UNDER_WAY
    out, logits, shares = scratch.inputs[place], scratch.logits[place * width :], scratch.term_weights
    shapes, stride = out[BLOCKS * width :], len(weights.ngram_scale)
    rows, terms, parts = scratch.term_rows[turn], scratch.term_counts[turn], scratch.part_counts[turn]
    factor = term_weights(tables.ngrams.idf, rows, terms, shares)
    _sum_rows(weights.ngram_rows, stride, rows, shares, terms, out)
    _sum_rows(weights.subword_rows, width, scratch.part_rows[turn], scratch.ones, parts, logits)
    for lane in range(0, stride, LANES):  # the SVM's columns, then any of naive Bayes
        scaled = times(times(load(out, lane), factor), load(weights.ngram_scale, lane))
        store(out, lane if lane < width else (BAYES - 1) * width + lane, scaled)
    if stride > width:
        best = top(out, BAYES * width, width)
        for lane in range(BAYES * width, BLOCKS * width, LANES):
            store(out, lane, larger(add(load(out, lane), 1 - best), -1))
    for lane in range(0, width, LANES):
        score = load(weights.shape_rows, _SHAPES * width + lane)
        for column in range(_SHAPES):
            score = times_plus(load(weights.shape_rows, column * width + lane), shapes[column], score)
        mean = times(load(weights.subword_scale, lane), 1 / max(parts, 1))
        score = times_plus(load(logits, lane), mean, add(score, load(out, lane)))
        store(out, lane, score)
        store(out, CLIPPED * width + lane, smaller(larger(score, -2), 2))
        store(logits, lane, times(score, SVM_SCALE))
    softmax(logits, width, out, SOFTENED * width)
    chars, keys = scratch.chars[place], scratch.lexicon_keys[place]
    add_evidence(tables.lexicon, chars, scratch.sizes[place], keys, shapes[_SHAPES:])


@either
def group_of_script(script: int, with_roman: int) -> int:
    """The row of the limits for a word in an Indic script. The rows before these are the kinds."""
    return _KINDS + 2 * script + with_roman


def script_of_group(groups: Array) -> Array:
    """For the groups of words, an index into SCRIPTS."""
    return np.where(groups == WORD, LATIN, (groups - _KINDS) // 2)


@either
def is_word(group: Any) -> Any:
    return (group == WORD) | (group >= _KINDS)


@inlined
def score_waiting(count: int, width: int, tables: WordTables, out: Array) -> None:
    """Write a row of label probabilities in `out` for each word that `admit` has taken."""
    scratch, limits = tables.scratch, tables.weights.limits
    for place in range(count):
        if tables.settled[scratch.groups[place]]:  # it has one possible label, so read none of its letters
            scratch.sizes[place] = 0
    _write_inputs(count, width, tables)
    for place in range(count):
        write_hidden(tables.network, scratch.inputs[place][width:], scratch.inputs.shape[1] - width, place)
    add_outputs(tables.network, count, width, scratch.logits)
    for place in range(count):
        logits, corrections = scratch.logits[place * width :], BLOCKS * width + _SHAPES + tables.corrected
        floor, group = top(logits, 0, width) - LOGIT_RANGE, scratch.groups[place]
        weight = np.float32(not tables.settled[group])
        for lane in range(0, width, LANES):
            value = times_plus(larger(load(logits, lane), floor), weight, load(limits, group * width + lane))
            if tables.corrected >= 0:
                value = times_plus(load(scratch.inputs[place], corrections + lane), MAX_BOOST, value)
            store(logits, lane, value)
    for place in range(count):
        softmax(scratch.logits[place * width :], width, out, place * width)
