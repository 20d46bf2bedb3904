"""A small, even sample of a run's rows, gathered while they are tagged."""

from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from dravlid.text import arrow

MAX_BYTES = 2_000_000  # about 55,000 tokens
MAX_TOKENS = 200  # of one post, so that a few long ones cannot crowd out the rest
_FIXED_BYTES = 28  # of a row or a token, beside its text


class _Drawn(NamedTuple):
    rows: pa.Table
    keys: arrow.Array
    sizes: arrow.Array


class Sample:
    """Each row has a random key, and the rows with the lowest keys stay, as many as fit.

    `rate` is the chance that a row is considered at all. The order of adding and merging changes nothing.
    """

    def __init__(self, rate: float = 1.0) -> None:
        self._rate = self._below = rate  # no key of `_below` or more can stay
        self._drawn: list[_Drawn] = []

    def add(self, batch: pa.Table, seed: int) -> None:
        """Offer tagged posts, or tagged words with a `word` column. Each batch needs a seed of its own."""
        chance = np.random.default_rng(seed)
        places = np.sort(chance.choice(len(batch), chance.binomial(len(batch), self._rate), replace=False))
        keys = self._rate * chance.random(len(places))
        low = keys < self._below
        if low.any():
            rows, sizes = (_posts if "lid_tokens" in batch.column_names else _words)(batch, places[low])
            self._keep([_Drawn(rows, keys[low], sizes)])

    def merge(self, other: Sample) -> None:
        self._below = min(self._below, other._below)
        self._keep(other._drawn)

    def _keep(self, drawn: list[_Drawn]) -> None:
        self._drawn += drawn
        if sum(each.sizes.sum() for each in self._drawn) > 2 * MAX_BYTES:  # trimming copies every row
            self._trim()

    def _trim(self) -> None:
        tables, all_keys, all_sizes = zip(*self._drawn, strict=True)
        keys, sizes = np.concatenate(all_keys), np.concatenate(all_sizes)
        order = np.argsort(keys, kind="stable")
        fitting = np.searchsorted(np.cumsum(sizes[order]), MAX_BYTES, side="right")
        if fitting < len(order):
            self._below = min(self._below, float(keys[order[fitting]]))
        order = order[keys[order] < self._below]
        rows = pa.concat_tables(tables).take(arrow.numbers(order))
        self._drawn = [_Drawn(rows, keys[order], sizes[order])] if len(order) else []

    @property
    def rows(self) -> pa.Table | None:
        """In order of key, which is a random order."""
        if self._drawn:
            self._trim()
        return self._drawn[0].rows if self._drawn else None

    @property
    def posts(self) -> pa.Table | None:
        """The sampled posts, unless the run tagged a word table or nothing."""
        rows = self.rows
        return rows if rows is not None and "lid_tokens" in rows.column_names else None

    @property
    def tokens(self) -> pa.Table | None:
        """The `text`, `label` and `confidence` of every sampled token, if there are any rows."""
        if (rows := self.rows) is None:
            return None
        if "lid_tokens" in rows.column_names:
            return pa.Table.from_struct_array(rows["lid_tokens"].combine_chunks().flatten())
        return rows.drop_null()


def _take(table: pa.Table, places: arrow.Array) -> pa.Table:
    """`Table.take` would first join the chunks, which copies all of them."""
    taken, start = [], 0
    for batch in table.to_batches():
        first, last = np.searchsorted(places, [start, start + len(batch)])
        if first < last:
            taken.append(batch.take(arrow.numbers(places[first:last] - start)))
        start += len(batch)
    return pa.Table.from_batches(taken).combine_chunks()


def _posts(batch: pa.Table, places: arrow.Array) -> tuple[pa.Table, arrow.Array]:
    rows = _take(batch.select(["lid_language", "lid_cmi", "lid_tokens"]), places)
    tokens = rows["lid_tokens"].combine_chunks()
    if (pc.max(pc.list_value_length(tokens)).as_py() or 0) > MAX_TOKENS:
        tokens = pc.list_slice(tokens, 0, MAX_TOKENS)
        rows = rows.set_column(2, rows.field(2), tokens)
    first_tokens = np.frombuffer(tokens.buffers()[1], np.int32, len(tokens) + 1)
    letters = np.diff(arrow.offsets_of(tokens.values.field("text"))[first_tokens])
    return rows, letters + _FIXED_BYTES * (np.diff(first_tokens) + 1)


def _words(batch: pa.Table, places: arrow.Array) -> tuple[pa.Table, arrow.Array]:
    words, *others = _take(batch.select(["word", "lid_label", "lid_confidence"]), places).columns
    words = words.cast(pa.string()).combine_chunks()
    rows = pa.table([words, *others], ["text", "label", "confidence"])
    return rows, np.diff(arrow.offsets_of(words)) + _FIXED_BYTES
