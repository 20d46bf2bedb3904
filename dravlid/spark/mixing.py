"""The mixing measures as a Spark aggregate: tally each batch, add up the tallies, apply the formulas."""

from collections.abc import Iterator
from functools import partial
from typing import NamedTuple, get_type_hints

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from pyspark.sql import DataFrame
from pyspark.sql import functions as F
from pyspark.sql.types import DoubleType, LongType, StructType

from dravlid.errors import DravlidError
from dravlid.mixing import Measures, roles_of
from dravlid.mixing.counts import POSTS, tally
from dravlid.mixing.measures import from_tally
from dravlid.tagger import UNCERTAIN


class LabelRoles(NamedTuple):
    labels: list[str]
    languages: list[str]
    mixed: list[str]


def measure_groups(posts: DataFrame, roles: LabelRoles, k: int | None) -> DataFrame:
    """Measure rows of group columns and `labels`. The result has `overall`, the groups, and the measures."""
    groups = posts.columns[:-1]
    schema = StructType(posts.schema.fields[:-1]).add("slot", LongType()).add("value", DoubleType())
    tallies = posts.mapInArrow(partial(_tally_batches, roles), schema)
    # Both levels come from one pass. The extra row keeps the overall one when there are no posts.
    level = F.explode(F.array(F.lit(True), F.lit(False))) if groups else F.lit(True)
    by_level = tallies.select(level.alias("overall"), "*").select(
        "overall", *(F.when(~F.col("overall"), F.col(name)).alias(name) for name in groups), "slot", "value"
    )
    nothing = posts.sparkSession.sql(f"SELECT true AS overall, {POSTS}L AS slot, 0D AS value")
    sums = (
        by_level.unionByName(nothing, allowMissingColumns=True)
        .groupBy("overall", *groups, "slot")
        .agg(F.sum("value").alias("value"))
        .groupBy("overall", *groups)
        .agg(F.map_from_entries(F.collect_list(F.struct("slot", "value"))).alias("sums"))
    )
    kinds = ", ".join(
        f"{name} {'long' if kind is int else 'double'}" for name, kind in get_type_hints(Measures).items()
    )
    measures = F.udf(lambda sums: from_tally(sums, roles.languages, k), kinds, useArrow=False)
    return sums.withColumn("measures", measures("sums")).select("overall", *groups, "measures.*")


def _tally_batches(roles: LabelRoles, batches: Iterator[pa.RecordBatch]) -> Iterator[pa.RecordBatch]:
    for batch in batches:
        posts, groups = batch["labels"], batch.drop_columns("labels")
        labels = posts.flatten().dictionary_encode()
        names = labels.dictionary.to_pylist()
        if unknown := set(names) - {*roles.labels, UNCERTAIN}:
            raise DravlidError(
                f"the model has no label {min(unknown)!r}. Give the one that tagged this as --model"
            )
        offsets = np.append(0, np.cumsum(pc.list_value_length(posts).fill_null(0).to_numpy()))
        first_rows, group_of_post = np.zeros(1, np.int64), np.zeros(len(batch), np.int64)
        for column in groups.columns:
            codes = column.dictionary_encode(null_encoding="encode").indices.to_numpy()
            _, first_rows, group_of_post = np.unique(
                group_of_post * len(batch) + codes, return_index=True, return_inverse=True
            )
        owners, slots, values = tally(
            labels.indices.to_numpy(),
            offsets,
            roles_of(names, roles.languages, roles.mixed),
            group_of_post,
            roles.languages,
        )
        keys = [column.take(first_rows[owners]) for column in groups.columns]
        yield pa.record_batch([*keys, slots, values], [*groups.schema.names, "slot", "value"])
