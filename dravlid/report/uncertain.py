"""The words of a tagged corpus that the model is least sure of, and whether one label can serve for each."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from dravlid.columns import UNCERTAIN
from dravlid.kernels.compiled import Array
from dravlid.languages import INDIAN, code_of
from dravlid.report.tagged_words import tagged_words
from dravlid.text.normal import normal_forms
from dravlid.training.adapt import is_short
from dravlid.training.labels import language_labels

_WORD_CHARS = 100
_CONTEXT, _EXAMPLE_CHARS = 8, 300  # tokens on each side of the word, and a cap on the whole
_MOST_DISSENT = 0.1  # of a safe word's readings, those in other languages than its usual one
_FEWEST_CANDIDATES = 20_000  # far more than are exported, as the commonest may all depend on their posts


class UncertainWord(NamedTuple):
    word: str
    guess: str
    confidence: float
    times: int
    example: str = ""
    readings: Sequence[tuple[str, int]] = ()  # how often the corpus points to each label, the commonest first
    safe: bool = False  # one label serves in nearly all its posts


def uncertain_words(path: Path, *, below: float, limit: int) -> list[UncertainWord]:
    """The safe words, commonest first, and then the rest. The output is read twice, a batch at a time."""
    candidates = _candidates(path, below, max(2 * limit, _FEWEST_CANDIDATES))
    readings: dict[str, Counter[str]] = defaultdict(Counter)
    examples: dict[str, str] = {}
    for tokens in filter(len, tagged_words(path)):
        doubted = np.asarray(_doubted(tokens, below))
        words = tokens["word"].combine_chunks().dictionary_encode()
        spellings, ids = words.dictionary.to_pylist(), words.indices.to_numpy()
        forms = normal_forms(spellings)
        rows = np.flatnonzero(np.array([form in candidates for form in forms])[ids])
        labels, read_as = _readings(tokens, doubted, rows)
        pairs, times = np.unique((ids[rows] * len(labels) + read_as)[read_as >= 0], return_counts=True)
        for pair, count in zip(pairs.tolist(), times.tolist(), strict=True):
            readings[forms[pair // len(labels)]][labels[pair % len(labels)]] += count

        posts = tokens["post"].to_numpy()
        rows = rows[doubted[rows] & (np.bincount(posts)[posts[rows]] > 1)]
        for at in rows[np.unique(ids[rows], return_index=True)[1]].tolist():
            form = forms[ids[at]]
            if form not in examples and candidates[form].word == spellings[ids[at]]:
                near = slice(max(at - _CONTEXT, 0), at + _CONTEXT + 1)
                text = " ".join(spellings[word] for word in ids[near][posts[near] == posts[at]])
                examples[form] = " ".join(text.split())[:_EXAMPLE_CHARS]  # markup may hold line breaks
    languages, found = _languages([*{label for seen in readings.values() for label in seen}]), []
    for form, word in candidates.items():
        seen = readings[form].most_common()
        counts = [times for label, times in seen if label in languages]
        safe = sum(counts[1:]) <= _MOST_DISSENT * readings[form].total() and not is_short(form)
        found.append(word._replace(example=examples.get(form, ""), readings=seen, safe=safe))
    return sorted(found, key=lambda word: not word.safe)[:limit]


def _candidates(path: Path, below: float, count: int) -> dict[str, UncertainWord]:
    """The commonest doubted words by normal form, as `Semma` and `semmaaaa` share one correction."""
    times: Counter[tuple[str, str]] = Counter()
    confidence: dict[tuple[str, str], float] = defaultdict(float)
    for tokens in tagged_words(path):
        counted = tokens.filter(_doubted(tokens, below)).group_by(["word", "label"], use_threads=False)
        for row in _reviewable(counted.aggregate([([], "count_all"), ("confidence", "sum")])).to_pylist():
            times[row["word"], row["label"]] += row["count_all"]
            confidence[row["word"], row["label"]] += row["confidence_sum"]

    pairs = sorted(times, key=lambda pair: (-times[pair], pair))
    by_form = defaultdict(list)
    for pair, form in zip(pairs, normal_forms([word for word, _ in pairs]), strict=True):
        by_form[form].append(pair)
    totals = Counter({form: sum(times[pair] for pair in group) for form, group in by_form.items()})
    return {
        form: UncertainWord(*by_form[form][0], sum(confidence[pair] for pair in by_form[form]) / total, total)
        for form, total in totals.most_common(count)
    }


def _readings(tokens: pa.Table, doubted: Array, rows: Array) -> tuple[list[str], Array]:
    """The batch's labels, and the one that each of `rows` points to, or -1.

    A sure label speaks for itself. A doubtful Indian one stands for the language of the post's other words,
    which is what a correction would have to agree with. Any other doubtful label says nothing.
    """
    encoded = tokens["label"].combine_chunks().dictionary_encode()
    labels, own = encoded.dictionary.to_pylist(), encoded.indices.to_numpy()
    languages = {*_languages(labels), UNCERTAIN}
    indian = np.array([label in languages and code_of(label) not in ("en", "eng") for label in labels])
    posts, sure = tokens["post"].to_numpy(), indian[own] & ~doubted
    counts = np.bincount(posts[sure] * len(labels) + own[sure], minlength=(posts.max() + 1) * len(labels))
    votes = counts.reshape(-1, len(labels))
    of_post = np.where(votes.any(axis=1), votes.argmax(axis=1), -1)
    return labels, np.where(doubted, np.where(indian[own], of_post[posts], -1), own)[rows].astype(np.int64)


def _languages(labels: list[str]) -> set[str]:
    return {*INDIAN, *language_labels(labels)}


def _doubted(tokens: pa.Table, below: float) -> pa.ChunkedArray:
    low = pc.less(tokens["confidence"].cast(pa.float64()), below)
    return pc.or_(low, pc.equal(tokens["label"], UNCERTAIN)).fill_null(False)


def _reviewable(rows: pa.Table) -> pa.Table:
    """Leave out the tokens that a spreadsheet or the training reader would change.

    A spreadsheet rewrites `007` and `5pm`, and training takes a row of `.` for the end of a sentence.
    """
    has_letter = pc.match_substring_regex(rows["word"], r"\p{L}")
    odd = pc.match_substring_regex(rows["word"], rf"^[0-9]|\p{{Cc}}|^.{{{_WORD_CHARS + 1}}}")
    return rows.filter(pc.and_not(has_letter, odd))
