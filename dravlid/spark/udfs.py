"""What Python workers run for DataFrames, on the calls that Spark and Spark Connect share."""

from collections.abc import Iterable, Iterator
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from pyspark.sql.pandas.functions import pandas_udf
from pyspark.sql.types import DoubleType

from dravlid.columns import MAX_POST_BYTES, UNCERTAIN
from dravlid.io.arrays import Array
from dravlid.spark.shipped import Shipped
from dravlid.tagger import Tagger


def word_labels(tagger: Tagger) -> list[str]:
    return [*tagger.labels, UNCERTAIN]


def words_udf(shipped: Shipped[Tagger], *, in_posts: bool) -> Any:
    """A pandas UDF of each word and, `in_posts`, whether it is the first of its post.

    It gives 2 x the label's place in `word_labels` + the confidence, or null for a blank word.
    The JVM takes a fifth less time over one number than over a struct with a string.
    """

    def alone(batches: Iterator[pd.Series]) -> Iterator[pd.Series]:
        tagger = shipped.open()
        for words in batches:
            yield _packed(tagger, _strings(words), None)

    def in_context(batches: Iterator[tuple[pd.Series, pd.Series]]) -> Iterator[pd.Series]:
        tagger = shipped.open()
        for words, offsets in _whole_posts(batches):
            yield _packed(tagger, words, offsets)

    udf = pandas_udf(in_context if in_posts else alone, DoubleType())  # type: ignore[call-overload]
    # Otherwise Spark runs a UDF again for each filter on its result.
    return udf.asNondeterministic()


def _packed(tagger: Tagger, words: pa.Array, offsets: Array | None) -> pd.Series:
    table = tagger.tag_word_column(words, offsets)
    places = pc.index_in(table["lid_label"], pa.array(word_labels(tagger)))
    return pd.Series(2.0 * places.to_numpy() + table["lid_confidence"].to_numpy(), dtype=float)


def _strings(words: pd.Series) -> pa.Array:
    array = pa.array(words, pa.string(), from_pandas=True)
    return array.combine_chunks() if isinstance(array, pa.ChunkedArray) else array


def _whole_posts(batches: Iterable[tuple[pd.Series, pd.Series]]) -> Iterator[tuple[pa.Array, Array]]:
    """Words, and the offsets of their posts. A batch's last post waits, as the next batch may continue it."""
    held: list[pa.Array] = []
    for series, first in batches:
        words, starts = _strings(series), np.flatnonzero(first.to_numpy(bool))
        if len(starts):
            waiting = sum(map(len, held))
            if waiting + starts[-1]:
                yield pa.concat_arrays([*held, words[: starts[-1]]]), np.union1d(0, waiting + starts)
            held, words = [], words[starts[-1] :]
        held.append(words)
    if waiting := sum(map(len, held)):
        yield pa.concat_arrays(held), np.array([0, waiting])


def with_post_labels(
    shipped: Shipped[Tagger], path: tuple[str, ...], batches: Iterable[pa.RecordBatch]
) -> Iterator[pa.RecordBatch]:
    """For `mapInArrow`, since pandas would make a Python object of every token."""
    tagger = shipped.open()
    for batch in batches:
        texts = pc.struct_field(batch.to_struct_array(), list(path)).cast(pa.string())
        if (faults := _faults(texts)).any():
            texts = pc.if_else(faults, None, texts)
        labels = tagger.tag_posts(texts)
        if faults.any():
            tokens = labels["lid_tokens"].take(pa.array(np.arange(len(batch)), mask=faults))
            labels = labels.set_column(labels.column_names.index("lid_tokens"), "lid_tokens", tokens)
        names = [*batch.schema.names, *labels.column_names]
        yield from pa.table([*batch.columns, *labels.columns], names).combine_chunks().to_batches()


def _faults(texts: pa.Array) -> Array:
    """`text_fault`, which is many times quicker here than in the JVM."""
    faults: Array = np.asarray(pc.binary_length(texts).fill_null(0)) > MAX_POST_BYTES
    try:
        texts.validate(full=True)
    except pa.ArrowInvalid:
        stored = texts.view(pa.binary()).fill_null(b"").to_pylist()
        faults |= [text.decode(errors="ignore").encode() != text for text in stored]
    return faults
