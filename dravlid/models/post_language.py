"""A post's language, and the chance that it is right, from the summed probabilities of its words.

It is the post's main Indian language, or else English, or else `other`. A formula gives each candidate a
first score. A linear model also has a network that corrects those scores, and so calibrates them.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from dravlid.kernels.compiled import Array, inlined, kernel
from dravlid.kernels.simd import (
    LANES,
    add,
    aligned,
    fill,
    load,
    log,
    padded,
    smaller,
    store,
    times,
    times_plus,
    total,
)
from dravlid.models.checks import check_network
from dravlid.models.layers import AT_ONCE, Layers, add_outputs, best_of, softmax, write_hidden
from dravlid.models.saved import Model
from dravlid.text.unicode import LATIN, OTHER_SCRIPT

ENGLISH_LABELS = ("en", "eng", "english")
NO_LANGUAGE, IS_OTHER, IS_ENGLISH, IS_INDIAN = -1, 0, 1, 2
# The network's inputs are three blocks as wide as the padded labels, then the post's scripts and length.
SHARE, PRESENCE, AMOUNT, BLOCKS = range(4)
_FAINT = 0.01  # added to each sum, so that none has a log of minus infinity
_LEAST_LANGUAGE = 0.5  # of a word; a Roman post with less is names alone
_RULED_OUT = 1e4


def language_ranks(labels: Sequence[str], languages: Sequence[str]) -> Array:
    """For each label: 2 for an Indian language, 1 for English, 0 for `other`, -1 for the rest."""

    def rank(label: str) -> int:
        if label in languages:
            return IS_ENGLISH if label.casefold() in ENGLISH_LABELS else IS_INDIAN
        return IS_OTHER if label == "other" else NO_LANGUAGE

    return np.array([rank(label) for label in labels], np.int8)


class _Kinds(NamedTuple):
    """For each label, one or zero."""

    indian: Array
    english: Array
    other: Array
    mixed: Array

    @classmethod
    def of(cls, ranks: Array, allowed: Array, mixed: Array) -> _Kinds:
        masks = (ranks == IS_INDIAN) & allowed, ranks == IS_ENGLISH, ranks == IS_OTHER, mixed
        return cls(*(aligned(np.pad(mask, (0, padded(len(mask)) - len(mask)))) for mask in masks))


class PostLanguages:
    """Chooses among the labels that are true in `allowed`. `other` is the index that stands for `other`."""

    def __init__(self, model: Model, allowed: Array, other: int) -> None:
        labels, arrays = model.manifest["labels"], model.arrays
        width = padded(len(labels))
        if "post_hidden" in arrays:
            check_network(model, "post", input_count(width), width)
        else:
            arrays = {"post_hidden": np.zeros((1, 0)), "post_output": np.zeros((1, width))}
        ranks = language_ranks(labels, model.manifest["languages"])
        self._kinds = _Kinds.of(ranks, allowed, np.isin(labels, model.manifest["mixed"]))
        self._network, self._other = Layers.of(arrays, "post")[:3], other
        self._room = AT_ONCE * max(input_count(width), self._network[0])

    def choose(self, totals: Array, scripts: Array) -> tuple[Array, Array]:
        """Each post's label, or -1 for none, and the confidence. `scripts` is the tokenizer's."""
        if totals.shape != (len(scripts), len(self._kinds.indian)):
            raise ValueError("expected a row of totals for each post")
        labels, confidence = np.empty(len(totals), np.int16), np.empty(len(totals), np.float32)
        scratch = np.zeros((3, self._room), np.float32)
        blocks = (0,) * (totals.shape[1] // LANES)
        _choose(
            totals, scripts, blocks, *self._kinds, *self._network, self._other, scratch, labels, confidence
        )
        return labels, confidence


def input_count(width: int) -> int:
    return BLOCKS * width + LANES


def post_inputs(totals: Array, scripts: Array, ranks: Array) -> tuple[Array, Array]:
    """The network's inputs and the first scores, for training."""
    if totals.shape != (len(scripts), padded(len(ranks))):
        raise ValueError("expected a row of totals for each post")
    inputs, logits = np.empty((len(totals), input_count(totals.shape[1])), np.float32), np.empty_like(totals)
    every = np.ones(len(ranks), bool)
    _all_inputs(totals, scripts, _Kinds.of(ranks, every, ~every), inputs, logits)
    return inputs, logits


