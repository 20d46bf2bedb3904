"""Which records an output folder has seen, so that input is known by what it holds and not by its name.

Each version of a file that was read is a `Content`: the hashes of its records, in order. The hashes lie in
`_ledger/`. A few of each content's are in `_state.json`, to find the contents that are worth loading.
"""

import hashlib
import os
from collections.abc import Collection, Iterable, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np

from dravlid.io import store
from dravlid.io.batches import InputFile, Keys
from dravlid.io.partitions import Partitions

SKETCH = 16


class KeyRange(NamedTuple):
    """Hashes in a file of the ledger."""

    name: str
    start: int
    length: int


class Content(NamedTuple):
    path: str  # where it was first seen
    rows: tuple[KeyRange, ...]
    rejects: tuple[KeyRange, ...]
    sketch: tuple[int, ...]  # the first two hashes, the last two, and some between
    words: bool = False
    identified: bool = False  # its records have ids

    @property
    def size(self) -> int:
        return sum(span.length for span in self.rows)


class Ledger(NamedTuple):
    """Lives in `_state.json`, which is published in the same step as the rows that it accounts for."""

    stamps: dict[str, list[int]]  # of the files that need not be read again while they stay so
    contents: list[Content]
    format_1: dict[str, list[Any]]  # what release 0.1.0 noted of files that have not been found since
    growing: dict[str, list[Any]]  # a size, a checksum, and for each piece a list that starts with its spans

    @classmethod
    def of(cls, state: Mapping[str, Any]) -> Ledger:
        saved = state.get("ledger", {})
        contents = [
            Content(path, _spans(rows), _spans(rejects), tuple(sketch), *rest)
            for path, rows, rejects, sketch, *rest in saved.get("contents", [])
        ]
        with_records = {name: note for name, note in state.get("tagged", {}).items() if note[3]}
        return cls(
            saved.get("stamps", {}), contents, saved.get("format_1", with_records), saved.get("growing", {})
        )

    def unchanged(self, file: InputFile) -> bool:
        return self.stamps.get(file.path) == stamp_of(file)

    def without(self, names: Collection[str]) -> Ledger:
        """What is left once some of its files are lost."""
        whole = [each for each in self.contents if not any(s.name in names for s in each.rows + each.rejects)]
        return self if self.file_names.isdisjoint(names) else self._replace(contents=whole, growing={})

    @property
    def file_names(self) -> set[str]:
        spans = [span for content in self.contents for span in (*content.rows, *content.rejects)]
        spans += [span for *_, pieces in self.growing.values() for piece in pieces for span in piece[:2]]
        return {name for name, _, length in spans if length}


def stamp_of(file: InputFile) -> list[int]:
    return [file.size, file.modified, file.changed]


def scoped(keys: Keys, partitions: Partitions) -> Keys:
    """Equal records under different `name=value` folders are different rows."""
    if not partitions:
        return keys
    names = "/".join(f"{name}={value}" for name, value in sorted(partitions, key=str))
    return np.asarray(keys + np.frombuffer(hashlib.sha256(os.fsencode(names)).digest(), "<u8", 1))


def sketch_of(keys: Sequence[int] | Keys) -> tuple[int, ...]:
    places = range(len(keys))
    if len(keys) > SKETCH:
        between = [len(keys) * step // (SKETCH - 3) for step in range(1, SKETCH - 3)]
        return tuple(int(keys[at]) for at in (0, 1, *between, -2, -1))
    return tuple(int(keys[at]) for at in places)


def _spans(saved: Sequence[Sequence[Any]]) -> tuple[KeyRange, ...]:
    return tuple(KeyRange(*span) for span in saved)


class KeyFile(NamedTuple):
    name: str
    path: str
    size: int


class Shelf(NamedTuple):
    """Where the ledger's files are: in the output folder, unless this run has written them."""

    output: str
    new: Mapping[str, KeyFile]

    def with_files(self, files: Iterable[KeyFile]) -> Shelf:
        return self._replace(new={**self.new, **{file.name: file for file in files}})

    def load(self, spans: Sequence[KeyRange]) -> Keys:
        paths = (self.new[s.name].path if s.name in self.new else f"{self.output}/{s.name}" for s in spans)
        pairs = zip(paths, spans, strict=True)
        return np.frombuffer(b"".join(store.read(at, 8 * s.start, 8 * s.length) for at, s in pairs), "<u8")
