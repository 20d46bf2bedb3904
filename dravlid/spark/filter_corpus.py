"""The filter job: keep the tagged posts or conversations that pass, and say why the others do not."""

import operator
from functools import reduce

import pyarrow as pa
from pydantic import Field
from pyspark.sql import Column, DataFrame, Window, WindowSpec
from pyspark.sql import functions as F

from dravlid.errors import DravlidError
from dravlid.mixing.rules import Rules
from dravlid.settings import CommaList
from dravlid.spark.publish import REJECTS, Publication, publishing
from dravlid.spark.session import spark_session, sql_settings
from dravlid.spark.sources import reader
from dravlid.spark.store import hadoop_options, shown
from dravlid.spark.tagged_input import Tagged, TaggedSettings, file_order, read_tagged

_REASON, _PLACE = "lid_dropped", "lid_place"
_KEPT, _RETWEET, _REPEAT = "kept", "retweet", "repeated id"
_CONVERSATION = "another post of its conversation failed"


class Settings(Rules, TaggedSettings):
    """Keep the tagged posts, or whole conversations, that pass rules. The rest go to _rejects/."""

    conversation_column: CommaList = Field([], description="the id of conversations that are kept only whole")
    drop_retweets: bool = Field(False, description="drop retweets")
    drop_repeated: CommaList = Field([], description="keep one post for each value of these id columns")
    variety: str | None = Field(None, description="which of the --config file's varieties gives the rules")
    varieties: dict[str, Rules] = {}  # noqa: RUF012 (pydantic copies it)

    def rules(self) -> Rules:
        """Those of the variety, under any that are set directly."""
        own = {name: getattr(self, name) for name in Rules.model_fields if name in self.model_fields_set}
        if self.variety in self.varieties:
            return self.varieties[self.variety].model_copy(update=own)
        if self.varieties:
            raise DravlidError(f"give --variety, as one of {', '.join(self.varieties)}")
        if self.variety:
            raise DravlidError("--variety needs a --config file with varieties, such as conf/indictalk.yaml")
        return Rules(**own)


def run(settings: Settings) -> None:
    rules = settings.rules()
    with spark_session("filter-corpus") as spark:
        tagged = read_tagged(spark, settings.input)
        _check(tagged, rules)
        judged = _judge(tagged, rules, settings)
        with publishing(
            spark, settings.output, job="filter-corpus", inputs=[settings.input], overwrite=settings.overwrite
        ) as out:
            settings.refuse_other_options(out, "they were kept by other rules")
            dropped = _write(out, tagged, judged)
            kept = dropped.pop(_KEPT, 0)
            total = kept + sum(dropped.values())
            inherited = {
                key: tagged.run[key] for key in ("kind", "layout", "columns", "models") if key in tagged.run
            }
            rows = {"in": total, "out": kept, "rejected": total - kept}
            out.commit(settings, inherited | {"rules": rules.model_dump(), "rows": rows, "rejects": dropped})
    print(f"Kept {kept:,} of {total:,} posts in {shown(out.output)}")
    for why, count in dropped.items():
        print(f"{count:>12,} dropped: {why}")
    if dropped:
        print(f"Each dropped post is in {REJECTS}/, with its reason.")


def _write(out: Publication, tagged: Tagged, judged: DataFrame) -> dict[str, int]:
    """Stage the kept rows and the rejects, and count the rows of each reason.

    Writing tokens is most of the job's time. So one pass writes a folder for each reason, with tokens
    only in that of the kept rows, and those files become the output as they are.
    """
    spark, scratch, reason = judged.sparkSession, f"{out.scratch}/judged", F.col(_REASON)
    judged = _lighten(judged).withColumn(_REASON, F.coalesce(reason, F.lit(_KEPT)))
    # A writer for each reason, or Spark would sort the rows to make do with one.
    with sql_settings(spark, {"spark.sql.maxConcurrentOutputFileWriters": "16"}):
        judged.write.options(**hadoop_options(scratch)).parquet(scratch, partitionBy=_REASON)
    judged = reader(spark, [scratch]).schema(judged.schema).parquet(scratch)
    counts = {
        row[0]: row[1] for row in judged.groupBy(_REASON).count().sort(F.desc("count"), _REASON).collect()
    }
    if counts.keys() - {_KEPT}:
        row = F.struct(*(tagged.column(name) for name in tagged.rows.columns if name != "lid_tokens"))
        out.write_rejects(judged.where(reason != _KEPT).select(reason.alias("reason"), row.alias("row")))
    if _KEPT not in counts:
        out.write_table(tagged.rows.limit(0))
    for file in list(out.store.walk(f"{scratch}/{_REASON}={_KEPT}")):
        out.store.move(file.path, f"{out.staged}/{file.path.rpartition('/')[2]}")
    return counts


