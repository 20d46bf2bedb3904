"""Words in their post: first the language of each stretch, then each label by that and the neighbours."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from dravlid.kernels.compiled import Array, inlined, kernel
from dravlid.kernels.simd import (
    LANES,
    add,
    aligned,
    aligned_zeros,
    fill,
    larger,
    largest,
    load,
    log,
    store,
    times,
    times_plus,
    total,
)
from dravlid.models.layers import Layers, add_layer, softmax, top
from dravlid.models.stretches import UNLIKELY, Rivals, WordRun, find_stretches, write_evidence
from dravlid.text.words import checked_offsets

# The network's inputs are blocks as wide as the padded labels: four for the word, then four for its stretch.
OWN_LOG, OWN, BEFORE, AFTER, WORD_BLOCKS = range(5)
MEAN, LANGUAGE, MARGIN, LENGTH, POST_BLOCKS = range(5)
SETTLED = 0.997  # a word this sure of its label alone keeps it. Most words are, so this saves much time
_PER_LOG = 8  # words whose evidence is multiplied, which is quicker than adding logs
_PLAIN = 6.0  # nats of evidence, more than one word gives, for a stretch's language to be beyond doubt


class ContextTables(NamedTuple):
    network: Layers
    switch_costs: Array
    shortcut: float
    sure: Array  # for each label, the confidence with which a word alone keeps it
    logits: Array  # this and the rest are scratch space
    inputs: Array
    stretch: Array  # the inputs that a stretch's words share
    of_stretch: Array  # and their part of the hidden layer


def context_tables(arrays: Mapping[str, Array]) -> ContextTables:
    network, width = Layers.of(arrays, "context"), arrays["rivals"].shape[1]
    scratch = aligned_zeros(4, max(WORD_BLOCKS * width, POST_BLOCKS * width, network.units))
    shortcut = float(arrays["shortcut"][0])
    # Context seldom overturns a label that is no language's rival, such as English.
    sure = np.where(arrays["rivals"].max(axis=0) > 0, SETTLED, min(SETTLED, 1 - shortcut / 4))
    return ContextTables(network, aligned(arrays["switch_costs"]), shortcut, sure, *scratch)


def rivals_of(weights: Array, allowed: Array) -> Rivals:
    is_rival = weights.max(axis=0) > 0
    return Rivals(aligned(weights), aligned(is_rival), aligned(is_rival * allowed))


@inlined
def stretch_inputs(
    run: WordRun, first: int, stop: int, width: int, rivals: Rivals, logits: Array, out: Array
) -> float:
    """The stretch's blocks: its words' mean probabilities, its language, each rival's margin, its length.

    Returns the most evidence that changes of language inside it could gain.
    """
    count, evidence, product, most = stop - first, out[LENGTH * width :], out[MARGIN * width :], 0.0
    for lane in range(0, width, LANES):
        store(out, MEAN * width + lane, fill(0))
        store(logits, lane, fill(0))
    for start in range(first, stop, _PER_LOG):
        for lane in range(0, width, LANES):
            store(product, lane, fill(1))
        highest = np.float32(1)
        for word in range(start, min(start + _PER_LOG, stop)):
            write_evidence(run, word, width, rivals, evidence)
            highest *= top(evidence, 0, width)
            for lane in range(0, width, LANES):
                chance, mean = load(run.chances, run.rows[word] + lane), MEAN * width + lane
                store(out, mean, times_plus(chance, np.float32(1) / np.float32(count), load(out, mean)))
                store(product, lane, times(load(product, lane), load(evidence, lane)))
        most += largest(log(fill(highest)))
        for lane in range(0, width, LANES):
            store(logits, lane, add(load(logits, lane), log(load(product, lane))))
    for lane in range(0, width, LANES):
        store(
            logits,
            lane,
            times_plus(add(load(rivals.is_open, lane), -1), -UNLIKELY * count, load(logits, lane)),
        )
    best = top(logits, 0, width)
    softmax(logits, width, out, LANGUAGE * width)
    for lane in range(0, width, LANES):
        store(out, MARGIN * width + lane, larger(times_plus(add(load(logits, lane), -best), 0.1, 1), 0))
        store(out, LENGTH * width + lane, fill(0))
    out[LENGTH * width] = 2 / count
    out[LENGTH * width + 1] = min(best, 20) / 10
    return most - best


@inlined
def _word_inputs(
    run: WordRun, first: int, stop: int, word: int, width: int, logits: Array, out: Array
) -> None:
    chances, rows = run.chances, run.rows
    for lane in range(0, width, LANES):
        own = load(chances, rows[word] + lane)
        logarithm = log(own)
        store(logits, lane, logarithm)
        store(out, OWN_LOG * width + lane, larger(times_plus(logarithm, 0.25, 2), 0))
        store(out, OWN * width + lane, own)
        store(out, BEFORE * width + lane, load(chances, rows[word - 1] + lane) if word > first else fill(0))
        store(out, AFTER * width + lane, load(chances, rows[word + 1] + lane) if word + 1 < stop else fill(0))


@inlined
def is_plain(final: Array, label: int, width: int, rivals: Rivals, tables: ContextTables) -> bool:
    """Whether a word's likeliest label needs no network. If so, its probabilities in `final` are finished.

    That holds if its doubt is almost all between languages, and it favours the one that its stretch is in.
    """
    of_rivals = fill(0)
    for lane in range(0, width, LANES):
        of_rivals = times_plus(load(final, lane), load(rivals.is_rival, lane), of_rivals)
    share, stretch = total(of_rivals), tables.stretch
    agrees = (stretch[LANGUAGE * width + label] > 0.999) & (stretch[LENGTH * width + 1] * 10 > _PLAIN)
    if not (agrees & (share > 1 - tables.shortcut) & (final[label] > 0.5) & (tables.shortcut > 0)):
        return False
    for lane in range(0, width, LANES):  # the other languages keep a tenth of their chances
        store(final, lane, times(load(final, lane), times_plus(load(rivals.is_rival, lane), -0.9, 1)))
    final[label] += np.float32(0.9) * share
    return True


@inlined
def enter_stretch(width: int, tables: ContextTables) -> None:
    """After `stretch_inputs`, work out its share of the hidden layer, which all its words start from."""
    weights, units, count = tables.network.hidden_weights, tables.network.units, LENGTH * width + LANES
    bias = weights[(WORD_BLOCKS + POST_BLOCKS) * width * units :]
    add_layer(tables.stretch, count, weights, WORD_BLOCKS * width, bias, units, -np.inf, tables.of_stretch)


@inlined
def enter_word(
    run: WordRun, first: int, stop: int, word: int, width: int, tables: ContextTables, row: int, logits: Array
) -> None:
    """After `enter_stretch`, write a word's row of the hidden layer, and the logits that it starts from."""
    units, weights, _, hidden = tables.network
    _word_inputs(run, first, stop, word, width, logits, tables.inputs)
    add_layer(
        tables.inputs, WORD_BLOCKS * width, weights, 0, tables.of_stretch, units, 0.0, hidden[row * units :]
    )


