"""Fit files, and nights, whose columns differ into one table, without losing a value."""

from collections.abc import Callable
from functools import reduce
from typing import Any

from pyspark.sql import Column, DataFrame
from pyspark.sql import functions as F
from pyspark.sql import types as T

from dravlid.spark.records import MAX_FIELDS

_WHOLE = (T.ByteType, T.ShortType, T.IntegerType, T.LongType)
_TIMES = (T.DateType, T.TimestampNTZType, T.TimestampType)
_NESTED = (T.StructType, T.ArrayType, T.MapType)


def column(name: str) -> Column:
    """A column by its literal name, whatever dots or backticks that holds."""
    return F.col("`" + name.replace("`", "``") + "`")


def struct_of(fields: dict[str, T.DataType]) -> T.StructType:
    return T.StructType([T.StructField(name, kind) for name, kind in fields.items()])


def type_of_shape(shape: Any, depth: int = 0) -> T.DataType:
    if isinstance(shape, list):
        return T.ArrayType(type_of_shape(shape[0], depth + 1))
    if isinstance(shape, dict):
        if depth and len(shape) > MAX_FIELDS:
            return T.StringType()
        return struct_of({key: type_of_shape(item, depth + 1) for key, item in shape.items()})
    plain = {"long": T.LongType, "id": T.LongType, "double": T.DoubleType, "boolean": T.BooleanType}
    return T.NullType() if shape == "void" else plain.get(shape, T.StringType)()


def widen(a: T.DataType, b: T.DataType) -> T.DataType:
    """A type that holds both exactly. Names that differ only in letter case are one field."""
    if isinstance(a, T.NullType) and not isinstance(b, T.NullType):
        return widen(b, b)
    if isinstance(b, T.NullType) and not isinstance(a, T.NullType):
        return widen(a, a)
    if isinstance(a, T.StructType) and isinstance(b, T.StructType):
        names: dict[str, str] = {}
        fields: dict[str, T.DataType] = {}
        for field in (*a, *b):
            name = names.setdefault(field.name.lower(), field.name)
            fields[name] = widen(fields.get(name, T.NullType()), field.dataType)
        return struct_of(fields)
    if isinstance(a, T.ArrayType) and isinstance(b, T.ArrayType):
        return T.ArrayType(widen(a.elementType, b.elementType))
    if isinstance(a, T.MapType) and isinstance(b, T.MapType) and a.keyType == b.keyType:
        return T.MapType(a.keyType, widen(a.valueType, b.valueType))
    if a == b:
        return a
    for family in (_WHOLE, (*_WHOLE[:3], T.FloatType, T.DoubleType), _TIMES):
        if isinstance(a, family) and isinstance(b, family):
            return family[-1]()
    return T.StringType()


def widen_all(*schemas: T.StructType) -> T.StructType:
    merged = reduce(widen, schemas, T.StructType())  # type: ignore[arg-type]
    assert isinstance(merged, T.StructType)
    return merged


def writable(kind: Any) -> Any:
    """Parquet has no type for a field that was always null, or always `{}`."""
    if isinstance(kind, T.NullType) or kind == T.StructType():
        return T.StringType()
    if isinstance(kind, T.StructType):
        return struct_of({field.name: writable(field.dataType) for field in kind})
    if isinstance(kind, T.ArrayType):
        return T.ArrayType(writable(kind.elementType))
    return T.MapType(kind.keyType, writable(kind.valueType)) if isinstance(kind, T.MapType) else kind


def conform(table: DataFrame, target: T.StructType, source: T.StructType | None = None) -> DataFrame:
    """Give `table` the columns of `target`, which `widen` made from its schema (or from `source`)."""
    source = source or table.schema
    if source.simpleString() == target.simpleString():
        return table
    numbered = table.toDF(*(f"_{at}" for at in range(len(source))))
    return numbered.select(*_fields(lambda at: F.col(f"_{at}"), source, target))


def _fields(get: Callable[[int], Column], source: T.StructType, target: T.StructType) -> list[Column]:
    spellings: dict[str, list[int]] = {}
    for at, field in enumerate(source):
        spellings.setdefault(field.name.lower(), []).append(at)
    columns = []
    for field in target:
        places = spellings.get(field.name.lower(), [])
        found = [_convert(get(at), source[at].dataType, field.dataType) for at in places]
        value = found[0] if len(found) == 1 else F.coalesce(*found, F.lit(None).cast(field.dataType))
        columns.append(value.alias(field.name))
    return columns


def _convert(value: Column, source: T.DataType, target: T.DataType) -> Column:
    if source.simpleString() == target.simpleString():
        return value
    if T.NullType() in (source, target):
        return F.lit(None).cast(target)
    if isinstance(source, T.StructType) and isinstance(target, T.StructType):
        names = source.names
        renamed = value
        if len({name.lower() for name in names}) < len(names):  # Spark cannot tell `text` from `Text`
            names = [f"_{at}" for at in range(len(names))]
            renamed = value.cast(struct_of({n: f.dataType for n, f in zip(names, source, strict=True)}))
        return F.when(value.isNotNull(), F.struct(*_fields(lambda at: renamed[names[at]], source, target)))
    if isinstance(source, T.ArrayType) and isinstance(target, T.ArrayType):
        return F.transform(value, lambda item: _convert(item, source.elementType, target.elementType))
    if isinstance(source, T.MapType) and isinstance(target, T.MapType):
        return F.transform_values(value, lambda _, item: _convert(item, source.valueType, target.valueType))
    if source == T.StructType():
        return F.when(value.isNotNull(), "{}")
    if isinstance(source, _NESTED):
        return F.to_json(value)
    if isinstance(source, T.LongType) and isinstance(target, _TIMES):  # nanoseconds, read as a number
        micros = F.call_function("div", value - F.pmod(value, F.lit(1000)), F.lit(1000))
        return F.timestamp_micros(micros).cast(target)
    return value.cast(target)


def valid_utf8(value: Column, kind: T.DataType) -> Column:
    """Replace broken bytes in every string, since one would make the output unreadable in pandas."""
    if isinstance(kind, T.StringType):
        return F.make_valid_utf8(value)
    if "string" not in kind.simpleString():
        return value
    if isinstance(kind, T.StructType):
        fields = (valid_utf8(value[field.name], field.dataType).alias(field.name) for field in kind)
        return F.when(value.isNotNull(), F.struct(*fields))
    if isinstance(kind, T.ArrayType):
        return F.transform(value, lambda item: valid_utf8(item, kind.elementType))
    if isinstance(kind, T.MapType):
        value = F.transform_keys(value, lambda key, _: valid_utf8(key, kind.keyType))
        return F.transform_values(value, lambda _, item: valid_utf8(item, kind.valueType))
    return value
