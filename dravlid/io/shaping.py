"""The one step that all formats share: flatten a chunk's records, check their text, and hash them."""

from collections.abc import Iterator
from contextlib import suppress

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from dravlid.columns import MAX_POST_BYTES
from dravlid.io import arrays, keys, nesting, records, types
from dravlid.io.arrays import Array, Column
from dravlid.io.batches import (
    BATCH_BYTES,
    Batch,
    Chunk,
    InputFile,
    Keys,
    Malformed,
    ReadOptions,
    Reject,
    Source,
    Unreadable,
)
from dravlid.io.json_blocks import BlockParser
from dravlid.io.json_text import line_records
from dravlid.io.nesting import Levels
from dravlid.io.portable import is_sound, portable, valid_utf8
from dravlid.io.rejects import rejects_of
from dravlid.io.sources import scraper_of
from dravlid.io.text_path import Step, find, steps_of
from dravlid.io.values import SURROGATE, decoded, plain_rows
from dravlid.io.walking import Walker

NOT_UTF8 = "text is not valid UTF-8"
TOO_LONG = f"post is longer than {MAX_POST_BYTES:,} bytes"
_OTHER_IDS = {"_id", "thread_path", "thread_id", "video_id", "post_id", "conversation_id", "url"}


class Shaper:
    """Makes batches of one piece's chunks. `identity` tells its file from every other, for `lid_record`."""

    def __init__(self, file: InputFile, source: Source, options: ReadOptions, identity: str) -> None:
        self.file, self.source, self.identity = file, source, identity
        self.scraper = scraper_of(source, options)
        literal = len(source.text) == 1 and source.text[0].lower() == source.path
        self.steps = [Step(source.text[0], False)] if literal else steps_of(self.scraper.path)
        self.dropped = {name.lower() for name in options.drop_columns}
        self.needed = {name.lower() for name in options.needed}
        self.walker = Walker(self.steps, self.scraper, self.dropped - self.needed)
        self.numbered = options.number_records or self.scraper.number_records
        flat = len(self.steps) == 1 and not self.steps[0].each
        self.parser = BlockParser(self.steps[0].name) if flat else None
        self.place = 0

    def batches(self, chunk: Chunk) -> Iterator[Batch]:
        found = chunk.records
        if isinstance(found, bytes):
            table = self.parser.parse(found) if self.parser else None
            found = line_records(found) if table is None else table
        elif isinstance(found, pa.Table):
            found = _checked(found)
            found = plain_rows(found) if self.scraper.posts else found
        self.place = self.place if chunk.place is None else chunk.place
        if isinstance(found, pa.Table):
            pieces = iter([nesting.levels_of(found, self.steps)] if len(found) else [])
        else:
            pieces = self.walker.walk(found)
        for levels in pieces:
            if len(levels.numbers):
                if self.parser and isinstance(chunk.records, bytes) and isinstance(found, list):
                    self.parser.learn(levels.columns)
                yield from self._rows(levels)
            if len(self.walker.rejects) > 10_000:
                yield self._rest(Chunk([]))
        self.place += len(found)
        if (rest := self._rest(chunk)).rejects or rest.passed_over or rest.waiting:
            yield rest

    def _rest(self, chunk: Chunk) -> Batch:
        rejects = rejects_of(self.walker.rejects, self.dropped, parsed=True)
        rejects += rejects_of(chunk.malformed, self.dropped, parsed=False)
        passed_over = chunk.passed_over + self.walker.passed_over
        self.walker.rejects, self.walker.passed_over = [], 0
        nothing = pa.table({self.source.text[0]: pa.nulls(0, pa.string())})
        return Batch(
            self.source, nothing, np.zeros(0, np.uint64), tuple(rejects), (), passed_over, chunk.waiting
        )

    def _rows(self, levels: Levels) -> Iterator[Batch]:
        columns, count = levels.columns, len(levels.numbers)
        names, text = nesting.follow(columns, self.walker.text)
        if text.type != pa.string():
            if text.type not in (pa.null(), pa.binary()):
                raise Unreadable(f"the column '{names[-1]}' is {types.name_of(text.type)}, not text")
            text = text.view(pa.string()) if text.type == pa.binary() else pa.nulls(count, pa.string())
            columns = nesting.replaced(columns, names, text)
        parents = [level._replace(columns=_mended(level.columns)) for level in levels.parents]
        levels = levels._replace(columns=_mended(columns), parents=parents)
        row_keys, record_ids = self._keys(levels)
        columns = levels.columns
        if self.scraper.then and self.scraper.column:
            names, text = (self.scraper.column,), self._with_rest(text, columns)
            columns = [
                *(c for c in columns if c[0].name.lower() != names[0]),
                (pa.field(names[0], text.type), text),
            ]
        rejects = self._faults(levels.columns, names, text, row_keys)

        if self.numbered:
            columns = [c for c in columns if c[0].name.lower() != "lid_record"]
            columns.append((pa.field("lid_record", pa.string()), record_ids))
        unwanted = self.dropped - self.needed - {names[0].lower()}
        gone = (self.dropped - self.needed) | {name.lower() for name in self.scraper.drop.split()}
        parents = [p._replace(columns=_less(p.columns, gone)) for p in parents]
        levels = levels._replace(columns=_less(columns, unwanted), parents=parents)
        source, faults = self.source._replace(text=names), tuple(rejects.values())
        for rows in _slices(levels, list(rejects)):
            columns, kept = nesting.joined(levels, rows)
            columns = _less(self._partitioned(columns), unwanted)
            table = types.marked(arrays.table_of(columns))
            yield Batch(source, table, row_keys if rows is None else row_keys[rows], faults, tuple(kept))
            faults = ()

    def _keys(self, levels: Levels) -> tuple[Keys, pa.Array | None]:
        found = keys.record_keys(levels.columns, len(levels.numbers))
        whole = np.zeros_like(found)
        if self.numbered and not levels.partial:
            starts = np.flatnonzero(np.diff(levels.numbers, prepend=-1))
            lengths = np.diff(starts, append=len(found))
            whole = np.repeat(arrays.sums(keys.mixed(found, 1), lengths), lengths)
        if levels.parents:
            columns, size, places = levels.parents[0]
            ids, others = (
                keys.record_keys([c for c in columns if c[0].name.lower() in names], size)[places]
                for names in ({"id"}, _OTHER_IDS)
            )
            # Turns such as "ok" are alike in many conversations, so one with no id is known by all its turns.
            keys.mixed(np.where(ids != 0, ids, np.where(others != 0, others, whole)), 2, found)
        if not self.numbered:
            return found, None
        file = keys.value_keys([self.identity])
        ids = keys.mixed((levels.numbers + self.place + 1).astype(np.uint64), file, keys.mixed(whole, 3))
        spelled = ids.astype(">u8").tobytes().hex()
        return found, arrays.strings([spelled[at : at + 16] for at in range(0, len(spelled), 16)])

    def _with_rest(self, first: pa.Array, columns: list[Column]) -> pa.Array:
        """A title and the text under it as one post."""
        rest = [types.as_text(a) for field, a in columns if field.name.lower() == self.scraper.then]
        parts = [part.view(pa.binary()).to_pylist() for part in (first, *rest)]
        nothing = {None, b"", *(text.encode() for text in self.scraper.placeholders)}
        posts = (
            b"\n\n".join(text for text in row if text not in nothing) for row in zip(*parts, strict=True)
        )
        return arrays.strings([decoded(post) or None for post in posts])

    def _faults(
        self, columns: list[Column], names: tuple[str, ...], text: pa.Array, found: Keys
    ) -> dict[int, Reject]:
        """The rows whose text cannot be tagged."""
        reasons, broken = {}, {}
        if not any(array is text for _, array in columns) and not is_sound(text):  # or it would be mended
            texts = (decoded(raw or b"") for raw in text.view(pa.binary()).to_pylist())
            broken = {at: each for at, each in enumerate(texts) if SURROGATE.search(each)}
            remedy = "" if self.file.format not in ("csv", "tsv", "text") else " (save the file as UTF-8)"
            reasons = dict.fromkeys(broken, NOT_UTF8 + remedy)
        long = np.flatnonzero(np.diff(arrays.view(text, np.int32, 1)) > MAX_POST_BYTES).tolist()
        if not (reasons := dict(sorted((reasons | dict.fromkeys(long, TOO_LONG)).items()))):
            return {}
        rows = plain_rows(arrays.table_of(columns).take(arrays.numbers(np.array(list(reasons)))))
        for at, row in zip(reasons, rows, strict=True):
            if at in broken and len(names) == 1:
                row[names[0]] = broken[at]
        bad = list(map(Malformed, reasons.values(), rows, strict=True))
        shown = rejects_of(bad, self.dropped, parsed=True)
        return {at: reject._replace(key=int(found[at])) for at, reject in zip(reasons, shown, strict=True)}

    def _partitioned(self, columns: list[Column]) -> list[Column]:
        count = len(columns[0][1])
        for name, value in self.file.partitions:
            values = arrays.repeated(value and SURROGATE.sub("\ufffd", value), count)
            if (own := find(name, (field.name for field, _ in columns))) is None:
                columns.append((pa.field(name, pa.string()), values))
            elif (array := nesting.follow(columns, [own])[1]).null_count:  # the file's own value wins
                with suppress(pa.ArrowException):
                    filled = (
                        values if array.type == pa.null() else pc.coalesce(array, values.cast(array.type))
                    )
                    columns = nesting.replaced(columns, [own], filled)
        return columns


