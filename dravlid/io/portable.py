"""Arrow's many types as the few that Spark 3.5, pandas and DuckDB all read, with valid UTF-8."""

from collections.abc import Callable

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from dravlid.io import arrays
from dravlid.io.batches import distinct_names
from dravlid.io.values import SURROGATE, as_text, decoded

_is = pa.types
_KEPT = {pa.null(), pa.bool_(), pa.string(), pa.binary(), pa.date32(), pa.float32(), pa.float64()}
_KEPT |= {pa.int8(), pa.int16(), pa.int32(), pa.int64(), pa.timestamp("us"), pa.timestamp("us", "UTC")}
_CASTS = {
    pa.large_string(): pa.string(),
    pa.string_view(): pa.string(),
    pa.large_binary(): pa.binary(),
    pa.binary_view(): pa.binary(),
    pa.uint8(): pa.int16(),
    pa.uint16(): pa.int32(),
    pa.uint32(): pa.int64(),
    pa.uint64(): pa.decimal128(20, 0),
    pa.float16(): pa.float32(),
    pa.date64(): pa.date32(),
}


def portable(table: pa.Table) -> pa.Table:
    return pa.Table.from_arrays([_portable(arrays.whole(c)) for c in table.columns], names=table.column_names)


def _portable(array: pa.Array) -> pa.Array:
    kind = array.type
    if isinstance(kind, pa.BaseExtensionType):
        return _portable(array.storage)
    if kind in _KEPT:
        return array
    if kind in _CASTS:
        return array.cast(_CASTS[kind], safe=False)
    if _is.is_dictionary(kind):
        return _portable(array.dictionary).take(array.indices)
    if _is.is_run_end_encoded(kind):
        return _portable(pc.run_end_decode(array))
    if _is.is_struct(kind) or arrays.is_repeated(kind):
        return within(array, _portable)
    if hasattr(kind, "value_field"):  # the other kinds of list
        lengths, valid = arrays.view(pc.list_value_length(array).cast("int32"), "i4"), arrays.validity(array)
        values = _portable(array.flatten())
        lengths = lengths if valid is None else lengths * valid
        return arrays.nested(pa.list_(values.type), len(array), valid, [values], lengths)
    if _is.is_timestamp(kind):
        moments = array.view(pa.timestamp(kind.unit))
        moments = pc.floor_temporal(moments, unit="microsecond") if kind.unit == "ns" else moments
        return moments.cast(pa.timestamp("us")).view(pa.timestamp("us", kind.tz and "UTC"))
    if _is.is_duration(kind):  # in one unit, as pandas 2 and 3 write the same value in different ones
        return array.cast(pa.duration("ns")).view(pa.int64())
    if _is.is_fixed_size_binary(kind):
        return array.cast(pa.binary())
    if _is.is_decimal(kind) and 0 <= kind.scale <= kind.precision <= 38:
        return array.cast(pa.decimal128(kind.precision, kind.scale))
    if _is.is_decimal(kind) or _is.is_time(kind):
        return as_text(array)
    return arrays.strings([None if value is None else str(value) for value in array.to_pylist()])


def within(array: pa.Array, change: Callable[[pa.Array], pa.Array]) -> pa.Array:
    """Structs, lists or maps with changed children."""
    kind, valid = array.type, arrays.validity(array)
    if _is.is_struct(kind):
        children = [change(child) for child in array.flatten()]
        names = distinct_names(field.name or "unnamed" for field in kind)
        fields = [pa.field(name, child.type) for name, child in zip(names, children, strict=True)]
        return arrays.nested(pa.struct(fields), len(array), valid, children)
    lengths, values = arrays.elements(array)
    if not _is.is_map(kind):
        values = change(values)
        return arrays.nested(pa.list_(values.type), len(array), valid, [values], lengths)
    children = [change(child) for child in values.flatten()]
    kind = pa.map_(children[0].type, children[1].type)
    entries = arrays.nested(kind.field(0).type, len(values), None, children)
    return arrays.nested(kind, len(array), valid, [entries], lengths)


def is_sound(array: pa.Array) -> bool:
    if array.type == pa.string() and len(array) > 1000:  # many short texts are far quicker to check as one
        offsets = arrays.view(array, np.int32, 1)
        data = np.frombuffer(array.buffers()[2] or b"", np.uint8)[: offsets[-1]]
        if not len(data) or (data.take(offsets[: offsets.searchsorted(len(data))]) & 0xC0 != 0x80).all():
            ends = pa.py_buffer(offsets[[0, -1]])
            array = pa.Array.from_buffers(pa.string(), 1, [None, ends, array.buffers()[2]])
    try:
        array.validate(full=True)
    except pa.ArrowInvalid:
        return False
    return True


def valid_utf8(array: pa.Array) -> pa.Array:
    """Replace broken bytes in every string, since one would make the output unreadable in pandas."""
    if is_sound(array):
        return array
    if array.type.num_fields:
        return within(array, valid_utf8)
    if not _is.is_string(array.type):
        raise pa.ArrowInvalid(f"a value does not fit its type, {array.type}")
    raws = array.view(pa.binary()).to_pylist()
    return arrays.strings([None if raw is None else SURROGATE.sub("\ufffd", decoded(raw)) for raw in raws])
