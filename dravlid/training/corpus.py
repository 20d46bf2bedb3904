"""Labelled words in memory."""

import hashlib
import json
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np

from dravlid.kernels.compiled import Array
from dravlid.training.labels import renamed


@dataclass(frozen=True)
class Corpus:
    """Sentence `p` is `words[posts[p]:posts[p + 1]]`. In a word list, each word is a sentence."""

    words: list[str]
    labels: list[str]
    posts: Array
    lines: list[int]  # where each word stands in its file

    @classmethod
    def of(cls, sentences: Iterable[Sequence[tuple[str, str]]]) -> Corpus:
        """From sentences of (word, label)."""
        kept = [sentence for sentence in sentences if sentence]
        pairs = [pair for sentence in kept for pair in sentence]
        posts = np.cumsum([0, *map(len, kept)], dtype=np.int32)
        return cls([word for word, _ in pairs], [label for _, label in pairs], posts, [0] * len(pairs))

    @property
    def size(self) -> int:
        """The number of sentences."""
        return len(self.posts) - 1

    @property
    def has_sentences(self) -> bool:
        return self.size < len(self.words)

    @property
    def post_of_word(self) -> Array:
        return np.repeat(np.arange(self.size), np.diff(self.posts))

    def summary(self) -> dict[str, int | str]:
        """For a manifest. The checksum is of the content, so it is the same in any file format."""
        digest = hashlib.sha256(json.dumps([self.words, self.labels, self.posts.tolist()]).encode())
        return {"words": len(self.words), "sentences": self.size, "sha256": digest.hexdigest()}

    def sentences(self) -> list[list[tuple[str, str]]]:
        pairs = list(zip(self.words, self.labels, strict=True))
        return [pairs[start:end] for start, end in pairwise(self.posts)]

    def take(self, post_indices: Iterable[int]) -> Corpus:
        spans = [range(self.posts[post], self.posts[post + 1]) for post in post_indices]
        rows = [row for span in spans for row in span]
        return Corpus(
            [self.words[row] for row in rows],
            [self.labels[row] for row in rows],
            np.cumsum([0, *map(len, spans)], dtype=np.int32),
            [self.lines[row] for row in rows],
        )

    def relabelled(self, label_map: Mapping[str, str]) -> Corpus:
        return replace(self, labels=renamed(self.labels, label_map))
