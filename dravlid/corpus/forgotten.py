"""The values whose rows must stay out of a folder. Only salted hashes of them are kept."""

import csv
import hashlib
import json
import re
import secrets
from collections.abc import Iterator, Mapping
from contextlib import suppress
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa

from dravlid.corpus.cells import cells
from dravlid.io.json_text import shallow
from dravlid.io.keys import row_keys
from dravlid.io.overlap import Mask
from dravlid.io.partitions import partitions_of
from dravlid.io.types import as_text

_STRING = re.compile(r'"((?:[^"\\]|\\.)*+)"?')
_SEPARATORS = ",;\t|"


class Forgotten(NamedTuple):
    # For each column in lower case: a salt, a value's hash, and 16 quick bits that spare hashing most cells.
    hashes: Mapping[str, list[tuple[str, str, int]]]

    @classmethod
    def of(cls, *states: Mapping[str, Any]) -> Forgotten:
        hashes: dict[str, list[tuple[str, str, int]]] = {}
        for state in states:
            for column, entries in state.get("forgotten", {}).items():
                hashes[column] = list(dict.fromkeys([*hashes.get(column, []), *map(tuple, entries)]))
        return cls(hashes)

    def including(self, column: str, value: str) -> Forgotten:
        entries = self.hashes.get(column.lower(), [])
        salt = entries[0][0] if entries else secrets.token_hex(8)
        entry = salt, _hash(salt, value), int(_hints(pa.array([value]))[0])
        return Forgotten.of({"forgotten": self.hashes}, {"forgotten": {column.lower(): [entry]}})

    def rows(self, rows: pa.Table) -> Mask:
        found = np.zeros(len(rows), bool)
        for name, entries in self.hashes.items():
            if (column := cells(rows, name)) is not None:
                texts = as_text(column)
                likely = np.flatnonzero(np.isin(_hints(texts), [hint for _, _, hint in entries]))
                values = texts.take(likely).to_pylist()
                matching = self._matching(name, {value for value in values if value is not None})
                found[likely[np.array([value in matching for value in values], bool)]] = True
        return found

    def names(self, reject: Mapping[str, Any]) -> bool:
        """Whether a reject holds one of the values. A record that is no JSON object may hold it anywhere."""
        if not self.hashes:
            return False
        record = reject.get("row", reject.get("record"))
        with suppress(ValueError, TypeError, RecursionError):
            parsed = shallow(json.loads(record))
            record = parsed if isinstance(parsed, dict) else record
        holders = record, dict(partitions_of(reject.get("file", "")))
        return any(self._matching(name, {*_values(each, name)}) for name in self.hashes for each in holders)

    def _matching(self, column: str, values: set[str]) -> set[str]:
        entries = self.hashes[column]
        salts, hashes = {salt for salt, _, _ in entries}, {hashed for _, hashed, _ in entries}
        return {value for value in values if any(_hash(salt, value) in hashes for salt in salts)}


def _hash(salt: str, value: str) -> str:
    return hashlib.sha256(f"{salt}{value}".encode(errors="replace")).hexdigest()[:32]


def _hints(texts: Any) -> Any:
    return row_keys(pa.table({"value": texts})) >> 48


def _values(record: Any, name: str) -> Iterator[str]:
    if isinstance(record, str):
        yield from (cell.strip() for mark in _SEPARATORS for cell in _cells(record, mark))
        yield from re.findall(r"(?<=:)\s*(-?\d+)", record)
        for literal in _STRING.findall(record):
            with suppress(ValueError):
                yield json.loads(f'"{literal}"', strict=False)
    elif isinstance(record, list):
        yield from (
            value for item in record if isinstance(item, dict | list) for value in _values(item, name)
        )
    elif isinstance(record, dict):
        fields = {key.lower(): value for key, value in record.items()}
        first, _, rest = (name, "", "") if name in fields else name.partition(".")
        if (value := fields.get(first, fields.get(first.removeprefix("parent_"), ...))) is ...:
            yield from _values(list(fields.values()), name)  # a rejected record was never flattened
        elif rest:
            yield from _values(value, rest)
        else:
            yield value if isinstance(value, str) else json.dumps(value)


def _cells(line: str, separator: str) -> list[str]:
    with suppress(csv.Error):
        return [*line.split(separator), *next(csv.reader([line], delimiter=separator), [])]
    return line.split(separator)
