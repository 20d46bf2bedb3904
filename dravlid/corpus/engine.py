"""Where a job's tasks run: in processes on this machine, or on Spark."""

import multiprocessing
import os
import signal
import sys
import threading
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, Protocol

from dravlid.errors import DravlidError, Exit
from dravlid.io import store

TASK_BYTES = 64_000_000  # of input; tokens make the part that a task writes about as large
_SMALL_BYTES = 2_000_000  # less work than this does not repay another process
_job: tuple[Callable[[Any, Any], Any], Any]  # in a worker: what to call, and what all its tasks share


class Engine(Protocol):
    cores: int
    spark_version: str | None

    def map[C, T, R](self, work: Callable[[C, T], R], shared: C, tasks: Sequence[T]) -> list[R]:
        """`work(shared, task)` for each task, in order. A task may be tried more than once."""


class LocalEngine:
    spark_version: str | None = None

    def __init__(self) -> None:
        self.cores = _cores()

    def map[C, T, R](self, work: Callable[[C, T], R], shared: C, tasks: Sequence[T]) -> list[R]:
        if len(tasks) < 2 or self.cores < 2:
            return list(_with_progress((work(shared, task) for task in tasks), len(tasks)))
        # A fork starts at once and shares the model's memory, but a store's client does not survive one.
        forks = sys.platform == "linux" and not store.has_client()
        context = multiprocessing.get_context("fork" if forks else "spawn")
        pool = ProcessPoolExecutor(min(self.cores, len(tasks)), context, _start_worker, (work, shared))
        try:
            return list(_with_progress(pool.map(_run_task, tasks), len(tasks)))
        except BrokenProcessPool as error:
            raise DravlidError("a worker died, perhaps for lack of memory. Run again", Exit.FAILED) from error
        finally:
            pool.shutdown(cancel_futures=True)


def _cores() -> int:
    """Those that this process may use. A container sees all of its host's, but has a quota."""
    cores = os.process_cpu_count() or 1
    with suppress(OSError, ValueError):
        quota, period = map(int, Path("/sys/fs/cgroup/cpu.max").read_text().split())
        return min(cores, -(-quota // period))
    return cores


def _start_worker(work: Callable[[Any, Any], Any], shared: Any) -> None:
    global _job
    _job = work, shared
    signal.signal(signal.SIGINT, signal.SIG_DFL)  # Ctrl-C ends it without a traceback
    threading.Thread(target=_die_with_parent, daemon=True).start()


def _die_with_parent() -> None:
    """An orphan would go on writing, and would keep the output's lock."""
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(Exit.FAILED)


def _run_task(task: Any) -> Any:
    work, shared = _job
    return work(shared, task)


def _with_progress[R](results: Iterable[R], total: int) -> Iterable[R]:
    if total < 2 or not sys.stderr.isatty():
        return results
    from rich.console import Console
    from rich.progress import track

    return track(results, "Working", total, console=Console(stderr=True), transient=True)


def task_bytes(total: int, cores: int) -> int:
    """A size that gives every core the same number of tasks."""
    rounds = max(1, -(-total // (cores * TASK_BYTES)))
    return max(_SMALL_BYTES, -(-total // (cores * rounds)))


def share_out[T](items: Sequence[T], size: Callable[[T], int], cores: int) -> list[list[T]]:
    """Neighbouring items together, in tasks of about one size."""
    sizes = list(map(size, items))
    limit, before = task_bytes(sum(sizes), cores), 0
    tasks: dict[int, list[T]] = {}
    for item, amount in zip(items, sizes, strict=True):
        tasks.setdefault((before + amount // 2) // limit, []).append(item)
        before += amount
    return list(tasks.values())


def wants_spark(master: str | None) -> bool:
    return bool(master) or "PYSPARK_GATEWAY_PORT" in os.environ  # spark-submit sets it


@contextmanager
def open_engine(job: str, master: str | None) -> Iterator[Engine]:
    if not wants_spark(master):
        yield LocalEngine()
        return
    from dravlid.spark.engine import spark_engine

    with spark_engine(job, master) as engine:
        yield engine
