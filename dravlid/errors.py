"""The one error that users are meant to see, and the exit codes."""

from collections.abc import Iterator
from contextlib import contextmanager
from enum import IntEnum


class Exit(IntEnum):
    """The exit codes of every command."""

    DONE = 0
    FAILED = 1  # Spark, a worker or the store; another try may work
    BAD_INPUT = 2
    INCOMPLETE = 3  # published, but some files or calls are missing from it
    REJECTED = 4  # too many rows were rejected
    REFUSED = 5  # to protect what is in the output
    BUSY = 6  # another run is writing there
    INTERRUPTED = 130


class DravlidError(Exception):
    """Bad input or settings. The message names the cause and, where there is one, the fix."""

    def __init__(self, message: str, exit_code: int = Exit.BAD_INPUT) -> None:
        super().__init__(message)
        self.exit_code = exit_code


@contextmanager
def needs_extra(extra: str, condition: str = "") -> Iterator[None]:
    """Wrap the imports of an optional part, so that a missing one says what to install."""
    try:
        yield
    except ModuleNotFoundError as error:
        raise DravlidError(
            f"this needs the '{extra}' extra ({error.name} is missing). "
            f"In the dravlid checkout{condition}, run: pip install '.[{extra}]'"
        ) from error
