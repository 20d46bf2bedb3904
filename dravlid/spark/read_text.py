"""Read JSON, CSV and plain text.

Spark's text reader fetches, decompresses and splits the files. Its JSON and CSV parsers drop or change data
without a word, so executors check each record first and write it to scratch Parquet as clean JSON. That copy
also splits evenly, so even one gzip file is tagged on every core.
"""

from collections.abc import Iterator, Sequence
from itertools import chain, groupby
from typing import Any, NamedTuple

import pyarrow as pa
import pyarrow.compute as pc
from pyspark import AccumulatorParam
from pyspark.sql import DataFrame, SparkSession
from pyspark.sql import functions as F
from pyspark.sql import types as T

from dravlid.spark.csv_rows import csv_records
from dravlid.spark.json_rows import document_records, line_records
from dravlid.spark.listing import Format
from dravlid.spark.records import Checker, Survey, Unreadable
from dravlid.spark.schemas import conform, struct_of, widen_all
from dravlid.spark.session import SPARK_ERRORS, sql_settings
from dravlid.spark.sources import FILE, Source, culprit, reader
from dravlid.spark.store import hadoop_options

_ROWS = f"{FILE} string, record string, reason string"
_BATCH_CHARACTERS = 2_000_000


class Parsing(NamedTuple):
    paths: Sequence[str]  # where the text may be
    dropped: Sequence[str]
    header: bool
    max_post_bytes: int


class ByKey(AccumulatorParam[dict[Any, Any]]):
    """Gathers one value for each key, so that a task that runs twice counts once."""

    def zero(self, value: dict[Any, Any]) -> dict[Any, Any]:
        return {}

    def addInPlace(self, value1: dict[Any, Any], value2: dict[Any, Any]) -> dict[Any, Any]:
        value1.update(value2)
        return value1


def checked_rows(
    lines: Iterator[bytes], format: Format, parsing: Parsing, checker: Checker
) -> Iterator[tuple[str, str | None]]:
    """One file's (or split's) lines, without their line feeds, as (record, reason) rows."""
    first = next(lines, b"").removeprefix(b"\xef\xbb\xbf")
    lines = chain([first], lines)
    if format in ("csv", "tsv"):  # a quoted cell keeps its line ends as they are
        lines = (part for line in lines for part in (line + b"\n").splitlines(keepends=True))
    texts = (line.decode(errors="surrogateescape") for line in lines)
    records: Iterator[Any]
    if format == "jsonl":
        records = line_records(texts)
    elif format == "json":
        records = document_records(f"{text}\n" for text in texts)
    elif format == "text":
        records = ({parsing.paths[0]: text} for text in texts if text.strip())
    else:
        usual = "," if format == "csv" else "\t"
        records = csv_records(texts, parsing.paths, header=parsing.header, usual=usual)
    try:
        if first.startswith((b"\xff\xfe", b"\xfe\xff")):
            raise Unreadable("it is UTF-16; save it as UTF-8")
        yield from checker.rows(records)
    except Unreadable as error:
        checker.survey.unreadable = str(error)


def unpack(
    spark: SparkSession, sources: Sequence[Source], parsing: Parsing, scratch: str
) -> tuple[DataFrame, dict[Source, Survey]]:
    """The rows of all files as `lid_file, record, reason`, and what each file holds."""
    surveys = {source: Survey() for source in sources}
    by_uri = {source.uri: source for source in sources}
    by_line = [source for source in sources if source.file.format in ("jsonl", "text")]
    pending = [(by_line, False), ([s for s in sources if s.file.format not in ("jsonl", "text")], True)]
    folders: list[str] = []
    attempts = 0
    while pending:
        group, whole = pending.pop()
        if not group:
            continue
        folder = f"{scratch}/{(attempts := attempts + 1)}"
        try:
            found = _unpack_group(spark, group, parsing, folder, whole=whole)
        except SPARK_ERRORS as error:
            damaged, reason = culprit(error, group)
            surveys[damaged].unreadable = reason
            rest = [source for source in group if source != damaged]
            # In halves, so that the next damaged file wastes less work.
            pending += [(rest[::2], whole), (rest[1::2], whole)]
            continue
        folders.append(folder)
        for (uri, _), survey in sorted(found.items(), key=lambda item: item[0]):
            surveys[by_uri[uri]].add(survey)
    if not folders:
        return spark.createDataFrame([], _ROWS), surveys
    return reader(spark, folders).schema(_ROWS).parquet(*folders), surveys


