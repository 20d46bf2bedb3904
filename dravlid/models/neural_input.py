"""What the character-embedding models read. Training and scoring both get it here."""

import re
import unicodedata
from collections import Counter
from collections.abc import Sequence

import numpy as np

from dravlid.kernels.compiled import Array
from dravlid.text.normal import KINDS, LINK, NUMBER, SYMBOL, WORD, kinds, normal_forms
from dravlid.text.scripts import scripts_in

PAD, UNKNOWN = 0, 1
NGRAM_BUCKETS = 1 << 16
_LONGEST_NGRAM = 5
MAX_TYPED = 256  # characters of a word that are looked at
_MAX_READ = 30  # characters of its normal form that reach the network
_STRETCH = 256  # a longer post is read in stretches of this many words

# Marks are capitals, which no normal form has. A model that never saw a hashtag or capital ignores them.
_WORD, _NUMBER, _SYMBOL, _LINK, _HASHTAG, _CAPITAL, _END = "WNSLHCE"
_STARTS = {NUMBER: _NUMBER, SYMBOL: _SYMBOL, LINK: _SYMBOL + _LINK}
_ELONGATION = re.compile(r"([^\W\d])\1{2,}", re.IGNORECASE)


def spell(words: Sequence[str]) -> list[str]:
    """Write each word as the networks see it: marks for its kind, its normal form, and an end mark."""
    # Most stretched letters are single in the plain spelling, so a run is cut to one here and not two.
    typed = [word[:MAX_TYPED] for word in words]
    plain = [_ELONGATION.sub(r"\1", unicodedata.normalize("NFKC", word)) for word in typed]
    spellings = []
    for word, form, kind in zip(plain, normal_forms(plain), kinds(typed).tolist(), strict=True):
        start = _STARTS.get(kind, _WORD)
        if kind == LINK:
            form = "@" if word.startswith("@") else ""  # the letters of an address are in no language
        elif kind != SYMBOL and word.startswith("#"):
            start += _HASHTAG
        elif word[:1].isupper() and not word.isupper():  # ALL CAPS reads as lower case
            start += _CAPITAL
        spellings.append(start + form[:_MAX_READ] + _END)
    return spellings


def groups(words: Sequence[str]) -> list[str]:
    """Each word's kind or, if it is written in an Indic script, the name of that."""
    typed = [word[:MAX_TYPED] for word in words]
    return [
        min(scripts_in(word) - {"Latin"}, default=KINDS[kind])
        if kind == WORD and not word.isascii()
        else KINDS[kind]
        for word, kind in zip(typed, kinds(typed).tolist(), strict=True)
    ]


class Alphabet:
    """Numbers the characters that a model knows, after PAD and UNKNOWN."""

    def __init__(self, characters: str = "") -> None:
        self.characters = characters
        self.size = len(characters) + 2
        self._absent = {ord(mark): None for mark in (_HASHTAG, _CAPITAL) if mark not in characters}
        self._ids = np.full(max(map(ord, characters), default=0) + 2, UNKNOWN, np.int32)
        self._ids[[ord(character) for character in characters]] = np.arange(2, self.size)

    def extended(self, spellings: Sequence[str]) -> Alphabet:
        """Add the characters that occur twice. The others stay unknown, so UNKNOWN is trained too."""
        counts = Counter("".join(spellings))
        new = sorted(c for c, count in counts.items() if count > 1 and c not in self.characters)
        return Alphabet(self.characters + "".join(new))

    def encode(self, spellings: Sequence[str]) -> Array:
        """Return a row of ids for each spelling, padded to the longest."""
        if self._absent:
            spellings = [spelling.translate(self._absent) for spelling in spellings]
        lengths = np.fromiter(map(len, spellings), np.int64, len(spellings))
        points = np.frombuffer("".join(spellings).encode("utf-32-le"), np.uint32)
        ids = np.full((len(lengths), lengths.max()), PAD, np.int32)
        ids[np.arange(ids.shape[1]) < lengths[:, None]] = self._ids.take(points, mode="clip")
        return ids


def ngram_ids(ids: Array) -> Array:
    """Hash the n-grams of each row of character ids. One that reaches into the padding is PAD."""
    hashes, found = np.zeros(ids.shape, np.int64), []
    for extra in range(min(_LONGEST_NGRAM, ids.shape[1])):
        last = ids[:, extra:]
        hashes = (hashes[:, : last.shape[1]] * 1_000_003 + last) % (2**31 - 1)
        found.append(np.where(last == PAD, PAD, hashes % (NGRAM_BUCKETS - 1) + 1))
    return np.concatenate(found, axis=1)


def stretches(posts: Array, *, context: bool) -> Array:
    """Offsets of the runs of words that are labelled together: bounded pieces of posts, or single words."""
    if not context:
        return np.arange(posts[-1] + 1)
    positions = np.arange(posts[-1]) - np.repeat(posts[:-1], np.diff(posts))
    return np.append(np.flatnonzero(positions % _STRETCH == 0), posts[-1])
