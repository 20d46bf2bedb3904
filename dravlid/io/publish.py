"""Write a job's output apart from its folder, and put it in place only when it is complete.

The work is done in a hidden sibling of the output, because DuckDB's globs read hidden folders too.
"""

import ctypes
import json
import os
import platform
import shutil
import time
import uuid
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager, suppress
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from pydantic import BaseModel

from dravlid import __version__
from dravlid.errors import DravlidError, Exit
from dravlid.io import folder, store
from dravlid.io.folder import FORMAT_VERSION, REJECTS, RUN, STATE, read_record
from dravlid.io.lock import Locked, StillHeld, lock


class Publication:
    """One run's output. Write under `staged`, or `add` files, then `commit`. Until then nothing changes."""

    def __init__(
        self,
        output: str,
        work: str,
        job: str,
        inputs: Sequence[str],
        holds_lock: StillHeld,
        *,
        overwrite: bool,
    ) -> None:
        self.output, self.job, self.inputs, self.overwrite = output, job, list(inputs), overwrite
        self.started = time.time()
        self.run_id = f"{datetime.now(UTC):%Y%m%dT%H%M%SZ}-{uuid.uuid4().hex[:8]}"
        # A folder for each run, since the tasks of a killed run can outlive it.
        self.scratch = f"{work}/{self.run_id}"
        self.staged = f"{self.scratch}/new"
        self.versions = {"dravlid": __version__, "spark": None, "python": platform.python_version()}
        self._holds_lock = holds_lock
        self._added: dict[str, tuple[str, int]] = {}
        self.earlier_state = read_record(f"{output}/{STATE}") or {}
        self.earlier_sizes = self._own_files()
        self.earlier = folder.read_run(output) or None

    def refuse_drop(self, reason: str) -> None:
        """Stop, unless there is no earlier output or the user has allowed its loss."""
        if self.earlier_state and not self.overwrite:
            raise DravlidError(
                f"this run would drop results in {self.output}: {reason}. "
                "Add --overwrite to replace them, or choose another --output",
                Exit.REFUSED,
            )

    def write_text(self, name: str, text: str) -> None:
        store.write(f"{self.staged}/{name}", text.encode(errors="backslashreplace"))

    def add(self, name: str, path: str, size: int) -> None:
        """Publish a file from `scratch` under a name. Whatever else tasks left there is thrown away."""
        self._added[name] = path, size

    def describe(self, settings: BaseModel, record: dict[str, Any]) -> dict[str, Any]:
        """What `_run.json` would say now."""
        return {
            "format_version": FORMAT_VERSION,
            "job": self.job,
            "run_id": self.run_id,
            "started": datetime.fromtimestamp(self.started, UTC).isoformat(timespec="seconds"),
            "seconds": round(time.time() - self.started, 2),
            "settings": settings.model_dump(mode="json"),
            "versions": self.versions,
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
        new = {name: (f"{self.staged}/{name}", size) for name, size in folder.sizes(self.staged).items()}
        new |= self._added | {STATE: (f"{self.staged}/{STATE}", 0)}
        earlier = {name: size for name, size in self._own_files().items() if name not in new}
        litter = earlier.keys() - self.earlier_state.get("files", [])
        kept = {name: size for name, size in earlier.items() if name not in litter and keep(name)}
        sizes = kept | {name: size for name, (_, size) in new.items()}
        head = {"format_version": FORMAT_VERSION, "job": self.job, "inputs": self.inputs}
        self.write_text(STATE, json.dumps(head | {"files": sorted(sizes), "sizes": sizes} | (state or {})))
        if not self._holds_lock() or (read_record(f"{self.output}/{STATE}") or {}) != self.earlier_state:
            raise DravlidError(f"another run has taken over {self.output}", Exit.BUSY)

        moves = {name: path for name, (path, _) in new.items()}
        store.make_folder(f"{self.staged}/{REJECTS}")  # so that it can be listed, even when it is empty
        if store.is_local(self.output) and not self.scratch.startswith(f"{self.output}/"):
            for name, (path, _) in self._added.items():
                moves[name] = f"{self.staged}/{name}"
                store.move(path, moves[name])
            if _swap(Path(self.staged), Path(self.output), [*kept, *litter]):
                return run
        store.write(f"{self.scratch}/stale.json", json.dumps(sorted(earlier.keys() - kept - litter)).encode())
        relative = {name: path.removeprefix(self.scratch) for name, path in moves.items()}
        store.write(f"{self.scratch}/moves.json", json.dumps(relative).encode())
        store.write(f"{self.scratch}/ready", b"")
        _finish(self.scratch, self.output)
        return run

    def _own_files(self) -> dict[str, int]:
        """The files in the output, all of which dravlid must have written, but for litter."""
        found = folder.sizes(self.output)
        if list(found) == [""]:
            raise DravlidError(f"--output must be a folder, and {self.output} is a file", Exit.REFUSED)
        others = found.keys() - self.earlier_state.get("files", [])
        if foreign := [name for name in others if not folder.is_litter(name)]:
            raise DravlidError(
                f"{self.output} holds files that dravlid did not write, such as {min(foreign)}. "
                "Move them, or choose another --output",
                Exit.REFUSED,
            )
        return found


def _swap(new: Path, old: Path, keep: Sequence[str]) -> bool:
    """Put `new`, with the files of `old` that are kept, in place in one step, if the disk can."""
    try:
        if not old.exists():
            new.rename(old)
            return True
        exchange = ctypes.CDLL(None).renameat2
        for parent in {name.rpartition("/")[0] for name in keep}:
            (new / parent).mkdir(parents=True, exist_ok=True)
        for name in keep:
            os.link(f"{old}/{name}", f"{new}/{name}", follow_symlinks=False)
        shutil.copymode(old, new)
        here, both_ways = -100, 2  # AT_FDCWD, RENAME_EXCHANGE
        return bool(exchange(here, bytes(new), here, bytes(old), both_ways) == 0)
    except OSError, AttributeError, TypeError:  # no hard links, or not Linux
        return False


def _finish(scratch: str, output: str) -> None:
    """Publish file by file, where folders cannot be swapped. After a kill, the next run repeats this."""
    left = folder.sizes(scratch)
    moves = {name.removeprefix("new/"): f"/{name}" for name in left if name.startswith("new/")}
    if "moves.json" in left:
        moves = json.loads(store.read(f"{scratch}/moves.json"))
    waiting = [name for name, path in moves.items() if path[1:] in left]
    stale = json.loads(store.read(f"{scratch}/stale.json"))

    def move(name: str) -> None:
        store.move(scratch + moves[name], f"{output}/{name}")

    with ThreadPoolExecutor(16) as threads:  # an object store copies each file
        list(threads.map(move, (name for name in waiting if name != RUN)))
        list(threads.map(store.delete, (f"{output}/{name}" for name in stale)))
    for name in stale:
        while name := name.rpartition("/")[0]:
            store.delete_if_empty(f"{output}/{name}")
    store.make_folder(f"{output}/{REJECTS}")
    if RUN in waiting:  # last, so that a scheduler which finds it finds everything
        move(RUN)
    store.delete(f"{scratch}/ready")


def _work_folder(output: str) -> str:
    """Beside the output, unless files cannot be moved in from there, as into a Docker volume."""
    parent, _, name = output.rpartition("/")
    inside = f"{output}/{folder.INSIDE}"
    if parent.endswith(":/") or not name:
        return inside
    on_disk = store.is_local(output) and Path(output).is_dir()
    if on_disk and (Path(inside).exists() or _is_mount(output) or not os.access(parent or "/", os.W_OK)):
        return inside
    return f"{parent}/.{name}.dravlid"


def _is_mount(path: str) -> bool:
    """A folder that is bound from the same disk looks like any other, so ask Linux too."""
    mounts = Path("/proc/self/mountinfo")
    points = [line.split()[4] for line in mounts.read_bytes().splitlines()] if mounts.exists() else []
    return os.path.ismount(path) or os.fsencode(path).replace(b" ", rb"\040") in points


@contextmanager
def publishing(
    output: str, *, job: str | None, inputs: Sequence[str] = (), overwrite: bool = False
) -> Iterator[Publication]:
    """Lock an output folder for one run, and refuse it if the run could destroy anything.

    Without `overwrite`, earlier output is replaced only by the same job, given all of its `inputs` again.
    With no `job`, the run amends the folder for whichever job wrote it.
    """
    output, inputs = store.resolve(output), [store.resolve(path) for path in inputs]
    folder.check_apart(output, inputs)
    work = _work_folder(output)
    with ExitStack() as stack:
        stack.callback(store.delete_if_empty, work)
        try:
            holds_lock = stack.enter_context(lock(work))
        except Locked:
            raise DravlidError(f"another run is writing to {output}. Try later", Exit.BUSY) from None
        for killed in store.children(work):
            if not killed.startswith(f"{work}/lock"):
                if store.exists(f"{killed}/ready"):
                    _finish(killed, output)
                store.delete(killed)
        out = Publication(output, work, job or "", inputs, holds_lock, overwrite=overwrite)
        earlier_job, earlier_inputs = out.earlier_state.get("job", ""), out.earlier_state.get("inputs", [])
        if not job:
            out.job, out.inputs = earlier_job, earlier_inputs
        elif earlier_job != job:
            out.refuse_drop(f"they come from {earlier_job}")
        elif others := set(map(store.resolve, earlier_inputs)) - set(inputs):
            out.refuse_drop(f"they come from other input, {min(others)}")
        stack.callback(_clear, out.scratch)
        yield out


def _clear(scratch: str) -> None:
    with suppress(OSError):  # the next run clears what is left
        if not store.exists(f"{scratch}/ready"):
            with ThreadPoolExecutor(32) as threads:  # a disk may take 2 ms over each folder of the old output
                list(threads.map(store.delete, store.children(f"{scratch}/new")))
            store.delete(scratch)
