"""The profile job: the code-mixing measures of tagged output, overall and by group."""

import re

from pydantic import Field
from pyspark.sql import Column, DataFrame, Observation, Row
from pyspark.sql import functions as F
from pyspark.sql.types import AtomicType
from rich import box
from rich.console import Console
from rich.table import Table
from rich.text import Text

from dravlid.errors import DravlidError
from dravlid.mixing import Measures
from dravlid.models.saved import read_model
from dravlid.settings import CommaList
from dravlid.spark.mixing import LabelRoles, measure_groups
from dravlid.spark.publish import publishing
from dravlid.spark.session import spark_session
from dravlid.spark.sources import reader
from dravlid.spark.store import shown
from dravlid.spark.tagged_input import Tagged, TaggedSettings, file_order, read_tagged

_ROWS_SHOWN = 30
_HEADINGS = {
    "posts": "Posts",
    "cmi": "CMI",
    "cu": "Cu",
    "spf": "SPF",
    "i_index": "I-index",
    "m_index": "M-index",
    "k": "k",
    "language_entropy": "Language\nentropy",
    "span_entropy": "Span\nentropy",
    "burstiness": "Burstiness",
    "memory": "Memory",
}


class Settings(TaggedSettings):
    """Measure the code-mixing of tagged output, overall and by any columns."""

    by: CommaList = Field([], description="the columns to group by, such as language,script,channel")
    day_from: str | None = Field(None, description="also group by the day of this date or time column")
    k: int | None = Field(
        None, ge=2, description="the M-index covers the k commonest languages (default: all)"
    )
    model: str = Field("bundled", description="says which labels are languages, if there is no _run.json")


def run(settings: Settings) -> None:
    with spark_session("profile-corpus") as spark:
        tagged = read_tagged(spark, settings.input)
        groups = _groups(tagged, settings)
        days = Observation()
        posts = _posts(tagged, groups, settings, days)
        profile = measure_groups(posts, _roles(tagged, settings.model), settings.k)
        names = list(map(_output_name, groups))
        profile = profile.toDF("overall", *names, *Measures._fields)
        with publishing(
            spark,
            settings.output,
            job="profile-corpus",
            inputs=[settings.input],
            overwrite=settings.overwrite,
        ) as out:
            settings.refuse_other_options(out, "they were measured with other options")
            out.write_table(profile)
            if settings.day_from and (value := days.get["no_day"]) is not None:
                raise DravlidError(
                    f"{settings.day_from} holds {value[:60]!r}, which is not an ISO date or time, "
                    "YYYYMMDD, or a Unix time"
                )
            written = reader(spark, [out.staged]).schema(profile.schema).parquet(out.staged)
            order = [F.desc("overall"), F.desc("posts"), *map(F.asc, names)]
            largest = written.sort(*order).head(_ROWS_SHOWN + 2)
            out.commit(
                settings, {"overall": dict(zip(Measures._fields, largest[0][len(names) + 1 :], strict=True))}
            )
    _show(largest[: _ROWS_SHOWN + 1], names)
    if not settings.k and largest[0]["k"] > 2:
        print("Even one stray label raises k and lowers the M-index. For a language pair, add --k 2.")
    more = f"These are the {_ROWS_SHOWN} largest groups. " if len(largest) > _ROWS_SHOWN + 1 else ""
    print(f"{more}The whole table is in {shown(out.output)}")


def _output_name(group: str) -> str:
    return re.sub("[.`]", "_", f"by_{group}" if group.casefold() in ("overall", *Measures._fields) else group)


def _roles(tagged: Tagged, model: str) -> LabelRoles:
    if tagged.model_labels("labels"):
        return LabelRoles(*map(tagged.model_labels, LabelRoles._fields))
    return LabelRoles(*map(read_model(model).manifest.__getitem__, LabelRoles._fields))


