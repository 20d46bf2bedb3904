"""A column of a table, by the name that a user gave."""

import json
from collections.abc import Sequence
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc

from dravlid.errors import DravlidError
from dravlid.io.text_path import find


def path_to(name: str, schema: pa.Schema) -> tuple[str, ...] | None:
    """The spelling of a column, or of a nested field such as `user.name`, given in any letter case."""
    if whole := find(name, schema.names):
        return (whole,)
    path: list[str] = []
    fields = list(schema)
    for step in name.split("."):
        types = {field.name: field.type for field in fields}
        if not (spelled := find(step, types)):
            return None
        path.append(spelled)
        fields = list(types[spelled]) if pa.types.is_struct(types[spelled]) else []
    return tuple(path)


def cells(rows: pa.Table, name: str | Sequence[str]) -> pa.ChunkedArray | None:
    """None if the table has no such column."""
    name = name if isinstance(name, str) else ".".join(name)
    if not (path := path_to(name, rows.schema)):
        holder = _text_above(name, rows.schema)
        return _from_json(cells(rows, holder), name[len(holder) + 1 :].split(".")) if holder else None
    return pc.struct_field(rows[path[0]], list(path[1:])) if path[1:] else rows[path[0]]


def _text_above(name: str, schema: pa.Schema) -> str | None:
    """A struct becomes JSON text once a row has another type there. Its fields must still be found."""
    while name := name.rpartition(".")[0]:
        if path := path_to(name, schema):
            kind = pa.struct(list(schema))
            for step in path:
                kind = kind.field(step).type
            return name if pa.types.is_string(kind) or pa.types.is_null(kind) else None
    return None


def _from_json(texts: Any, steps: Sequence[str]) -> pa.ChunkedArray:
    def value_in(text: str | None) -> str | None:
        try:
            value = json.loads(text or "")
            for step in steps:
                value = value[find(step, value)]
        except ValueError, LookupError, TypeError, AttributeError, RecursionError:
            return None
        return value if isinstance(value, str | None) else json.dumps(value)

    return pa.chunked_array([pa.array(map(value_in, texts.to_pylist()), pa.string())])


def require(name: str, schemas: Sequence[pa.Schema], purpose: str) -> str:
    """The column's own spelling, or an error that lists the columns there are."""
    for schema in schemas:
        if path := path_to(name, schema):
            return ".".join(path)
    if any(_text_above(name, schema) for schema in schemas):
        return name
    names = list(dict.fromkeys(name for schema in schemas for name in schema.names))
    listed = ", ".join(names[:30]) + (", ..." if names[30:] else "")
    raise DravlidError(f"cannot {purpose} '{name}'. The columns are {listed}")


def with_column(rows: pa.Table, name: str, values: pa.Array | pa.ChunkedArray) -> pa.Table:
    """In place of any column of that name."""
    if found := find(name, rows.column_names):
        return rows.set_column(rows.column_names.index(found), found, values)
    return rows.append_column(name, values)
