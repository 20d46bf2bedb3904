"""Write a job's output beside its folder, and put it in place only when it is complete.

The staging area is a hidden sibling of the output, because DuckDB's globs read hidden folders too.
"""

import json
import platform
import time
import uuid
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from datetime import UTC, datetime
from typing import Any

from pydantic import BaseModel
from pyspark.sql import DataFrame, SparkSession

from dravlid import __version__
from dravlid.errors import DravlidError
from dravlid.spark.local_store import Locked
from dravlid.spark.session import SPARK_ERRORS
from dravlid.spark.store import Store, hadoop_options, locate, shown

FORMAT_VERSION = 1
RUN, STATE, REJECTS = "_run.json", "_state.json", "_rejects"
REFUSED, BUSY = 5, 6  # exit codes


def read_record(store: Store, path: str) -> dict[str, Any] | None:
    """Read a `_run.json` or `_state.json`, if it exists."""
    if not store.exists(path):
        return None
    try:
        record: dict[str, Any] = json.loads(store.read(path))
        newer = record["format_version"] > FORMAT_VERSION
    except (ValueError, KeyError, TypeError) as error:
        raise DravlidError(f"{shown(path)} is damaged, or dravlid did not write it", REFUSED) from error
    if newer:
        raise DravlidError(f"{shown(path)} was written by a newer dravlid. Upgrade dravlid", REFUSED)
    return record


class Publication:
    """One run's output. Write under `staged`, then `commit`; without that, nothing changes."""

    def __init__(self, store: Store, output: str, work: str, job: str, *, overwrite: bool) -> None:
        self.store, self.output, self.job, self.overwrite = store, output, job, overwrite
        self.started = time.time()
        self.run_id = f"{datetime.now(UTC):%Y%m%dT%H%M%SZ}-{uuid.uuid4().hex[:8]}"
        # A folder for each run, since the tasks of a killed run can outlive it.
        self.scratch = f"{work}/{self.run_id}"
        self.staged = f"{self.scratch}/new"
        self.holds_lock: Callable[[], bool] = lambda: True
        self.inputs: list[str] = []
        self.earlier_state = read_record(store, f"{output}/{STATE}") or {}
        self._own_files()
        self.earlier = read_record(store, f"{output}/{RUN}")

    def refuse_drop(self, reason: str) -> None:
        """Stop, unless there is no earlier output or the user has allowed its loss."""
        if self.earlier_state and not self.overwrite:
            raise DravlidError(
                f"this run would drop results in {shown(self.output)}: {reason}. "
                "Add --overwrite to replace them, or choose another --output",
                REFUSED,
            )

    def write_table(self, table: DataFrame, *, partition_by: Sequence[str] = (), folder: str = "") -> None:
        writer = table.write.options(**hadoop_options(self.staged)).mode("overwrite" if folder else "append")
        writer.parquet(f"{self.staged}/{folder}", partitionBy=list(partition_by) or None)

    def write_rejects(self, rejects: DataFrame) -> None:
        """Write rows with a `reason` column as JSON Lines, which no reader mistakes for the table."""
        rejects.write.options(**hadoop_options(self.staged)).json(f"{self.staged}/{REJECTS}", mode="append")
        for entry in list(self.store.walk(f"{self.staged}/{REJECTS}")):
            if not entry.size:
                self.store.delete(entry.path)

    def write_text(self, name: str, text: str) -> None:
        self.store.write(f"{self.staged}/{name}", text.encode(errors="backslashreplace"))

    def describe(self, settings: BaseModel, record: dict[str, Any]) -> dict[str, Any]:
        """What `_run.json` would say now."""
        return {
            "format_version": FORMAT_VERSION,
            "job": self.job,
            "run_id": self.run_id,
            "started": datetime.fromtimestamp(self.started, UTC).isoformat(timespec="seconds"),
            "seconds": round(time.time() - self.started, 2),
            "settings": settings.model_dump(mode="json"),
            "versions": {
                "dravlid": __version__,
                "spark": SparkSession.active().version,
                "python": platform.python_version(),
            },
            **record,
        }

    def commit(
        self,
        settings: BaseModel,
        record: dict[str, Any],
        *,
        state: dict[str, Any] | None = None,
        keep: Callable[[str], bool] = lambda name: False,
    ) -> dict[str, Any]:
        """Publish, and return what `_run.json` says. Earlier files go, except those that `keep` accepts."""
        run = self.describe(settings, record)
        self.write_text(RUN, json.dumps(run, indent=1, ensure_ascii=False) + "\n")
        earlier, new = self._own_files(), {*_names(self.store, self.staged), STATE}
        kept = [name for name in earlier if name not in new and keep(name)]
        files = sorted([*new, *kept])
        head = {"format_version": FORMAT_VERSION, "job": self.job, "inputs": self.inputs, "files": files}
        self.write_text(STATE, json.dumps(head | (state or {})))
        if not self.holds_lock():
            raise DravlidError(f"another run has taken over {shown(self.output)}", BUSY)
        if not self.store.swap(self.staged, self.output, kept):
            stale = sorted(set(earlier) - set(files))
            self.store.write(f"{self.scratch}/stale.json", json.dumps(stale).encode())
            self.store.write(f"{self.scratch}/ready", b"")
            _finish(self.store, self.scratch, self.output)
        return run

    def _own_files(self) -> list[str]:
        """The files in the output, all of which dravlid must have written."""
        names = _names(self.store, self.output)
        if names == [""]:
            raise DravlidError(f"--output must be a folder, and {shown(self.output)} is a file", REFUSED)
        if foreign := sorted(set(names) - set(self.earlier_state.get("files", []))):
            raise DravlidError(
                f"{shown(self.output)} holds files that dravlid did not write, such as {foreign[0]}. "
                "Move them, or choose another --output",
                REFUSED,
            )
        return names


