"""Made-up posts in the languages that a linear model knows, from the model alone.

They stand in for its corpora while it learns a new language. Many words that its n-grams spell are real
ones, and its lexicon says about how often those were seen with each label.
"""

from collections import Counter
from collections.abc import Sequence

import numpy as np
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.naive_bayes import MultinomialNB

from dravlid.errors import DravlidError
from dravlid.features.lexicon import EXACT, LEVELS, Lexicon, view_keys
from dravlid.features.subwords import word_keys
from dravlid.kernels.compiled import Array
from dravlid.languages import name_of
from dravlid.models.post_language import IS_ENGLISH, IS_INDIAN, IS_OTHER, NO_LANGUAGE, language_ranks
from dravlid.models.saved import Model
from dravlid.models.word_scores import word_inputs, word_tables
from dravlid.tagger import Tagger
from dravlid.text.normal import normal_forms
from dravlid.training.corpus import Corpus
from dravlid.training.likely_words import likely_words

_UNSEEN = 0.25  # the share of a post's words that the model has not seen
_MOST_SIGHTINGS = 30  # the lexicon cannot tell larger counts apart
_ZIPF = 50_000  # the commonest word is seen about this often, and the nth 1/n as often
_NEUTRAL = (0.05, 0.25, 0.5)  # a post's share of English words and names
_ENGLISH_WEIGHT = 0.4  # of English posts, beside all the others in a script
_ALIKE = 0.95  # an `other` word that is this likely to be in the new language is left out
_POST_WORDS = 8  # on average
_FEWEST_WORDS = 50  # of a label in a script, for it to get posts


def made_up_posts(model: Model, like: Sequence[str], size: int) -> tuple[Corpus, Array]:
    """About `size` words in the scripts of `like`, and weights that give each language its usual share."""
    pool, labels = _Pool(model, Counter(normal_forms(like))), model.manifest["labels"]
    ranks, random = language_ranks(labels, model.manifest["languages"]), pool.random
    neutral = np.isin(ranks, (NO_LANGUAGE, IS_ENGLISH))
    kinds, mistaken = [], []
    for lane in np.flatnonzero(ranks >= IS_OTHER):
        for script in (pool.is_roman, ~pool.is_roman):
            taken_for = pool.in_like[script & (pool.guesses == labels[lane])].sum()
            if pool.has_label[script, lane].sum() >= _FEWEST_WORDS:
                kinds.append((lane, script))
                mistaken.append(taken_for + 1)
            elif ranks[lane] == IS_INDIAN and 2 * taken_for > len(like):
                raise DravlidError(
                    f"the base takes these words for {name_of(labels[lane])}, and knows too few of its words "
                    "in their script to tell the two apart. Try --base bundled"
                )
    if not kinds:
        raise DravlidError("the base knows too few words to learn a language beside them. Train a new model")
    # Half the words go to the languages that the model takes the new one for.
    sizes = size * (1 / len(kinds) + np.array(mistaken) / sum(mistaken)) / 2
    tables = word_tables(model.arrays, labels, model.manifest["lexicon_columns"])
    posts, weights = [], []
    for (lane, script), count in zip(kinds, sizes, strict=True):
        lengths = random.geometric(1 / _POST_WORDS, 1 + int(count / _POST_WORDS))
        words = pool.draw(np.arange(len(labels)) == lane, script, int(lengths.sum()))
        group = np.bincount(word_inputs(tables, words[:50].tolist())[1]).argmax()
        if pool.has_label[pool.is_roman | script][:, neutral].any():
            mixed_in = random.random(len(words)) < np.repeat(random.choice(_NEUTRAL, len(lengths)), lengths)
            words[mixed_in] = pool.draw(neutral, pool.is_roman | script, int(mixed_in.sum()))
        posts += [
            [(word, labels[lane]) for word in post] for post in np.split(words, np.cumsum(lengths)[:-1])
        ]
        rival = model.arrays["rivals"][group, lane]  # 1 / the language's share of the words in this script
        share = 1 / rival if rival else _ENGLISH_WEIGHT
        weights += [share / (1 - np.mean(_NEUTRAL)) / len(words)] * len(words)
    return Corpus.of(posts), np.array(weights)


class _Pool:
    """Likely words, and those of the new language's words that the model has seen in an old one."""

    def __init__(self, model: Model, like: Counter[str]) -> None:
        self.random = np.random.default_rng(0)
        words = sorted({*likely_words(model, like, self.random), *like})
        self.words, self.in_like = np.array(words, object), np.array([like[word] for word in words])
        self.is_roman = np.array([word.isascii() for word in words])
        self.guesses = np.array(Tagger(model).tag_word_column(words)["lid_label"].to_pylist(), object)
        self._seen = _sightings(model, words)
        is_unseen = ~self._seen.any(axis=1) & (self.in_like == 0)
        self._unseen = is_unseen[:, None] & np.column_stack(
            [self.guesses == label for label in model.manifest["labels"]]
        )
        if "other" in (labels := model.manifest["labels"]):
            self._forget_alike(labels.index("other"), list(like))
        self.has_label = (self._seen > 0) | self._unseen

    def _forget_alike(self, other: int, like: list[str]) -> None:
        """The model may have learned the new language as `other`, beside others that must stay so."""
        rows = np.flatnonzero((self._seen[:, other] > 0) | self._unseen[:, other])
        if not len(rows):
            return
        ngrams = CountVectorizer(analyzer="char_wb", ngram_range=(1, 3))
        counts, is_new = (
            ngrams.fit_transform([*like, *self.words[rows]]),
            np.arange(len(like) + len(rows)) < len(like),
        )
        bayes = MultinomialNB(alpha=0.1, fit_prior=False).fit(counts, is_new)
        alike = rows[bayes.predict_proba(counts[~is_new])[:, 1] > _ALIKE]
        self._seen[alike, other], self._unseen[alike, other] = 0, False

    def draw(self, lanes: Array, allowed: Array, count: int) -> Array:
        seen, unseen = (table[:, lanes].sum(axis=1) * allowed for table in (self._seen, self._unseen))
        chances = (1 - _UNSEEN) * seen / max(seen.sum(), 1) + _UNSEEN * unseen / max(unseen.sum(), 1)
        return np.asarray(self.random.choice(self.words, count, p=chances / chances.sum()))


def _sightings(model: Model, words: Sequence[str]) -> Array:
    """About how often the model saw each word with each label."""
    labels, keys = model.manifest["labels"], view_keys(words)[:, EXACT]
    seen = Lexicon.in_model(model).select([f"seen:exact:{label}" for label in labels])
    distinct, rows = np.unique(keys, return_inverse=True)
    found, shares = np.isin(seen.keys, distinct), np.zeros((len(distinct), len(labels)))
    facts = seen.facts[found]
    shares[np.searchsorted(distinct, seen.keys[found]), facts >> 6] = ((facts & LEVELS) / LEVELS) ** 2
    # The shares of a word that was seen n times add up to n / (n + 1/2).
    total = shares[rows].sum(axis=1)
    times = np.minimum(0.5 * total / np.maximum(1 - total, 1e-6), _MOST_SIGHTINGS)
    # FastText lists its words from the commonest down. Counting from 10 keeps the first few in bounds.
    ranks = {key: rank for rank, key in enumerate(model.arrays["subword_keys"].tolist(), 10)}
    rank = np.array([ranks.get(key, np.inf) for key in word_keys(words).tolist()])
    times *= 1 + _ZIPF / _MOST_SIGHTINGS / rank
    return np.asarray(shares[rows] * times[:, None])
