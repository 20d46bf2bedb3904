"""Bring a task's error to the driver as it is. Spark would wrap it in pages of Java's text."""

import re
import uuid
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from functools import partial
from typing import Any

from pyspark import Accumulator, AccumulatorParam, SparkContext, TaskContext

from dravlid.errors import DravlidError, Exit
from dravlid.io import store
from dravlid.spark.session import hadoop_settings, spark_failed

type Step[T, R] = Callable[[Iterator[T]], Iterable[R]]
Failure = tuple[str, int] | None  # a message and an exit code

_cancels: dict[str, Callable[[], None]] = {}  # on the driver, for each running job


class _First(AccumulatorParam[Failure]):
    def __init__(self, job: str) -> None:
        self.job = job

    def zero(self, value: Failure) -> Failure:
        return None

    def addInPlace(self, first: Failure, later: Failure) -> Failure:
        if later and (cancel := _cancels.pop(self.job, None)):
            cancel()
        return first or later


class Guard:
    """Wraps what tasks run, so that they reach the user's stores and report their errors."""

    def __init__(self, context: SparkContext, failure: Accumulator[Failure]) -> None:
        self._failure, self._stores = failure, hadoop_settings(context)
        local = re.fullmatch(r"local(\[[^,]*,?(.*)\])?", context.master or "")
        limit = local[2] or 1 if local else context._conf.get("spark.task.maxFailures", "4")
        self._attempts = int(limit)

    def __call__[T, R](self, step: Step[T, R]) -> Callable[[Iterable[T]], Iterator[R]]:
        return partial(self._run, step)

    def _run[T, R](self, step: Step[T, R], items: Iterable[T]) -> Iterator[R]:
        store.use_hadoop_settings(self._stores)
        items = iter(items)
        try:
            yield from step(items)
        except Exception as error:
            task = TaskContext.get()
            known = error if isinstance(error, DravlidError) else spark_failed(_one_line(error))
            if known.exit_code == Exit.FAILED and task and task.attemptNumber() + 1 < self._attempts:
                raise  # so that Spark tries again
            self._failure.add((str(known), int(known.exit_code)))
        for _ in items:  # Spark does not reuse a worker that left input unread
            pass


def _one_line(error: Exception) -> str:
    return " ".join(f"{type(error).__name__}: {error}".split())


@contextmanager
def guarded(context: SparkContext, *, stop_early: bool = True) -> Iterator[Guard]:
    """Raise the first error of the guarded tasks that run inside the block."""
    job = f"dravlid-{uuid.uuid4()}"
    nothing: Any = None
    failure = context.accumulator(nothing, _First(job))
    if stop_early:
        _cancels[job] = partial(context.cancelJobsWithTag, job)
    context.addJobTag(job)
    try:
        yield Guard(context, failure)
    except Exception:
        if not failure.value:
            raise
    finally:
        _cancels.pop(job, None)
        context.removeJobTag(job)
    if failure.value:
        raise DravlidError(*failure.value)
