"""Gather the report's sample inside the tagging UDF, so that it costs no Spark job and no second read."""

from typing import Any

from pyspark import Accumulator, AccumulatorParam
from pyspark.sql import SparkSession

from dravlid.mixing.sample import Sample

# Tasks draw about this many rows in all, so that each does not gather and send a full sample.
_ROWS = 150_000


class _Merge(AccumulatorParam[Any]):
    def zero(self, value: Sample) -> Sample:
        return Sample(value.rate)

    def addInPlace(self, value1: Sample, value2: Any) -> Sample:
        if isinstance(value2, Sample):
            value1.merge(value2)
        else:
            value1.add(value2)
        return value1


def sampler(spark: SparkSession, rows: int) -> Accumulator[Any]:
    """An accumulator to which a UDF adds each tagged batch. Its value is a `Sample`."""
    return spark.sparkContext.accumulator(Sample(min(1, _ROWS / max(rows, 1))), _Merge())
