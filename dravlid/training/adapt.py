"""Adapt a linear model to corrections. Its weights stay as they are, so what it knew is kept.

Each corrected word gets the least push towards its label that makes the model follow the correction.
"""

import numpy as np

from dravlid.compiled import Array
from dravlid.features.lexicon import EXACT, LEVELS, Lexicon, view_keys
from dravlid.models.saved import Model
from dravlid.models.word_scores import CORRECTED, MAX_BOOST
from dravlid.simd import padded
from dravlid.tagger import Tagger
from dravlid.training.corpus import Corpus

_PUSHES = (0, 2, 4, 6, 8, 11, 14, 18, 22, 27, 36, 48, 63)  # in logits
_SURE_ALONE = 0.9999  # a word corrected with no sentence must keep its label in nearly any post


def adapt(base: Model, corpus: Corpus) -> Model:
    labels = base.manifest["labels"]
    gold = np.array([labels.index(label) for label in corpus.labels])
    keys, word_ids = np.unique(view_keys(corpus.words)[:, EXACT], return_inverse=True)
    votes = np.zeros((len(keys), len(labels)))
    np.add.at(votes, (word_ids, gold), 1 + np.linspace(0, 1e-6, len(gold)))  # a tie goes to the later row
    chosen, alone = votes.argmax(axis=1), np.diff(corpus.posts)[corpus.post_of_word] == 1
    alone &= not corpus.has_sentences
    base = _with_room(base, keys)

    fewest, best = np.full(len(keys), np.inf), np.zeros(len(keys))
    for push in _PUSHES:
        trial = np.where(fewest > 0, push, best)
        tagged = Tagger(_pushed(base, keys, chosen, trial)).tag_word_column(corpus.words, corpus.posts)
        wrong = np.array(tagged["lid_label"].to_pylist(), object) != np.array(corpus.labels, object)
        unsure = alone & (tagged["lid_confidence"].to_numpy() < _SURE_ALONE)
        errors = np.bincount(word_ids, wrong | unsure)
        best[errors < fewest] = trial[errors < fewest]
        fewest = np.minimum(fewest, errors)
    return _pushed(base, keys, chosen, best)


def _with_room(model: Model, keys: Array) -> Model:
    """The model with a block of columns for corrections, less any earlier ones for these words."""
    labels, lexicon = model.manifest["labels"], Lexicon.in_model(model)
    if (first := lexicon.find(CORRECTED + labels[0])) >= 0:
        kept = (lexicon.facts >> 6 < first) | ~np.isin(lexicon.keys, keys)
        return Lexicon(lexicon.columns, lexicon.keys[kept], lexicon.facts[kept]).into(model)
    block = [*labels, *(f" {lane}" for lane in range(len(labels), padded(len(labels))))]
    hidden = model.arrays["word_hidden"]
    hidden = np.insert(hidden, [len(hidden) - 1] * len(block), 0, axis=0)
    lexicon = lexicon._replace(columns=[*lexicon.columns, *(CORRECTED + name for name in block)])
    return lexicon.into(Model(model.manifest, model.arrays | {"word_hidden": hidden}))


def _pushed(model: Model, keys: Array, chosen: Array, pushes: Array) -> Model:
    lexicon, kept = Lexicon.in_model(model), pushes > 0
    columns = lexicon.find(CORRECTED + model.manifest["labels"][0]) + chosen[kept]
    facts = columns << 6 | np.rint(pushes[kept] / MAX_BOOST * LEVELS).astype(int)
    places = np.searchsorted(lexicon.keys, keys[kept])
    keys, facts = np.insert(lexicon.keys, places, keys[kept]), np.insert(lexicon.facts, places, facts)
    return Lexicon(lexicon.columns, keys, facts).into(model)
