"""The one error that users are meant to see."""

from collections.abc import Iterator
from contextlib import contextmanager


class DravlidError(Exception):
    """Bad input or settings. The message names the cause and, where there is one, the fix."""

    def __init__(self, message: str, exit_code: int = 2) -> None:
        super().__init__(message)
        self.exit_code = exit_code


@contextmanager
def needs_extra(extra: str) -> Iterator[None]:
    """Wrap the imports of an optional part, so that a missing one says what to install."""
    try:
        yield
    except ModuleNotFoundError as error:
        raise DravlidError(
            f"this needs the '{extra}' extra ({error.name} is missing). "
            f"In the dravlid checkout, run: pip install '.[{extra}]'"
        ) from error
