"""The features of words as a sparse matrix, for LinearSVC or a user's own scikit-learn Pipeline."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from scipy import sparse
from sklearn.base import BaseEstimator, TransformerMixin

from dravlid.errors import DravlidError
from dravlid.features.hashing import MAX_ROWS
from dravlid.features.ngrams import (
    CHARS_ROOM,
    Ngrams,
    expect_terms,
    mark_ends,
    max_terms,
    ngram_keys,
    term_rows,
    term_weights,
)
from dravlid.features.shape import SHAPES, shape
from dravlid.features.subwords import (
    NO_EMBEDDING,
    Embedding,
    Subwords,
    expect_word,
    subword_rows,
    with_word_row,
)
from dravlid.kernels.compiled import Array, inner, kernel
from dravlid.text.normal import kind_of, normalize
from dravlid.text.unicode import OTHER_SCRIPT
from dravlid.text.words import Strings, Words

_BLOCK = 20_000  # words at a time, which bounds the scratch arrays


class _Rows(NamedTuple):
    """A sparse matrix as it is being filled."""

    weights: Array
    columns: Array
    bounds: Array

    @classmethod
    def room_for(cls, words: int, longest: int) -> _Rows:
        size = words * max_terms(longest)
        return cls(np.empty(size, np.float32), np.empty(size, np.int32), np.zeros(words + 1, np.int32))

    def matrix(self, width: int) -> sparse.csr_matrix:
        weights, columns, bounds = self
        return sparse.csr_matrix(
            (weights[: bounds[-1]], columns[: bounds[-1]], bounds), (len(bounds) - 1, width)
        )


class WordFeatures(TransformerMixin, BaseEstimator):  # type: ignore[misc]
    """Columns: character n-gram TF-IDF of the normal form, then the shapes, then the FastText vector."""

    def __init__(
        self,
        *,
        ngram_range: tuple[int, int] = (2, 5),
        word_ends: bool = False,
        max_ngrams: int = MAX_ROWS,
        shapes: Sequence[str] = SHAPES,
        embedding: Embedding = NO_EMBEDDING,
    ) -> None:
        self.ngram_range = ngram_range
        self.word_ends = word_ends
        self.max_ngrams = max_ngrams
        self.shapes = shapes
        self.embedding = embedding

    def fit(self, words: Strings, labels: Any = None) -> WordFeatures:
        """Learn the vocabulary and IDF. Each word is a document."""
        data, offsets, _ = Words.of(words)
        ngrams, found = (
            self._ngrams(np.zeros(0, np.uint64), np.zeros(0, np.float32)),
            [np.zeros(0, np.uint64)],
        )
        for start in range(0, len(offsets) - 1, _BLOCK):
            block = offsets[start : start + _BLOCK + 1]
            keys = np.empty(len(block) * max_terms(ngrams.longest), np.uint64)
            count = _distinct_keys(data, block, ngrams, _chars(), keys)
            found.append(keys[:count].copy())
        keys, documents = np.unique(np.concatenate(found), return_counts=True)
        kept = np.sort(np.argsort(-documents, kind="stable")[: self.max_ngrams])
        self.keys_ = keys[kept]
        self.idf_ = (np.log(len(offsets) / (1 + documents[kept])) + 1).astype(np.float32)
        return self

    def _ngrams(self, keys: Array, idf: Array) -> Ngrams:
        shortest, longest = map(int, self.ngram_range)
        if not 1 <= shortest <= longest:
            raise DravlidError(f"ngram_range must be (shortest, longest) from 1 up, not {self.ngram_range}")
        if len(keys) != len(idf):
            raise DravlidError("keys_ and idf_ differ in length. Fit the features again")
        return Ngrams.of(keys, idf, shortest, longest, bool(self.word_ends))

    @property
    def width(self) -> int:
        return len(self.keys_) + len(self.shapes) + int(self.embedding.matrix.shape[1])

    def transform(self, words: Strings) -> sparse.csr_matrix:
        data, offsets, _ = Words.of(words)
        tables = self._ngrams(self.keys_, self.idf_), Subwords.of(self.embedding)
        starts = range(0, max(len(offsets) - 1, 1), _BLOCK)
        return sparse.vstack(
            [self._block(data, offsets[at : at + _BLOCK + 1], *tables) for at in starts], "csr"
        )

    def _block(self, data: Array, offsets: Array, ngrams: Ngrams, subwords: Subwords) -> sparse.csr_matrix:
        count, vectors = len(offsets) - 1, self.embedding.matrix
        terms, parts = _Rows.room_for(count, ngrams.longest), _Rows.room_for(count, subwords.longest)
        shapes = np.empty((count, len(SHAPES)), np.float32)
        scratch = _chars(), np.empty(max_terms(ngrams.longest), np.uint64)
        _fill(data, offsets, ngrams, subwords, scratch, terms, parts, shapes)
        tfidf = terms.matrix(len(self.keys_))
        tfidf.sum_duplicates()
        chosen = shapes[:, [SHAPES.index(name) for name in self.shapes]]
        dense = np.hstack([chosen, parts.matrix(len(vectors)) @ vectors])
        return sparse.hstack([tfidf, sparse.csr_matrix(dense)], "csr", np.float32)


def _chars() -> Array:
    return np.zeros(CHARS_ROOM, np.int32)


@inner
def _marked(data: Array, at: int, end: int, chars: Array) -> int:
    size = normalize(data, at, end, chars[1:])
    mark_ends(chars, size)
    return size


@kernel
def _distinct_keys(data: Array, offsets: Array, ngrams: Ngrams, chars: Array, keys: Array) -> int:
    count = 0
    for word in range(len(offsets) - 1):
        size, first = _marked(data, int(offsets[word]), int(offsets[word + 1]), chars), count
        for term in range(first, first + ngram_keys(chars, size, ngrams, keys[first:])):
            repeats = 0
            for other in range(first, count):
                repeats += keys[other] == keys[term]
            keys[count] = keys[term]
            count += repeats == 0
    return count


@kernel
def _fill(
    data: Array,
    offsets: Array,
    ngrams: Ngrams,
    subwords: Subwords,
    scratch: Any,
    terms: _Rows,
    parts: _Rows,
    shapes: Array,
) -> None:
    chars, keys = scratch
    for word in range(len(shapes)):
        at, end = int(offsets[word]), int(offsets[word + 1])
        size = _marked(data, at, end, chars)
        shape(data, at, end, kind_of(data, at, end), size, OTHER_SCRIPT, shapes[word])
        first = terms.bounds[word]
        count = ngram_keys(chars, size, ngrams, keys)
        expect_terms(ngrams, keys, count)
        count = term_rows(ngrams, keys, count, terms.columns[first:])
        factor = term_weights(ngrams.idf, terms.columns[first:], count, terms.weights[first:])
        for term in range(first, first + count):
            terms.weights[term] *= factor
        terms.bounds[word + 1] = first + count
        first = parts.bounds[word]
        key, rows = expect_word(chars, size, subwords), parts.columns[first:]
        count = with_word_row(subwords, key, rows, subword_rows(chars, size, subwords, rows))
        parts.weights[first : first + count] = 1 / max(count, 1)
        parts.bounds[word + 1] = first + count
