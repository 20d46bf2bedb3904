"""One run at a time for each output folder."""

import random
import tempfile
import threading
import time
import uuid
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, suppress
from pathlib import Path

from filelock import FileLock, Timeout

from dravlid.io import store

LEASE_SECONDS = 120
StillHeld = Callable[[], bool]


class Locked(Exception):
    """Another run holds the lock."""


def lock(folder: str) -> AbstractContextManager[StillHeld]:
    """Hold the lock that lives in a folder, in files whose names start with `lock`."""
    return _on_disk(Path(folder, "lock")) if store.is_local(folder) else _lease(folder)


@contextmanager
def _on_disk(path: Path) -> Iterator[StillHeld]:
    """The system's own lock, which dies with the process."""
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        held = FileLock(path, blocking=False).acquire()
    except Timeout, FileExistsError, FileNotFoundError:  # a run that is just ending removes the folder
        raise Locked from None
    with held:
        try:
            yield path.exists
        finally:
            with suppress(OSError):
                path.unlink()


@contextmanager
def _lease(folder: str) -> Iterator[StillHeld]:
    """Each run writes a claim and then lists the claims, so of two runs at least one sees the other.

    A claim is written again while its run lives, and lapses after a kill.
    """
    claim, done = f"{folder}/lock-{uuid.uuid4().hex}", threading.Event()

    def renew() -> None:
        while not done.wait(LEASE_SECONDS / 6):
            with suppress(OSError):  # the check before publishing has the last word
                if store.exists(claim):
                    store.write(claim, b"")

    with _on_disk(_sign_of_life(claim)):
        try:
            _win(folder, claim)
            threading.Thread(target=renew, daemon=True).start()
            yield lambda: store.exists(claim)
        finally:
            done.set()
            with suppress(OSError):
                store.delete(claim)


def _win(folder: str, claim: str) -> None:
    for _ in range(3):  # two that start together both step back, and try again at different moments
        store.write(claim, b"")
        now = store.info(claim).mtime_ns  # by the store's clock
        rivals = [
            path for path in store.children(folder) if path.startswith(f"{folder}/lock") and path != claim
        ]
        for rival in rivals:
            if now - (store.info(rival).mtime_ns or 0) > LEASE_SECONDS * 1e9 or _died_here(rival):
                store.delete(rival)
        if not any(map(store.exists, rivals)):
            return
        store.delete(claim)
        time.sleep(random.uniform(0, 0.3))
    raise Locked


def _sign_of_life(claim: str) -> Path:
    return Path(tempfile.gettempdir(), f"dravlid-{claim.rpartition('/')[2]}")


def _died_here(claim: str) -> bool:
    """A run that was killed on this machine has left its local lock open, so nobody need wait for it."""
    if not _sign_of_life(claim).exists():
        return False
    with suppress(Locked, PermissionError), _on_disk(_sign_of_life(claim)):
        return True
    return False
