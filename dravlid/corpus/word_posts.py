"""A word table's rows as whole posts. A table that is already in order needs no shuffle."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from dravlid.columns import MAX_POST_BYTES
from dravlid.corpus.cells import cells, path_to
from dravlid.corpus.days import numbers_of
from dravlid.corpus.layout import ORDER
from dravlid.errors import DravlidError
from dravlid.io.batches import Source
from dravlid.io.keys import row_keys

_ODD = np.uint64(0x9E3779B97F4A7C15)


class OutOfOrder(Exception):
    """Only a shuffle can bring the posts together."""


class Rows(NamedTuple):
    """Rows of one file that are ready for their labels."""

    path: str
    source: Source
    table: pa.Table
    parents: tuple[str, ...]
    posts: Any = None  # for each word, a number that only the words of its post share
    positions: Any = None

    def cut(self, start: int, end: int | None = None) -> Rows:
        posts, positions = self.posts[start:end], self.positions[start:end]
        return self._replace(table=self.table[start:end], posts=posts, positions=positions)

    @property
    def text(self) -> pa.ChunkedArray:
        found = cells(self.table, self.source.text)
        text = pa.chunked_array([pa.nulls(len(self.table))]) if found is None else found
        if self.source.placeholders and not pa.types.is_null(text.type):
            text = pc.if_else(pc.is_in(text, pa.array(self.source.placeholders)), None, text)
        return text.cast(pa.string())

    @property
    def offsets(self) -> Any:
        """Where each post starts, and where the last one ends."""
        if self.posts is None:
            return None
        return np.concatenate([[0], np.flatnonzero(self.posts[1:] != self.posts[:-1]) + 1, [len(self.posts)]])


def post_columns(schema: pa.Schema, post: str | None, position: str | None) -> tuple[str, str] | None:
    """The columns that put a word table's words in posts, if it has both."""
    found = path_to(post or "post_id", schema), path_to(position or "position", schema)
    if found[0] and found[1]:
        return ".".join(found[0]), ".".join(found[1])
    if post or position:
        role, name = ("position", position or "position") if found[0] else ("post", post or "post_id")
        raise DravlidError(f"there is no {role} column '{name}'; name it with --{role}-column")
    return None


def in_posts(rows: Rows, columns: tuple[str, str] | None, nights: Sequence[int]) -> Rows:
    """Number each word's post. A word with no post stands alone; any other bad position becomes NaN."""
    order = np.asarray(rows.table[ORDER])
    posts, positions = order.view(np.uint64) * _ODD, np.zeros(len(order))
    if columns and (ids := cells(rows.table, columns[0])) is not None:
        alone = np.asarray(
            pc.equal(ids, "").fill_null(True) if pa.types.is_string(ids.type) else ids.is_null()
        )
        keys = row_keys(pa.table({"post": ids}))
        if nights:  # post ids may start afresh each night
            keys += np.searchsorted(nights, order >> 32, "right").astype(np.uint64) * _ODD
        posts = np.where(alone, posts, keys)
        positions = np.where(alone, 0, numbers_of(cells(rows.table, columns[1])))
    return rows._replace(posts=posts.view(np.int64), positions=positions)


class Orderly:
    """Passes on the whole posts of a piece. It keeps back the first and last, which may go on elsewhere."""

    def __init__(self) -> None:
        self.edges: list[Rows] = []
        self.posts: list[Any] = []  # the numbers of those passed on, each of which must occur nowhere else

    def whole_posts(self, piece: Iterable[Rows]) -> Iterator[Rows]:
        held: Rows | None = None
        first = True
        for rows in piece:
            if rows.posts is None:
                yield rows
                continue
            if held and held.table.schema == rows.table.schema:
                arrays = (np.concatenate(pair) for pair in zip(held[-2:], rows[-2:], strict=True))
                rows = Rows(
                    rows.path, rows.source, pa.concat_tables([held.table, rows.table]), rows.parents, *arrays
                )
            elif held:
                self._keep(held)
                first = True
            offsets = _checked_offsets(rows)
            held = rows.cut(offsets[-2])
            if first and len(offsets) > 2:
                self._keep(rows.cut(0, offsets[1]))
                offsets, first = offsets[1:], False
            if len(offsets) > 2:
                self.posts.append(rows.posts[offsets[:-2]])
                yield rows.cut(offsets[0], offsets[-2])
        if held:
            self._keep(held)

    def _keep(self, rows: Rows) -> None:
        """As a copy, since a slice would hold on to its whole batch."""
        table = rows.table.take(np.arange(len(rows.table)))
        self.edges.append(
            rows._replace(table=table, posts=rows.posts.copy(), positions=rows.positions.copy())
        )


def _checked_offsets(rows: Rows) -> Any:
    offsets = rows.offsets
    rising = (np.diff(rows.positions) > 0) | (rows.posts[1:] != rows.posts[:-1])
    sizes = np.add.reduceat(np.asarray(pc.binary_length(rows.text).fill_null(0)) + 1, offsets[:-1])
    if not rising.all() or sizes.max() > MAX_POST_BYTES + 1:
        raise OutOfOrder
    return offsets


def joined_edges(edges: Sequence[Rows], passed_on: Sequence[Any]) -> tuple[Rows, Any]:
    """The words that pieces kept back, as whole posts, and each one's place there."""
    posts, positions = (np.concatenate(arrays) for arrays in zip(*(rows[-2:] for rows in edges), strict=True))
    everything = np.sort(np.concatenate([np.unique(posts), *passed_on]))
    if (everything[1:] == everything[:-1]).any():
        raise OutOfOrder
    order = np.lexsort((positions, posts))
    words = pa.chunked_array([chunk for rows in edges for chunk in rows.text.chunks], pa.string()).take(order)
    source = Source("words", "word", ("word",))
    joined = Rows("", source, pa.table({"word": words}), (), posts[order], positions[order])
    _checked_offsets(joined)
    return joined, np.argsort(order)