@inlined
def _sum_of(sums: Array, mask: Array, width: int) -> float:
    found = fill(0)
    for lane in range(0, width, LANES):
        found = times_plus(load(sums, lane), load(mask, lane), found)
    return total(found)  # type: ignore[no-any-return]


@inlined
def _inputs(sums: Array, scripts: int, width: int, kinds: _Kinds, inputs: Array, logits: Array) -> None:
    words = fill(_FAINT / LANES)
    for lane in range(0, width, LANES):
        words = add(words, load(sums, lane))
    count, english, other = (
        total(words),
        _sum_of(sums, kinds.english, width),
        _sum_of(sums, kinds.other, width),
    )
    # However much English a post has, about one sure Indian word outweighs it. `other` must outnumber it.
    english_score = 0.6 * min(english, 1) + 0.02 * min(english, 15)
    other_share = other / (other + english + _FAINT)
    for lane in range(0, width, LANES):
        own, is_indian, is_other = load(sums, lane), load(kinds.indian, lane), load(kinds.other, lane)
        is_english = load(kinds.english, lane)
        score = times_plus(
            own, times_plus(is_other, other_share, is_indian), times_plus(is_english, english_score, _FAINT)
        )
        is_candidate = add(add(is_indian, is_other), is_english)
        store(logits, lane, times_plus(log(score), 3, times(add(is_candidate, -1), _RULED_OUT)))
        store(inputs, SHARE * width + lane, times(own, 1 / count))
        store(inputs, PRESENCE * width + lane, smaller(own, 1))
        store(inputs, AMOUNT * width + lane, times(log(times_plus(own, 1 / _FAINT, 1)), 0.25))
    rest = inputs[BLOCKS * width :]
    for script in range(LANES):
        rest[script] = scripts >> script & 1
    rest[0], rest[LANES - 1] = 1 / max(count, 1), min(count, 30) / 15


@kernel
def _all_inputs(totals: Array, scripts: Array, kinds: _Kinds, inputs: Array, logits: Array) -> None:
    for post in range(len(totals)):
        _inputs(totals[post], scripts[post], totals.shape[1], kinds, inputs[post], logits[post])


@kernel
def _choose(
    totals: Array,
    scripts: Array,
    blocks: tuple[int, ...],
    indian: Array,
    english: Array,
    other: Array,
    mixed: Array,
    units: int,
    hidden_weights: Array,
    output_weights: Array,
    other_label: int,
    scratch: Array,
    labels: Array,
    confidence: Array,
) -> None:
    """Its arguments are flat, since Numba is slow to work out the types of named tuples."""
    kinds, width, inputs, logits = (
        _Kinds(indian, english, other, mixed),
        LANES * len(blocks),
        scratch[0],
        scratch[1],
    )
    network, size = Layers(units, hidden_weights, output_weights, scratch[2]), BLOCKS * width + LANES
    has_candidates = (
        _sum_of(indian, indian, width) + _sum_of(english, english, width) + _sum_of(other, other, width) > 0
    )
    for first in range(0, len(labels), AT_ONCE):
        count = min(len(labels) - first, AT_ONCE)
        for row in range(count):
            _inputs(
                totals[first + row],
                scripts[first + row],
                width,
                kinds,
                inputs[row * size :],
                logits[row * width :],
            )
        for row in range(count):
            write_hidden(network, inputs[row * size :], size, row)
        add_outputs(network, count, width, logits)
        for row in range(count):
            softmax(logits[row * width :], width, inputs, row * width)
        for post in range(first, first + count):
            sums, labels[post], confidence[post] = totals[post], -1, 1
            known = _sum_of(sums, indian, width) + _sum_of(sums, english, width) + _sum_of(sums, other, width)
            is_native = scripts[post] >> LATIN + 1 > 0
            if known < _LEAST_LANGUAGE and scripts[post] >> OTHER_SCRIPT:  # the model has no label for those
                labels[post] = other_label
            elif has_candidates and (is_native or known + _sum_of(sums, mixed, width) >= _LEAST_LANGUAGE):
                labels[post], confidence[post] = best_of(inputs, (post - first) * width, width)
