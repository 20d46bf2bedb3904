"""Numba compilation, and the array types that compiled code passes around."""

import contextlib
from collections.abc import Callable
from typing import Any, TypeVar, cast

import numba
import numpy.typing as npt

Array = npt.NDArray[Any]
F = TypeVar("F", bound=Callable[..., Any])

# Lets sums use vector instructions. The order is fixed at compile time, so results still repeat exactly.
_MATH = {"reassoc", "contract", "nsz", "arcp", "nnan", "ninf"}


def compiled(function: F) -> F:
    """Compile on first use. The machine code is kept beside the source, or else in the user's cache."""
    dispatcher = numba.njit(function, fastmath=_MATH, error_model="numpy")
    with contextlib.suppress(RuntimeError):  # nowhere writable: compile in each process
        dispatcher.enable_caching()
    return cast(F, dispatcher)
