"""List the input ourselves: Spark's own listing drops some files without a word."""

import re
from typing import Literal, NamedTuple
from urllib.parse import unquote

from pyspark.sql import SparkSession

from dravlid.errors import DravlidError
from dravlid.spark.local_store import Entry
from dravlid.spark.store import Store, locate, shown

Format = Literal["parquet", "jsonl", "json", "csv", "tsv", "text"]
_FORMATS: dict[str, Format] = {
    "parquet": "parquet",
    "pq": "parquet",
    "jsonl": "jsonl",
    "ndjson": "jsonl",
    "json": "json",
    "csv": "csv",
    "tsv": "tsv",
    "txt": "text",
}
_COMPRESSED = re.compile(r"\.(gz|gzip|bz2|zst|zstd|deflate|lz4|snappy)$")
_NOT_DATA = {
    "_SUCCESS",
    "_run.json",
    "_state.json",
    "_rejects",
    "_temporary",
    "_spark_metadata",
    "_delta_log",
}


class InputFile(NamedTuple):
    path: str
    size: int
    modified: int
    format: Format

    @property
    def partitions(self) -> dict[str, str | None]:
        """The columns that `name=value` folders give."""
        pairs = (
            folder.split("=", 1) for folder in self.path.split("/")[:-1] if re.match(r"\w[^=]*=", folder)
        )
        return {unquote(k): None if v == "__HIVE_DEFAULT_PARTITION__" else unquote(v) for k, v in pairs}


class Listing(NamedTuple):
    store: Store
    roots: list[str]  # the file, the folder, or the matches of a glob
    files: list[InputFile]
    skipped: dict[str, str]  # path: reason


def compression(path: str) -> str:
    """The suffix of a compressed file, or ''."""
    found = _COMPRESSED.search(path.lower())
    return found[0] if found else ""


def uncompressed(path: str) -> str:
    return path[: len(path) - len(compression(path))]


def format_of(path: str) -> Format | None:
    name = uncompressed(path).rpartition("/")[2].lower()
    if "." not in name:
        return "jsonl" if compression(path) == ".zst" else None  # as the Reddit archives are named
    return _FORMATS.get(name.rpartition(".")[2])


def list_input(spark: SparkSession, path: str, format: Format | None = None) -> Listing:
    """Every file under a path or glob, either to be read or skipped with a reason."""
    store, full = locate(spark, path)
    if store.exists(full):
        roots = [full]
    elif re.search(r"[*?[{]", path):
        roots = [store.resolve(match) for match in store.glob(full)]
    else:
        raise DravlidError(f"the input {shown(full)} does not exist")
    found = [(entry, root) for root in dict.fromkeys(roots) for entry in store.walk(root)]
    # Real files come first, so that a `latest` link is what gets skipped.
    found.sort(key=lambda item: store.identity(item[0].path) != shown(item[0].path))
    listing, seen = Listing(store, roots, [], {}), dict[str, str]()
    for entry, root in found:
        first = seen.setdefault(store.identity(entry.path), entry.path)
        kind = format or format_of(entry.path)
        if reason := _not_data(entry, root.rpartition("/")[0] if root != full else root):
            listing.skipped[entry.path] = reason
        elif kind is None:
            listing.skipped[entry.path] = "its suffix is not of a known format (see --format)"
        elif first != entry.path:
            listing.skipped[entry.path] = f"it is the same file as {shown(first)}"
        else:
            listing.files.append(InputFile(*entry, kind))
    return listing


def _not_data(entry: Entry, root: str) -> str | None:
    parts = entry.path[len(root) :].split("/")
    if any(part.startswith(".") for part in parts):
        return "it is hidden"
    if _NOT_DATA.intersection(parts):
        return "it is a job's record, not data"
    if entry.path.endswith((".part", ".tmp", ".partial", ".crdownload", "._COPYING_")):
        return "it is still being written"
    return None
