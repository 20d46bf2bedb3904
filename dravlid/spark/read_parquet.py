"""Read Parquet. Each footer is looked at first, since Spark takes one file's columns for those of all."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import pyarrow as pa
import pyarrow.parquet as pq
from pyspark.sql import DataFrame, SparkSession
from pyspark.sql import types as T

from dravlid.spark.listing import InputFile
from dravlid.spark.records import Unreadable, distinct_names
from dravlid.spark.schemas import column, conform, struct_of
from dravlid.spark.sources import FILE, Source, reader
from dravlid.spark.store import Store


class Footer(NamedTuple):
    schema: pa.Schema
    rows: int
    largest_group: int  # rows; a row group is the least that one task can read


def read_footer(store: Store, file: InputFile) -> Footer:
    end = store.read(file.path, max(file.size - 8, 0), 8)
    length = int.from_bytes(end[:4], "little") + 8
    if end[4:] != b"PAR1" or length > file.size:
        raise Unreadable("it is cut short, or is not Parquet")
    try:
        footer = pq.read_metadata(
            pa.BufferReader(b"PAR1" + store.read(file.path, file.size - length, length))
        )
        groups = [footer.row_group(at).num_rows for at in range(footer.num_row_groups)]
        return Footer(footer.schema.to_arrow_schema().remove_metadata(), sum(groups), max(groups, default=0))
    except (pa.ArrowException, OSError) as error:
        raise Unreadable(f"its Parquet footer is damaged: {error}") from error


def read_alike(spark: SparkSession, sources: Sequence[Source], stored: pa.Schema) -> DataFrame:
    """Files that share the schema `stored`, beside `lid_file`."""
    if distinct_names(stored.names) != stored.names:
        raise Unreadable("two of its columns have the same name, or differ only in letter case")
    paths = [source.path for source in sources]
    options = {"recursiveFileLookup": "true", "parquet.page.verify-checksum.enabled": "true"}
    read = reader(spark, paths).options(**options)
    if all(field.type in _PLAIN for field in stored):  # spares the job with which Spark would infer it
        read = read.schema(struct_of({field.name: _PLAIN[field.type] for field in stored}))
    table = read.parquet(*paths)
    file = table.metadataColumn("_metadata")["file_path"].alias(FILE)
    table = table.select(*(column(name) for name in table.columns if name != FILE), file)
    return conform(table, _as_stored(table.schema, pa.struct(list(stored))))


_PLAIN: dict[pa.DataType, T.DataType] = {
    pa.string(): T.StringType(),
    pa.large_string(): T.StringType(),
    pa.int32(): T.IntegerType(),
    pa.int64(): T.LongType(),
    pa.float32(): T.FloatType(),
    pa.float64(): T.DoubleType(),
    pa.bool_(): T.BooleanType(),
}


def _as_stored(kind: Any, stored: pa.DataType) -> Any:
    """Undo Spark's reading of nanosecond timestamps, and of untyped nulls, as numbers."""
    if pa.types.is_null(stored):
        return T.NullType()
    if isinstance(kind, T.LongType) and pa.types.is_timestamp(stored):
        return T.TimestampType() if stored.tz else T.TimestampNTZType()
    if isinstance(kind, T.StructType) and pa.types.is_struct(stored):
        types = {field.name: field.type for field in stored}
        return struct_of({f.name: _as_stored(f.dataType, types.get(f.name, pa.string())) for f in kind})
    if isinstance(kind, T.ArrayType) and hasattr(stored, "value_type"):
        return T.ArrayType(_as_stored(kind.elementType, stored.value_type))
    if isinstance(kind, T.MapType) and pa.types.is_map(stored):
        return T.MapType(kind.keyType, _as_stored(kind.valueType, stored.item_type))
    return kind
