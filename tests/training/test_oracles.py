"""The compiled features and the folded scorer, against scikit-learn and fastText."""

import re
import unicodedata

import fasttext
import numpy as np
import pytest
from scipy import sparse
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import normalize
from sklearn.svm import LinearSVC

from dravlid import Tagger
from dravlid.features.matrix import WordFeatures
from dravlid.models.word_scores import word_inputs, word_tables
from dravlid.settings import read_yaml
from dravlid.text.words import Words
from dravlid.training.corpus import Corpus
from dravlid.training.embeddings import embedding_of, fasttext_model, read_embedding
from dravlid.training.fit import fit
from dravlid.training.recipe import FastTextRecipe, LinearRecipe
from tests.training.toy import SMALL_FASTTEXT, sentences

INDIC = [("ಚೆನ್ನಾಗಿದೆ", "kn"), ("ತುಂಬಾ", "kn"), ("അടിപൊളി", "ml"), ("നന്ദി", "ml"), ("बहुत", "hi"), ("2nd", "en")]
CORPUS = Corpus.of([*sentences(60), *[INDIC] * 3])
UNSEEN = ["Padangal", "nananana", "semmaaaa", "x", "zzqq", "100k", "café", "😂"]
UNSEEN += ["படங்கொடு", "ಚೆನ್ನಾಗಿ", "നന്ദിയും", "अच्छा"]
WORDS = [*dict.fromkeys(CORPUS.words), *UNSEEN]
PAPER = read_yaml("conf/paper.yaml")["recipe"]


def normal(word):
    return re.sub(r"(\D)\1\1+", r"\1\1", unicodedata.normalize("NFKD", word).casefold())


def shapes(word):
    alphanumeric = all(unicodedata.category(char)[0] in "LMN" for char in word)
    return [len(normal(word)) / 10, word[0].isupper(), alphanumeric, sum(map(str.isdigit, word)) / 4]


def word_vector(model, word):
    """The mean of the word's rows. In some builds, `get_word_vector` scales this to a length of one."""
    return np.mean([model.get_input_vector(row) for row in model.get_subwords(normal(word))[1]], axis=0)


def marked_ngrams(word):
    marked = f"<{normal(word)}>"
    ngrams = TfidfVectorizer(analyzer="char", ngram_range=(1, 5)).build_analyzer()(marked)
    return ngrams + [marked] * (len(marked) > 5)


@pytest.fixture(scope="module")
def vectors(tmp_path_factory):
    """fastText's own model, and dravlid's reading of its `.bin`."""
    model = fasttext_model([Words.of(CORPUS.words, CORPUS.posts)], FastTextRecipe(**SMALL_FASTTEXT))
    path = tmp_path_factory.mktemp("fasttext") / "model.bin"
    model.save_model(str(path))
    return model, read_embedding(path)


@pytest.mark.parametrize(
    "ours, theirs",
    [
        ({"ngram_range": (2, 5)}, {"analyzer": "char", "ngram_range": (2, 5), "preprocessor": normal}),
        ({"ngram_range": (1, 5), "word_ends": True}, {"analyzer": marked_ngrams}),
    ],
    ids=["paper", "default"],
)
def test_ngram_features_are_those_of_tfidf_vectorizer(ours, theirs):
    found = WordFeatures(shapes=(), **ours).fit(CORPUS.words).transform(WORDS)
    expected = TfidfVectorizer(**theirs).fit(CORPUS.words).transform(WORDS)
    assert found.shape == expected.shape
    # The columns are in another order, which neither of these depends on.
    np.testing.assert_allclose(np.sort(found.toarray()), np.sort(expected.toarray()), atol=1e-6)
    np.testing.assert_allclose((found @ found.T).toarray(), (expected @ expected.T).toarray(), atol=1e-5)


def test_word_vectors_are_fasttexts_own(vectors):
    model, embedding = vectors
    found = WordFeatures(embedding=embedding).fit(CORPUS.words).transform(WORDS).toarray()[:, -8:]
    np.testing.assert_allclose(found, [word_vector(model, word) for word in WORDS], atol=1e-6)
    directions = normalize([model.get_word_vector(normal(word)) for word in WORDS])
    assert directions.any(axis=1).all()
    np.testing.assert_allclose(normalize(found), directions, atol=1e-5)


