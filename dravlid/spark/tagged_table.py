"""Write tagged rows so that they and any earlier rows are one table, with one schema in every file."""

from collections.abc import Sequence
from typing import Any

from pyspark.sql import DataFrame
from pyspark.sql import types as T

from dravlid.spark.nesting import parent_name
from dravlid.spark.publish import Publication
from dravlid.spark.schemas import column, conform, struct_of, widen_all, writable
from dravlid.spark.sources import reader
from dravlid.spark.tag_plan import Plan, with_partition_values
from dravlid.spark.text_path import find


def write_tagged(
    out: Publication, plan: Plan, partition_by: Sequence[str], earlier: dict[str, Any] | None
) -> tuple[dict[str, Any], bool]:
    """Stage the rows. Returns what the next run must know, and whether the earlier rows were staged too.

    Readers take the columns of one file for those of all. So on a night that brings a new column or a
    wider type, the earlier rows are written again (but not scored again).
    """
    table, partition_by = with_partition_values(plan.tagged, partition_by)
    inner, outer = plan.flat.inner, plan.flat.outer
    stored = before = T.StructType.fromJson(earlier["schema"]) if earlier else T.StructType()
    if earlier:
        # A parent's column gives way to an element's field that appears for the first time tonight.
        moved = {n: parent_name(n, inner) for n in earlier["outer"] if find(n, inner)}
        before = struct_of({moved.get(field.name, field.name): field.dataType for field in stored})
        inner = list(dict.fromkeys([*earlier["inner"], *inner]))
        outer = [name for name in dict.fromkeys([*earlier["outer"], *outer]) if name not in moved]
    schema = widen_all(before, table.schema)
    schema = T.StructType(sorted(schema, key=lambda field: field.name.startswith("lid_")))
    target = writable(schema)
    partition_by = [find(name, target.names) or name for name in partition_by]
    _write(out, conform(table, target), partition_by)

    rewritten = bool(earlier) and writable(stored) != target
    if rewritten:
        old = reader(table.sparkSession, [out.output]).schema(writable(stored)).parquet(out.output)
        old = old.select(*map(column, stored.names)).toDF(*before.names)
        _write(out, conform(old, target, before), partition_by)
    return {"schema": schema.jsonValue(), "inner": inner, "outer": outer}, rewritten


def _write(out: Publication, table: DataFrame, partition_by: list[str]) -> None:
    if partition_by:  # otherwise every task writes a small file into every folder
        table = table.hint("rebalance", *map(column, partition_by))
    out.write_table(table, partition_by=partition_by)
