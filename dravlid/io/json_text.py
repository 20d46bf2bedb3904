"""Parse JSON. A long array stays as bytes until it is walked, since parsed values take ten times the room."""

import json
import re
from collections.abc import Iterator
from itertools import chain
from typing import Any

import msgspec
import numpy as np

from dravlid.io.batches import MAX_RECORD_BYTES, Malformed

LONG = 2 << 20  # bytes; no more than about this is parsed at once
MAX_DEPTH = 32
_WALKABLE_DEPTH = 100
NOT_JSON = "is not one line of valid JSON"
_strict = msgspec.json.Decoder().decode
_lenient = json.JSONDecoder(strict=False)  # scrapers leave raw tabs and NaN
_GAP = re.compile(r"[\s,\ufeff\0]*")


def loads(data: bytes) -> Any:
    try:
        return _strict(data)
    except ValueError:
        return _lenient.decode(data.decode(errors="surrogateescape"))


def shallow[T](value: T) -> T:
    """Refuse deep nesting. The parsers' own limits vary with the stack, and exceed what Python can walk."""
    level: list[Any] = [value]
    for _ in range(_WALKABLE_DEPTH + 1):
        if not (level := [item for item in level if isinstance(item, dict | list)]):
            return value
        level = [item for each in level for item in (each.values() if isinstance(each, dict) else each)]
    raise ValueError(f"it is nested more than {_WALKABLE_DEPTH} deep")


class LargeObject(dict[str, Any]):
    size = 0


class LongArray:
    def __init__(self, data: bytes, start: int, end: int, depth: int) -> None:
        self.data, self.start, self.size, self.depth = data, start, end - start, depth

    def groups(self) -> Iterator[list[Any]]:
        return _groups(self.data, self.start + 1, self.start + self.size - 1, self.depth + 1)

    def __iter__(self) -> Iterator[Any]:
        return chain.from_iterable(self.groups())


def _spans(data: bytes, start: int, end: int) -> Iterator[list[int]]:
    from dravlid.kernels.scanning import json_spans

    spans, raw = np.empty((4096, 2), np.int64), np.frombuffer(data, np.uint8)
    while count := json_spans(raw, start, end, spans):
        if count < 0:
            raise ValueError("it is cut short")
        start = int(spans[count - 1, 1])
        yield from spans[:count].tolist()


def _value(data: bytes, start: int, end: int, depth: int) -> Any:
    if end - start <= LONG:
        return loads(data[start:end])
    if depth > MAX_DEPTH:
        raise ValueError(f"it is nested more than {MAX_DEPTH} deep")
    if data[start] == ord("["):
        return LongArray(data, start, end, depth)
    if data[start] != ord("{"):
        return loads(data[start:end])
    found, spans = LargeObject(), _spans(data, start + 1, end - 1)
    found.size = end - start
    for key, span in zip(spans, spans, strict=True):
        found[str(loads(data[key[0] : key[1]]))] = _value(data, span[0], span[1], depth + 1)
    return found


def _groups(data: bytes, start: int, end: int, depth: int) -> Iterator[list[Any]]:
    group, size = [], 0
    for first, last in _spans(data, start, end):
        try:
            group.append(_value(data, first, last, depth))
        except ValueError, RecursionError:
            if not depth:
                raise
            group.append(Malformed("is not valid JSON", data[first : min(last, first + MAX_RECORD_BYTES)]))
        if (size := size + last - first + 50) > LONG:
            yield group
            group, size = [], 0
    if group:
        yield group


def records_in(data: bytes) -> Iterator[list[Any]]:
    """Each value in a text, in groups. An array at the top gives its elements."""
    if len(data) <= LONG:
        yield list(_short(data.decode(errors="surrogateescape")))
        return
    for group in _groups(data, 0, len(data), 0):
        records: list[Any] = []
        for value in group:
            if isinstance(value, LongArray):
                yield records
                yield from value.groups()
                records = []
            else:
                records += value if isinstance(value, list) else [value]
        yield records


def _short(text: str) -> Iterator[Any]:
    at = 0
    while (at := _GAP.match(text, at).end()) < len(text):  # type: ignore[union-attr]
        value, at = _lenient.raw_decode(text, at)
        yield from value if isinstance(value, list) else [value]


def line_records(block: bytes) -> list[Any]:
    """The values on some short lines, with a `Malformed` for each line that is not JSON."""
    records: list[Any] = []
    for line in block.splitlines():
        try:
            if type(value := _strict(line)) is dict:
                records.append(value)
                continue
        except ValueError, RecursionError:
            pass
        try:
            records += list(_short(line.decode(errors="surrogateescape")))
        except ValueError, RecursionError:
            records.append(Malformed(NOT_JSON, line))
    return records
