"""Lend the executors to a job that runs on the driver."""

from collections.abc import Callable, Iterable, Iterator

from pyspark.sql import SparkSession

ITEMS_A_CORE = 32
BATCH_BYTES = 100_000_000


def spread[T, R](
    spark: SparkSession,
    work: Callable[[Iterable[T]], Iterable[R]],
    items: Iterable[T],
    *,
    size: Callable[[T], int] = lambda item: 0,
) -> Iterator[R]:
    """Run `work` on the executors, in order, and a batch at a time so that the driver never holds it all."""
    context = spark.sparkContext
    items = iter(items)
    while True:
        cores = context.defaultParallelism  # executors come and go
        batch, total = [], 0
        for item in items:
            batch.append(item)
            total += size(item)
            if len(batch) >= ITEMS_A_CORE * cores or total >= BATCH_BYTES:
                break
        if not batch:
            return
        yield from context.parallelize(batch, min(cores, len(batch))).mapPartitions(work).collect()
