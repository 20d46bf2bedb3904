"""A small made-up corpus, and a quickly trained model of each shipped recipe."""

import random
from functools import cache

import pytest

from dravlid.settings import read_yaml
from dravlid.training.corpus import Corpus
from dravlid.training.neural.recipe import NeuralRecipe

pytest.importorskip("onnxruntime", reason="needs the neural extra")
pytest.importorskip("torch", reason="needs the neural extra")

VOCABULARY = {
    "hi": "bahut accha kya nahi mujhe tumhara yaar kaise ghar jaana khana dekho pyaar zindagi नमस्ते",
    "en": "movie weekend really watching friends great night with the song amazing birthday please",
    "other": "! ? ... 2024 17 😂 :)",
}
QUICK = {"embedding_size": 16, "hidden_size": 16, "learning_rate": 0.02, "batch_words": 64, "max_epochs": 2}


def make_corpus(posts, seed):
    """Each post has one language, and `to` takes the language of its post."""
    rng, sentences = random.Random(seed), []
    for _ in range(posts):
        language = rng.choice(["hi", "en"])
        sentence = [
            (word, language) for word in rng.choices(VOCABULARY[language].split(), k=rng.randint(2, 7))
        ]
        sentence.insert(1, ("to", language))
        sentences.append([*sentence, (rng.choice(VOCABULARY["other"].split()), "other")])
    return Corpus.of(sentences)


@pytest.fixture(scope="session")
def training():
    return make_corpus(150, seed=1)


@pytest.fixture(scope="session")
def unseen():
    return make_corpus(40, seed=2)


@pytest.fixture(scope="session")
def recipe_of():
    def recipe(name, **changes):
        return NeuralRecipe(**read_yaml(f"conf/{name}.yaml")["recipe"] | QUICK | changes)

    return recipe


@pytest.fixture(scope="session")
def fit():
    """Training, with fewer steps than real words need."""
    from dravlid.training import fit
    from dravlid.training.neural import fit as neural

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(neural, "_LEAST_STEPS", 12)
        patch.setattr(neural, "_LAST_EPOCHS", 1)
        yield fit.fit


@pytest.fixture(scope="session")
def trained(fit, recipe_of, training):
    return cache(lambda name, **changes: fit(training, recipe_of(name, **changes)))


@pytest.fixture(params=["char-cnn", "char-bilstm", "char-bilstm-crf"])
def name(request):
    return request.param


@pytest.fixture
def model(trained, name):
    return trained(name)
