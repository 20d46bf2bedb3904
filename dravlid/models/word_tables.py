"""A linear model's arrays, laid out for the compiled code that scores a word."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from dravlid.features.evidence import LexiconTables
from dravlid.features.lexicon import KEYS_ROOM, Lexicon
from dravlid.features.ngrams import CHARS_ROOM, Ngrams, max_terms
from dravlid.features.shape import SHAPES
from dravlid.features.subwords import Embedding, Subwords
from dravlid.kernels.compiled import Array
from dravlid.kernels.simd import aligned, aligned_zeros, padded
from dravlid.models.layers import AT_ONCE, Layers
from dravlid.text.normal import KINDS

# The network's inputs are these blocks, each as wide as the padded labels, then SHAPES, then the lexicon.
# Only models of format 1 have naive Bayes. In others its block is zero.
SVM, CLIPPED, SOFTENED, BAYES, BLOCKS = range(5)
CORRECTED = "corrected:"
UNDER_WAY = 4  # words whose features are being worked out at once


class _Weights(NamedTuple):
    """Each matrix is flat, row after row."""

    ngram_rows: Array
    ngram_scale: Array
    subword_rows: Array
    subword_scale: Array
    shape_rows: Array  # the last is the SVM's bias
    limits: Array  # for each group of words, 0 for a label that it may take and RULED_OUT for the rest


class _Scratch(NamedTuple):
    """Up to AT_ONCE words that wait to be scored, with a row for each."""

    chars: Array
    sizes: Array
    groups: Array
    lexicon_keys: Array
    inputs: Array
    logits: Array  # flat
    word_keys: Array  # this and the next five have UNDER_WAY rows, which the words take in turn
    ngram_keys: Array
    term_counts: Array
    term_rows: Array
    part_counts: Array
    part_rows: Array
    term_weights: Array  # for the one word whose rows are being added
    ones: Array


class WordTables(NamedTuple):
    """A linear model's arrays, ready for compiled code."""

    width: int  # the number of labels, padded to whole vectors
    scripts: int  # how many of SCRIPTS the model was built with
    corrected: int  # the lexicon's first column of corrections, or -1
    settled: Array  # for each group of words, whether it has only one possible label, even with corrections
    ngrams: Ngrams
    subwords: Subwords
    lexicon: LexiconTables
    weights: _Weights
    network: Layers
    scratch: _Scratch


def _flat(name: str, array: Array) -> Array:
    """Aligned to cache lines, except for the large tables of floats, which are not worth a copy."""
    is_large = name in ("ngram_rows", "subword_rows") and array.dtype == np.float32
    return array.ravel() if is_large else aligned(array, array.dtype)


def word_tables(arrays: Mapping[str, Array], labels: Sequence[str], columns: Sequence[str]) -> WordTables:
    lexicon = Lexicon(list(columns), arrays["lexicon_keys"], arrays["lexicon_facts"])
    width, corrected = padded(len(labels)), lexicon.find(CORRECTED + labels[0])
    shortest, longest, ends, least, most = arrays["ngram_sizes"].tolist()
    inputs, terms = BLOCKS * width + len(SHAPES) + padded(len(columns)), max_terms(max(longest, most))
    return WordTables(
        width=width,
        scripts=(len(arrays["limits"]) - len(KINDS)) // 2 - 1,
        corrected=corrected,
        settled=((arrays["limits"] == 0).sum(axis=1) == 1) & (corrected < 0),
        ngrams=Ngrams.of(arrays["ngram_keys"], arrays["idf"], shortest, longest, ends),
        subwords=Subwords.of(Embedding(arrays["subword_keys"], arrays["subword_rows"], least, most)),
        lexicon=LexiconTables.of(lexicon),
        weights=_Weights(*(_flat(name, arrays[name]) for name in _Weights._fields)),
        network=Layers.of(arrays, "word"),
        scratch=_Scratch(
            chars=np.zeros((AT_ONCE, CHARS_ROOM), np.int32),
            sizes=np.zeros(AT_ONCE, np.int64),
            groups=np.zeros(AT_ONCE, np.int64),
            lexicon_keys=np.zeros((AT_ONCE, KEYS_ROOM), np.uint64),
            inputs=aligned_zeros(AT_ONCE, inputs),
            logits=aligned_zeros(AT_ONCE * width),
            word_keys=np.zeros(UNDER_WAY, np.uint64),
            ngram_keys=np.zeros((UNDER_WAY, terms), np.uint64),
            term_counts=np.zeros(UNDER_WAY, np.int64),
            term_rows=np.zeros((UNDER_WAY, terms), np.int32),
            part_counts=np.zeros(UNDER_WAY, np.int64),
            part_rows=np.zeros((UNDER_WAY, terms), np.int32),
            term_weights=aligned_zeros(terms),
            ones=np.ones(terms, np.float32),
        ),
    )
