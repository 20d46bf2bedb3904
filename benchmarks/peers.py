"""What dravlid is compared with, written as a user of each library would write it."""

import tempfile
from functools import cache
from pathlib import Path

import fasttext
import numpy as np
from scipy import sparse
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.svm import LinearSVC

from dravlid.training.readers import read_labelled

_FOLDER = tempfile.TemporaryDirectory()
_load_fasttext = cache(fasttext.load_model)


class PlainRecipe:
    """The paper's recipe in plain scikit-learn. fastText cannot be pickled, so this keeps its path."""

    def __init__(self, corpus):
        text, self.vectors = Path(_FOLDER.name, "text"), str(Path(_FOLDER.name, f"{id(self)}.bin"))
        text.write_text(" ".join(corpus.words).lower(), encoding="utf-8")
        fasttext.train_unsupervised(str(text), bucket=100_000, minCount=1, thread=1, verbose=0).save_model(
            self.vectors
        )
        self.tfidf = TfidfVectorizer(analyzer="char", ngram_range=(2, 5)).fit(corpus.words)
        self.svm = LinearSVC(dual=False).fit(self.features(corpus.words), corpus.labels)

    def features(self, words):
        model = _load_fasttext(self.vectors)
        shapes = [
            [len(word) / 10, word[:1].isupper(), word.isalnum(), sum(map(str.isdigit, word))]
            for word in words
        ]
        vectors = np.array([model.get_word_vector(word.lower()) for word in words])
        return sparse.hstack([self.tfidf.transform(words), np.array(shapes), vectors], "csr")

    def predict(self, words):
        return self.svm.predict(self.features(list(words)))


def plain_recipe(labelled_file):
    return PlainRecipe(read_labelled(labelled_file))


def supervised_fasttext(corpus):
    """A function from words to labels, which calls the model once for each word."""
    text = Path(_FOLDER.name, "labelled")
    pairs = list(zip(corpus.labels, corpus.words, strict=True))
    lines = [
        f"__label__{pairs[row][0]} {pairs[row][1].lower()}\n"
        for row in np.random.default_rng(0).permutation(len(pairs))
    ]
    text.write_text("".join(lines), encoding="utf-8")
    model = fasttext.train_supervised(
        str(text), minn=1, maxn=5, epoch=10, lr=0.5, bucket=200_000, thread=1, verbose=0
    )
    return lambda words: [model.predict(word.lower())[0][0].removeprefix("__label__") for word in words]
