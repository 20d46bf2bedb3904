"""The files in a zip or tar archive. Each is copied in turn to a temporary file, and read from there."""

import lzma
import re
import shutil
import tarfile
import tempfile
import zipfile
import zlib
from collections.abc import Callable, Iterator
from compression import zstd
from dataclasses import dataclass
from functools import partial
from itertools import chain
from pathlib import Path
from typing import Any, NamedTuple

from dravlid.io import store
from dravlid.io.batches import InputFile, Piece, Unreadable
from dravlid.io.listing import why_not_data
from dravlid.io.partitions import partitions_of
from dravlid.io.reading import format_of
from dravlid.io.streams import open_unpacked

MAX_DEPTH = 3
MAX_MEMBERS = 1_000_000
MAX_RATIO, SPARE_BYTES = 100, 1 << 30  # an archive may unpack to this many times its size, and this much more
_DAMAGE = (
    zipfile.BadZipFile,
    tarfile.TarError,
    zlib.error,
    lzma.LZMAError,
    zstd.ZstdError,
    EOFError,
    RuntimeError,
    ValueError,
)


class _Member(NamedTuple):
    name: str
    size: int
    open: Callable[[], Any] | None  # a link has nothing to open


@dataclass
class _Allowance:
    """What is left for an archive and all those inside it."""

    size: int
    members: int

    def take(self, size: int) -> None:
        self.size, self.members = self.size - size, self.members - 1
        if self.size < 0 or self.members < 0:
            raise Unreadable(
                f"it holds over {MAX_MEMBERS:,} files, or unpacks to over {SPARE_BYTES >> 30} GB more than "
                f"{MAX_RATIO} times its size; unpack it first"
            )


def members(piece: Piece) -> Iterator[Piece | str]:
    """A piece for each file of data, which lasts until the next is asked for, and the name of each other."""
    allowance, has_data = _Allowance(SPARE_BYTES + MAX_RATIO * piece.file.size, MAX_MEMBERS), False
    for member in _unpack(piece.file, allowance, 1):
        has_data |= isinstance(member, Piece)
        yield member
    if not has_data:
        raise Unreadable("no file in it has the suffix of a known format; unpack it, and see --format")


def _unpack(file: InputFile, allowance: _Allowance, depth: int) -> Iterator[Piece | str]:
    if depth > MAX_DEPTH:
        raise Unreadable(f"it holds archives nested more than {MAX_DEPTH} deep; unpack it first")
    try:
        for member in _zip_members(file) if file.format == "zip" else _tar_members(file):
            allowance.take(member.size)
            name = re.sub(r"(^|/)(\.\.?/)+", r"\1", member.name.replace("\\", "/"))
            if "_delta_log/" in name:  # its data files include deleted rows
                raise Unreadable("it holds a Delta table; unpack it first")
            if not member.open or why_not_data(name) or not (format := format_of(name)):
                yield name
                continue
            with tempfile.TemporaryDirectory(prefix="dravlid-") as folder:
                # Only the end of the name is used, so that nothing can be written outside the folder.
                copy = Path(
                    folder, re.sub('[\0-\x1f<>:"|?*\ud800-\udfff]', "_", name.rpartition("/")[2][-60:])
                )
                with member.open() as source, copy.open("wb") as target:
                    shutil.copyfileobj(source, target, 1 << 20)
                partitions = tuple((dict(file.partitions) | dict(partitions_of(f"/{name}"))).items())
                inner = InputFile(
                    copy.as_posix(), copy.stat().st_size, file.modified, file.changed, format, partitions
                )
                if format in ("zip", "tar"):
                    within = _unpack(inner, allowance, depth + 1)
                    yield from (f"{name}/{each}" if isinstance(each, str) else each for each in within)
                else:
                    yield Piece(inner, inner.size)
    except _DAMAGE as error:
        raise Unreadable(
            f"it is cut short, or is not a {file.format} archive that can be read ({error})"
        ) from error


def _zip_members(file: InputFile) -> Iterator[_Member]:
    with store.open_input(file.path) as stored, zipfile.ZipFile(stored) as archive:
        for each in archive.infolist():
            if each.flag_bits & 1:
                raise Unreadable("it has a password; unpack it first")
            if not each.is_dir():
                is_link = each.external_attr >> 28 == 0o12
                yield _Member(each.filename, each.file_size, None if is_link else partial(archive.open, each))


def _tar_members(file: InputFile) -> Iterator[_Member]:
    with open_unpacked(file) as stream, tarfile.open(fileobj=stream, mode="r|", bufsize=1 << 16) as archive:
        while each := archive.next():
            archive.members.clear()  # type: ignore[attr-defined]
            if not each.isdir():
                content = partial(archive.extractfile, each) if each.isreg() else None
                yield _Member(each.name, each.size, content)
        # The library takes a missing or damaged header for the end, which is really two blocks of zeros.
        rest = iter(partial(archive.fileobj.read, 1 << 16), b"")
        if not (end := next(rest, b"")) or any(block.strip(b"\0") for block in chain([end], rest)):
            raise EOFError("its end is missing, or more follows it")
