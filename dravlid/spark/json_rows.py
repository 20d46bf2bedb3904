"""Records from the lines of a JSON or JSON Lines file."""

import json
import re
from collections.abc import Iterable, Iterator
from itertools import chain, islice
from typing import Any

from dravlid.spark.records import Malformed, Unreadable

MAX_DOCUMENT_BYTES = 256_000_000
_decode = json.JSONDecoder(strict=False).raw_decode  # scrapers leave raw tabs in strings
_GAP = re.compile(r"[\s,]*")


def _values(text: str) -> Iterator[Any]:
    """Each value in `text`. An array at the top gives its elements, one at a time to spare memory."""
    at, in_array = 0, False
    while (at := _GAP.match(text, at).end()) < len(text):  # type: ignore[union-attr]
        if text[at] == ("]" if in_array else "["):
            at, in_array = at + 1, not in_array
        else:
            value, at = _decode(text, at)
            yield value
    if in_array:
        raise json.JSONDecodeError("The array is not closed", text, at)


def line_records(lines: Iterable[str]) -> Iterator[Any]:
    for line in lines:
        try:
            yield from list(_values(line))
        except (ValueError, RecursionError):
            yield Malformed("is not one line of valid JSON", line)


def document_records(lines: Iterator[str]) -> Iterator[Any]:
    """A `.json` file may hold one document, several, or JSON Lines."""
    head = list(islice(lines, 20))
    filled = [line for line in head if line.strip()]
    whole = sum(line.startswith("{") and line.rstrip().endswith("}") for line in filled)
    if len(filled) > 1 and 2 * whole >= len(filled) and not filled[0].startswith("["):
        yield from line_records(chain(head, lines))
        return
    parts, size = [], 0
    for line in chain(head, lines):
        parts.append(line)
        if (size := size + len(line)) > MAX_DOCUMENT_BYTES:
            raise Unreadable(
                f"one JSON document may be {MAX_DOCUMENT_BYTES // 10**6} MB; save it as JSON Lines"
            )
    text = "".join(parts)
    del parts
    try:
        yield from _values(text)
    except (ValueError, RecursionError) as error:
        raise Unreadable(f"it is not valid JSON: {error}") from error
