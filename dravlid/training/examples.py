"""What a linear model learns from: words whose labels may be known only in part."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from dravlid.kernels.compiled import Array
from dravlid.text.normal import normal_forms
from dravlid.training.corpus import Corpus

UNKNOWN = -1


class Examples(NamedTuple):
    labels: Sequence[str]
    words: Sequence[str]
    posts: Array
    best: Array  # for each word, the label that the SVM learns, or UNKNOWN
    accepted: Array  # for each word, whether each label counts as right
    weights: Array
    folds: Array  # for each word
    typed: Sequence[str] | None = None  # the words as the networks meet them, if the SVM's are in normal form

    @classmethod
    def of(cls, corpus: Corpus, folds: int) -> Examples:
        labels, best = np.unique(np.array(corpus.labels, object), return_inverse=True)
        accepted = np.eye(len(labels), dtype=bool)[best]
        weights, fold_of_word = (
            np.ones(len(best), np.float32),
            assign_folds(corpus, folds)[corpus.post_of_word],
        )
        return cls(list(labels), corpus.words, corpus.posts, best, accepted, weights, fold_of_word)


def assign_folds(corpus: Corpus, folds: int) -> Array:
    """A fold for each sentence. Copies of a sentence share one, so that none is scored by its twin."""
    forms = normal_forms(corpus.words)
    first: dict[tuple[str, ...], int] = {}
    spans = zip(corpus.posts[:-1], corpus.posts[1:], strict=True)
    groups = [first.setdefault(tuple(forms[start:end]), len(first)) for start, end in spans]
    return (np.random.default_rng(0).permutation(len(first)) % folds)[groups]
