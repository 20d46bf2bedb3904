"""The words of a tagged corpus that the model is least sure of, commonest first."""

import json
from collections import Counter, defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from dravlid.errors import DravlidError
from dravlid.tagger import UNCERTAIN
from dravlid.text.normal import normal_forms

REVIEW_BELOW = 0.7  # the confidence under which a word needs a person, unless the user says otherwise
_WORD_CHARS = 100
_CONTEXT, _EXAMPLE_CHARS = 8, 300  # tokens on each side of the word, and a cap on the whole


class UncertainWord(NamedTuple):
    word: str
    guess: str
    confidence: float
    times: int
    example: str


def uncertain_words(path: Path, *, below: float, limit: int) -> list[UncertainWord]:
    """Read tagged output twice, a batch at a time: once to count, and once to find the examples."""
    times: Counter[tuple[str, str]] = Counter()
    confidence: dict[tuple[str, str], float] = defaultdict(float)
    for tokens in _tokens(path):
        counted = tokens.filter(_doubted(tokens, below)).group_by(["word", "label"], use_threads=False)
        for row in _reviewable(counted.aggregate([([], "count_all"), ("confidence", "sum")])).to_pylist():
            times[row["word"], row["label"]] += row["count_all"]
            confidence[row["word"], row["label"]] += row["confidence_sum"]

    # The model sees `Semma` and `semmaaaa` much as it sees their plain forms, so one row does for each form.
    pairs = sorted(times, key=lambda pair: (-times[pair], pair))
    by_form = defaultdict(list)
    for pair, form in zip(pairs, normal_forms([word for word, _ in pairs]), strict=True):
        by_form[form].append(pair)
    groups = sorted(by_form.values(), key=lambda group: -sum(map(times.__getitem__, group)))[:limit]

    examples = _examples(path, {group[0][0] for group in groups}, below)
    found = []
    for group in groups:
        (word, guess), total = group[0], sum(map(times.__getitem__, group))
        mean = sum(map(confidence.__getitem__, group)) / total
        found.append(UncertainWord(word, guess, mean, total, examples.get(word, "")))
    return found


def _doubted(tokens: pa.Table, below: float) -> pa.ChunkedArray:
    low = pc.less(tokens["confidence"].cast(pa.float64()), below)
    return pc.or_(low, pc.equal(tokens["label"], UNCERTAIN)).fill_null(False)


def _reviewable(rows: pa.Table) -> pa.Table:
    """Leave out what would not come back whole.

    A spreadsheet rewrites `007` and `5pm`, and training takes a row of `.` for the end of a sentence.
    """
    has_letter = pc.match_substring_regex(rows["word"], r"\p{L}")
    odd = pc.match_substring_regex(rows["word"], rf"^[0-9]|\p{{Cc}}|^.{{{_WORD_CHARS + 1}}}")
    return rows.filter(pc.and_not(has_letter, odd))


def _examples(path: Path, words: set[str], below: float) -> dict[str, str]:
    """Each word among its neighbours, at a place where the model was unsure of it."""
    examples: dict[str, str] = {}
    for tokens in _tokens(path):
        if not (wanted := words - examples.keys()):
            break
        places = pc.and_(_doubted(tokens, below), pc.is_in(tokens["word"], pa.array(list(wanted))))
        places = np.flatnonzero(places.to_numpy()).tolist()
        for at, word in zip(
            places, tokens["word"].take(pa.array(places, pa.int64())).to_pylist(), strict=True
        ):
            if word not in examples and (post := tokens["post"][at]).is_valid:
                near = tokens[max(at - _CONTEXT, 0) : at + _CONTEXT + 1]
                near = near.filter(pc.equal(near["post"], post))["word"].drop_null().to_pylist()
                if len(near) > 1:
                    examples[word] = " ".join(near)[:_EXAMPLE_CHARS]
    return examples


def _tokens(path: Path) -> Iterator[pa.Table]:
    """Batches of word, label, confidence and post, from output of either layout."""
    import pyarrow.dataset as ds  # it brings in pandas, which the server does not need

    names = ["word", "label", "confidence", "post"]
    try:
        dataset = ds.dataset(path, format="parquet", partitioning="hive")
        batches = {"batch_size": 16_384, "batch_readahead": 1, "fragment_readahead": 1}
        if "lid_tokens" in dataset.schema.names:
            for batch in dataset.to_batches(["lid_tokens"], **batches):
                tokens, posts = batch[0].flatten(), pc.list_parent_indices(batch[0])
                yield pa.table([*map(tokens.field, ("text", "label", "confidence")), posts], names)
            return
        word, post = _word_columns(path, dataset.schema.names)
        columns = [
            *map(ds.field, (word, "lid_label", "lid_confidence")),
            ds.field(post) if post else ds.scalar(None),
        ]
        for batch in dataset.to_batches(dict(zip(names, columns, strict=True)), **batches):
            yield pa.Table.from_batches([batch])
    except FileNotFoundError:
        raise DravlidError(f"{path} does not exist") from None
    except (pa.ArrowException, ValueError) as error:
        raise DravlidError(f"cannot read {path} as the output of tag-corpus: {error}") from error


def _word_columns(path: Path, names: list[str]) -> tuple[str, str | None]:
    if "lid_word" in names:
        return "lid_word", "lid_post"
    run = path / "_run.json"
    recorded = json.loads(run.read_bytes()).get("columns", {}) if run.is_file() else {}
    usual = {name.casefold(): name for name in names}
    word = recorded.get("word") or usual.get("word")
    if "lid_label" not in names or not word:
        raise DravlidError(f"{path} holds no tagged text. Give the --output folder of tag-corpus")
    return word, recorded.get("post") or usual.get("post_id")
