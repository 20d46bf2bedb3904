"""The background must not carry a scored file's own labels into its score.

Here labels are coin tosses on invented words, so only a leak can score well above a half.
"""

import json
import random

import numpy as np
import pytest

import dravlid
from dravlid.features.lexicon import EXACT, Lexicon, view_keys
from dravlid.models.saved import read_model
from dravlid.training import background, fit
from dravlid.training.background import FROM, Background, Fingerprint, load_background
from dravlid.training.corpus import Corpus
from dravlid.training.evaluation import predict
from dravlid.training.memory import label_shares
from dravlid.training.readers import read_labelled
from tests.training.toy import invented, succeeds, write_csv

LABELS, CHANCE = ["hi", "ta"], 0.6


def tossed(seed, count):
    rng = random.Random(seed)
    return [[(invented(rng, 4), rng.choice(LABELS)) for _ in range(7)] + [("*", "sym")] for _ in range(count)]


def accuracy_on_words(accuracy):
    return (8 * accuracy - 1) / 7  # the `*` of each sentence is always right


MINE, SCORED = tossed(0, 400), tossed(1, 100)
# This corpus labels some of my words in other sentences. That is fair, and teaches a model to trust it.
CORPORA = {"fair": Corpus.of([pair] for pairs in MINE for pair in pairs[:3]), "scored": Corpus.of(SCORED)}


@pytest.fixture(scope="module", autouse=True)
def planted():
    parts = []
    for name, corpus in CORPORA.items():
        labels = np.array([label == "ta" for label in corpus.labels], int)
        shares = label_shares("elsewhere", view_keys(corpus.words), labels, 1, LABELS, [EXACT])
        parts.append(shares.renamed([column + FROM + name for column in shares.columns]))
    prints = {name: Fingerprint.of(corpus) for name, corpus in CORPORA.items()}
    known = Background(load_background().embedding, Lexicon.join(parts), prints, [])
    with pytest.MonkeyPatch.context() as patch:
        for module in background, fit:
            patch.setattr(module, "load_background", lambda: known)
        yield known


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("leaks")
    write_csv(folder / "scored.csv", SCORED)
    succeeds("train", "--train", write_csv(folder / "mine.csv", MINE), "--output", folder / "model")
    return folder


def test_without_the_guard_the_planted_labels_would_leak(folder):
    gold = CORPORA["scored"]
    found = predict(dravlid.load(folder / "model"), gold)
    assert accuracy_on_words(np.mean(np.array(found) == gold.labels)) > 0.75


def test_a_gold_file_is_scored_without_its_own_labels(folder):
    ran = succeeds("evaluate", "--model", folder / "model", "--gold", folder / "scored.csv", "--json")
    assert accuracy_on_words(json.loads(ran.out)["accuracy"]) < CHANCE
    assert "without the background's labels from scored" in ran.err


def test_cross_validation_leaves_out_the_corpus_of_any_fold(folder):
    gold = write_csv(folder / "both.csv", [*MINE[:100], *SCORED[:1]])
    drawn_on, real = [], fit.fit_linear
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(fit, "fit_linear", lambda *args: drawn_on.append(args[2].lexicon) or real(*args))
        succeeds("evaluate", "--gold", gold, "--folds", "2")
    held = view_keys([word for word, _ in SCORED[0][:-1]])[:, EXACT]
    assert [(len(found.keys) > 0, np.isin(held, found.keys).any()) for found in drawn_on] == [
        (True, False)
    ] * 2


@pytest.mark.parametrize("adapting", [False, True])
def test_a_validation_file_is_scored_without_its_own_labels(folder, tmp_path, adapting):
    flags = ["--validation", folder / "scored.csv", *["--base", folder / "model"] * adapting]
    succeeds("train", "--train", folder / "mine.csv", "--output", tmp_path, *flags)
    assert accuracy_on_words(read_model(tmp_path).manifest["scores"]["validation"]["accuracy"]) < CHANCE


def test_a_training_file_draws_on_other_corpora_only(folder, tmp_path):
    said = succeeds("train", "--train", folder / "scored.csv", "--output", tmp_path).out
    assert "share text with yours: scored" in said
    assert read_model(tmp_path).manifest["background"]["labelled"] == ["fair"]


def test_a_run_says_when_the_model_drew_on_its_labels(folder):
    flags = ["--model", folder / "model", "--input", folder / "scored.csv", "--output", folder / "run.csv"]
    assert "shares text with scored" in succeeds("predict", *flags).err


@pytest.mark.parametrize(
    "disguised",
    [
        MINE + SCORED[:1],
        [[(word.upper(), "x") for word, _ in pairs] for pairs in SCORED[:3]],
        [pairs[::-1] for pairs in SCORED],
        [[pair] for pairs in SCORED[:10] for pair in pairs],
    ],
    ids=["one sentence", "other case and labels", "reordered", "word list"],
)
def test_a_corpus_is_recognised_in_disguise(planted, disguised):
    assert planted.overlapping([Corpus.of(disguised)]) == ["scored"]


@pytest.mark.parametrize(
    "name, corpus",
    [("coli-2024/tulu_train.csv", "coli-tulu"), ("kanglish-2022/Train_Kanglish.csv", "kanglish")],
)
def test_the_shipped_background_knows_part_of_a_public_corpus(corpora, name, corpus):
    assert corpus in load_background().overlapping([read_labelled(corpora / name).take(range(200, 400))])