def _groups(tagged: Tagged, settings: Settings) -> dict[str, Column]:
    groups = {}
    present = {name.casefold() for name in tagged.rows.columns}
    for folded, name in {name.casefold(): name for name in settings.by}.items():
        if folded == "day" and folded not in present:
            if not settings.day_from:
                raise DravlidError("the input has no column 'day'. Name its date column with --day-from")
            continue
        # `language` and `script` are short for ours, unless the dump has its own.
        groups[name] = tagged.column(
            f"lid_{name}" if folded not in present and f"lid_{folded}" in present else name
        )
        if not isinstance(tagged.rows.select(groups[name]).schema[0].dataType, AtomicType):
            raise DravlidError(f"cannot group by '{name}', which holds lists or records")
    if settings.day_from:
        groups["day"] = _day(tagged.column(settings.day_from))
    return groups


def _day(column: Column) -> Column:
    """Scrapers write times as ISO text, as YYYYMMDD, or as Unix seconds or milliseconds."""
    text = F.trim(column.cast("string"))
    number = text.try_cast("double")
    return F.to_date(
        F.when(text.rlike(r"^\d{8}$"), F.try_to_timestamp(text, F.lit("yyyyMMdd")))
        .when(number.between(1e8, 1e10), F.timestamp_seconds(number))
        .when(number.between(1e11, 1e13), F.timestamp_seconds(number / 1000))
        .when(number.isNull(), text.try_cast("timestamp"))
    )


def _posts(tagged: Tagged, groups: dict[str, Column], settings: Settings, days: Observation) -> DataFrame:
    """A row for each post: its groups as g0, g1 and so on, then its labels in order."""
    rows = tagged.rows
    keys = [column.alias(f"g{at}") for at, column in enumerate(groups.values())]
    extra = []
    if settings.day_from:
        time = F.nullif(F.trim(tagged.column(settings.day_from).cast("string")), F.lit(""))
        extra.append(F.when(groups["day"].isNull(), time).alias("no_day"))
    # A post with no text has no CMI to average. In a word table, a blank word has no label.
    if known := [name for name in ("lid_cmi", "lid_label") if name in rows.columns]:
        rows = rows.where(F.col(known[0]).isNotNull())
    if "lid_tokens" in rows.columns:
        rows = rows.select(*keys, F.col("lid_tokens.label").alias("labels"), *extra)
    else:
        post, position = _post_and_position(tagged)
        word = F.struct(position.alias("position"), file_order().alias("place"), "lid_label")
        word = F.when(F.col("lid_label").isNotNull(), word)
        rows = rows.select(*keys, post.alias("post"), word.alias("word"), *extra)
    if extra:
        rows = rows.observe(days, F.min("no_day").alias("no_day")).drop("no_day")
    if "labels" in rows.columns:
        return rows
    labels = F.sort_array(F.collect_list("word"))["lid_label"].alias("labels")
    return rows.groupBy(*rows.columns[:-1]).agg(labels).drop("post")


def _post_and_position(tagged: Tagged) -> tuple[Column, Column]:
    names = tagged.run.get("columns", {})
    if "lid_post" in tagged.rows.columns:
        names = {"post": "lid_post", "position": "lid_position"}
    if not names.get("post"):
        raise DravlidError(
            "mixing is measured within posts, and these words were tagged one by one. "
            "Tag them with --post-column"
        )
    post = tagged.column(names["post"])
    position = tagged.column(names["position"]).try_cast("double") if names.get("position") else F.lit(0)
    return F.struct(post, F.when(post.isNull(), file_order())), position  # a word with no post stands alone


def _show(rows: list[Row], names: list[str]) -> None:
    table = Table(box=box.SIMPLE_HEAD, pad_edge=False, collapse_padding=True, show_edge=False)
    for name in names:
        table.add_column(Text(name), max_width=30, no_wrap=True)
    for heading in _HEADINGS.values():
        table.add_column(heading, justify="right")
    for row in rows:
        # A group's name is scraped text: it must not reach the terminal as markup or as control codes.
        cells = [
            "(all)" if row[0] else "(null)" if v is None else repr(str(v))[1:-1]
            for v in row[1 : len(names) + 1]
        ]
        table.add_row(*map(Text, cells), *(_figure(row[name]) for name in _HEADINGS))
    # Wide enough that no figure is ever cut short, even in a log.
    Console(width=100 + 32 * len(names), highlight=False).print(table, crop=False)


def _figure(value: float | None) -> str:
    return "-" if value is None else f"{value:,}" if isinstance(value, int) else f"{value:.3f}"
