"""A run's input files as one table, with an account of every record and file that is not in it."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from functools import reduce

import pyarrow as pa
from pyspark.sql import DataFrame, SparkSession
from pyspark.sql import functions as F
from pyspark.sql import types as T

from dravlid.errors import DravlidError
from dravlid.spark.listing import InputFile
from dravlid.spark.nesting import resolve
from dravlid.spark.read_parquet import Footer, read_alike, read_footer
from dravlid.spark.read_text import Parsing, parse, unpack
from dravlid.spark.records import Survey, Unreadable, merge_shapes
from dravlid.spark.schemas import column, conform, type_of_shape, widen_all
from dravlid.spark.session import SPARK_ERRORS, root_cause
from dravlid.spark.sources import FILE, Source, culprit, source_of
from dravlid.spark.store import Store, shown
from dravlid.spark.text_path import find, no_such_column

MAX_COLUMNS = 2000
_WORTH_SPREADING = 16_000_000  # bytes; below this, a shuffle costs more than idle cores do


class Reading:
    """Opens every file. Those that fail go to `unreadable`, and give no rows."""

    def __init__(
        self, spark: SparkSession, store: Store, files: Sequence[InputFile], parsing: Parsing, scratch: str
    ) -> None:
        self.spark, self.parsing = spark, parsing
        self.unreadable: dict[str, str] = {}
        self.footers: dict[Source, Footer] = {}
        self.surveys: dict[Source, Survey] = {}
        texts = []
        for number, file in enumerate(files):
            try:
                source = source_of(spark, file, f"{scratch}/copies/{number}")
                store.read(file.path, 0, 1)
                if file.format == "parquet":
                    self.footers[source] = read_footer(store, file)
                else:
                    texts.append(source)
            except (Unreadable, OSError) as error:
                self.unreadable[file.path] = str(error)
            except SPARK_ERRORS as error:
                self.unreadable[file.path] = root_cause(error)
        self._rows: DataFrame | None = None
        if texts:
            self._unpack(texts, f"{scratch}/records")
        self._parquet = self._open_parquet()

    def _unpack(self, sources: list[Source], scratch: str) -> None:
        self._rows, surveys = unpack(self.spark, sources, self.parsing, scratch)
        for source, survey in surveys.items():
            lacks_text = survey.rejects and all(why.startswith("has no field") for why in survey.rejects)
            if survey.unreadable:
                self.unreadable[source.file.path] = survey.unreadable
            elif lacks_text and not survey.posts:
                self.unreadable[source.file.path] = no_such_column(self.parsing.paths, survey.seen)
            else:
                self.surveys[source] = survey
        if failed := [source.uri for source in sources if source not in self.surveys]:
            self._rows = self._rows.where(~F.col(FILE).isin(failed))

    def _open_parquet(self) -> list[DataFrame]:
        alike: dict[str, list[Source]] = defaultdict(list)
        for source, footer in self.footers.items():
            alike[footer.schema.to_string(show_field_metadata=False, element_size_limit=10**6)].append(source)
        tables = []
        for sources in alike.values():
            try:
                table = read_alike(self.spark, sources, self.footers[sources[0]].schema)
                resolve(T.StructType(table.schema.fields[:-1]), self.parsing.paths)
                tables.append(table)
            except (Unreadable, DravlidError) as error:
                self._give_up(sources, str(error))
            except SPARK_ERRORS as error:
                self._give_up(sources, root_cause(error))
        return tables

    def _give_up(self, sources: Sequence[Source], reason: str) -> None:
        for source in sources:
            self.unreadable[source.file.path] = reason
            del self.footers[source]

    def leave_out_culprit(self, error: Exception) -> None:
        """Damage inside a Parquet file shows only once it is read. Any other error is raised again."""
        source, reason = culprit(error, list(self.footers))
        self._give_up([source], reason)
        self._parquet = self._open_parquet()

    @property
    def records(self) -> dict[InputFile, int]:
        """How many records each readable file has. A nested path can make more posts of a Parquet row."""
        parquet = {source.file: footer.rows for source, footer in self.footers.items()}
        return parquet | {source.file: s.posts + s.rejects.total() for source, s in self.surveys.items()}

    @property
    def malformed(self) -> Counter[str]:
        return sum((survey.rejects for survey in self.surveys.values()), Counter())

    def malformed_records(self) -> DataFrame | None:
        if self._rows is None or not self.malformed:
            return None
        return self._rows.where(F.col("reason").isNotNull()).select(FILE, "reason", "record")

    def table(self) -> DataFrame | None:
        """All records, beside `lid_file`, or None if there are none."""
        tables = list(self._parquet) if any(footer.rows for footer in self.footers.values()) else []
        tables = [self._spread(table) for table in tables]
        if self._rows is not None and any(survey.posts for survey in self.surveys.values()):
            schema = type_of_shape(reduce(merge_shapes, (survey.shape for survey in self.surveys.values())))
            assert isinstance(schema, T.StructType)
            if len(schema) > MAX_COLUMNS:
                raise DravlidError(f"the input has {len(schema):,} columns, and the limit is {MAX_COLUMNS:,}")
            tables.append(parse(self._rows, schema))
        if not tables:
            return None
        merged = widen_all(*(table.schema for table in tables))
        return self._with_partitions(reduce(DataFrame.union, (conform(table, merged) for table in tables)))

    def _spread(self, table: DataFrame) -> DataFrame:
        """pandas writes a million rows as one group, which would leave all cores but one idle."""
        cores = self.spark.sparkContext.defaultParallelism
        largest = max(s.file.size * f.largest_group / (f.rows or 1) for s, f in self.footers.items())
        share = sum(source.file.size for source in self.footers) / cores
        return table.repartition(cores) if largest > max(_WORTH_SPREADING, 1.5 * share) else table

    def _with_partitions(self, table: DataFrame) -> DataFrame:
        values = {source.uri: source.file.partitions for source in (*self.footers, *self.surveys)}
        names = list(dict.fromkeys(name for partitions in values.values() for name in partitions))
        if not names:
            return table
        table = self._joined(table, {name: [row.get(name) for row in values.values()] for name in names})
        for name in names:
            value, own = column(f"lid_{name}"), find(name, table.columns)
            if own:  # a file's own column wins over its folder's
                kind = table.schema[own].dataType
                value = F.coalesce(column(own), value.try_cast(kind if kind != T.NullType() else "string"))
            table = table.withColumn(own or name, value).drop(column(f"lid_{name}"))
        return table

    def named(self, rejects: DataFrame) -> DataFrame:
        """Rejects with their file as the user knows it."""
        paths = [shown(source.file.path) for source in (*self.footers, *self.surveys)]
        return self._joined(rejects, {"path": paths}).select(
            F.col("lid_path").alias("file"), "reason", "record"
        )

    def _joined(self, table: DataFrame, values: dict[str, Sequence[str | None]]) -> DataFrame:
        uris = [source.uri for source in (*self.footers, *self.surveys)]
        columns = {FILE: uris} | {f"lid_{name}": each for name, each in values.items()}
        lookup = pa.table({name: pa.array(each, pa.string()) for name, each in columns.items()})
        return table.join(F.broadcast(self.spark.createDataFrame(lookup)), FILE, "left")
