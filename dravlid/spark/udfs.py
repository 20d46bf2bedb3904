"""The code that runs in Python workers. The model arrives by broadcast, and loads once a worker."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from pyspark import Accumulator, SparkContext, TaskContext
from pyspark.sql.pandas.functions import arrow_udf, pandas_udf
from pyspark.sql.pandas.types import from_arrow_type

from dravlid.models.saved import Model
from dravlid.tagger import POST_SCHEMA, WORD_SCHEMA, Tagger

Counts = dict[str, Counter[str | None]]
# `lid_model` is the same in every row, so the JVM adds it.
_POST = pa.struct([field for field in POST_SCHEMA if field.name != "lid_model"])
_WORD = pa.struct([field for field in WORD_SCHEMA if field.name != "lid_model"])
_taggers: dict[str, Tagger] = {}  # of this worker, by checksum; the word cache lives on between tasks


class Shipped:
    """A tagger on its way to the workers. It counts what it labels, so that no second pass is needed."""

    def __init__(
        self,
        context: SparkContext,
        model: Model,
        options: dict[str, Any],
        *,
        counts: Accumulator[Any] | None = None,
        sample: Accumulator[Any] | None = None,
    ) -> None:
        self.model, self.checksum, self.options = context.broadcast(model), model.checksum, options
        self.counts, self.sample = counts, sample

    def _tagger(self) -> Tagger:
        if self.checksum not in _taggers:
            _taggers.clear()
            _taggers[self.checksum] = Tagger(self.model.value)
        return _taggers[self.checksum].with_options(**self.options)

    def _note(self, counts: Counts, table: pa.Table, **columns: Any) -> None:
        if self.counts is not None:
            counts["rows"]["out"] += len(table)
            for name, values in columns.items():
                tally = pc.value_counts(values)
                counts[name].update(dict(zip(*(part.to_pylist() for part in tally.flatten()), strict=True)))
        if self.sample is not None:
            self.sample.add(table)

    def _report(self, counts: Counts) -> None:
        if self.counts is not None and (task := TaskContext.get()):
            self.counts.add({task.partitionId(): dict(counts)})

    def _words(self, counts: Counts, words: pa.Array, posts: Any = None) -> pa.Table:
        table = self._tagger().tag_word_column(words, posts)
        self._note(counts, table.append_column("word", words), labels=table["lid_label"])
        return table.select(_WORD.names)

    def posts_udf(self) -> Any:
        """An Arrow UDF, which returns nested tokens three times as fast as a pandas UDF."""

        def tag(batches: Iterator[pa.Array]) -> Iterator[pa.Array]:
            counts: Counts = defaultdict(Counter)
            for texts in batches:
                table = self._tagger().tag_posts(texts)
                self._note(
                    counts,
                    table,
                    labels=pc.struct_field(pc.list_flatten(table["lid_tokens"]), "label"),
                    post_languages=table["lid_language"],
                    post_scripts=table["lid_script"],
                )
                yield table.select(_POST.names).to_struct_array().combine_chunks()
            self._report(counts)

        return _udf(arrow_udf, tag, _POST)

    def words_udf(self, labels: list[str]) -> Any:
        """A pandas UDF that labels each word alone, as 2 x its label's place in `labels` + the confidence.

        The JVM takes a fifth less time over one number than over a struct with a string.
        """

        def tag(batches: Iterator[pd.Series]) -> Iterator[pd.Series]:
            counts: Counts = defaultdict(Counter)
            for words in batches:
                table = self._words(counts, pa.array(words, pa.string(), from_pandas=True))
                places = pc.index_in(table["lid_label"], pa.array(labels)).to_numpy()  # NaN for a blank word
                yield pd.Series(2.0 * places + table["lid_confidence"].to_numpy())
            self._report(counts)

        return _udf(pandas_udf, tag, pa.float64())

    def words_in_posts_udf(self) -> Any:
        """Takes each post's (position, word) pairs in any order, and gives their labels in that order."""

        def tag(batches: Iterator[pa.Array]) -> Iterator[pa.Array]:
            counts: Counts = defaultdict(Counter)
            for posts in batches:
                rows = pa.Table.from_struct_array(posts.flatten())
                rows = rows.append_column("post", pc.list_parent_indices(posts))
                order = pc.sort_indices(rows, [(key, "ascending") for key in ("post", "position", "word")])
                offsets = np.cumsum(np.append(0, pc.list_value_length(posts))).astype(np.int32)
                table = self._words(counts, rows["word"].take(order).combine_chunks(), offsets)
                labels = table.take(np.argsort(order.to_numpy())).to_struct_array().combine_chunks()
                yield pa.ListArray.from_arrays(offsets, labels)
            self._report(counts)

        return _udf(arrow_udf, tag, pa.list_(_WORD))


def _udf(kind: Any, function: Any, result: pa.DataType) -> Any:
    # Otherwise Spark runs a UDF again for each filter on its result.
    return kind(function, from_arrow_type(result)).asNondeterministic()
