"""A tagged table: its form, its columns and its parts, as `_state.json` records them."""

import base64
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import pyarrow as pa
import pyarrow.parquet as pq

from dravlid.corpus.counts import Counts
from dravlid.corpus.parts import MEND, Part
from dravlid.corpus.shapes import Shape, merge
from dravlid.errors import DravlidError, Exit
from dravlid.io import folder, store
from dravlid.io.batches import Source
from dravlid.io.partitions import partitions_of
from dravlid.io.publish import Publication
from dravlid.io.types import marked, storable, widen


class Form(NamedTuple):
    """What every night must have in common."""

    kind: str
    layout: str
    partition_by: tuple[str, ...]


class Table(NamedTuple):
    form: Form
    shape: Shape
    parts: Sequence[Part]
    columns: Mapping[str, str]  # those that were read: text, or word with any post and position
    paths: Sequence[str] = ()  # to the text in the input's records
    named: bool = False  # the user named the text's column, and it was not found
    serial: int = 0  # the next piece of input gets this number
    nights: Sequence[int] = ()  # each night's first serial, where a post id holds for one night only
    id_columns: Sequence[str] = ()  # no two rows share these
    dropped: Sequence[str] = ()  # input columns that were left out

    @property
    def schema(self) -> pa.Schema:
        """As a reader sees it."""
        return pa.schema(
            [*storable(self.shape.schema), *((name, pa.string()) for name in self.form.partition_by)]
        )


def stage(table: Table, out: Publication) -> dict[str, Any]:
    """Hand over the table's new parts, and return what the state must say of it."""
    for part in table.parts:
        if part.path.startswith(out.scratch):
            out.add(part.name, part.path, part.size)
    if not table.parts:
        write_empty(table.schema, out)
    sources = list(dict.fromkeys(part.source for part in table.parts))
    return table._asdict() | {
        "shape": [base64.b64encode(table.shape.schema.serialize()).decode(), sorted(table.shape.parents)],
        "sources": sources,
        "parts": {part.name: [sources.index(part.source), part.counts] for part in table.parts},
    }


def write_empty(schema: pa.Schema, out: Publication) -> None:
    """So that a table with no rows still opens."""
    with store.open_output(f"{out.staged}/part-empty.parquet") as file:
        pq.write_table(pa.Table.from_batches([], schema), file)


def open_table(path: str) -> Table | None:
    """The table in a folder that dravlid, or a user's own `tag_posts`, wrote. None if it has no rows yet."""
    state = folder.read_record(f"{path}/{folder.STATE}") or {}
    return table_of(path, state, folder.read_run(path), folder.sizes(path))


def table_of(path: str, state: dict[str, Any], run: dict[str, Any], sizes: dict[str, int]) -> Table | None:
    if faults := folder.damaged_files(state, sizes):
        name, more = min(faults), f" (and {len(faults) - 1:,} more)" if len(faults) > 1 else ""
        raise DravlidError(f"{path}/{name} {faults[name]}{more}. {MEND}", Exit.REFUSED)
    saved = dict(state.get("table") or {})
    if "parts" not in saved:
        return None if "table" in state and not saved else _from_footers(path, saved, run, sizes)
    schema, parents = saved.pop("shape")
    shape = Shape(pa.ipc.read_schema(pa.py_buffer(base64.b64decode(schema))), frozenset(parents))
    sources = [
        Source(kind, at, tuple(text), by, tuple(no)) for kind, at, text, by, no in saved.pop("sources")
    ]
    parts = [
        Part(name, f"{path}/{name}", sizes[name], sources[source], shape, Counts(counts))
        for name, (source, counts) in saved.pop("parts").items()
        if name in sizes
    ]
    kind, layout, partition_by = saved.pop("form")
    return Table(Form(kind, layout, tuple(partition_by)), shape, parts, **saved)


def _from_footers(
    path: str, saved: dict[str, Any], run: dict[str, Any], sizes: dict[str, int]
) -> Table | None:
    """A table that Spark wrote: in format 1, or for a user."""
    names = [name for name in sizes if name.endswith(".parquet") and not folder.is_litter(name)]
    try:
        schemas = [_schema_of(f"{path}/{name}", saved) for name in names]
    except (pa.ArrowException, OSError) as error:
        raise DravlidError(f"a part of {path} is damaged ({error}). {MEND}", Exit.REFUSED) from error
    if not schemas or not {"lid_tokens", "lid_label"} & set(schemas[0].names):
        return None
    found = schemas[0].names
    posts = "lid_tokens" in found or "lid_post" in found
    columns = run.get("columns") or ({"text": "text"} if posts else {"word": "word"})
    text = columns.get("text") or columns["word"]
    steps = (text,) if text in found else tuple(text.split("."))
    source = Source("posts" if posts else "words", saved.get("path", text.lower()), steps)
    parents = frozenset(name.lower() for name in saved.get("outer", []))
    parts = [
        Part(name, f"{path}/{name}", sizes[name], source, Shape(schema, parents), None, serial)
        for serial, (name, schema) in enumerate(zip(names, schemas, strict=True))
    ]
    partition_by = tuple(dict.fromkeys(column for name in names for column, _ in partitions_of(name)))
    form = Form(source.kind, "posts" if "lid_tokens" in found else "words", partition_by)
    named = source.path not in ("text", "word")
    return Table(form, merge(part.shape for part in parts), parts, columns, [source.path], named, len(parts))


def _schema_of(path: str, saved: dict[str, Any]) -> pa.Schema:
    with store.open_input(path) as file:
        parquet = pq.ParquetFile(file)
        schema = pa.schema(list(_with_nulls(pa.struct(list(parquet.schema_arrow)), saved.get("schema"))))
        whole = [field.name for field in schema if "int64" in str(field.type)]
        marks = [
            marked(pa.Table.from_batches([batch])).schema for batch in parquet.iter_batches(columns=whole)
        ]
    return widen(schema, *(pa.schema(field for field in each if _is_marked(field)) for each in marks))


def _is_marked(field: pa.Field) -> bool:
    return bool(field.metadata) or any(
        _is_marked(field.type.field(at)) for at in range(field.type.num_fields)
    )


def _with_nulls(kind: pa.DataType, noted: Any) -> pa.DataType:
    """Format 1 stored a field that was always null as text, and noted it as `void` in Spark's schema."""
    if noted == "void":
        return pa.null()
    inner = noted if isinstance(noted, dict) else {}
    if pa.types.is_struct(kind):
        types = {field["name"]: field["type"] for field in inner.get("fields", [])}
        return pa.struct({field.name: _with_nulls(field.type, types.get(field.name)) for field in kind})
    return (
        pa.list_(_with_nulls(kind.value_type, inner.get("elementType"))) if pa.types.is_list(kind) else kind
    )
