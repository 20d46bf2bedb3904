"""Check the records of a text file, and learn their shape, so that Spark can parse them without loss.

A shape is a dict of shapes, a list of one shape, or the name of a plain type.
"""

import json
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from dravlid.spark.text_path import Step, choose, find, steps_of

MAX_RECORD_BYTES = 16_000_000
MAX_DEPTH = 32
MAX_FIELDS = 500  # an object with more is a map from ids, and stays JSON text
NOT_UTF8 = "text is not valid UTF-8"
_ELEMENTS = 500  # a long array is cut into records of this many elements
_SURROGATE = re.compile("[\ud800-\udfff]")
_PLAIN = {str: "string", float: "double", bool: "boolean", type(None): "void"}
_encode = json.JSONEncoder(ensure_ascii=False, separators=(",", ":"), check_circular=False).encode


class Unreadable(Exception):
    """A whole file is of no use. The message is the reason."""


class Malformed(NamedTuple):
    reason: str
    record: str


def too_long(limit: int) -> str:
    return f"post is longer than {limit:,} bytes"


def distinct_names(names: Iterable[str]) -> list[str]:
    """Spark ignores letter case in names, so `id, ID` becomes `id, ID_2`."""
    taken: dict[str, str] = {}
    for name in names:
        candidate, number = name, 1
        while candidate.lower() in taken:
            candidate = f"{name}_{(number := number + 1)}"
        taken[candidate.lower()] = candidate
    return list(taken.values())


def shape_of(value: Any, depth: int = 0) -> Any:
    """The shape of a value. Keys that Spark could not hold are mended in place."""
    kind = type(value)
    if kind in _PLAIN:
        return _PLAIN[kind]
    if kind is int:  # an "id" would lose digits as a double
        if value.bit_length() > 3000:
            raise ValueError("holds a number of over 900 digits")
        return "long" if abs(value) <= 2**53 else "id" if -(2**63) <= value < 2**63 else "string"
    if depth > MAX_DEPTH:
        raise ValueError(f"is nested more than {MAX_DEPTH} deep")
    if kind is list:
        element: Any = "void"
        for item in value:
            element = merge_shapes(element, shape_of(item, depth + 1))
        return [element]
    keys = "\0".join(value).lower()
    if len(set(keys.split("\0"))) < len(value) or "" in value or not (keys.isascii() and len(keys) < 1000):
        items = list(value.values())
        names = distinct_names(_SURROGATE.sub("\ufffd", key[:1000]) or "unnamed" for key in value)
        value.clear()
        value.update(zip(names, items, strict=True))
    return {key: _PLAIN.get(type(item)) or shape_of(item, depth + 1) for key, item in value.items()}


def merge_shapes(a: Any, b: Any) -> Any:
    """A shape that holds both exactly. Text holds anything."""
    if a == b or b == "void":
        return a
    if a == "void":
        return b
    if isinstance(a, dict) and isinstance(b, dict):
        return a | {key: merge_shapes(a.get(key, "void"), shape) for key, shape in b.items()}
    if isinstance(a, list) and isinstance(b, list):
        return [merge_shapes(a[0], b[0])]
    other = b if a == "long" else a if b == "long" else None
    return other if other in ("id", "double") else "string"


@dataclass
class Survey:
    """What one file, or one split of it, holds."""

    posts: int = 0
    rejects: Counter[str] = field(default_factory=Counter)
    shape: dict[str, Any] = field(default_factory=dict)
    seen: dict[str, None] = field(default_factory=dict)  # the fields of a record that had no text
    unreadable: str | None = None

    def add(self, other: "Survey") -> None:
        self.posts += other.posts
        self.rejects += other.rejects
        self.shape = merge_shapes(self.shape, other.shape)
        self.seen = self.seen or other.seen
        self.unreadable = self.unreadable or other.unreadable