def _checked(table: pa.Table) -> pa.Table:
    if len({name.lower() for name in table.column_names}) < table.num_columns:
        raise Unreadable("two of its columns have the same name, or differ only in letter case")
    if table.num_columns > records.MAX_COLUMNS:
        raise Unreadable(f"it has {table.num_columns:,} columns, and the limit is {records.MAX_COLUMNS:,}")
    return portable(table)


def _mended(columns: list[Column]) -> list[Column]:
    return [(field, valid_utf8(array)) for field, array in columns]


def _less(columns: list[Column], names: set[str]) -> list[Column]:
    return [column for column in columns if column[0].name.lower() not in names]


def _slices(levels: Levels, rejected: list[int]) -> list[Array | None]:
    """The rows of each batch, or None for all. Parents are repeated, so a small chunk can fill many."""
    count = len(levels.numbers)
    if not levels.parents and not rejected:
        return [None]
    rows = np.delete(np.arange(count), rejected)
    sizes = arrays.row_bytes([array for _, array in levels.columns], count)
    for level in levels.parents:
        sizes += arrays.row_bytes([array for _, array in level.columns], level.size)[level.places]
    batch = np.cumsum(sizes[rows]) // (BATCH_BYTES * 4 // 3)
    return list(np.split(rows, np.flatnonzero(np.diff(batch)) + 1))
