"""Labelled tables whose values have types: Parquet, Arrow and JSON."""

import json
import re
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import pyarrow as pa

from dravlid.errors import DravlidError
from dravlid.io.json_text import shallow
from dravlid.training.columns import Columns
from dravlid.training.rows import Record, Row, as_text, sentence_rows

_SPACE = re.compile(r"\s*")


def table_rows(path: Path, table: pa.Table, columns: Columns) -> list[Row]:
    lists = [field.name for field in table.schema if _is_list(field.type)]
    cells: dict[str, list[Any]] = {}
    for role, name in _roles(path, table.column_names, lists, columns).items():
        column = table.column(table.column_names.index(name))
        try:
            first = column.drop_null()[:1].to_pylist()
            if role == "word" and not all(isinstance(word, str | list) for word in first):
                raise DravlidError(f"the word column of {path} holds {column.type}, not text")
            in_lists = name in lists and (role == "word" or _is_list_column(cells["word"]))
            cells[role] = (column if in_lists else column.cast(pa.string())).to_pylist()
        except (pa.ArrowException, UnicodeDecodeError) as error:
            raise DravlidError(f"the {role} column of {path} is not UTF-8 text: {error}") from error
        if role == "label" and (names := _class_names(table.schema, name)):
            cells[role] = [_named(value, names) for value in cells[role]]
    values = enumerate(zip(*cells.values(), strict=True), 1)
    return _rows(path, [(line, dict(zip(cells, row, strict=True))) for line, row in values], columns)


def json_rows(path: Path, text: str, columns: Columns) -> list[Row]:
    """JSON Lines, or an array of the same objects."""
    objects = _objects(path, text)
    names = list(dict.fromkeys(name for _, each in objects for name in each))
    lists = list({name for _, each in objects for name, value in each.items() if isinstance(value, list)})
    roles = _roles(path, names, lists, columns).items()
    records = [(line, {role: each.get(name) for role, name in roles}) for line, each in objects]
    for line, cells in records:
        if any(isinstance(value, dict) for value in cells.values()):
            raise DravlidError(f"{path}, line {line}: expected a word or a list of words, not a JSON object")
    return _rows(path, records, columns)


def _objects(path: Path, text: str) -> list[tuple[int, dict[str, Any]]]:
    decode, found, at, line = json.JSONDecoder().raw_decode, list[tuple[int, Any]](), 0, 1
    while (start := _SPACE.match(text, at).end()) < len(text):  # type: ignore[union-attr]
        line += text.count("\n", at, start)
        try:
            value, at = decode(text, start)
            shallow(value)
            if "\\ud" in text[start:at].lower():
                json.dumps(value, ensure_ascii=False).encode()
        except (ValueError, RecursionError) as error:
            raise DravlidError(f"{path}, line {line}: it is not valid JSON ({error})") from error
        # Records that share a line are counted on from it, so that each has a number of its own.
        first = max(line, found[-1][0] + 1 if found else 1)
        found += enumerate(value if isinstance(value, list) else [value], first)
        line += text.count("\n", start, at)
    if other := next((each for each in found if not isinstance(each[1], dict)), None):
        raise DravlidError(f"{path}, record {other[0]}: expected a JSON object, not {str(other[1])[:60]}")
    return found


def _roles(path: Path, names: Sequence[str], lists: Sequence[str], columns: Columns) -> dict[str, str]:
    """Lists come first: beside them, `text` and `label` are about the whole sentence."""
    only_lists = [name if name in lists else "" for name in names]
    in_lists = columns._replace(post=None, position=None)
    if not (found := in_lists.in_header(only_lists, is_header=True)):
        found = columns.in_header(names, is_header=True)
        if found and "label" in found and names[found["word"]] in lists and not columns.label:
            found = None if columns.labelled else {"word": found["word"]}
    if not found:
        raise columns.not_found(path, ", ".join(names))
    return {"word": ""} | {role: names[at] for role, at in found.items()}


def _rows(path: Path, records: Sequence[Record], columns: Columns) -> list[Row]:
    for line, cells in records:
        if isinstance(words := cells["word"], list) and any(isinstance(w, list | dict) for w in words):
            raise DravlidError(f"{path}, line {line}: expected a list of words, not {str(words)[:60]}")
    if (rows := sentence_rows(path, records, columns.labelled)) is not None:
        return rows
    return [
        Row(line, **{role: as_text(cell) for role, cell in cells.items()}, blank=False)
        for line, cells in records
    ]


def _is_list(kind: pa.DataType) -> bool:
    return bool(pa.types.is_list(kind) or pa.types.is_large_list(kind) or pa.types.is_fixed_size_list(kind))


def _is_list_column(values: Sequence[Any]) -> bool:
    return any(isinstance(value, list) for value in values)


def _class_names(schema: pa.Schema, column: str) -> Mapping[str, str]:
    """Hugging Face stores a label as a number, and its name in the file's metadata."""
    try:
        feature = json.loads(schema.metadata[b"huggingface"])["info"]["features"][column]
        feature = feature[0] if isinstance(feature, list) else feature.get("feature", feature)
        return {str(number): name for number, name in enumerate(feature["names"])} | {"-1": ""}
    except AttributeError, LookupError, TypeError, ValueError:
        return {}


def _named(value: Any, names: Mapping[str, str]) -> Any:
    return (
        [_named(item, names) for item in value] if isinstance(value, list) else names.get(str(value), value)
    )