def _lighten(rows: DataFrame) -> DataFrame:
    """Tokens are most of a row, and a dropped row needs none."""
    return rows.withColumn("lid_tokens", F.when(F.col(_REASON).isNull(), F.col("lid_tokens")))


def _check(tagged: Tagged, rules: Rules) -> None:
    if "lid_tokens" not in tagged.rows.columns:
        raise DravlidError("the filter needs a row for each post, and this input has a row for each word")
    known = tagged.model_labels("languages")
    if known and (unknown := set(rules.languages or ()) - {*known, "other"}):
        raise DravlidError(f"the model has no language {min(unknown)!r}; it has {', '.join(known)}")


def _judge(tagged: Tagged, rules: Rules, settings: Settings) -> DataFrame:
    """The input, with the reason for dropping each row, or null."""

    def failed_rule(posts: pa.Array) -> pa.Array:
        return pa.array(rules.reasons(pa.Table.from_struct_array(posts)), pa.string())

    check = F.arrow_udf(failed_rule, "string")  # type: ignore[attr-defined]
    first = check(F.struct(*rules.columns)) if rules.columns else F.lit(None).cast("string")
    if settings.drop_retweets:
        first = F.when(_is_retweet(tagged), _RETWEET).otherwise(first)
    rows, reason = tagged.rows.withColumns({_REASON: first, _PLACE: file_order()}), F.col(_REASON)
    shuffled = settings.drop_repeated or settings.conversation_column
    if shuffled:
        rows = _lighten(rows)
    if settings.drop_repeated:
        # A copy that passes is kept before one that fails; otherwise the first is.
        copies = _sharing(tagged, settings.drop_repeated).orderBy(reason.isNotNull(), _PLACE)
        rows = rows.withColumn(_REASON, F.when(F.row_number().over(copies) > 1, _REPEAT).otherwise(reason))
    if settings.conversation_column:
        failed = F.bool_or(~reason.isin(_RETWEET, _REPEAT)).over(
            _sharing(tagged, settings.conversation_column)
        )
        rows = rows.withColumn(_REASON, F.coalesce(reason, F.when(failed, _CONVERSATION)))
    if shuffled:
        rows = rows.sortWithinPartitions(_PLACE)  # the turns of a conversation stay in their order
    return rows.drop(_PLACE)


def _sharing(tagged: Tagged, names: list[str]) -> WindowSpec:
    """The rows with the same values in these columns. A row that lacks one shares with no other."""
    columns = [tagged.column(name) for name in names]
    missing = reduce(operator.or_, (F.coalesce(F.trim(c.cast("string")), F.lit("")) == "" for c in columns))
    return Window.partitionBy(*columns, F.when(missing, F.col(_PLACE)))


def _is_retweet(tagged: Tagged) -> Column:
    """By the text, or by the fields of snscrape, the v1.1 API and the v2 API."""
    first, second = (F.get("lid_tokens", at)["text"] for at in (0, 1))
    signs = [(first == "RT") & second.startswith("@")]
    for name in tagged.rows.columns:
        if name.casefold() in ("retweetedtweet", "retweeted_status"):
            signs.append(~F.trim(tagged.column(name).cast("string")).isin("", "null"))
        elif name.casefold() == "referenced_tweets":
            signs.append(tagged.column(name).cast("string").rlike(r"\bretweeted\b"))
    return reduce(operator.or_, signs)
