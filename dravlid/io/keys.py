"""A 64-bit hash of each record's values. Ledgers store these, so no hash may ever change.

A value hashes as its text does (`values.as_text`), so `3`, `3.0` and `"3"` are equal, and so are a struct
and its JSON. Null and empty text hash to zero, and count as absent. An object is the sum of its fields.
"""

from collections.abc import Sequence
from contextlib import suppress
from functools import lru_cache
from itertools import chain
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from dravlid.io import arrays
from dravlid.io.arrays import Array, Column
from dravlid.io.batches import Keys
from dravlid.io.json_text import loads, shallow
from dravlid.io.portable import portable
from dravlid.io.records import named
from dravlid.io.values import as_text, text_of
from dravlid.kernels.hashing import (
    FLOAT,
    INTEGER,
    LIST,
    MAYBE_FLOAT,
    MAYBE_JSON,
    OBJECT,
    add_mixed,
    hash_texts,
)

_MAX_DEPTH = 64
_DECIMAL = r"^-?((0|[1-9][0-9]*)\.[0-9]*[1-9]|[1-9](\.[0-9]+)?e[+-][0-9]{2,3})$"


def row_keys(table: pa.Table) -> Keys:
    """The hash of each row. Column names count, in any letter case and order."""
    table = portable(table)
    return _fields(table.column_names, [arrays.whole(column) for column in table.columns], len(table))


def record_keys(columns: Sequence[Column], count: int) -> Keys:
    """`row_keys` without the columns that tagging adds."""
    own = [(field.name, array) for field, array in columns if not field.name.lower().startswith("lid_")]
    return _fields([name for name, _ in own], [array for _, array in own], count)


def mixed(values: Keys, salt: int | Keys, total: Keys | None = None) -> Keys:
    """Hash each value with a salt, and add it to `total`. Zero adds nothing."""
    total = np.zeros(len(values), np.uint64) if total is None else total
    add_mixed(total, values, np.array(salt, np.uint64, ndmin=1))
    return total


def _tagged(numbers: Array, tag: np.uint64) -> Keys:
    return mixed(numbers.view(np.uint64) ^ tag, int(tag))


def _fields(names: Sequence[str], columns: Sequence[pa.Array], count: int) -> Keys:
    total = np.zeros(count, np.uint64)
    for name, array in zip(names, columns, strict=True):
        if array.null_count < count:
            mixed(_column(array), _name(name), total)
    return total


@lru_cache(4096)
def _name(name: str) -> int:
    return int(_names(arrays.strings([name]))[0])


def _names(names: pa.Array) -> Keys:
    return _bytes(pc.ascii_lower(names))[0]


def _column(array: pa.Array) -> Keys:
    kind = array.type
    if pa.types.is_integer(kind):
        keys = _tagged(arrays.view(array.cast(pa.int64()), np.int64), INTEGER)
    elif pa.types.is_boolean(kind):
        keys = np.where(arrays.flags(array), np.uint64(_name("true")), np.uint64(_name("false")))
    elif pa.types.is_floating(kind):
        keys = _floats(arrays.view(array.cast(pa.float64()), np.float64))
    elif pa.types.is_struct(kind):
        keys = _tagged(_fields([field.name for field in kind], array.flatten(), len(array)), OBJECT)
    elif pa.types.is_map(kind):
        lengths, entries = arrays.elements(array)
        names, values = entries.flatten()
        keys = _objects(as_text(names), _column(values), lengths)
    elif pa.types.is_list(kind):
        lengths, values = arrays.elements(array)
        keys = _lists(_column(values), lengths)
    else:
        keys = _texts(array if arrays.is_bytes(kind) else as_text(array), 0)
    if (valid := arrays.validity(array)) is not None:
        keys *= valid
    return keys


