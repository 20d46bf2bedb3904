"""The parts of a run's report that come from its sample."""

from collections import defaultdict
from typing import TYPE_CHECKING, Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from dravlid.text import arrow

if TYPE_CHECKING:
    from dravlid.mixing.sample import Sample

_WORDS_A_LABEL, _POSTS, _MOST_TOKENS_SHOWN = 12, 12, 40
# Each band's name, and the highest value in it.
_CMI_BANDS = {"0: not mixed": 0, "Above 0, to 10": 10} | {
    f"{n} to {n + 10}": n + 10 for n in (10, 20, 30, 40)
}
_CMI_BANDS["Over 50"] = 100
_CONFIDENCE_BANDS = {"Under 0.5": 0.49999, "0.5 to 0.7": 0.69999, "0.7 to 0.9": 0.89999, "0.9 or more": 1}


def describe(sample: Sample) -> dict[str, Any] | None:
    posts, tokens = sample.posts, sample.tokens
    if tokens is None or not len(tokens):
        return None
    # Emoji and numbers would bury the words under a spike at full confidence.
    words = tokens.filter(pc.match_substring_regex(tokens["text"], r"^#?\p{L}"))
    return {
        "rows": len(tokens if posts is None else posts),
        "tokens": len(tokens),
        "cmi": {} if posts is None else _bands(posts["lid_cmi"], _CMI_BANDS),
        "confidence": _bands(words["confidence"], _CONFIDENCE_BANDS),
        "frequent": _frequent_words(tokens),
        "posts": [] if posts is None else _shown_posts(posts),
    }


def _bands(column: pa.ChunkedArray, bands: dict[str, Any]) -> dict[str, int]:
    if not len(column := column.drop_null()):
        return {}
    # Rounded, so that a float32 of 0.7 counts as 0.7.
    values = np.from_dlpack(column.combine_chunks()).astype(float).round(5)
    counts = np.bincount(np.searchsorted([*bands.values()][:-1], values), minlength=len(bands))
    return dict(zip(bands, counts.tolist(), strict=True))


def _frequent_words(tokens: pa.Table) -> dict[str, list[tuple[str, int, float]]]:
    """For each label, its commonest words with their counts and their shares of the label."""
    frequent, lowered = {}, pc.utf8_lower(tokens["text"])
    for label in _commonest_first(tokens["label"])["values"]:
        words = lowered.filter(pc.equal(tokens["label"], label))
        top = _commonest_first(words)[:_WORDS_A_LABEL].to_pylist()
        frequent[label.as_py()] = [(row["values"], row["counts"], row["counts"] / len(words)) for row in top]
    return frequent


def _commonest_first(texts: pa.ChunkedArray) -> pa.Table:
    counted = pa.Table.from_struct_array(texts.value_counts())
    return counted.sort_by([("counts", "descending"), ("values", "ascending")])


def _shown_posts(posts: pa.Table) -> list[dict[str, Any]]:
    """Random posts, taking each language in turn, and those of a readable length first."""
    languages = posts["lid_language"].to_pylist()
    sizes = [size or 0 for size in pc.list_value_length(posts["lid_tokens"]).to_pylist()]
    by_language = defaultdict(list)
    for row in sorted(range(len(posts)), key=lambda row: not 4 <= sizes[row] <= _MOST_TOKENS_SHOWN):
        if sizes[row]:
            by_language[languages[row]].append(row)
    commonest_first = sorted(by_language.values(), key=len, reverse=True)
    rows = [group[turn] for turn in range(_POSTS) for group in commonest_first if turn < len(group)]
    # Dumps are full of retweets and pasted comments, so spare posts stand in for the repeats.
    shown: dict[tuple[str, ...], dict[str, Any]] = {}
    for post in posts.take(arrow.numbers(np.array(rows[: 4 * _POSTS], np.int64))).to_pylist():
        tokens = post["lid_tokens"][:_MOST_TOKENS_SHOWN]
        cut = len(post["lid_tokens"]) > len(tokens)
        shown.setdefault(tuple(token["text"] for token in tokens), post | {"shown": tokens, "cut": cut})
    return list(shown.values())[:_POSTS]
