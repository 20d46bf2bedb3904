"""Files at any URI that Spark can read, through Hadoop's file systems."""

import re
import threading
import time
import uuid
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager, suppress
from typing import Any

from py4j.protocol import Py4JError, Py4JJavaError
from pyspark.sql import SparkSession

from dravlid.errors import DravlidError
from dravlid.spark.local_store import Entry, LocalStore, Locked
from dravlid.spark.session import root_cause

LEASE_SECONDS = 120


class HadoopStore:
    """The same operations as `LocalStore`."""

    def __init__(self, spark: SparkSession, path: str) -> None:
        jvm: Any = spark._jvm
        self.path = jvm.org.apache.hadoop.fs.Path
        self.fs = self.path(path).getFileSystem(spark._jsparkSession.sessionState().newHadoopConf())
        if path.startswith("file:"):
            self.fs = self.fs.getRawFileSystem()  # no .crc files

    def resolve(self, path: str) -> str:
        return str(self.fs.makeQualified(self.path(path)).toString())

    def exists(self, path: str) -> bool:
        return bool(self.fs.exists(self.path(path)))

    def glob(self, pattern: str) -> list[str]:
        return [status.getPath().toString() for status in self.fs.globStatus(self.path(pattern)) or []]

    def identity(self, path: str) -> str:
        return path

    def walk(self, path: str) -> Iterator[Entry]:
        for status in self.fs.listStatus(self.path(path)) if self.exists(path) else []:
            child = status.getPath().toString()
            if status.isDirectory():
                yield from self.walk(child)
            else:
                yield Entry(child, status.getLen(), status.getModificationTime())

    def open(self, path: str) -> Any:
        return self.fs.open(self.path(path))

    def create(self, path: str, *, overwrite: bool = True) -> Any:
        return self.fs.create(self.path(path), overwrite)

    def read(self, path: str, start: int = 0, length: int = -1) -> bytes:
        with closing(self.open(path)) as stream:
            stream.seek(start)
            return bytes(stream.readAllBytes() if length < 0 else stream.readNBytes(length))

    def write(self, path: str, data: bytes, *, overwrite: bool = True) -> None:
        with closing(self.create(path, overwrite=overwrite)) as stream:
            stream.write(data)

    def move(self, source: str, target: str) -> None:
        self.fs.mkdirs(self.path(target).getParent())
        self.delete(target)
        if not self.fs.rename(self.path(source), self.path(target)):
            raise OSError(f"could not move {source} to {target}")

    def delete(self, path: str) -> None:
        self.fs.delete(self.path(path), True)

    def swap(self, staged: str, output: str, keep: list[str]) -> bool:
        return False

    @contextmanager
    def lock(self, path: str) -> Iterator[Callable[[], bool]]:
        """Hold a lease: a file that is touched while the run lives, and that lapses after a kill."""
        token, done = uuid.uuid4().hex.encode(), threading.Event()

        def held() -> bool:
            return self.exists(path) and self.read(path) == token

        def renew() -> None:
            while not done.wait(LEASE_SECONDS / 6):
                with suppress(Py4JError):  # the check before publishing has the last word
                    if held():
                        self.write(f"{path}.alive", b"")

        signs = [entry for name in (path, f"{path}.alive") for entry in self.walk(name)]
        if signs and time.time() - max(entry.modified for entry in signs) / 1000 > LEASE_SECONDS:
            self.delete(path)
        try:
            self.write(path, token, overwrite=False)
        except Exception:
            if self.exists(path):
                raise Locked from None
            raise
        threading.Thread(target=renew, daemon=True).start()
        try:
            yield held
        finally:
            done.set()
            if held():
                self.delete(f"{path}.alive")
                self.delete(path)

    def delete_if_empty(self, folder: str) -> None:
        if self.exists(folder) and not self.children(folder):
            self.fs.delete(self.path(folder), False)

    def children(self, folder: str) -> list[str]:
        return [status.getPath().toString() for status in self.fs.listStatus(self.path(folder))]


Store = LocalStore | HadoopStore


def locate(spark: SparkSession, path: str) -> tuple[Store, str]:
    """The store that holds `path`, and the path in full. One with no scheme is on Spark's default store."""
    if not path.strip():
        raise DravlidError("a path is empty")
    named = re.match(r"[A-Za-z][\w+.-]*:/", path)
    scheme = path if named else spark._jsc.hadoopConfiguration().get("fs.defaultFS")
    try:
        store = LocalStore() if scheme.startswith("file:") else HadoopStore(spark, path)
    except Py4JJavaError as error:
        raise DravlidError(f"Spark cannot open {path}: {root_cause(error)}") from error
    return store, store.resolve(path)


def shown(path: str) -> str:
    """A path as its user would write it."""
    return path.removeprefix("file:")


def hadoop_options(path: str) -> dict[str, str]:
    """Options for one read or write. Hadoop's local checksums litter folders and fail on a ':' in a name."""
    raw = {"fs.file.impl": "org.apache.hadoop.fs.RawLocalFileSystem", "fs.file.impl.disable.cache": "true"}
    return raw if path.startswith("file:") else {}
