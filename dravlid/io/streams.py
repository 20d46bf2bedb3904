"""The bytes of a text file as UTF-8, however it was compressed or encoded."""

import codecs
import io
import re
import zlib
from collections.abc import Generator, Iterator
from functools import partial
from itertools import chain
from typing import Any, BinaryIO

import pyarrow as pa

from dravlid.io import store
from dravlid.io.batches import InputFile, Unreadable

_COMPRESSED = re.compile(r"\.(gz|tgz|gzip|bz2|xz|zst|zstd|deflate|lz4|snappy)$", re.IGNORECASE)
_UTF16_MARKS = (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)
_CHUNK = 1 << 20
_LZ4_FRAME = b"\x04\x22\x4d\x18"
_HADOOP_CHUNK = {"lz4_raw": 261_100, "snappy": 218_422}  # its 256 KB buffer, less each codec's overhead


def compression(path: str) -> str:
    """The suffix of a compressed file, in lower case, or ''."""
    found = _COMPRESSED.search(path)
    return found[0].lower() if found else ""


def uncompressed(path: str) -> str:
    return _COMPRESSED.sub(".tar" if compression(path) == ".tgz" else "", path)


def unpacked_size(file: InputFile) -> tuple[int, bool]:
    """About how long the stream is, and whether it can start anywhere without reading what lies before."""
    if suffix := compression(file.path):
        return file.size * (2 if suffix in (".lz4", ".snappy") else 5), False
    return file.size, not _mark(file).startswith(_UTF16_MARKS)


def open_stream(file: InputFile, start: int = 0) -> io.BufferedReader:
    """The file's text as UTF-8, with no BOM, from byte `start` of that.

    Bytes that are not valid stay, for the row's check to find.
    """
    if start and unpacked_size(file)[1]:
        start += 3 * (_mark(file) == codecs.BOM_UTF8)
        return reader_of(_stored(file, start))
    return reader_of(_after(start, _as_utf8(_unpacked(file))))


def open_unpacked(file: InputFile) -> io.BufferedReader:
    """The file's bytes, decompressed and otherwise as they are."""
    return reader_of(_unpacked(file))


def as_utf8(data: bytes) -> bytes:
    """What `open_stream` would give for a file of these bytes."""
    return b"".join(_as_utf8(iter([data])))


class _Chunks(io.RawIOBase):
    def __init__(self, chunks: Generator[bytes]) -> None:
        self._chunks, self._rest = chunks, memoryview(b"")

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        if not self._rest:
            self._rest = memoryview(next(filter(None, self._chunks), b""))
        count = min(len(buffer), len(self._rest))
        buffer[:count], self._rest = self._rest[:count], self._rest[count:]
        return count

    def close(self) -> None:
        self._chunks.close()
        super().close()


def reader_of(chunks: Generator[bytes]) -> io.BufferedReader:
    return io.BufferedReader(_Chunks(chunks), 1 << 16)


def _mark(file: InputFile) -> bytes:
    return store.read(file.path, 0, 3)


def _after(start: int, chunks: Iterator[bytes]) -> Generator[bytes]:
    for chunk in chunks:
        yield chunk[start:]
        start = max(0, start - len(chunk))


def _stored(file: InputFile, at: int = 0) -> Generator[bytes]:
    end = file.size
    with store.open_input(file.path) as stored:
        if stored.size() >= end:
            stored.seek(min(at, end))
            while at < end and (chunk := stored.read(min(end - at, _CHUNK))):
                at += len(chunk)
                yield chunk
    if at < end:
        raise Unreadable("it became shorter while it was read; run again")


def _unpacked(file: InputFile) -> Generator[bytes]:
    suffix = compression(file.path)
    if not suffix or not file.size:
        yield from _stored(file)
        return
    with reader_of(_stored(file)) as packed:
        chunks, damage = _decompressor(packed, suffix)
        try:
            yield from chunks
        except (EOFError, OSError, ValueError, zlib.error, damage) as error:
            raise Unreadable(f"it is cut short, or is not a whole {suffix} file ({error})") from error


def _decompressor(packed: io.BufferedReader, suffix: str) -> tuple[Iterator[bytes], type[Exception]]:
    """The decompressed chunks, and the library's own error."""
    stream: Any
    damage: type[Exception] = pa.ArrowException
    if suffix in (".gz", ".gzip", ".tgz"):
        import gzip

        stream = gzip.open(packed)  # noqa: SIM115 (it owns nothing but `packed`)
    elif suffix == ".xz":
        import lzma

        stream, damage = lzma.open(packed), lzma.LZMAError  # noqa: SIM115
    elif suffix in (".zst", ".zstd"):  # Arrow's refuses the 2 GB window of the Reddit archives
        from compression import zstd

        options: dict[int, int] = {zstd.DecompressionParameter.window_log_max: 31}
        stream, damage = zstd.open(packed, options=options), zstd.ZstdError
    elif suffix == ".snappy" or (suffix == ".lz4" and not packed.peek(4).startswith(_LZ4_FRAME)):
        return _hadoop_blocks(packed, "snappy" if suffix == ".snappy" else "lz4_raw"), damage
    else:  # Arrow's gzip also reads zlib's format, which Hadoop calls deflate
        stream = pa.CompressedInputStream(packed, "gzip" if suffix == ".deflate" else suffix[1:])
    return iter(partial(stream.read, _CHUNK), b""), damage


def _hadoop_blocks(packed: BinaryIO, codec: str) -> Iterator[bytes]:
    """Each block is its unpacked size, then one or more chunks, each after its packed size."""

    def take(count: int) -> bytes:
        if count > _CHUNK or len(data := packed.read(count)) < count:
            raise EOFError("a block is incomplete")
        return data

    while head := packed.read(1):
        left = int.from_bytes(head + take(3))
        while left:
            size = min(left, _HADOOP_CHUNK[codec])
            yield pa.decompress(take(int.from_bytes(take(4))), size, codec, asbytes=True)
            left -= size


def _as_utf8(chunks: Iterator[bytes]) -> Generator[bytes]:
    first = next(chunks, b"")
    if not first.startswith(_UTF16_MARKS):
        start = first[:32]
        if len(start) > 7 and (set(start[::2]) == {0}) != (set(start[1::2]) == {0}):
            raise Unreadable("it looks like UTF-16 with no byte order mark; save it as UTF-8")
        yield first.removeprefix(codecs.BOM_UTF8)
        yield from chunks
        return
    try:
        for text in codecs.iterdecode(chain([first], chunks), "utf-16", "surrogatepass"):
            yield text.encode(errors="surrogatepass")
    except UnicodeDecodeError as error:
        raise Unreadable("it is UTF-16, and is cut short") from error
