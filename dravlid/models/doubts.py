"""Words in doubt wait here for the context network's last layer, and for the labels that a caller allows."""

from typing import NamedTuple

import numpy as np

from dravlid.kernels.compiled import Array, inlined, inner
from dravlid.kernels.simd import LANES, add, aligned_zeros, load, store
from dravlid.models.layers import AT_ONCE, Layers, add_outputs, best_of, softmax
from dravlid.models.scorer import Scores

_POSSIBLE = 1e-10  # below this, a limit has ruled the label out


class Narrowing(NamedTuple):
    """What follows from the labels that a caller allows."""

    narrows: bool
    allowed: Array
    heirs: Array  # the Indian languages that are allowed
    other: int  # the label `other`, or -1


class Doubts(NamedTuple):
    """Up to AT_ONCE words."""

    words: Array  # for each: its place among the tokens,
    posts: Array  # its post,
    rows: Array  # where its probabilities alone start in the cache,
    chances: Array  # and a row of its probabilities so far
    asked: Array  # for each that the network is asked about: its place here,
    logits: Array  # and a row of logits

    @classmethod
    def empty(cls, width: int) -> Doubts:
        (words, posts, rows, asked), (chances, logits) = (
            np.zeros((4, AT_ONCE), np.int64),
            aligned_zeros(2, AT_ONCE * width),
        )
        return cls(words, posts, rows, chances, asked, logits)


@inner
def narrow(chances: Array, alone: Array, narrowing: Narrowing) -> None:
    """Give the chance of each language that is not allowed to the likeliest one that is."""
    _, allowed, heirs, other = narrowing
    heir, moved = other, 0.0
    for label in range(len(allowed)):
        if not allowed[label]:
            moved += chances[label]
            chances[label] = 0
        elif heirs[label] and alone[label] > _POSSIBLE:
            heir = label if heir == other or chances[label] > chances[heir] else heir
    if heir >= 0:
        chances[heir] = min(chances[heir] + moved, 1)


@inlined
def resolve(
    doubts: Doubts,
    count: int,
    asked: int,
    width: int,
    network: Layers,
    alone: Array,
    narrowing: Narrowing,
    scores: Scores,
) -> None:
    """Label the first `count` words, and add them to their posts' totals if those have rows."""
    add_outputs(network, asked, width, doubts.logits)
    for row in range(asked):
        softmax(doubts.logits[row * width :], width, doubts.chances, doubts.asked[row] * width)
    for place in range(count):
        final, word = doubts.chances[place * width :], np.uint64(doubts.words[place])
        if narrowing.narrows:
            narrow(final, alone[doubts.rows[place] :], narrowing)
        scores.labels[word], scores.confidence[word] = best_of(final, 0, width)
        if len(scores.totals):
            total = scores.totals[np.uint64(doubts.posts[place])]
            for lane in range(0, width, LANES):
                store(total, lane, add(load(total, lane), load(final, lane)))
