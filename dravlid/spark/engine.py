"""Run a job's tasks on Spark. The tasks read and write their own files, so no row crosses the JVM."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from typing import Any

from pyspark import SparkContext

from dravlid.spark.failures import guarded
from dravlid.spark.session import spark_context
from dravlid.spark.shipped import Shipped


class SparkEngine:
    def __init__(self, context: SparkContext) -> None:
        self.context = context
        self.cores = context.defaultParallelism
        self.spark_version: str | None = context.version

    def map[C, T, R](self, work: Callable[[C, T], R], shared: C, tasks: Sequence[T]) -> list[R]:
        """`work(shared, task)` for each task, in order. A task may be tried more than once."""
        if not tasks:
            return []
        step = partial(_run, work, Shipped(self.context, shared))
        with guarded(self.context, stop_early=len(tasks) > self.cores) as guard:
            return self.context.parallelize(tasks, len(tasks)).mapPartitions(guard(step)).collect()

    def map_words(self, shared: Any, tasks: Sequence[Any], *, shuffle: bool) -> list[Any]:
        """`tag_task.tag` for each task of a word table, with labels from the pandas UDF.

        With `shuffle`, the words of a post may lie anywhere.
        """
        from dravlid.spark.word_tables import label_words, without_words

        if not tasks:
            return []
        with guarded(self.context, stop_early=len(tasks) > self.cores) as guard:
            results = label_words(self.context, guard, shared, tasks, shuffle=shuffle)
        empty = [number for number in range(len(tasks)) if number not in results]
        rest = self.map(partial(without_words, shuffle), shared, [tasks[number] for number in empty])
        results |= zip(empty, rest, strict=True)
        return [results[number] for number in range(len(tasks))]


def _run[C, T, R](work: Callable[[C, T], R], shared: Shipped[C], tasks: Iterator[T]) -> Iterator[R]:
    return (work(shared.open(), task) for task in tasks)


@contextmanager
def spark_engine(job: str, master: str | None) -> Iterator[SparkEngine]:
    with spark_context(job, master) as context:
        yield SparkEngine(context)
