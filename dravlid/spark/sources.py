"""Hand files to Spark's readers by name, and tell which one a failed read was about."""

import re
from collections.abc import Sequence
from contextlib import closing
from typing import Any, NamedTuple
from urllib.parse import unquote

from py4j.protocol import Py4JJavaError
from pyspark.sql import DataFrameReader, SparkSession

from dravlid.spark.listing import InputFile, compression
from dravlid.spark.records import Unreadable
from dravlid.spark.session import error_text, root_cause
from dravlid.spark.store import HadoopStore, hadoop_options

FILE = "lid_file"  # a column that holds a row's `Source.uri` until the row is tagged or rejected


class Source(NamedTuple):
    file: InputFile
    path: str  # what Spark reads: the file, or a stand-in for it
    uri: str  # that path as Spark reports it


def source_of(spark: SparkSession, file: InputFile, stand_in: str) -> Source:
    """Spark hides a file whose name starts with '_', and fails on zstd's long window. Those are copied."""
    jvm: Any = spark._jvm
    path, suffix = file.path, compression(file.path)
    try:
        long_window = suffix.startswith(".zst") and _has_long_window(spark, path)
        if long_window or path.rpartition("/")[2].startswith(("_", ".")):
            stream = HadoopStore(spark, path).open(path)
            if long_window:
                stream = jvm.com.github.luben.zstd.ZstdInputStream(stream).setLongMax(31)
            path = stand_in if long_window else stand_in + suffix
            with closing(stream), closing(HadoopStore(spark, path).create(path)) as copy:
                stream.transferTo(copy)
    except Py4JJavaError as error:
        raise Unreadable(root_cause(error)) from error
    plain = re.fullmatch(r"[\w/.=:-]+", path, re.ASCII)
    return Source(file, path, path if plain else jvm.org.apache.hadoop.fs.Path(path).toUri().toString())


def _has_long_window(spark: SparkSession, path: str) -> bool:
    jvm: Any = spark._jvm
    with closing(jvm.com.github.luben.zstd.ZstdInputStream(HadoopStore(spark, path).open(path))) as stream:
        try:
            stream.read()
        except Py4JJavaError as error:
            if "too much memory" in str(error):
                return True
            raise
    return False


def reader(spark: SparkSession, paths: Sequence[str]) -> DataFrameReader:
    """A reader that takes its paths literally: yt-dlp names files `Title [id].info.json`."""
    options = {key: value for path in {min(paths), max(paths)} for key, value in hadoop_options(path).items()}
    strict = {"ignoreCorruptFiles": "false", "ignoreMissingFiles": "false"}
    return spark.read.options(__globPaths__="false", **strict, **options)


def culprit(error: Exception, sources: Sequence[Source]) -> tuple[Source, str]:
    """The file that Spark could not read to its end, and why. Any other error is raised again."""
    text = error_text(error)
    named = re.search(r"Encountered error while reading file (\S+)\. ", text)
    if named and "OutOfMemoryError" not in text:
        path = re.sub(":/+", ":/", unquote(named[1]), count=1)
        for source in sources:
            if re.sub(":/+", ":/", source.path, count=1) == path:
                return source, f"it cannot be read to its end: {root_cause(error)}"
    raise error
