"""What a tagging run says about itself, in `_run.json` and on the terminal."""

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Any

from dravlid.corpus.counts import totals
from dravlid.corpus.intake import CHANGED
from dravlid.corpus.table import Table
from dravlid.corpus.tag_task import Done
from dravlid.corpus.verdict import Verdict
from dravlid.languages import name_of
from dravlid.tagger import Tagger

_HISTORY = 60  # runs
_PAST = ("run_id", "started", "rows", "labels", "post_languages", "post_scripts", "mixed_posts")
FORMAT_1_GAPS: dict[str, Any] = {"action": "tag", "exit_code": 0, "notes": [], "scrapers": [], "left_out": {}}
_FILE_LISTS = ("unreadable", "changed", "waiting", "known", "skipped")


def files_record(verdict: Verdict | None, skipped: Mapping[str, str]) -> dict[str, Any]:
    files: dict[str, Any] = {name: {} for name in _FILE_LISTS} | {"skipped": dict(skipped)}
    if verdict is None:
        return {"read": 0} | files
    for path, why in verdict.unreadable.items():
        files["changed" if why == CHANGED else "unreadable"][path] = why
    files["unreadable"] |= {path: why_set_aside(reasons) for path, reasons in verdict.set_aside.items()}
    for file, accounts in verdict.read.items():
        for member in (member for account in accounts for member in account.skipped):
            name, _, why = member.partition(": no column")
            files["skipped"][f"{file.path}/{name}"] = f"no column{why}" if why else "it is of no known format"
        if any(account.waiting for account in accounts):
            files["waiting"][file.path] = "its last line may be half written, and waits for the next run"
        elif not any(account.rows.length or account.rejects.length for account in accounts):
            files["skipped"][file.path] = (accounts and accounts[0].no_posts) or "it holds no posts"
    for path, known in verdict.known.items():
        if already := int(known.rows.sum()):
            files["known"][path] = f"{already:,} of its {len(known.rows):,} records were already tagged"
    return {"read": len(verdict.read)} | files


def why_set_aside(counts: Counter[str]) -> str:
    reason = max((reason for reason in counts if reason), key=counts.__getitem__)
    total = counts.total()
    return (
        f"it was set aside, as {total - counts['']:,} of its {total:,} records were rejected "
        f"(commonest reason: {reason}). Mend it, or raise --max-rejected"
    )


def rows_record(done: Sequence[Done], verdict: Verdict | None, replaced: int) -> dict[str, Any]:
    """The counts of this run."""
    counts = totals(part.counts for each in done for part in each.parts if part.counts)
    reasons = sum((file.reasons for each in done for file in each.rejects), Counter[str]())
    accounts = [account for found in verdict.read.values() for account in found] if verdict else []
    rows = {"in": counts["rows"] + reasons.total(), "out": counts.pop("rows"), "rejected": reasons.total()}
    left_out = {
        "known": sum(int(known.rows.sum()) for known in verdict.known.values()) if verdict else 0,
        "replaced": replaced,
        "forgotten": sum(each.counts["forgotten"] for each in done),
        "passed_over": sum(account.passed_over for account in accounts),
    }
    scrapers = sorted({each.source.scraper for each in accounts if each.source and each.source.scraper})
    return counts | {
        "rows": rows,
        "left_out": left_out,
        "rejects": dict(reasons.most_common()),
        "scrapers": scrapers,
    }


def table_record(table: Table | None, rejected: Mapping[str, int]) -> dict[str, Any]:
    parts = table.parts if table else []
    counts = totals(part.counts for part in parts if part.counts)
    return counts | {"rejected": sum(rejected.values()), "parts": len(parts)}


def form_record(table: Table | None) -> dict[str, Any]:
    if not table:
        return {"kind": "posts", "layout": "posts", "columns": {"text": "text"}}
    return {"kind": table.form.kind, "layout": table.form.layout, "columns": table.columns}


def model_record(tagger: Tagger, earlier: Mapping[str, Any]) -> dict[str, Any]:
    """`earlier` has the models of the rows that stay."""
    lists = {name: list(getattr(tagger, name)) for name in ("labels", "languages", "mixed")}
    model = {"id": tagger.model_id, "checksum": tagger.model.checksum} | lists
    return {"model": model, "models": {**earlier, tagger.model_id: model}}


def history(earlier: Mapping[str, Any] | None) -> list[dict[str, Any]]:
    if not earlier or earlier["job"] != "tag-corpus":
        return []
    past = {key: earlier[key] for key in _PAST if key in earlier} | {"model": earlier["model"]["id"]}
    a_night = earlier["rows"]["in"] and earlier.get("action") != "retag"
    return [*earlier.get("history", []), *([past] if a_night else [])][-_HISTORY:]


def summary(run: Mapping[str, Any], output: str) -> str:
    rows, files, left_out = run["rows"], run["files"], run["left_out"]
    done = f"{rows['out']:,} {run['kind'].removesuffix('s' if rows['out'] == 1 else '')}"
    if run["action"] == "retag":
        lines = [f"Tagged {done} again with {run['model']['id']} in {run['seconds']:.0f} s, into {output}"]
    elif rows["in"]:
        lines = [f"Tagged {done} from {files['read']:,} file(s) in {run['seconds']:.0f} s, into {output}"]
    elif run["exit_code"]:
        lines = [f"No rows were added to {output}"]
    else:
        lines = [f"Nothing new to tag for {output}"]
    if run["scrapers"]:
        lines.append(f"Scraper: {', '.join(run['scrapers'])}")
    if run["post_languages"]:
        mixed = _share(run["mixed_posts"] / rows["out"])
        lines.append(f"Posts: {_shares(run['post_languages'], rows['out'])}. {mixed} mix languages")
    if run["labels"]:
        lines.append(f"Labels: {_shares(run['labels'], sum(run['labels'].values()))}")
    if rows["in"] and run["kind"] == "words" and "post" not in run["columns"]:
        lines.append("The table has no post and position columns, so it was labelled word by word")
    said = {
        "known": "Left out {:,} record(s) that were already tagged",
        "replaced": "Dropped {:,} row(s) for a later version with the same id",
        "forgotten": "Left out {:,} record(s) that this folder was told to forget",
        "passed_over": "Passed over {:,} event(s) that are no posts",
    }
    lines += [said[name].format(count) for name, count in left_out.items() if count]
    lines += [f"Rejected {count:,}, in _rejects/: {why}" for why, count in list(run["rejects"].items())[:5]]
    lines += run["notes"]
    for name in _FILE_LISTS:
        lines += [f"{name.capitalize()}: {path}: {why}" for path, why in list(files[name].items())[:10]]
        if len(files[name]) > 10:
            lines.append(f"... and {len(files[name]) - 10:,} more, named in _run.json")
    return "\n".join(lines)


def _shares(counts: Mapping[str, int], total: int) -> str:
    return ", ".join(f"{name_of(label)} {_share(count / total)}" for label, count in list(counts.items())[:8])


def _share(share: float) -> str:
    return "<1%" if 0 < share < 0.005 else f"{share:.0%}"
