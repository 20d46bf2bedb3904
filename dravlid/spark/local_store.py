"""Files on a local or mounted disk, where the kernel offers real locks and an atomic swap."""

import ctypes
import fcntl
import glob
import os
import re
import shutil
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple


class Entry(NamedTuple):
    """One file. `path` is spelled as Hadoop spells it: with a scheme, and no percent-escapes."""

    path: str
    size: int
    modified: int  # milliseconds


class Locked(Exception):
    """Another run holds the lock."""


def _disk(path: str) -> Path:
    return Path(re.sub(r"^file:(//(?=/))?", "", path))


def _expand_braces(pattern: str) -> list[str]:
    group = re.search(r"\{([^{}]*)\}", pattern)
    if not group:
        return [pattern]
    choices = (pattern[: group.start()] + choice + pattern[group.end() :] for choice in group[1].split(","))
    return [expanded for choice in choices for expanded in _expand_braces(choice)]


class LocalStore:
    def resolve(self, path: str) -> str:
        """One spelling for a place, however it was reached. A linked file keeps its name, for the suffix."""
        disk = _disk(path).expanduser()
        return f"file:{disk.parent.resolve() / disk.name if disk.is_file() else disk.resolve()}"

    def exists(self, path: str) -> bool:
        return _disk(path).exists()

    def glob(self, pattern: str) -> list[str]:
        patterns = _expand_braces(str(_disk(pattern)))
        return sorted({f"file:{match}" for each in patterns for match in glob.glob(each)})  # noqa: PTH207

    def identity(self, path: str) -> str:
        """The same for a file and for a link to it."""
        return os.path.realpath(_disk(path))

    def walk(self, path: str, parents: tuple[str, ...] = ()) -> Iterator[Entry]:
        disk = _disk(path)
        if not disk.is_dir():
            if os.path.lexists(disk):
                status = disk.stat() if disk.exists() else disk.lstat()
                yield Entry(path, status.st_size, status.st_mtime_ns // 1_000_000)
        elif (real := self.identity(path)) not in parents:  # a link may point back up
            for child in sorted(disk.iterdir()):
                yield from self.walk(f"{path}/{child.name}", (*parents, real))

    def read(self, path: str, start: int = 0, length: int = -1) -> bytes:
        with _disk(path).open("rb") as file:
            file.seek(start)
            return file.read(length)

    def write(self, path: str, data: bytes) -> None:
        _disk(path).parent.mkdir(parents=True, exist_ok=True)
        _disk(path).write_bytes(data)

    def move(self, source: str, target: str) -> None:
        _disk(target).parent.mkdir(parents=True, exist_ok=True)
        _disk(source).replace(_disk(target))

    def delete(self, path: str) -> None:
        if _disk(path).is_dir():
            shutil.rmtree(_disk(path), ignore_errors=True)  # a killed run's tasks may still be writing
        else:
            _disk(path).unlink(missing_ok=True)

    def swap(self, staged: str, output: str, keep: list[str]) -> bool:
        """Put `staged`, plus the files of `output` named in `keep`, in place in one step, if the disk can."""
        new, old = _disk(staged), _disk(output)
        try:
            if not old.exists():
                new.rename(old)
                return True
            for name in keep:
                (new / name).parent.mkdir(parents=True, exist_ok=True)
                (new / name).hardlink_to(old / name)
            shutil.copymode(old, new)
            here, exchange = -100, 2  # AT_FDCWD, RENAME_EXCHANGE
            return bool(ctypes.CDLL(None).renameat2(here, bytes(new), here, bytes(old), exchange) == 0)
        except (OSError, AttributeError):  # no hard links, or not Linux
            return False

    @contextmanager
    def lock(self, path: str) -> Iterator[Callable[[], bool]]:
        """Hold a lock that dies with the process. Yields a check that it is still held."""
        disk = _disk(path)
        disk.parent.mkdir(parents=True, exist_ok=True)
        with disk.open("a") as file:

            def held() -> bool:  # a run that has just ended removes the file it had locked
                return disk.exists() and os.path.samestat(disk.stat(), os.fstat(file.fileno()))

            try:
                fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
            except BlockingIOError:
                raise Locked from None
            if not held():
                raise Locked
            try:
                yield held
            finally:
                if held():
                    disk.unlink()

    def delete_if_empty(self, folder: str) -> None:
        if _disk(folder).is_dir() and not any(_disk(folder).iterdir()):
            _disk(folder).rmdir()

    def children(self, folder: str) -> list[str]:
        return [f"{folder}/{child.name}" for child in _disk(folder).iterdir()]
