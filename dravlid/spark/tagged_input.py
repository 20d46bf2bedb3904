"""Tagged output as the input of a later job."""

from typing import Any, NamedTuple

from pydantic import Field
from pyspark.sql import Column, DataFrame, SparkSession
from pyspark.sql import functions as F
from pyspark.sql.types import StructType

from dravlid.errors import DravlidError
from dravlid.settings import Strict
from dravlid.spark.publish import RUN, Publication, read_record
from dravlid.spark.sources import reader
from dravlid.spark.store import locate, shown


class TaggedSettings(Strict):
    """The options of every job that reads tagged output."""

    input: str = Field(description="a folder that tag-corpus or filter-corpus wrote")
    output: str = Field(description="the folder to write")
    overwrite: bool = Field(False, description="allow this run to drop earlier results in the output")

    def refuse_other_options(self, out: Publication, reason: str) -> None:
        """The same input with other options gives other results, which must not replace the earlier ones."""
        own = self.model_dump(mode="json", exclude=set(TaggedSettings.model_fields))
        if out.earlier and any(out.earlier["settings"].get(name) != value for name, value in own.items()):
            out.refuse_drop(reason)


class Tagged(NamedTuple):
    rows: DataFrame
    run: dict[str, Any]  # empty for a table that the user wrote with dravlid.spark.tag_posts

    def model_labels(self, key: str) -> list[str]:
        """The `labels`, `languages` or `mixed` of all the models that tagged the folder."""
        return sorted({label for model in self.run.get("models", {}).values() for label in model[key]})

    def column(self, name: str) -> Column:
        """A column or a nested field, such as `user.name`, in any letter case."""
        parts = [name] if name.casefold() in map(str.casefold, self.rows.columns) else name.split(".")
        kind: Any = self.rows.schema
        for part in parts:
            fields = {field.name.casefold(): field for field in kind} if isinstance(kind, StructType) else {}
            if part.casefold() not in fields:
                raise DravlidError(f"the input has no column '{name}'; it has {', '.join(self.rows.columns)}")
            kind = fields[part.casefold()].dataType
        return F.col(".".join(f"`{part.replace('`', '``')}`" for part in parts))


def file_order() -> Column:
    """A row's place in the input: the same on every run, and different for every row."""
    return F.struct("_metadata.file_path", "_metadata.row_index")


def read_tagged(spark: SparkSession, path: str) -> Tagged:
    store, path = locate(spark, path)
    if not store.exists(path):
        raise DravlidError(f"{shown(path)} does not exist")
    untagged = DravlidError(f"{shown(path)} holds no tagged text. Give the --output folder of tag-corpus")
    if not any(entry.path.endswith(".parquet") for entry in store.walk(path)):
        raise untagged
    rows = reader(spark, [path]).parquet(path, mergeSchema=True)
    if not {"lid_tokens", "lid_label"} & set(rows.columns):
        raise untagged
    return Tagged(rows, read_record(store, f"{path}/{RUN}") or {})
