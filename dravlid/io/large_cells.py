"""Read Parquet columns of images and the like without holding a page of them in memory.

Arrow writes 1,024 values to a page however large they are, and reads a page whole: 1.8 GB for 400 KB images.
So Arrow is shown the file with a short note in place of each such value, and does all but fetch the values.
Their pages are unpacked to a temporary file, one at a time.
"""

import io
from itertools import count, islice
from tempfile import SpooledTemporaryFile
from typing import Any, Self

import numpy as np
import pyarrow as pa

from dravlid.io import arrays, pages
from dravlid.io.portable import portable, within
from dravlid.io.streams import reader_of
from dravlid.text.arrow import bitmap

LARGE_PAGE, LARGE_CELL = 16 << 20, 2000  # bytes
_PLAIN, _FROM_DICTIONARY = 0, (2, 8)
_FIRST_PAGES = 32  # a writer that keeps this many small keeps the rest so


class _Column:
    """One column of one row group."""

    def __init__(self, file: pa.NativeFile, stored: Any, schema: Any) -> None:
        self.file, self.codec = file, stored.compression.lower()
        self.start = min(stored.data_page_offset, stored.dictionary_page_offset or stored.data_page_offset)
        self.end = self.start + stored.total_compressed_size
        self.level_runs = (schema.max_repetition_level > 0) + (schema.max_definition_level > 0)
        self.pages: list[pages.Page] = []
        self.opened: dict[bool, tuple[int, Any, list[int]]] = {}  # the dictionary, and the current page

    def is_large(self) -> bool:
        found = pages.pages(self.file, self.start, self.end)
        self.pages = list(islice(found, _FIRST_PAGES))
        if not any(page.size > max(LARGE_PAGE, LARGE_CELL * page.values) for page in self.pages):
            return False
        self.pages += found
        return all(page.encoding in (_PLAIN, *_FROM_DICTIONARY) for page in self.pages)

    def _levels(self, page: pages.Page, stream: Any) -> bytes:
        if page.kind != pages.DATA:
            return bytes(stream.read(page.unpacked_levels))
        sizes = (stream.read(4) for _ in range(self.level_runs))
        return b"".join(size + stream.read(int.from_bytes(size, "little")) for size in sizes)

    def with_notes(self) -> bytes:
        """The column's pages, where each value is the number of its page and its place there."""
        parts = []
        for number, page in enumerate(self.pages):
            if page.kind != pages.DICTIONARY and page.encoding != _PLAIN:
                parts.append(page.holding(self.file.read_at(page.end - page.start, page.start), page.size))
                continue
            levels = self._levels(
                page, reader_of(data for data in pages.unpacked(self.file, page, self.codec))
            )
            notes = (b"%d %d" % (number, place) for place in range(page.values))
            body = levels + b"".join(len(note).to_bytes(4, "little") + note for note in notes)
            codec, cut = page.codec(self.codec), page.unpacked_levels
            packed = body[cut:] if codec == "uncompressed" else pa.compress(body[cut:], codec, asbytes=True)
            parts.append(page.holding(body[:cut] + packed, len(body)))
        return b"".join(parts)

    def value(self, note: bytes) -> bytes:
        number, place = map(int, note.split())
        page = self.pages[number]
        if self.opened.get(slot := page.kind == pages.DICTIONARY, (None,))[0] != number:
            if slot in self.opened:
                self.opened[slot][1].close()
            self.opened[slot] = (number, spool := SpooledTemporaryFile(4 << 20), starts := [])  # noqa: SIM115
            for data in pages.unpacked(self.file, page, self.codec):
                spool.write(data)
            spool.seek(0)
            self._levels(page, spool)
            while size := spool.read(4):
                starts.append(spool.tell() - 4)
                spool.seek(int.from_bytes(size, "little"), io.SEEK_CUR)
        _, spool, starts = self.opened[slot]
        if place >= len(starts):
            raise OSError("a page has too few values")
        spool.seek(starts[place])
        return bytes(spool.read(int.from_bytes(spool.read(4), "little")))

    def filled(self, notes: pa.Array) -> pa.Array:
        values = [self.value(note) if note else b"" for note in notes.view(pa.binary()).to_pylist()]
        offsets = arrays.offsets_of(np.fromiter(map(len, values), np.int32))
        buffers = [
            bitmap(arrays.validity(notes)),
            pa.py_buffer(offsets),
            pa.py_buffer(b"".join(values)),
        ]
        return pa.Array.from_buffers(notes.type, len(notes), buffers)


class LargeCells(io.RawIOBase):
    """The file as Arrow is to see it, while it reads one row group."""

    def __init__(self, file: pa.NativeFile) -> None:
        self.file, self.at = file, 0
        self.columns: dict[int, _Column] = {}
        self.notes: dict[int, bytes] = {}

    @classmethod
    def of(cls, file: pa.NativeFile, footer: Any, group: int) -> Self | None:
        """None if Arrow can read the row group as it is."""
        found, row_group = cls(file), footer.row_group(group)
        for at in range(row_group.num_columns if row_group.total_byte_size > LARGE_PAGE else 0):
            stored, schema = row_group.column(at), footer.schema.column(at)
            fits = stored.physical_type == "BYTE_ARRAY" and schema.converted_type != "DECIMAL"
            if (
                fits
                and stored.total_uncompressed_size > LARGE_PAGE
                and stored.compression.lower() in pages.CODECS
            ):
                try:
                    column = _Column(file, stored, schema)
                    if column.is_large() and len(notes := column.with_notes()) <= column.end - column.start:
                        found.columns[at], found.notes[at] = column, notes
                except ValueError, LookupError, TypeError, OSError:  # Arrow will say why
                    continue
        return found if found.columns else None

    def filled(self, batch: pa.RecordBatch) -> pa.Table:
        """The rows with their values in place of the notes."""
        numbers = count()

        def fill(array: pa.Array) -> pa.Array:
            if array.type.num_fields:
                return within(array, fill)
            column = self.columns.get(next(numbers))
            return column.filled(array) if column else array

        table = portable(pa.Table.from_batches([batch]))
        return pa.Table.from_arrays([fill(arrays.whole(c)) for c in table.columns], names=table.column_names)

    def readable(self) -> bool:
        return True

    def tell(self) -> int:
        return self.at

    def seek(self, offset: int, whence: int = io.SEEK_SET) -> int:
        self.at = offset + {io.SEEK_SET: 0, io.SEEK_CUR: self.at, io.SEEK_END: self.file.size()}[whence]
        return self.at

    def read(self, size: int = -1) -> bytes:
        start, self.at = self.at, min(self.at + size, self.file.size())
        for number, column in self.columns.items():
            if column.start <= start < column.end:
                return self.notes[number][start - column.start :][:size].ljust(self.at - start, b"\0")
        return bytes(self.file.read_at(self.at - start, start))

    def close(self) -> None:
        for column in self.columns.values():
            for _, spool, _ in column.opened.values():
                spool.close()
        super().close()
