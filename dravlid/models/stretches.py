"""What each word says of its post's language, and where a post changes from one language to another."""

from typing import NamedTuple

import numpy as np

from dravlid.kernels.compiled import Array, inlined
from dravlid.kernels.simd import LANES, add, fill, larger, load, log, smaller, store, times, times_plus, total
from dravlid.models.layers import best_of

_STRAY = 0.02  # the chance of a word from another language than that of its stretch
_TIE = 1e-3  # nats; a smaller gain is no gain, or rounding would choose between two equal places for a change
UNLIKELY = -1e4


class WordRun(NamedTuple):
    """Words that stand together, without the links, numbers and symbols between them."""

    chances: Array  # rows of label probabilities, flat
    rows: Array  # for each word: where its row starts,
    groups: Array  # its group, which tells its script,
    places: Array  # and its place among the tokens


class Rivals(NamedTuple):
    """The labels that compete to be the language of a stretch."""

    weights: Array  # for each group of words, 1 / (a rival's share of that group); 0 for other labels
    is_rival: Array
    is_open: Array  # 1 for the rivals that the caller allows


@inlined
def write_evidence(run: WordRun, word: int, width: int, rivals: Rivals, out: Array) -> None:
    """For each rival: how many times likelier it makes this word than languages do on average."""
    row, weights, rival = run.rows[word], run.groups[word] * width, fill(0)
    for lane in range(0, width, LANES):
        rival = times_plus(load(run.chances, row + lane), load(rivals.is_rival, lane), rival)
    neutral = np.float32(1 + _STRAY) - total(rival)  # an English word or a name is as likely in any language
    for lane in range(0, width, LANES):
        ratio = times_plus(load(run.chances, row + lane), load(rivals.weights, weights + lane), neutral)
        store(out, lane, ratio)


@inlined
def find_stretches(
    run: WordRun, count: int, width: int, rivals: Rivals, costs: Array, scratch: Array, starts: Array
) -> None:
    """Viterbi's search. `starts[word]` gets the start of the last stretch, were the post to end at that word.

    A change of language costs `costs[0]`, or `costs[1]` after a symbol such as a full stop.
    """
    evidence, scores, began = scratch, scratch[width:], scratch[2 * width :]
    for lane in range(0, width, LANES):
        store(scores, lane, fill(0))
        store(began, lane, fill(0))
    best = 0.0
    for word in range(count):
        write_evidence(run, word, width, rivals, evidence)
        cost = costs[int(np.int64(word > 0 and run.places[word] > run.places[word - 1] + 1))]
        for lane in range(0, width, LANES):
            behind = add(load(scores, lane), -best)
            # One for a language that is so far behind the best that it had better start afresh here.
            restarts = smaller(larger(times(add(behind, cost + _TIE), -1e12), 0), 1)
            store(began, lane, larger(load(began, lane), times(restarts, word)))
            score = add(larger(behind, -cost), log(load(evidence, lane)))
            store(scores, lane, times_plus(add(load(rivals.is_open, lane), -1), -UNLIKELY, score))
        label, best = best_of(scores, 0, width)
        starts[word] = int(began[min(label, width - 1)])
