"""Read JSON Lines and JSON documents, whichever the suffix promises."""

import io
import re
from collections.abc import Iterator
from itertools import chain, islice

from dravlid.io import json_blocks, lines, streams
from dravlid.io.batches import BATCH_BYTES, Chunk, InputFile, Malformed, Piece, ReadOptions, Unreadable
from dravlid.io.json_text import LONG, NOT_JSON, line_records, records_in

_LINE = re.compile(rb"\S[^\r\n]*")


def pieces(file: InputFile, options: ReadOptions, size: int, cores: int) -> list[Piece]:
    with streams.open_stream(file) as stream:
        head = stream.read(BATCH_BYTES)
    if b"\n" not in head or _is_document(head, file.format):
        return [Piece(file, streams.unpacked_size(file)[0])]
    return lines.pieces(file, options, size, cores)


def _is_document(head: bytes, format: str) -> bool:
    """Whether the values are laid over several lines, or are all on one."""
    if head.startswith(b'{"') and head.count(b'}\n{"', 0, 20_000) > 9:
        return False
    filled = [found[0].rstrip() for found in islice(_LINE.finditer(head), 20)]
    if len(filled) < 2:
        return format == "json" and bool(filled)
    whole = 2 * sum(line.startswith(b"{") and line.endswith(b"}") for line in filled) >= len(filled)
    first = filled[0]
    if first == b"[" or (re.match(rb"\[\s*\{", first) and not first.endswith(b"]") and not whole):
        return True
    return not whole and (first == b"{" or format == "json")


def chunks(piece: Piece, options: ReadOptions) -> Iterator[Chunk]:
    blocks = lines.blocks(piece)
    if not piece.span:
        head = list(islice(blocks, 1))
        if (
            head and head[0][1].find(b"\n") == len(head[0][1]) - 1
        ):  # only a second line shows what the file is
            head += islice(blocks, 1)
        start = b"".join(b if len(b) < 2 * BATCH_BYTES else b[: BATCH_BYTES // 2] + b[-100:] for _, b in head)
        blocks = chain(head, blocks)
        if _is_document(start, piece.file.format):
            yield from _document(blocks)
            return
    for place, block in blocks:
        hold, waiting = piece.file.hold_last_line, False
        if hold != "none" and not block.endswith((b"\n", b"\r")):
            cut = max(block.rfind(b"\n"), block.rfind(b"\r")) + 1
            if block[cut:].strip() and (hold == "any" or _is_broken(block[cut:])):
                block, waiting = block[:cut], True
        yield from _lines(block, place)
        if waiting:
            yield Chunk([], waiting=True)


def _is_broken(line: bytes) -> bool:
    try:
        for _ in records_in(line):
            pass
    except ValueError, RecursionError:
        return True
    return False


def _lines(block: bytes, place: int) -> Iterator[Chunk]:
    """A large block is one long line, or lines that end in a bare carriage return."""
    if len(block) < BATCH_BYTES + LONG:
        yield Chunk(block if len(block) > json_blocks.SMALLEST else line_records(block), place=place)
        return
    at = 0
    while len(block) - at > LONG and (end := block.rfind(b"\r", at, at + BATCH_BYTES) + 1):
        yield Chunk(block[at:end], place=place + at)
        at = end
    line, place = block[at:], place + at
    if len(line) <= LONG:
        yield Chunk(line_records(line), place=place)
        return
    try:
        for records in records_in(line):
            yield Chunk(records, place=place)
            place += len(records)
    except ValueError, RecursionError:
        yield Chunk([Malformed(NOT_JSON, line)])


def _document(blocks: Iterator[tuple[int, bytes]]) -> Iterator[Chunk]:
    whole = io.BytesIO(next(blocks)[1])
    whole.seek(0, io.SEEK_END)
    for _, block in blocks:
        if whole.tell() + len(block) > lines.MAX_DOCUMENT_BYTES:
            raise Unreadable(lines.TOO_LARGE)
        whole.write(block)
    try:
        yield from map(Chunk, records_in(whole.getvalue()))
    except (ValueError, RecursionError) as error:
        raise Unreadable(f"it is not valid JSON: {error}") from error