def _unpack_group(
    spark: SparkSession, sources: Sequence[Source], parsing: Parsing, folder: str, *, whole: bool
) -> dict[tuple[str, int], Survey]:
    surveys = spark.sparkContext.accumulator(dict[Any, Any](), ByKey())
    formats = {source.uri: source.file.format for source in sources}

    def check(batches: Any) -> Iterator[tuple[str, str, str | None]]:
        for (uri, start), pieces in groupby(_by_split(batches), key=lambda piece: piece[0]):
            checker = Checker(parsing.paths, parsing.dropped, parsing.max_post_bytes)
            lines = chain.from_iterable(piece[1] for piece in pieces)
            for record, reason in checked_rows(lines, formats[uri], parsing, checker):
                yield uri, record, reason
            surveys.add({(uri, start): checker.survey})

    paths = [source.path for source in sources]
    read = reader(spark, paths).option("recursiveFileLookup", "true")
    lines = read.text(paths, lineSep="\n" if whole else None).select(
        "_metadata.file_path", "_metadata.file_block_start", F.col("value").cast("binary")
    )
    rows = lines.mapInArrow(lambda batches: _batched(check(batches)), _ROWS)
    small_groups = {"parquet.block.size": str(4 << 20), "compression": "snappy"}
    with sql_settings(spark, _unsplit(spark, sources) if whole else {}):
        rows.write.options(**hadoop_options(folder), **small_groups).parquet(folder)
    return surveys.value


def _unsplit(spark: SparkSession, sources: Sequence[Source]) -> dict[str, str]:
    """Settings under which each file goes to one task whole, as quoted line breaks and documents need."""
    # A stand-in may be inflated, and a file may have grown since it was listed.
    if any(
        source.path != source.file.path and source.file.path.endswith((".zst", ".zstd")) for source in sources
    ):
        return {"spark.sql.files.maxPartitionBytes": "1p", "spark.sql.files.openCostInBytes": "1p"}
    sizes, cost = [source.file.size for source in sources], 1 << 18
    share = min((sum(sizes) + cost * len(sizes)) // spark.sparkContext.defaultParallelism, 32 << 20)
    return {
        "spark.sql.files.maxPartitionBytes": str(max(share, max(sizes) + cost)),
        "spark.sql.files.openCostInBytes": str(cost),
        "spark.sql.files.minPartitionNum": "1",
    }


def _by_split(batches: Iterator[pa.RecordBatch]) -> Iterator[tuple[tuple[str, int], list[bytes]]]:
    for batch in batches:
        uris, starts, lines = batch.columns
        ends = {int(end) for key in (uris, starts) for end in pc.run_end_encode(key).run_ends.to_pylist()}
        at = 0
        for end in sorted(ends):
            yield (uris[at].as_py(), starts[at].as_py()), lines[at:end].to_numpy(zero_copy_only=False)
            at = end


def _batched(rows: Iterator[tuple[str, str, str | None]]) -> Iterator[pa.RecordBatch]:
    while True:
        batch, size = [], 0
        for row in rows:
            batch.append(row)
            if (size := size + len(row[1])) > _BATCH_CHARACTERS:
                break
        if not batch:
            return
        columns = [pa.array(values, pa.string()) for values in zip(*batch, strict=True)]
        yield pa.RecordBatch.from_arrays(columns, [FILE, "record", "reason"])


def parse(rows: DataFrame, schema: T.StructType) -> DataFrame:
    """Accepted records as columns, beside `lid_file`."""
    parsed = F.from_json("record", schema, {"mode": "FAILFAST"})
    numbered = struct_of({f"_{at}": field.dataType for at, field in enumerate(schema)})
    # Through a generator, so that later filters are not pushed below the parse and made to repeat it.
    table = rows.where(F.col("reason").isNull()).select(F.inline(F.array(parsed.cast(numbered))), FILE)
    source = T.StructType([*schema, T.StructField(FILE, T.StringType())])
    return conform(table.toDF(*source.names), widen_all(source), source)
