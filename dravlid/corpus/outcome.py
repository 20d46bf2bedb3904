"""From what the tasks wrote to a published folder: one table, its record and its report."""

import time
from collections.abc import Collection, Mapping, Sequence
from typing import Any, NamedTuple

from dravlid.columns import POST_SCHEMA, WORD_SCHEMA
from dravlid.corpus import tag_record
from dravlid.corpus.cells import require
from dravlid.corpus.engine import Engine
from dravlid.corpus.guards import cannot_add
from dravlid.corpus.layout import ADDED
from dravlid.corpus.notes import notes_on
from dravlid.corpus.parts import Part, respelled
from dravlid.corpus.repeats import superseded
from dravlid.corpus.run_report import write_report
from dravlid.corpus.shapes import merge
from dravlid.corpus.table import Form, Table, stage, write_empty
from dravlid.corpus.tag_settings import Settings
from dravlid.corpus.tag_task import Done
from dravlid.corpus.tidy import tidy
from dravlid.corpus.verdict import Verdict
from dravlid.errors import DravlidError, Exit
from dravlid.io.publish import Publication
from dravlid.io.records import MAX_COLUMNS
from dravlid.tagger import Tagger


class Outcome(NamedTuple):
    settings: Settings
    action: str  # "tag" or "retag"
    earlier: Table | None  # with the parts that stay
    done: Sequence[Done]
    serials: range  # of this run's pieces
    state: dict[str, Any]
    kept: Collection[str]  # the ledger's files
    rejected: dict[str, int]  # the files of rejects that stay, and their lines
    models: Mapping[str, Any]  # of the rows that stay
    verdict: Verdict | None
    files: dict[str, Any]
    timings: dict[str, float]
    notes: Sequence[str] = ()


def publish(engine: Engine, tagger: Tagger, out: Publication, outcome: Outcome) -> dict[str, Any]:
    """Returns what `_run.json` says."""
    settings, started = outcome.settings, time.perf_counter()
    table, new = _grown(outcome, out.output)
    notes, replaced = [*outcome.notes, *notes_on(settings, outcome.earlier, outcome.done, table)], 0
    if table:
        table, replaced = _one_table(engine, settings, table, new, out.scratch)
    else:
        name, added = ("word", WORD_SCHEMA) if settings.read_options.words else ("text", POST_SCHEMA)
        write_empty(added.insert(0, POST_SCHEMA.field("lid_model").with_name(name)), out)
    rejected = dict(outcome.rejected)
    for file in (file for each in outcome.done for file in each.rejects):
        out.add(file.name, file.path, file.size)
        rejected[file.name] = file.reasons.total()

    timings = outcome.timings | {"tidy": time.perf_counter() - started}
    incomplete = outcome.files["unreadable"] or outcome.files["changed"]
    record = {
        "action": outcome.action,
        "exit_code": int(Exit.INCOMPLETE if incomplete else Exit.DONE),
        **tag_record.form_record(table),
        **tag_record.model_record(tagger, outcome.models),
        **tag_record.rows_record(outcome.done, outcome.verdict, replaced),
        "table": tag_record.table_record(table, rejected),
        "files": outcome.files,
        "notes": notes,
        "timings": {name: round(seconds, 2) for name, seconds in timings.items()},
        "history": tag_record.history(out.earlier),
    }
    if settings.report:
        write_report(out, out.describe(settings, record), [each.sample for each in outcome.done], table)
    state = outcome.state | {"table": table and stage(table, out), "rejected": rejected}
    kept = {*outcome.kept, *rejected, *(part.name for part in (table.parts if table else ()))}
    return out.commit(settings, record, state=state, keep=kept.__contains__)


def _grown(outcome: Outcome, output: str) -> tuple[Table | None, list[Part]]:
    """The table with this run's parts, which are not yet fitted to the others, and those parts."""
    settings, earlier = outcome.settings, outcome.earlier
    parts = [part for each in outcome.done for part in each.parts]
    if not parts:
        return earlier, []
    schemas = [schema for each in outcome.done for schema in each.schemas]
    source, adding = parts[0].source, earlier if outcome.action == "tag" else None
    if any(part.source.kind != source.kind for part in parts):
        raise DravlidError("the input has both 'text' and 'word'; choose with --text-column or --word-column")
    paths, named = [part.source.path for part in parts], bool(settings.text_column or settings.word_column)
    if adding and adding.form.kind != source.kind:
        raise cannot_add(output, "kind", adding.form.kind, source.kind)
    if adding and adding.named and (others := set(paths) - set(adding.paths)):
        raise cannot_add(output, "the text column", f"'{adding.paths[0]}'", f"'{min(others)}'")

    spelled = (
        adding.form.partition_by if adding else [_partition(name, schemas) for name in settings.partition_by]
    )
    parts = [respelled(part, spelled) for part in parts]
    form = Form(source.kind, "words" if source.kind == "words" else settings.layout, tuple(spelled))
    shape = merge([*([adding.shape] if adding else []), *(part.shape for part in parts)])
    if len(shape.schema) > MAX_COLUMNS + len(ADDED):
        raise DravlidError(f"the input has {len(shape.schema):,} columns, and the limit is {MAX_COLUMNS:,}")
    columns = {"word" if source.kind == "words" else "text": ".".join(source.text)}
    if keys := next((each.post_columns for each in outcome.done if each.post_columns), None):
        columns |= {"post": keys[0], "position": keys[1]}
    table = earlier or Table(form, shape, [], columns, named=named)
    if outcome.action == "tag":
        nights = [*table.nights, outcome.serials.start] if "post" in columns else table.nights
        table = table._replace(paths=list(dict.fromkeys([*table.paths, *paths])), nights=nights)
        table = table._replace(serial=outcome.serials.stop)
    return table._replace(form=form, shape=shape, parts=[*table.parts, *parts]), parts


def _partition(name: str, schemas: Sequence[Any]) -> str:
    spelled = require(name, schemas, "partition by")
    if spelled.lower() in ("lid_cmi", "lid_confidence", "lid_language_confidence", "lid_position"):
        raise DravlidError(f"cannot partition by '{name}', which later jobs must read as a number")
    if spelled.startswith(("_", ".")) or not any(spelled in schema.names for schema in schemas):
        raise DravlidError(f"cannot partition by '{name}': it is nested, or readers would skip such a folder")
    return spelled


def _one_table(
    engine: Engine, settings: Settings, table: Table, new: Sequence[Part], scratch: str
) -> tuple[Table, int]:
    """The tidy table, and how many of its rows gave way to later versions."""
    ids = [require(name, [table.schema], "tell rows apart by").lower() for name in settings.id_column]
    version = settings.version_column and require(
        settings.version_column, [table.schema], "compare versions by"
    )
    if ids == [table.columns.get("post", "").lower()]:
        raise DravlidError(
            f"a post's words share their '{ids[0]}', so --id-column needs the position column too"
        )
    dropped = {}
    if ids:
        dropped = superseded(engine, table, ids, version, new if ids == list(table.id_columns) else None)
    if ids or settings.input:
        table = table._replace(id_columns=ids if ids or new else table.id_columns)
    inherited = () if settings.input and not settings.incremental else table.dropped
    table = table._replace(dropped=sorted({*inherited, *map(str.lower, settings.drop_columns)}))
    before = tag_record.table_record(table, {})["rows"]
    counted = all(part.counts is not None for part in table.parts)
    table = tidy(engine, table, dropped, {part.folder for part in new}, scratch)
    replaced = before - tag_record.table_record(table, {})["rows"]
    return table, replaced if counted else sum(int(mask.sum()) for mask in dropped.values())
