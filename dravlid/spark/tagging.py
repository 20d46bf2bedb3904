"""DataFrame in, DataFrame out, on the caller's session, which may be on Spark Connect."""

import os
from collections.abc import Iterable
from functools import partial

from pyspark.sql import Column, DataFrame, Window
from pyspark.sql import functions as F
from pyspark.sql import types as T
from pyspark.sql.pandas.types import from_arrow_schema

from dravlid.columns import MAX_POST_BYTES, POST_SCHEMA, WORD_SCHEMA
from dravlid.errors import DravlidError
from dravlid.io.shaping import NOT_UTF8, TOO_LONG
from dravlid.io.text_path import find
from dravlid.spark.nesting import column, flatten, resolve
from dravlid.spark.shipped import Shipped
from dravlid.spark.udfs import with_post_labels, word_labels, words_udf
from dravlid.tagger import Tagger, load

ModelSource = str | os.PathLike[str]


def text_fault(text: Column) -> Column:
    """Why a post or word cannot be tagged, or null."""
    long = F.octet_length(text) > MAX_POST_BYTES
    return F.when(long, TOO_LONG).when(~F.is_valid_utf8(text), NOT_UTF8)


def sorted_into_posts(words: DataFrame, *apart: str) -> DataFrame:
    """Bring together the `lid_word`s of each `lid_key`, in `lid_rank`'s order, for `words_udf`.

    Adds `lid_first`, and `lid_too_long`. The words of a post that is too long become null.
    """
    posts = Window.partitionBy("lid_key", *apart).orderBy("lid_rank", "lid_word")
    whole = posts.rowsBetween(Window.unboundedPreceding, Window.unboundedFollowing)
    size = F.sum(F.coalesce(F.octet_length("lid_word"), F.lit(0)) + 1).over(whole)
    words = words.withColumns(
        {"lid_first": F.row_number().over(posts) == 1, "lid_too_long": size > MAX_POST_BYTES + 1}
    )
    too_long = F.col("lid_too_long")
    return words.withColumns(
        {"lid_word": F.when(~too_long, F.col("lid_word")), "lid_first": F.col("lid_first") | too_long}
    )


def tag_posts(
    posts: DataFrame,
    text_column: str = "text",
    *,
    model: ModelSource = "bundled",
    languages: Iterable[str] | None = None,
    min_confidence: float = 0.0,
) -> DataFrame:
    """Add the columns of `dravlid.columns.POST_SCHEMA` to a table of posts, in place of any that it has.

    `text_column` may be a nested path such as `comments[].text`. A post that is too long, or is not valid
    UTF-8, keeps its row and gets null for `lid_tokens`; `text_fault` gives the reason.
    """
    flat = flatten(posts, resolve(posts.schema, [text_column]))
    shipped = _ship(posts, load(model, languages=languages, min_confidence=min_confidence))
    names = [name for name in flat.table.columns if name.lower() not in POST_SCHEMA.names]
    table = flat.table.drop(*POST_SCHEMA.names)
    table = table.toDF(*(f"c{at}" for at in range(len(names))))  # mapInArrow trips on a dot in a name
    label = partial(with_post_labels, shipped, (f"c{names.index(flat.names[0])}", *flat.names[1:]))
    schema = T.StructType([*table.schema, *from_arrow_schema(POST_SCHEMA)])
    return table.mapInArrow(label, schema).toDF(*names, *POST_SCHEMA.names)


def tag_words(
    words: DataFrame,
    word_column: str = "word",
    *,
    post_column: str | None = None,
    position_column: str | None = None,
    model: ModelSource = "bundled",
    languages: Iterable[str] | None = None,
    min_confidence: float = 0.0,
) -> DataFrame:
    """Add `lid_label`, `lid_confidence` and `lid_model` to a table with a word in each row.

    With post and position columns (`post_id` and `position` are found), words are labelled in context.
    A word that the job would reject keeps its row, and gets a null label.
    """
    flat = flatten(words, resolve(words.schema, [word_column]))
    keys = _post_columns(flat.table, post_column, position_column)
    tagger = load(model, languages=languages, min_confidence=min_confidence)
    udf, word = words_udf(_ship(words, tagger), in_posts=bool(keys)), flat.text.cast("string")
    own = [column(name) for name in flat.table.columns if name.lower() not in WORD_SCHEMA.names]
    # In a struct, since the table may have a `lid_word` of its own.
    row, word = F.struct(*own).alias("lid_row"), F.when(text_fault(word).isNull(), word)
    if keys:
        table = sorted_into_posts(flat.table.select(row, *_in_posts(flat.table, word, *keys)), "lid_alone")
        table = table.withColumn("lid_both", udf("lid_word", "lid_first"))
        # Through a generator, or a later limit would be pushed below the UDF and cut a post short.
        table = table.withColumn("lid_both", F.explode(F.array("lid_both")))
    else:
        table = flat.table.select(row, udf(word).alias("lid_both"))
    place = (F.col("lid_both") / 2).cast("int")
    return table.select(
        "lid_row.*",
        F.get(F.array(*map(F.lit, word_labels(tagger))), place).alias("lid_label"),
        (F.col("lid_both") - 2 * place).cast("float").alias("lid_confidence"),
        F.lit(tagger.model_id).alias("lid_model"),
    )


def _ship(table: DataFrame, tagger: Tagger) -> Shipped[Tagger]:
    tagger.tag_posts(["warm up"])  # compiles here, once, and not in every worker of this machine
    remote = type(table).__module__.startswith("pyspark.sql.connect")
    return Shipped(None if remote else table.sparkSession.sparkContext, tagger)


def _post_columns(table: DataFrame, post: str | None, position: str | None) -> tuple[str, str] | None:
    """The columns that put a word table's words in posts, if it has both."""
    found = find(post or "post_id", table.columns), find(position or "position", table.columns)
    if found[0] and found[1]:
        return found[0], found[1]
    if post or position:
        role, name = ("position", position or "position") if found[0] else ("post", post or "post_id")
        raise DravlidError(f"there is no {role} column '{name}'; name it with {role}_column")
    return None


def _in_posts(table: DataFrame, word: Column, post: str, position: str) -> list[Column]:
    """What `sorted_into_posts` takes. A word of no post stands alone, and one with no position is null."""
    key, rank = column(post), column(position)
    if not isinstance(table.schema[post].dataType, T.IntegralType):
        key = F.nullif(key.cast("string"), F.lit(""))
    if not isinstance(table.schema[position].dataType, T.IntegralType):
        rank = F.nanvl(rank.cast("string").try_cast("double"), F.lit(None))
    return [
        F.when(key.isNull() | rank.isNotNull(), word).alias("lid_word"),
        key.alias("lid_key"),
        F.when(key.isNull(), F.monotonically_increasing_id()).alias("lid_alone"),
        rank.alias("lid_rank"),
    ]