@pytest.mark.parametrize("lengths", [(1, 1), (1, 4), (3, 8)])
def test_subwords_are_fasttexts_own_in_words_of_any_length_and_script(lengths):
    letters, chance = "abcdж\u0b95\U00011013", np.random.default_rng(0)
    words = [normal("".join(chance.choice(list(letters), size))) for size in range(1, 49)]
    recipe = FastTextRecipe(**SMALL_FASTTEXT | {"lengths": lengths, "buckets": 997})
    model = fasttext_model([Words.of(CORPUS.words, CORPUS.posts)], recipe)
    found = WordFeatures(embedding=embedding_of(model)).fit(words).transform(words).toarray()[:, -8:]
    np.testing.assert_allclose(found, [word_vector(model, word) for word in words], atol=1e-6)


def test_a_users_vectors_are_found_for_words_that_they_hold_composed(tmp_path):
    words = ["ಕೊಡು", "போதும்", "കൊള്ളാം", "অবহেলায়", "படம்"]
    assert [normal(word) for word in words] != words
    (tmp_path / "text").write_text(f"{' '.join(words)}\n" * 50, "utf-8")
    model = fasttext.train_unsupervised(str(tmp_path / "text"), dim=8, bucket=500, thread=1, verbose=0)
    model.save_model(str(tmp_path / "model.bin"))
    found = WordFeatures(embedding=read_embedding(tmp_path / "model.bin")).fit(words).transform(words)
    np.testing.assert_allclose(
        found.toarray()[:, -8:],
        [model.get_input_matrix()[model.get_subwords(word)[1]].mean(axis=0) for word in words],
        atol=1e-5,
    )


@pytest.mark.parametrize("two_labels", [False, True])
def test_folded_scores_are_those_of_linear_svc(vectors, two_labels):
    model, embedding = vectors
    gold = [label if label == "en" or not two_labels else "tm" for label in CORPUS.labels]
    tfidf = TfidfVectorizer(analyzer="char", ngram_range=(2, 5), preprocessor=normal).fit(CORPUS.words)

    def dense(words):
        return np.array([[*shapes(word), *word_vector(model, word)] for word in words])

    # Training centres and scales the dense columns, by their values over the distinct words.
    distinct = dense(set(CORPUS.words))
    centre, scale = distinct.mean(axis=0), np.full(12, 0.5)
    centre[:4] *= centre[:4] > 0.1
    scale[4:] /= np.sqrt(distinct[:, 4:].var(axis=0).sum()) + 1e-6

    def features(words):
        return sparse.hstack([tfidf.transform(words), (dense(words) - centre) * scale], "csr")

    svm = LinearSVC(tol=1e-7, max_iter=100_000, intercept_scaling=0.5, dual=True, random_state=0)
    expected = svm.fit(features(CORPUS.words), gold).decision_function(features(WORDS))
    expected = np.c_[-expected, expected] if two_labels else expected

    corpus, recipe = Corpus(CORPUS.words, gold, CORPUS.posts, CORPUS.lines), PAPER | {"tolerance": 1e-6}
    ours = fit(corpus, LinearRecipe(**recipe | {"max_iterations": 100_000}), embedding=embedding)
    labels = ours.manifest["labels"]
    inputs, _ = word_inputs(word_tables(ours.arrays, labels, ours.manifest["lexicon_columns"]), WORDS)
    assert labels == list(svm.classes_)
    np.testing.assert_allclose(inputs[:, : len(labels)], expected, atol=1e-4)
    assert Tagger(ours).tag_words([WORDS]) == [list(svm.predict(features(WORDS)))]


def test_the_features_work_in_a_scikit_learn_pipeline():
    pipeline = make_pipeline(WordFeatures(word_ends=True), LinearSVC()).fit(CORPUS.words, CORPUS.labels)
    assert list(pipeline.predict(["zorikku", "zorness"])) == ["tm", "en"]