class ContextInputs(NamedTuple):
    """The network's inputs, for training."""

    of_words: Array  # a row for each of the chosen words
    of_stretches: Array
    stretch: Array  # for each word, its row in `of_stretches`


def context_inputs(
    chances: Array, rows: Array, groups: Array, posts: Array, chosen: Array, rivals: Array, costs: Array
) -> ContextInputs:
    """Word `i` has the probabilities `chances[rows[i]]` and the group `groups[rows[i]]`."""
    width = chances.shape[1]
    if width % LANES or rivals.shape[1:] != (width,) or len(chosen) != len(rows) or len(costs) != 2:
        raise ValueError("the probabilities and the rivals must be padded to the same width")
    rows, posts = np.arange(len(chances))[rows], checked_offsets(posts, len(rows))  # checks the indices
    run = WordRun(aligned(chances), rows * width, np.arange(len(rivals))[groups[rows]], np.arange(len(rows)))
    all_open, scratch = rivals_of(rivals, np.ones(width)), aligned_zeros(3 * width)
    starts, opens = np.zeros(len(rows), np.int64), np.zeros(len(rows), bool)
    _cut(run, posts, all_open, aligned(costs), scratch, starts, opens)
    bounds = np.append(np.flatnonzero(opens), len(rows))
    of_words = np.empty((np.count_nonzero(chosen), WORD_BLOCKS * width), np.float32)
    of_stretches = np.zeros((len(bounds) - 1, POST_BLOCKS * width), np.float32)
    _all_inputs(run, bounds, chosen.astype(bool), all_open, scratch, of_words, of_stretches)
    return ContextInputs(of_words, of_stretches, np.cumsum(opens) - 1)


@kernel
def _cut(
    run: WordRun, posts: Array, rivals: Rivals, costs: Array, scratch: Array, starts: Array, opens: Array
) -> None:
    for post in range(len(posts) - 1):
        first, stop = posts[post], posts[post + 1] - posts[post]
        own = WordRun(run.chances, run.rows[first:], run.groups[first:], run.places[first:])
        find_stretches(own, stop, len(rivals.is_rival), rivals, costs, scratch, starts)
        while stop:
            stop = starts[stop - 1]
            opens[first + stop] = True


@kernel
def _all_inputs(
    run: WordRun,
    bounds: Array,
    chosen: Array,
    rivals: Rivals,
    logits: Array,
    of_words: Array,
    of_stretches: Array,
) -> None:
    width, row = len(rivals.is_rival), 0
    for stretch in range(len(of_stretches)):
        first, stop = bounds[stretch], bounds[stretch + 1]
        stretch_inputs(run, first, stop, width, rivals, logits, of_stretches[stretch])
        for word in range(first, stop):
            if chosen[word]:
                _word_inputs(run, first, stop, word, width, logits, of_words[row])
                row += 1