@np.errstate(invalid="ignore")
def _floats(values: Array) -> Keys:
    keys = _tagged(values, FLOAT)
    whole = (values == np.floor(values)) & (np.abs(values) < 2.0**63)
    keys[whole] = _tagged(values[whole].astype(np.int64), INTEGER)
    if len(odd := np.flatnonzero(~np.isfinite(values))):
        for name, found in (("NaN", np.isnan), ("Infinity", np.isposinf), ("-Infinity", np.isneginf)):
            keys[odd[found(values[odd])]] = _bytes(arrays.strings([name]))[0]
    return keys


def _objects(names: pa.Array, values: Keys, lengths: Array) -> Keys:
    return _tagged(arrays.sums(mixed(values, _names(names)), lengths), OBJECT)


def _lists(values: Keys, lengths: Array) -> Keys:
    places = np.arange(len(values)) - np.repeat(arrays.offsets_of(lengths)[:-1], lengths)
    return _tagged(arrays.sums(mixed(values ^ LIST, _tagged(places, LIST)), lengths), LIST)


def _bytes(array: pa.Array) -> tuple[Keys, Array]:
    keys, looks = np.empty(len(array), np.uint64), np.zeros(len(array), np.uint8)
    data, offsets = np.frombuffer(array.buffers()[2] or b"", np.uint8), arrays.view(array, np.int32, 1)
    data.flags.writeable = offsets.flags.writeable = False  # one type, so that it is compiled once
    hash_texts(data, offsets, keys, looks)
    return keys, looks


def _texts(array: pa.Array, depth: int) -> Keys:
    keys, looks = _bytes(array)
    if not looks.any():
        return keys
    if (valid := arrays.validity(array)) is not None:
        looks *= valid
    if len(places := np.flatnonzero(looks == MAYBE_FLOAT)):
        texts = array.take(arrays.numbers(places)).view(pa.string())
        decimal = pc.match_substring_regex(texts, _DECIMAL)
        places, texts = places[arrays.flags(decimal)], texts.filter(decimal)
        values = arrays.view(texts.cast(pa.float64()), np.float64)
        exact = np.ones(len(places), bool)
        # Only long numbers can differ in text and yet be the same float.
        unsure = (np.diff(arrays.view(texts, np.int32, 1)) > 16) | arrays.flags(
            pc.match_substring(texts, "e")
        )
        spelled = texts.filter(arrays.numbers(unsure)).to_pylist()
        exact[unsure] = [
            repr(value) == text for value, text in zip(values[unsure].tolist(), spelled, strict=True)
        ]
        keys[places[exact]] = _floats(values[exact])
    if len(places := np.flatnonzero(looks == MAYBE_JSON)) and depth < _MAX_DEPTH:
        parsed = {}
        raws = array.take(arrays.numbers(places)).view(pa.binary()).to_pylist()
        for place, raw in zip(places.tolist(), raws, strict=True):
            with suppress(ValueError, RecursionError):
                parsed[place] = shallow(loads(raw))
        keys[list(parsed)] = value_keys(list(parsed.values()), depth + 1)
    return keys


def value_keys(values: Sequence[Any], depth: int = 0) -> Keys:
    """The hash of each parsed JSON value."""
    objects = [at for at, value in enumerate(values) if isinstance(value, dict) and depth < _MAX_DEPTH]
    lists = [at for at, value in enumerate(values) if type(value) is list and depth < _MAX_DEPTH]
    leaves = list(values)
    for at in chain(objects, lists):
        leaves[at] = None
    keys = _texts(arrays.strings(list(map(text_of, leaves))), depth)
    if objects:
        found: Sequence[Any] = named([values[at] for at in objects])[0]
        inner = value_keys([item for value in found for item in value.values()], depth + 1)
        names = arrays.strings(list(chain.from_iterable(found)))
        keys[objects] = _objects(names, inner, np.fromiter(map(len, found), np.int32))
    if lists:
        found = [values[at] for at in lists]
        inner = value_keys(list(chain.from_iterable(found)), depth + 1)
        keys[lists] = _lists(inner, np.fromiter(map(len, found), np.int32))
    return keys