def _names(store: Store, folder: str) -> list[str]:
    return [entry.path[len(folder) + 1 :] for entry in store.walk(folder)]


def _finish(store: Store, scratch: str, output: str) -> None:
    """Publish file by file, where folders cannot be swapped. After a kill, the next run repeats this."""
    staged = f"{scratch}/new"
    for name in sorted(_names(store, staged), key=lambda name: name == RUN):
        store.move(f"{staged}/{name}", f"{output}/{name}")
    for name in json.loads(store.read(f"{scratch}/stale.json")):
        store.delete(f"{output}/{name}")
        while name := name.rpartition("/")[0]:
            store.delete_if_empty(f"{output}/{name}")
    store.delete(f"{scratch}/ready")


def check_apart(output: str, inputs: Sequence[str]) -> None:
    for path in inputs:
        if f"{output}/".startswith(f"{path.rstrip('/')}/") or path.startswith(f"{output}/"):
            raise DravlidError(
                f"the output {shown(output)} overlaps the input {shown(path)}. Choose another --output",
                REFUSED,
            )


@contextmanager
def publishing(
    spark: SparkSession, output: str, *, job: str, inputs: Sequence[str] = (), overwrite: bool = False
) -> Iterator[Publication]:
    """Lock an output folder for one run, and refuse it if the run could destroy anything.

    Without `overwrite`, earlier output is replaced only by the same job, given all of its `inputs` again.
    """
    store, output = locate(spark, output)
    inputs = [locate(spark, path)[1] for path in inputs]
    check_apart(output, inputs)
    parent, _, name = output.rpartition("/")
    if not name or parent.endswith(":/"):
        raise DravlidError(f"--output must be a folder inside {shown(output)}, not its root")
    work = f"{parent}/.{name}.dravlid"
    with ExitStack() as stack:
        stack.callback(_quietly, store.delete_if_empty, work)
        try:
            holds_lock = stack.enter_context(store.lock(f"{work}/lock"))
        except Locked:
            raise DravlidError(f"another run is writing to {shown(output)}. Try later", BUSY) from None
        for killed in store.children(work):
            if not killed.startswith(f"{work}/lock"):
                if store.exists(f"{killed}/ready"):
                    _finish(store, killed, output)
                store.delete(killed)
        publication = Publication(store, output, work, job, overwrite=overwrite)
        publication.holds_lock, publication.inputs = holds_lock, inputs
        if publication.earlier_state.get("job") != job:
            publication.refuse_drop(f"they come from {publication.earlier_state.get('job')}")
        if others := set(publication.earlier_state.get("inputs", [])) - set(inputs):
            publication.refuse_drop(f"they come from other input, {shown(min(others))}")
        stack.callback(
            _quietly, lambda path: store.exists(f"{path}/ready") or store.delete(path), publication.scratch
        )
        yield publication


def _quietly(clean: Callable[[str], object], path: str) -> None:
    with suppress(OSError, *SPARK_ERRORS):  # the next run clears what is left
        clean(path)
