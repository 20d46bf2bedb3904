"""Add up counts by key, across the tasks of a job."""

from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from functools import partial
from typing import Any

from pyspark import SparkContext

from dravlid.spark.failures import guarded
from dravlid.spark.shipped import Shipped

Sums = dict[int, float]
type Step[C] = Callable[[C, Iterator[Any]], Iterable[Any]]


def aggregate[C, R](
    context: SparkContext,
    shared: C,
    tasks: Sequence[Any],
    *,
    regroup: Step[C] | None,
    count: Callable[[C, Iterator[Any]], Iterable[tuple[Hashable, Sums]]],
    finish: Callable[[C, Iterator[tuple[Any, Sums]]], Iterable[R]],
) -> list[R]:
    """Each partition runs `count` on its task, and `finish` on its share of the keys with their sums.

    `regroup` turns a task into (partition, value) pairs first. `count` then gets its partition's pairs.
    """
    shipped, size = Shipped(context, shared), max(len(tasks), 1)
    with guarded(context, stop_early=size > context.defaultParallelism) as guard:
        rows: Any = context.parallelize(tasks, size)
        if regroup:
            rows = rows.mapPartitions(guard(partial(_run, regroup, shipped))).partitionBy(size, int)
        rows = rows.mapPartitions(guard(partial(_run, count, shipped)))
        rows = rows.reduceByKey(_add, min(size, context.defaultParallelism))
        return list(rows.mapPartitions(guard(partial(_run, finish, shipped))).collect())


def _run[C](step: Step[C], shared: Shipped[C], items: Iterator[Any]) -> Iterable[Any]:
    return step(shared.open(), items)


def _add(total: Sums, more: Sums) -> Sums:
    for slot, value in more.items():
        total[slot] = total.get(slot, 0) + value
    return total
