"""Scores a character-embedding model with ONNX Runtime.

Sequences run together only with others of their length, so nothing is padded and a batch's make-up
cannot reach a score.
"""

from collections.abc import Iterator
from itertools import pairwise
from typing import Any

import numpy as np

from dravlid.errors import DravlidError
from dravlid.kernels.compiled import Array
from dravlid.kernels.simd import padded
from dravlid.models.checks import array_in, require
from dravlid.models.neural_chain import chain_probabilities
from dravlid.models.neural_input import MAX_TYPED, PAD, UNKNOWN, Alphabet, groups, ngram_ids, spell, stretches
from dravlid.models.saved import Model
from dravlid.models.scorer import Scores
from dravlid.text.normal import FOREIGN, KINDS, WORD, kinds
from dravlid.text.unicode import SCRIPTS
from dravlid.text.words import Words

WORD_GRAPH, CONTEXT_GRAPH, TRANSITIONS = "word_graph", "context_graph", "transitions"
_SLICE = 1 << 16  # runs of about this many words are scored at once, which bounds memory
_CALL = 2048  # characters or words in one call, which then works within the processor's cache
_CACHE_BYTES = 64 << 20
_ENTRY_BYTES = 150  # a cache entry's key and overhead
_RULED_OUT = -100  # finite, so that a label is left when `allowed` rules out the rest


def _session(graph: Array) -> Any:
    try:
        import onnxruntime
    except ModuleNotFoundError as error:
        raise DravlidError(
            "a neural model needs ONNX Runtime, on Spark's workers too. On Python 3.14, run: "
            "pip install onnxruntime (only training needs PyTorch and the rest of the 'neural' extra)"
        ) from error
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = options.inter_op_num_threads = 1  # Spark runs a worker on each core
    options.enable_mem_pattern = False  # it would keep a plan for every shape of input
    try:
        return onnxruntime.InferenceSession(graph.tobytes(), options, providers=["CPUExecutionProvider"])
    except Exception as error:  # its errors share no narrower base
        raise DravlidError(f"the model is damaged: {error}") from error


def _by_length(lengths: Array) -> Iterator[tuple[int, Array]]:
    """Groups of the indices that share a length, each small enough for one call."""
    for length in np.unique(lengths).tolist():
        members, size = np.flatnonzero(lengths == length), max(1, _CALL // length)
        for start in range(0, len(members), size):
            yield length, members[start : start + size]


class NeuralScorer:
    def __init__(self, model: Model) -> None:
        size = len(model.manifest["labels"])
        for key in ("alphabet", "context", "network", "limits"):
            require(key in model.manifest, f"its manifest has no '{key}'")
        if TRANSITIONS in model.arrays:
            array_in(model, TRANSITIONS, (size, size))
        self._alphabet = Alphabet(model.manifest["alphabet"])
        self._in_context = model.manifest["context"]
        self._ngrams = model.manifest["network"]["ngrams"]
        self._words = _session(array_in(model, WORD_GRAPH, (None,), np.uint8))
        self._context = _session(model.arrays[CONTEXT_GRAPH]) if CONTEXT_GRAPH in model.arrays else None
        self._transitions = model.arrays.get(TRANSITIONS, np.zeros((size, size), np.float32))
        self._limits = {
            group: np.where(np.isin(model.manifest["labels"], labels), 0, _RULED_OUT).astype(np.float32)
            for group, labels in model.manifest["limits"].items()
        }
        if (foreign := self._limits.get(KINDS[FOREIGN])) is not None:  # for scripts newer than the model
            self._limits = dict.fromkeys(SCRIPTS, foreign) | self._limits
        self._cache: dict[str, bytes] = {}

    def score(self, words: Words, allowed: Array, *, totals: bool = False) -> Scores:
        strings = words.to_arrow()
        sums = np.zeros((len(words.posts) - 1 if totals else 0, padded(len(allowed))), np.float32)
        scores = Scores(np.empty(len(strings), np.int16), np.empty(len(strings), np.float32), sums)
        bounds = stretches(words.posts, context=self._in_context)
        cuts = np.unique(np.searchsorted(bounds, [*range(0, len(strings), _SLICE), len(strings)]))
        for first, last in pairwise(cuts):
            start, end = bounds[first], bounds[last]
            found = self._probabilities(strings[start:end], bounds[first : last + 1] - start, allowed)
            scores.labels[start:end], scores.confidence[start:end] = found.argmax(axis=1), found.max(axis=1)
            if totals:
                rows = np.flatnonzero(np.isin(kinds(strings[start:end]), (WORD, FOREIGN)))
                posts = np.searchsorted(words.posts, start + rows, "right") - 1
                np.add.at(sums[:, : len(allowed)], posts, found[rows])
        return scores

    def _probabilities(self, strings: Any, bounds: Array, allowed: Array) -> Array:
        distinct = strings.dictionary_encode()
        encoded, rows = self._cached(distinct.dictionary.to_pylist()), distinct.indices.to_numpy()
        if self._context is None:
            scores = encoded[rows]
        else:
            scores = np.empty((len(rows), len(allowed)), np.float32)
            for length, members in _by_length(np.diff(bounds)):
                places = bounds[members] + np.arange(length)[:, None]
                scores[places] = self._context.run(None, {"encoded": encoded[rows[places]]})[0]
        require(scores.shape[1] == len(allowed), "its network and its manifest differ in their labels")
        return chain_probabilities(np.where(allowed, scores, -np.inf), self._transitions, bounds)[0]

    def _cached(self, words: list[str]) -> Array:
        """Threads share the cache with no lock: each step on a dict is atomic, and entries never change."""
        found = [self._cache.get(word, b"") for word in words]
        missing = [index for index, entry in enumerate(found) if not entry]
        if missing:
            for index, entry in zip(missing, self._encode([words[i] for i in missing]), strict=True):
                found[index] = entry
                if len(words[index]) <= MAX_TYPED:
                    self._cache[words[index]] = entry
            if len(self._cache) * (len(found[0]) + _ENTRY_BYTES) > _CACHE_BYTES:
                self._cache.clear()
        return np.frombuffer(b"".join(found), np.float32).reshape(len(words), -1)

    def _encode(self, words: list[str]) -> list[bytes]:
        """Each word's scores alone and, for a model with context, its vector."""
        ids = self._alphabet.encode(spell(words))
        strange = np.flatnonzero((ids == UNKNOWN).any(axis=1)).tolist()
        limits = dict(zip(strange, map(self._limits.get, groups([words[i] for i in strange])), strict=True))
        entries = [b""] * len(words)
        for length, members in _by_length((ids != PAD).sum(axis=1)):
            inputs = {"ids": ids[members, :length]}
            if self._ngrams:
                inputs["ngram_ids"] = ngram_ids(inputs["ids"])
            for index, row in zip(members.tolist(), self._words.run(None, inputs)[0], strict=True):
                if (limit := limits.get(index)) is not None:
                    row[: len(limit)] += limit
                entries[index] = row.tobytes()
        return entries
