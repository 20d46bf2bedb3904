"""Knowledge from public data that ships with the package, as hashed keys and FastText vectors.

Part of it comes from labelled corpora. A corpus that shares text with a user's file is left out,
so that the file's own labels never reach its score.
"""

from collections.abc import Iterable, Sequence
from functools import cache
from typing import NamedTuple

import numpy as np

from dravlid.features.lexicon import EXACT, Lexicon, view_keys
from dravlid.features.subwords import Embedding
from dravlid.kernels.compiled import Array
from dravlid.models.saved import BUNDLED, Model, read_model
from dravlid.text.normal import WORD, kinds
from dravlid.training.corpus import Corpus

BACKGROUND = BUNDLED.with_name("background")
FROM = "@"  # a column `name@corpus` holds what one labelled corpus says
_RUN = 6  # words in a row that two files must share
_SHARED_WORDS, _SHARED_WORDS_OF_LIST = 0.9, 0.5


class Fingerprint(NamedTuple):
    """Hashes of a corpus's distinct words, and of its runs of words."""

    words: Array
    runs: Array

    @classmethod
    def of(cls, corpus: Corpus) -> Fingerprint:
        is_word = kinds(corpus.words) == WORD
        keys, post = view_keys(corpus.words)[is_word, EXACT], corpus.post_of_word[is_word]
        count = max(len(keys) - _RUN + 1, 0)
        runs = np.zeros(count, np.uint32)
        for step in range(_RUN):
            runs = runs * np.uint32(0x9E3779B1) + keys[step : step + count]
        # The second and third words must differ from the first: "ha ha ha" is in every corpus.
        varied = (keys[:count] != keys[1 : count + 1]) & (keys[:count] != keys[2 : count + 2])
        return cls(np.unique(keys), np.unique(runs[varied & (post[:count] == post[_RUN - 1 :][:count])]))

    def overlaps(self, source: Fingerprint) -> bool:
        """Runs find shared sentences. Words find a corpus that was shuffled or made into a list."""
        by_chance = len(self.runs) * len(source.runs) / 2**32
        if np.isin(self.runs, source.runs).sum() > by_chance + 4 * by_chance**0.5:
            return True
        enough = _SHARED_WORDS if len(self.runs) and len(source.runs) else _SHARED_WORDS_OF_LIST
        return bool(np.isin(self.words, source.words).sum() >= enough * max(len(self.words), 1))


class Background(NamedTuple):
    embedding: Embedding
    lexicon: Lexicon
    corpora: dict[str, Fingerprint]
    sources: list[str]  # those with no word labels

    @classmethod
    def of(cls, stored: Model) -> Background:
        manifest, arrays = stored.manifest, stored.arrays
        return cls(
            Embedding(arrays["word_keys"], arrays["vectors"] * arrays["scale"], *manifest["subword_lengths"]),
            Lexicon(manifest["columns"], arrays["keys"], arrays["facts"]),
            {
                name: Fingerprint(arrays[f"words:{name}"], arrays[f"runs:{name}"])
                for name in manifest["corpora"]
            },
            manifest["sources"],
        )

    def overlapping(self, files: Iterable[Corpus]) -> list[str]:
        prints = [Fingerprint.of(corpus) for corpus in files]
        return [
            name for name, source in self.corpora.items() if any(mine.overlaps(source) for mine in prints)
        ]

    def evidence(self, corpora: Sequence[str]) -> Lexicon:
        """The lexicon, with the labels of these corpora pooled, and none from the others."""
        parts = [name.partition(FROM) for name in self.lexicon.columns]
        return self.lexicon.renamed([name if corpus in ("", *corpora) else None for name, _, corpus in parts])


@cache
def load_background() -> Background:
    return Background.of(read_model(BACKGROUND))


def without_leaks(model: Model, gold: Corpus) -> tuple[Model, list[str]]:
    """The model less what it drew from labelled corpora that share text with `gold`, and their names."""
    used = model.manifest.get("background", {}).get("labelled", [])
    if not used or not (leaking := [name for name in load_background().overlapping([gold]) if name in used]):
        return model, []
    background, lexicon = load_background(), Lexicon.in_model(model)
    pooled = {name.partition(FROM)[0] for name in background.lexicon.columns if FROM in name}
    safe = background.evidence([name for name in used if name not in leaking]).select(sorted(pooled))
    rest = lexicon.select([name for name in lexicon.columns if name not in pooled])
    return Lexicon.join([rest, safe]).select(lexicon.columns).into(model), leaking
