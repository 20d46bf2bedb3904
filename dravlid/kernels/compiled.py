"""The decorators of compiled code, and the array type that it passes around."""

import contextlib
import gc
import os
from collections.abc import Callable, Iterator
from typing import Any, cast

import numba
import numpy.typing as npt
from numba.extending import register_jitable

from dravlid.kernels import numba_internals as internals
from dravlid.kernels.code_cache import CachedCode, stamp_of

Array = npt.NDArray[Any]


def fork_safe(lock: Any) -> Any:
    """Make a fork wait for this lock. Otherwise a child could inherit it from a thread that it lacks."""
    if hasattr(os, "register_at_fork"):
        os.register_at_fork(before=lock.acquire, after_in_parent=lock.release, after_in_child=lock.release)
    return lock


_COMPILING = fork_safe(internals.COMPILER_LOCK)


def compiled[F: Callable[..., Any]](function: F) -> F:
    """Compile on first use, and keep the machine code for later processes."""
    return _cached(function, allocates=True)


def kernel[F: Callable[..., Any]](function: F) -> F:
    """Like `compiled`, for code that allocates nothing: it skips the reference counts of its arrays."""
    return _cached(function, allocates=False)


def inner[F: Callable[..., Any]](function: F) -> F:
    """A `kernel` that only compiled code can call. It compiles faster, and is cached with its callers."""
    return cast(F, internals.subroutine(function))


def inlined[F: Callable[..., Any]](function: F) -> F:
    """An `inner` on the hot path. A call would copy seven words for each array that it passes."""
    return cast(F, internals.subroutine(function, inline=True))


def seldom[F: Callable[..., Any]](function: F) -> F:
    """An `inner` off the hot path. It is kept small and never copied into a caller, so it compiles sooner."""
    return cast(F, internals.subroutine(function, small=True))


def either[F: Callable[..., Any]](function: F) -> F:
    """Plain Python, which compiled code may call too."""
    return cast(F, register_jitable(function))


def with_fixed_types[F: Callable[..., Any]](function: F) -> F:
    """A kernel that takes the types of its first call for granted, so later calls must have the same.

    Working out the types of nested named tuples costs a fifth of the time of one post.
    """
    entry = None

    def call(*args: Any) -> Any:
        nonlocal entry
        entry = entry or function.compile(tuple(map(numba.typeof, args)))  # type: ignore[attr-defined]
        return entry(*args)

    return cast(F, call)


def _cached[F: Callable[..., Any]](function: F, *, allocates: bool) -> F:
    with _jit_enabled():
        dispatcher = internals.dispatcher(function, allocates=allocates)
    compile_afresh = dispatcher.compile
    stamp = stamp_of(function)  # now, as the files may change while this process runs

    def load_or_compile(types: tuple[Any, ...]) -> Any:
        with _COMPILING, _jit_enabled():
            if types not in dispatcher.overloads:
                code = CachedCode(function, stamp, internals.description(dispatcher, types))
                if not internals.install(dispatcher, code.read()):
                    with code.reserved():  # another process may have compiled it in the meantime
                        if not internals.install(dispatcher, code.read()):
                            with _no_garbage_collection():
                                compile_afresh(types)
                            code.write(internals.exported(dispatcher, types))
            return dispatcher.overloads[types].entry_point

    dispatcher.compile = load_or_compile
    return cast(F, dispatcher)


@contextlib.contextmanager
def _jit_enabled() -> Iterator[None]:
    """NUMBA_DISABLE_JIT is for the user's own code. Vector operations cannot run as Python."""
    disabled, numba.config.DISABLE_JIT = numba.config.DISABLE_JIT, 0
    try:
        yield
    finally:
        numba.config.DISABLE_JIT = disabled


@contextlib.contextmanager
def _no_garbage_collection() -> Iterator[None]:
    """The compiler makes millions of objects, and collecting among them only costs time."""
    enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if enabled:
            gc.enable()