class Checker:
    """Turns parsed records into (JSON, None) for those to tag, and (record, reason) for rejects."""

    def __init__(self, paths: Sequence[str], dropped: Sequence[str], max_post_bytes: int) -> None:
        self.paths, self.max_post_bytes = paths, max_post_bytes
        needed = {name.lower() for path in paths for name in (path, steps_of(path)[0].name)}
        self.dropped = {name.lower() for name in dropped} - needed
        self.survey = Survey()
        self._keys: tuple[str, ...] | None = None
        self._steps: list[Step] | None = None
        self._shape: Any = None
        self._rejects: list[Malformed] = []

    def rows(self, records: Iterable[Any]) -> Iterator[tuple[str, str | None]]:
        for record in records:
            if isinstance(record, Malformed):
                self._rejects.append(record)
            elif isinstance(record, dict):
                for piece in self._pieces(record):
                    if row := self._accept(piece):
                        yield row, None
            else:
                self._reject("is not a JSON object", record)
            for reason, text in self._rejects:
                self.survey.rejects[reason] += 1
                yield _SURROGATE.sub(_escape, text[:MAX_RECORD_BYTES].rstrip("\r\n")), reason
            self._rejects.clear()

    def _reject(self, reason: str, value: Any) -> None:
        self._rejects.append(Malformed(reason, _encode(value)))

    def _pieces(self, record: dict[str, Any]) -> Iterable[dict[str, Any]]:
        if self.dropped:
            record = {key: value for key, value in record.items() if key.lower() not in self.dropped}
        if (keys := tuple(record)) != self._keys:
            self._keys, self._steps = keys, choose(self.paths, keys)
            if self._steps:
                name = find(self._steps[0].name, keys)
                self._steps[0] = self._steps[0]._replace(name=name or "")
        if self._steps and self._steps[0].each and isinstance(items := record[self._steps[0].name], list):
            starts = range(0, len(items) or 1, _ELEMENTS)
            return [record | {self._steps[0].name: items[at : at + _ELEMENTS]} for at in starts]
        return (record,)

    def _accept(self, record: dict[str, Any]) -> str | None:
        posts = self._count(record, self._steps or steps_of(self.paths[0]))
        if not posts:
            return None
        try:
            shape = shape_of(record)
            if len(shape) > MAX_FIELDS:
                raise ValueError(f"has more than {MAX_FIELDS} fields")
            row = _encode(record)
            if len(row) > MAX_RECORD_BYTES:
                raise ValueError(f"record is longer than {MAX_RECORD_BYTES:,} bytes")
        except ValueError as error:
            self._reject(str(error), record)
            return None
        if shape != self._shape:
            self._shape, self.survey.shape = shape, merge_shapes(self.survey.shape, shape)
        self.survey.posts += posts
        return row if row.isascii() else _SURROGATE.sub("\ufffd", row)

    def _count(self, holder: Any, steps: Sequence[Step], whole: Any = None) -> int | None:
        """Count the posts under `holder`, taking bad elements out of it. None if it is itself rejected."""
        whole = holder if whole is None else whole
        if not steps:
            if reason := self._fault(holder):
                self._reject(reason, whole)
            return None if reason else 1
        (name, each), rest = steps[0], steps[1:]
        key = (name if name in holder else find(name, holder)) if isinstance(holder, dict) else None
        if key is None and not self.survey.seen and isinstance(holder, dict):
            self.survey.seen = dict.fromkeys(holder)
        if not each and key is not None:
            return self._count(holder[key], rest, whole)
        # A flat post among nested ones is a post, and must not pass as a record without any.
        if not each or not isinstance(holder, dict) or (key is None and find(steps[-1].name, holder)):
            self._reject(f"has no field '{name}'", whole)
            return None
        if key is None or holder[key] in (None, []):  # such as a video with no comments
            return 0
        if not isinstance(holder[key], list):
            self._reject(f"'{name}' is not an array", whole)
            return None
        counted = [(item, self._count(item, rest)) for item in holder[key]]
        holder[key] = [item for item, count in counted if count]
        return sum(count or 0 for _, count in counted)

    def _fault(self, text: Any) -> str | None:
        if not isinstance(text, str):
            return None if text is None else f"text is a JSON {type(text).__name__}, not text"
        try:
            return too_long(self.max_post_bytes) if len(text.encode()) > self.max_post_bytes else None
        except UnicodeEncodeError:
            return NOT_UTF8


def _escape(match: re.Match[str]) -> str:
    """Show a byte that was not UTF-8, or half of a surrogate pair."""
    code = ord(match[0])
    return f"\\x{code & 0xFF:02x}" if 0xDC80 <= code <= 0xDCFF else f"\\u{code:04x}"
