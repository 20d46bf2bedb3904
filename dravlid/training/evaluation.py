"""Scores of predicted labels against gold ones."""

from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np

from dravlid.errors import DravlidError
from dravlid.kernels.compiled import Array
from dravlid.models.saved import Model
from dravlid.tagger import Tagger
from dravlid.training.corpus import Corpus
from dravlid.training.examples import assign_folds

MEASURES = {
    "accuracy": "Accuracy",
    "macro_f1": "Macro F1",
    "gold_macro_f1": "Macro F1, gold labels",
    "weighted_f1": "Weighted F1",
}
_COMMONEST_ERRORS, _WORDS_OF_CONFUSION = 50, 5


class Score(NamedTuple):
    precision: float
    recall: float
    f1: float
    support: int


class Confusion(NamedTuple):
    gold: str
    predicted: str
    times: int
    words: list[str]  # the commonest


class Evaluation(NamedTuple):
    accuracy: float
    macro: Score  # over every label that is gold or predicted, as in scikit-learn and the shared tasks
    gold_macro: Score  # over the labels that have gold words
    weighted: Score
    per_label: dict[str, Score]
    labels: list[str]
    confusion: list[list[int]]  # a row for each gold label, a column for each predicted one
    confusions: list[Confusion]  # the commonest first
    errors: list[tuple[str, str, str, int]]  # word, gold, predicted, count

    @property
    def measures(self) -> dict[str, float]:
        values = self.accuracy, self.macro.f1, self.gold_macro.f1, self.weighted.f1
        return dict(zip(MEASURES, values, strict=True))

    @property
    def only_predicted(self) -> dict[str, int]:
        """How often each label with no gold words was predicted, the commonest first."""
        times = Counter(dict(zip(self.labels, np.sum(self.confusion, axis=0).tolist(), strict=True)))
        return {label: count for label, count in times.most_common() if not self.per_label[label].support}

    def summary(self) -> dict[str, float]:
        return {"accuracy": round(self.accuracy, 4), "macro_f1": round(self.macro.f1, 4)}

    def as_json(self) -> dict[str, Any]:
        def named(keys: str, rows: Sequence[tuple[Any, ...]]) -> list[dict[str, Any]]:
            return [dict(zip(keys.split(), row, strict=True)) for row in rows]

        return self._asdict() | {
            **{name: getattr(self, name)._asdict() for name in ("macro", "gold_macro", "weighted")},
            "per_label": {label: score._asdict() for label, score in self.per_label.items()},
            "confusions": named("gold predicted count words", self.confusions),
            "errors": named("word gold predicted count", self.errors),
        }


def evaluate(gold: Sequence[str], predicted: Sequence[str], words: Sequence[str]) -> Evaluation:
    labels = sorted({*gold, *predicted})
    pairs = Counter(zip(gold, predicted, strict=True))
    matrix = np.array([[pairs[row, column] for column in labels] for row in labels])
    right, guessed, support = matrix.diagonal(), matrix.sum(axis=0), matrix.sum(axis=1)
    table = np.array([ratio(right, guessed), ratio(right, support), ratio(2 * right, guessed + support)]).T

    errors = Counter(row for row in zip(words, gold, predicted, strict=True) if row[1] != row[2])
    confused = defaultdict(list)
    for (word, wanted, found), _ in errors.most_common():
        confused[wanted, found].append(word)

    def score(row: Array, count: int) -> Score:
        return Score(float(row[0]), float(row[1]), float(row[2]), int(count))

    return Evaluation(
        accuracy=float(right.sum() / len(gold)),
        macro=score(table.mean(axis=0), len(gold)),
        gold_macro=score(table[support > 0].mean(axis=0), len(gold)),
        weighted=score(np.average(table, axis=0, weights=support), len(gold)),
        per_label=dict(zip(labels, map(score, table, support, strict=True), strict=True)),
        labels=labels,
        confusion=matrix.tolist(),
        confusions=[
            Confusion(*pair, times, confused[pair][:_WORDS_OF_CONFUSION])
            for pair, times in pairs.most_common()
            if pair in confused
        ],
        errors=[(*row, count) for row, count in errors.most_common(_COMMONEST_ERRORS)],
    )


def ratio(part: Array, whole: Array) -> Array:
    """Of counts. It is zero where the whole is."""
    return np.asarray(part / np.maximum(whole, 1))


def predict(tagger: Tagger, corpus: Corpus) -> list[str]:
    return list(tagger.tag_word_column(corpus.words, corpus.posts)["lid_label"].to_pylist())


def cross_validate(corpus: Corpus, fit: Callable[[Corpus], Model], folds: int = 5) -> list[str]:
    """Each word's label from a model that never saw its sentence."""
    fold_of_post = assign_folds(corpus, folds)
    if len(set(fold_of_post)) < folds:
        raise DravlidError(f"{folds} folds need at least {folds} different sentences")
    predicted = np.empty(len(corpus.words), object)
    for fold in range(folds):
        held_out = fold_of_post == fold
        tagger = Tagger(fit(corpus.take(np.flatnonzero(~held_out))))
        predicted[held_out[corpus.post_of_word]] = predict(tagger, corpus.take(np.flatnonzero(held_out)))
    return list(predicted)
