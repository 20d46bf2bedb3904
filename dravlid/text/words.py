"""Strings as flat UTF-8 buffers: the form that Arrow and compiled code share."""

import sys
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa

from dravlid.errors import DravlidError
from dravlid.text import arrow
from dravlid.text.arrow import Array

Strings = Sequence[str | None] | Any  # a list, a pandas Series or an Arrow array
_PLAIN = {str, type(None)}
_MAX_BYTES = (1 << 31) - 64  # offsets are int32, and compiled code reads a little past the last


class Words(NamedTuple):
    """Word `i` is `data[offsets[i]:offsets[i + 1]]`. Post `p` holds words `posts[p]` to `posts[p + 1]`."""

    data: Array
    offsets: Array
    posts: Array

    @classmethod
    def of(cls, strings: Strings, posts: Array | None = None) -> Words:
        """Without `posts`, each word is a post of its own. A null is an empty word."""
        array = to_arrow(strings)
        if isinstance(array, pa.ChunkedArray):
            array = array.combine_chunks()
        data, offsets = buffers(array)
        if posts is None:
            return cls(data, offsets, np.arange(len(offsets), dtype=np.int32))
        return cls(data, offsets, checked_offsets(posts, len(array)))

    def without_blanks(self) -> tuple[Words, Array]:
        """These words with white space trimmed and blank ones dropped, and a mask of those that stay."""
        import pyarrow.compute as pc  # slow to import, and one post does not need it

        data, offsets = buffers(pc.utf8_trim_whitespace(self.to_arrow()))
        kept = np.diff(offsets) > 0
        if kept.all():
            return Words(data, offsets, self.posts), kept
        before = np.concatenate([[0], np.cumsum(kept)]).astype(np.int32)
        return Words(data, offsets[np.append(kept, True)], before[self.posts]), kept

    def to_arrow(self) -> pa.StringArray:
        return pa.StringArray.from_buffers(
            len(self.offsets) - 1, pa.py_buffer(self.offsets), pa.py_buffer(self.data)
        )


def checked_offsets(posts: Any, words: int) -> Array:
    """Where each post starts among `words` words. Compiled code trusts what this returns."""
    posts = np.asarray(posts)
    whole = posts.ndim == 1 and len(posts) and posts.dtype.kind in "iu"
    if not whole or posts[0] != 0 or posts[-1] != words or (posts[1:] < posts[:-1]).any():
        raise DravlidError("post offsets must be whole numbers that rise from 0 to the number of words")
    return np.array(posts, np.int32)


def is_missing(value: Any) -> bool:
    """Whether this is None, NaN or one of pandas' missing values."""
    pandas = sys.modules.get("pandas")
    if isinstance(value, float | np.floating):
        return bool(value != value)
    return value is None or (pandas is not None and (value is pandas.NA or value is pandas.NaT))


def to_utf8(text: str) -> bytes:
    """A lone surrogate becomes `?`: one code point for one, so offsets still hold."""
    return text.encode("utf-8", "replace")


def to_arrow(strings: Strings) -> pa.Array | pa.ChunkedArray:
    """Valid Arrow strings, not copied where they already are."""
    if isinstance(strings, str | bytes):
        raise DravlidError("expected a list of strings, not one string")
    is_table = isinstance(strings, Mapping) or len(getattr(strings, "shape", ())) > 1
    if is_table or not isinstance(strings, Iterable):
        raise DravlidError(f"expected a list or one column of strings, not a {type(strings).__name__}")
    if "pandas" not in sys.modules and isinstance(strings, list) and {*map(type, strings)} <= _PLAIN:
        return arrow.strings(strings)  # `pa.array` is quicker, but would import pandas
    try:
        if not isinstance(strings, pa.Array | pa.ChunkedArray):
            values = strings if hasattr(strings, "__len__") else list(strings)
            try:
                strings = pa.array(values, from_pandas=True)
            except UnicodeEncodeError:
                strings = pa.array(
                    [to_utf8(s) if isinstance(s, str) else s for s in values], from_pandas=True
                )
        kind = strings.type.value_type if pa.types.is_dictionary(strings.type) else strings.type
        if not any(name in str(kind)[:12] for name in ("string", "binary")) or pa.types.is_nested(kind):
            if strings.null_count < len(strings):
                raise DravlidError(f"expected text, not values of type {kind}")
            return pa.nulls(len(strings), pa.string())
        if strings.type not in (pa.string(), pa.large_string()):
            strings = strings.cast(pa.large_string())
        strings.validate(full=True)
    except (pa.ArrowInvalid, pa.ArrowTypeError, OverflowError) as error:
        raise DravlidError(f"expected valid UTF-8 text: {error}") from error
    return strings


def buffers(array: pa.StringArray | pa.LargeStringArray) -> tuple[Array, Array]:
    """The bytes of the strings, and their offsets. Both are writable copies, so code compiles once."""
    offsets = arrow.offsets_of(array)
    if array.null_count and np.diff(offsets)[~arrow.validity(array)].any():  # Arrow lets a null hide bytes
        return buffers(array.fill_null(""))
    if offsets[-1] - offsets[0] > _MAX_BYTES:
        raise DravlidError("one call takes at most 2 GB of words")
    data = np.frombuffer(array.buffers()[2] or b"", np.uint8)[offsets[0] : offsets[-1]]
    return data.copy(), (offsets - offsets[0]).astype(np.int32, copy=False)
