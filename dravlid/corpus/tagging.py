"""Run tasks until every new record has been written once.

Most files are wholly new and sound, so tasks tag as they first read. If a file then turns out to be damaged
or partly known, the tasks that used it are thrown away, and their other pieces are done again.
"""

import sys
from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import NamedTuple

from dravlid.corpus.engine import Engine, open_engine, share_out
from dravlid.corpus.intake import CHANGED, Account, Assignment
from dravlid.corpus.parts import Part
from dravlid.corpus.plan import Plan
from dravlid.corpus.tag_task import Done, TagJob, Task, TaskOutput, tag
from dravlid.corpus.verdict import Verdict, judge
from dravlid.corpus.word_posts import Orderly, OutOfOrder, joined_edges, post_columns
from dravlid.io import reading
from dravlid.io.batches import Unreadable
from dravlid.io.ledger import Shelf
from dravlid.io.recognition import Seen


class Tagging(NamedTuple):
    done: list[Done]
    verdict: Verdict
    shelf: Shelf


def tag_input(engine: Engine, job: TagJob, plan: Plan, seen: Seen | None, shelf: Shelf) -> Tagging:
    """`seen` is what the output already has, or None to keep every record."""
    return _shuffling_if_needed(engine, job, lambda engine, job: _tag_input(engine, job, plan, seen, shelf))


def tag_parts(engine: Engine, job: TagJob, parts: Sequence[Part]) -> list[Done]:
    """Label the rows of a tagged table again."""
    assignments = [Assignment(serial, part) for serial, part in enumerate(parts)]
    return _shuffling_if_needed(
        engine, job, lambda engine, job: _with_edges(job, _run(engine, job, assignments))
    )


def _shuffling_if_needed[T](engine: Engine, job: TagJob, work: Callable[[Engine, TagJob], T]) -> T:
    with suppress(OutOfOrder):
        return work(engine, job)
    job = job._replace(in_posts=True, shuffled=True)
    if engine.spark_version:
        return work(engine, job)
    print("The words are not in order of post and position, so Spark will sort them", file=sys.stderr)
    with open_engine("tag-corpus", "local[*]") as spark:
        return work(spark, job)


def _tag_input(engine: Engine, job: TagJob, plan: Plan, seen: Seen | None, shelf: Shelf) -> Tagging:
    first = [each for file, some in plan.new.items() if file not in plan.familiar for each in some]
    looked_at = [each for file, some in plan.new.items() if file in plan.familiar for each in some]
    looked_at += [each for some in plan.tagged.values() for each in some]
    accounts = plan.recalled
    looked_at = [each for each in looked_at if each.serial not in accounts]
    if job.shuffled:  # a shuffle's tasks stand or fall together, so learn first what is wanted
        first, looked_at = [], first + looked_at
    done = _run(engine, job, first)
    surveys = engine.map(tag, job, [Task(some, survey=True) for some in _share(looked_at, engine.cores)])
    accounts |= {serial: account for each in done + surveys for serial, account in each.accounts.items()}
    shelf = shelf.with_files(each.keys for each in done + surveys if each.keys)
    verdict = judge(plan, accounts, seen, shelf, job.settings.max_rejected)
    while True:
        done = [each for each in done if _still_right(each, verdict)]
        written = {
            one.serial
            for each in done
            for one in each.task.assignments
            if verdict.wanted.get(one.serial) == one
        }
        if not (todo := [one for serial, one in verdict.wanted.items() if serial not in written]):
            return Tagging(_with_edges(job, done), verdict, shelf)
        again = _run(engine, job, todo)
        faults = {
            serial: Account(account.fault or CHANGED)
            for each in again
            for serial, account in each.accounts.items()
            if account.fault or account.checksum != accounts[serial].checksum
        }
        if faults:
            accounts |= faults
            verdict = judge(plan, accounts, seen, shelf, job.settings.max_rejected)
        done += [] if faults and job.shuffled else again


def _still_right(done: Done, verdict: Verdict) -> bool:
    """Whether all that the task wrote is wanted. A piece that is empty, or failed at once, wrote nothing."""
    unwanted = (one for one in done.task.assignments if verdict.wanted.get(one.serial) != one)
    return not any(one.path in done.used and not _empty(done.accounts[one.serial]) for one in unwanted)


def _empty(account: Account) -> bool:
    return not (account.fault or account.rows.length or account.rejects.length)


def _share(assignments: Sequence[Assignment], cores: int) -> list[list[Assignment]]:
    # Opening a file costs about as much as tagging this many bytes.
    return share_out(assignments, lambda one: one.piece.size + 20_000, cores)


def _run(engine: Engine, job: TagJob, assignments: Sequence[Assignment]) -> list[Done]:
    tasks = [Task(some) for some in _share(assignments, engine.cores)]
    if not tasks:
        return []
    tasks.sort(
        key=lambda task: -sum(one.piece.size for one in task.assignments)
    )  # so that cores end together
    in_posts = engine.spark_version and (job.shuffled or _word_table(job, assignments[0]))
    if in_posts is None:
        done = engine.map(tag, job, tasks)
    else:
        from dravlid.spark.engine import SparkEngine

        assert isinstance(engine, SparkEngine)
        done = engine.map_words(job._replace(in_posts=bool(in_posts)), tasks, shuffle=job.shuffled)
    if any(each.out_of_order for each in done):
        raise OutOfOrder
    return done


def _word_table(job: TagJob, first: Assignment) -> bool | None:
    """Whether a Parquet word table has post columns. None for other input, which needs no pandas UDF."""
    piece, settings = first.piece, job.settings
    if isinstance(piece, Part):
        return bool(settings.post_column) if piece.source.kind == "words" else None
    with suppress(Unreadable):
        batch = (
            next(reading.read(piece, settings.read_options), None) if piece.file.format == "parquet" else None
        )
        if batch and batch.source.kind == "words":
            return bool(post_columns(batch.rows.schema, *settings.post_columns))
    return None


def _with_edges(job: TagJob, done: list[Done]) -> list[Done]:
    """Tag the posts at the ends of pieces, now that all their words are at hand."""
    done = sorted(done, key=lambda each: each.task.assignments[0].serial)  # columns keep the input's order
    edges = [rows for each in done for rows in each.orderly.edges]
    if not edges:
        return done
    joined, places = joined_edges(edges, [posts for each in done for posts in each.orderly.posts])
    labels = job.tagger.tag_word_column(joined.text, joined.offsets).take(places)
    output, at = TaskOutput(job), 0
    for rows in edges:
        output.write(rows, labels[at : at + len(rows.table)])
        at += len(rows.table)
    return [*done, output.done(Task(()), {}, None, Orderly())]
