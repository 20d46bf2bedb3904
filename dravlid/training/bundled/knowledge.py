"""Build the background."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from pathlib import Path

import numpy as np

from dravlid.features.lexicon import (
    ENDING,
    ENGLISH,
    ENGLISH_WITH_ENDING,
    EXACT,
    LOOSE,
    SKELETON,
    STEM,
    VIEWS,
    Lexicon,
    view_keys,
)
from dravlid.models.saved import Model
from dravlid.text.normal import normal_forms
from dravlid.text.words import Words
from dravlid.training.background import FROM, Fingerprint
from dravlid.training.bundled.lessons import first_choices, plain
from dravlid.training.bundled.plan import LABELS
from dravlid.training.bundled.public import DAKSHINA, frequencies, read_gazetteers, read_spellings, zipf
from dravlid.training.corpus import Corpus
from dravlid.training.embeddings import train_embedding
from dravlid.training.memory import label_shares
from dravlid.training.recipe import FastTextRecipe
from dravlid.training.svm import as_bytes

SOURCES = ["wordfreq", "gazetteers", "dakshina", "comments"]
COMMENTS = "comments:"  # starts the name of each column that counts words in comments
ELSEWHERE = "elsewhere"  # and this, of each that holds the labels of a corpus
_FASTTEXT = FastTextRecipe(min_count=5, lengths=(3, 5), epochs=10)
_STEMS_ELSEWHERE = [f"{ELSEWHERE}:exact:{label}" for label in ("en", "name", "location")]
_RAREST_ENGLISH = 1.5  # Zipf


def build_background(
    data: Path,
    comments: Corpus,
    wikipedia: Sequence[Corpus],
    gold: Mapping[str, Corpus],
    labelled: Mapping[str, Corpus],
) -> Model:
    """`gold` has each corpus whole, to know it by. `labelled` has what may be learned from it."""
    words = plain(comments)
    parts = [*_english(set(words.words)), *_lists(data), *_counts(words), _capitals(comments)]
    for name, corpus in labelled.items():
        choices = first_choices(corpus.labels)
        rows = [row for row, label in enumerate(choices) if label in LABELS]
        labels = np.array([LABELS.index(choices[row]) for row in rows])
        shares = label_shares(ELSEWHERE, view_keys(corpus.words)[rows], labels, 1, LABELS, (EXACT, LOOSE))
        parts.append(shares.renamed([f"{column}{FROM}{name}" for column in shares.columns]))
    lexicon = Lexicon.join(parts)
    stems = [STEM + name for name in (ENGLISH, "person:exact", "place:exact", *_STEMS_ELSEWHERE)]
    stems += [
        STEM + name for name in lexicon.columns if name.startswith((COMMENTS + "exact", COMMENTS + "cap"))
    ]
    texts = [Words.of(corpus.words, corpus.posts) for corpus in (words, *map(plain, wikipedia))]
    embedding = train_embedding(texts, (), _FASTTEXT)
    vectors, scale = as_bytes(embedding.matrix)
    arrays = {"keys": lexicon.keys, "facts": lexicon.facts, "word_keys": embedding.word_keys}
    for name, corpus in gold.items():
        arrays[f"words:{name}"], arrays[f"runs:{name}"] = Fingerprint.of(corpus)
    manifest = {
        "columns": [*lexicon.columns, *stems, ENGLISH_WITH_ENDING],
        "subword_lengths": [embedding.shortest, embedding.longest],
        "corpora": list(gold),
        "sources": SOURCES,
    }
    return Model(manifest, arrays | {"vectors": vectors, "scale": scale})


def _column(name: str, values: Mapping[str, float], view: int) -> Lexicon:
    return Lexicon.of(name, view_keys(list(values))[:, view], np.array(list(values.values())))


def _columns(name: str, values: Mapping[str, float]) -> list[Lexicon]:
    return [_column(f"{name}:{VIEWS[view]}", values, view) for view in (EXACT, LOOSE, SKELETON)]


def _english(vocabulary: set[str]) -> list[Lexicon]:
    """Frequencies, and the endings that Indian languages put on English words."""
    english = {form: value for form in frequencies("en") if (value := zipf(form)) >= _RAREST_ENGLISH}
    endings = Counter(
        form[cut:]
        for form in vocabulary - english.keys()
        for cut in range(4, len(form))
        if english.get(form[:cut], 0) >= 3.5
    )
    return [
        _column(ENGLISH, {form: value / 7 for form, value in english.items()}, EXACT),
        _column("english:loose", {form: value / 7 for form, value in english.items() if value >= 2.5}, LOOSE),
        _column(
            "english:skeleton", {form: value / 7 for form, value in english.items() if value >= 3.5}, SKELETON
        ),
        _column(
            "ending",
            {end: np.log(count) / np.log(200) for end, count in endings.items() if count > 2},
            ENDING,
        ),
    ]


def _lists(data: Path) -> list[Lexicon]:
    named = [
        part
        for name, words in read_gazetteers(data).items()
        for part in _columns(name, dict.fromkeys(words, 1))
    ]
    spelled = {language: dict.fromkeys(read_spellings(data, language)["roman"], 1.0) for language in DAKSHINA}
    return [*named, *(_column(f"dakshina:{language}", words, LOOSE) for language, words in spelled.items())]


def _counts(comments: Corpus) -> list[Lexicon]:
    counts: dict[str, Counter[str]] = defaultdict(Counter)
    for form, language in zip(comments.words, comments.labels, strict=True):
        if form.isascii():
            counts[language][form] += 1
    parts = []
    for language, counted in sorted(counts.items()):
        for view in (EXACT, LOOSE):
            keys, rows = np.unique(view_keys(list(counted))[:, view], return_inverse=True)
            times = np.bincount(rows, list(counted.values()))
            parts.append(Lexicon.of(f"{COMMENTS}{VIEWS[view]}:{language}", keys, np.log1p(times) / 6))
    return parts


def _capitals(comments: Corpus) -> Lexicon:
    """How often a word has a capital after a word that has none, as names do."""
    seen: Counter[str] = Counter()
    capitals: Counter[str] = Counter()
    forms, starts = normal_forms(comments.words), set(comments.posts)
    for row, word in enumerate(comments.words):
        if row not in starts and comments.words[row - 1].islower():
            seen[forms[row]] += 1
            capitals[forms[row]] += word[0].isupper()
    rates = {form: count / (seen[form] + 1) for form, count in capitals.items()}
    return _column(f"{COMMENTS}capitals", rates, EXACT)
