"""The records that were not tagged, as JSON Lines, which no reader mistakes for the table."""

import io
import json
import uuid
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from typing import Any, NamedTuple

import pyarrow as pa

from dravlid.corpus.forgotten import Forgotten
from dravlid.io import folder, store


class RejectFile(NamedTuple):
    name: str
    path: str
    size: int
    reasons: Counter[str]


class RejectWriter:
    """Writes one task's rejects under a name of its own."""

    def __init__(self, scratch: str) -> None:
        token = uuid.uuid4().hex[:16]
        self._name = f"{folder.REJECTS}/part-{scratch.rpartition('/')[2][:16]}-{token}.json"
        self._path = f"{scratch}/rejects/{token}"
        self._reasons = Counter[str]()
        self._file: pa.NativeFile | None = None

    def write(self, reject: Mapping[str, Any]) -> None:
        """`reject` has a `reason`."""
        line = json.dumps(reject, ensure_ascii=False, default=str) + "\n"
        self.write_lines(line.encode(errors="backslashreplace"), [reject["reason"]])

    def write_lines(self, lines: bytes, reasons: Iterable[str]) -> None:
        if self._file is None:
            self._file = pa.BufferedOutputStream(store.open_output(self._path), 1 << 16)
        self._file.write(lines)
        self._reasons.update(reasons)

    def close(self) -> list[RejectFile]:
        if self._file is None:
            return []
        size = self._file.tell()
        self._file.close()
        return [RejectFile(self._name, self._path, size, self._reasons)]


def read_rejects(path: str) -> Iterator[bytes]:
    with store.open_input(path) as file:
        yield from io.BufferedReader(file, 1 << 20)


def line_counts(output: str, state: Mapping[str, Any], sizes: Mapping[str, int]) -> dict[str, int]:
    """How many rejects each of a folder's files holds. A user may have cleared some away."""
    noted = state.get("rejected", {})
    names = [
        name for name in state.get("files", []) if name.startswith(f"{folder.REJECTS}/") and name in sizes
    ]
    return {name: noted.get(name) or sum(1 for _ in read_rejects(f"{output}/{name}")) for name in names}


def sifted(source: str, names: Iterable[str], target: str, forgotten: Forgotten) -> dict[str, int]:
    """Copy files of rejects to another folder without the forgotten ones, and count what is left of each."""

    def stays(line: bytes) -> bool:
        try:
            return not forgotten.names(json.loads(line))
        except ValueError, AttributeError:  # someone has edited it
            return not forgotten.names({"record": line.decode(errors="replace").replace("\\", "")})

    left = Counter[str]()
    for name in names:
        with pa.BufferedOutputStream(store.open_output(f"{target}/{name}"), 1 << 16) as file:
            for line in filter(stays, read_rejects(f"{source}/{name}")):
                file.write(line)
                left[name] += 1
        if not left[name]:
            store.delete(f"{target}/{name}")
    return dict(left)
