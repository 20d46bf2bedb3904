"""What stops a tagging run before it publishes."""

from collections import Counter
from collections.abc import Sequence

from dravlid.corpus.forgotten import Forgotten
from dravlid.corpus.plan import Plan, still_lost
from dravlid.corpus.table import Table
from dravlid.corpus.tag_record import why_set_aside
from dravlid.corpus.tag_settings import Settings
from dravlid.corpus.tag_task import Done
from dravlid.corpus.verdict import Verdict
from dravlid.errors import DravlidError, Exit
from dravlid.io import folder
from dravlid.io.format_1 import path_of
from dravlid.io.ledger import Ledger, Shelf
from dravlid.io.listing import Listing
from dravlid.io.publish import Publication
from dravlid.io.recognition import lost


def cannot_add(output: str, what: str, before: object, now: object) -> DravlidError:
    return DravlidError(
        f"{output} was written with {what} {before}, not {now}, so these rows cannot be added to it",
        Exit.REFUSED,
    )


def _must_repeat(output: str, option: str, names: Sequence[str]) -> DravlidError:
    return DravlidError(
        f"{output} was written with {option} {','.join(names)}. Give that again, or tag into a new folder",
        Exit.REFUSED,
    )


def check_settings(settings: Settings, earlier: Table | None, forgotten: Forgotten, output: str) -> None:
    for name in settings.drop_columns:
        if any(f"{column}.".startswith(f"{name.lower()}.") for column in forgotten.hashes):
            raise DravlidError(f"'{name}' cannot be dropped: it tells which rows {output} was told to forget")
    if not earlier:
        return
    before, now = ([name.lower() for name in each.partition_by] for each in (earlier.form, settings))
    if before != now:
        raise cannot_add(output, "partition-by", ",".join(before) or "nothing", ",".join(now) or "nothing")
    # One night without these would double rows, or publish what was kept out.
    if earlier.id_columns and not settings.id_column:
        raise _must_repeat(output, "--id-column", earlier.id_columns)
    if set(earlier.dropped) - set(map(str.lower, settings.drop_columns)):
        raise _must_repeat(output, "--drop-columns", earlier.dropped)
    if earlier.form.kind == "posts" and earlier.form.layout != settings.layout:
        raise cannot_add(output, "layout", earlier.form.layout, settings.layout)
    if (column := settings.read_options.text_column) and column.lower() not in earlier.paths:
        raise cannot_add(output, "the text column", f"'{earlier.paths[0]}'", f"'{column}'")


def check_readable(
    settings: Settings, listing: Listing, verdict: Verdict, out: Publication, *, has_rows: bool
) -> None:
    """One bad file must not block the rest, but a run that can read nothing is a mistake."""
    if has_rows or any(each.rows.length for found in verdict.read.values() for each in found):
        return
    for path, reason in verdict.unreadable.items():
        raise DravlidError(f"{path}: {reason}")
    for path, counts in verdict.set_aside.items():
        raise DravlidError(f"nothing was published. {path}: {why_set_aside(counts)}", Exit.REJECTED)
    for file, found in verdict.read.items():
        if found and found[0].no_posts and not settings.incremental:
            raise DravlidError(f"{file.path}: {found[0].no_posts}")
    if not (listing.files or settings.incremental or out.earlier_state):
        why = "".join(f" ({path}: {why})" for path, why in list(listing.skipped.items())[:1])
        raise DravlidError(f"there are no files to read in {settings.input}{why}")


def check_rejects(settings: Settings, done: Sequence[Done], verdict: Verdict) -> None:
    """Known records count as sound, so that one bad line added to a good file does not stop the night."""
    reasons = sum((file.reasons for each in done for file in each.rejects), Counter[str]())
    records = sum(each.rows.length + each.rejects.length for found in verdict.read.values() for each in found)
    if reasons.total() <= settings.max_rejected * records:
        return
    reason, count = reasons.most_common(1)[0]
    worst = max(verdict.read, key=lambda file: sum(each.reasons[reason] for each in verdict.read[file]))
    raise DravlidError(
        f"{reasons.total():,} of {records:,} rows were rejected, more than "
        f"--max-rejected {settings.max_rejected} allows, so nothing was published. "
        f"Commonest reason: {reason} ({count:,}, such as in {worst.path})",
        Exit.REJECTED,
    )


def check_nothing_lost(out: Publication, plan: Plan, verdict: Verdict, shelf: Shelf) -> None:
    """A run replaces the output only if it gives all of the earlier records again."""
    if out.overwrite or not out.earlier_state:
        return
    table, ledger = out.earlier_state.get("table") or {}, Ledger.of(out.earlier_state)
    before = table.get("paths") or [path for path in [table.get("path")] if path]
    now = {
        each.source.path
        for found in verdict.read.values()
        for each in found
        if each.source and each.rows.length
    }
    if before and now and not now & set(before):
        out.refuse_drop(f"they are the labels of another column, '{before[0]}'")
    if ledger.file_names & folder.damaged_files(out.earlier_state, out.earlier_sizes).keys():
        out.refuse_drop(f"part of {folder.LEDGER}/ is missing or damaged, so they cannot be compared")

    left_out = {*verdict.unreadable, *verdict.set_aside}
    gone = list(map(path_of, still_lost(ledger, plan, left_out)))
    if content := lost(ledger.contents, verdict.contents, shelf):
        gone.append(content.path)
    for path in gone:
        if path in left_out:
            out.refuse_drop(f"{path} cannot be read now")
        if any(file.path == path for file in plan.new):
            out.refuse_drop(f"{path} has been rewritten since (did you mean --incremental?)")
        out.refuse_drop(f"they include {path}, which this run lacks (did you mean --incremental?)")
