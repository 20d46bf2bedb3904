"""Replies that have been paid for, kept on disk so that no run pays for them again."""

import hashlib
import json
import sqlite3
import threading
from pathlib import Path
from typing import Any, NamedTuple

from dravlid.errors import DravlidError


def digest(*values: object) -> str:
    """A stable id for some JSON values."""
    return hashlib.sha256(json.dumps(values, sort_keys=True).encode()).hexdigest()[:32]


class Reply(NamedTuple):
    text: str
    finish: str  # the server's finish_reason
    max_tokens: int


class ReplyCache:
    """An SQLite file of replies by the digest of their request, which itself is not stored. Thread-safe."""

    def __init__(self, file: str) -> None:
        self._path = Path(file).expanduser()
        self._lock = threading.Lock()
        self._path.parent.mkdir(parents=True, exist_ok=True)
        if not self._path.exists():
            self._path.touch(mode=0o600)  # summaries of private documents are private too
        try:
            self._db = sqlite3.connect(self._path, timeout=60, isolation_level=None, check_same_thread=False)
        except sqlite3.Error as error:
            raise self._unusable(error) from error
        # Each reply commits by itself, without waiting for the disk: a killed process loses none.
        self._run("PRAGMA journal_mode=WAL")
        self._run("PRAGMA synchronous=NORMAL")
        self._run("CREATE TABLE IF NOT EXISTS replies (key PRIMARY KEY, text, finish, max_tokens)")

    def get(self, key: str) -> Reply | None:
        row = self._run("SELECT text, finish, max_tokens FROM replies WHERE key = ?", key)
        return Reply(*row) if row else None

    def put(self, key: str, reply: Reply) -> None:
        self._run("INSERT OR REPLACE INTO replies VALUES (?, ?, ?, ?)", key, *reply)

    def close(self) -> None:
        self._db.close()

    def _run(self, statement: str, *values: object) -> Any:
        try:
            with self._lock:
                return self._db.execute(statement, values).fetchone()
        except sqlite3.Error as error:
            raise self._unusable(error) from error

    def _unusable(self, error: sqlite3.Error) -> DravlidError:
        return DravlidError(f"cannot use {self._path} as the reply cache ({error}); give another --cache")
