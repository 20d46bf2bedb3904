"""What a tagging run says about itself, in `_run.json` and on the terminal."""

from collections import Counter
from dataclasses import dataclass, field
from typing import Any

from dravlid.spark.listing import Listing
from dravlid.spark.reading import Reading
from dravlid.spark.store import shown
from dravlid.tagger import Tagger

_HISTORY = 60  # runs
_TALLIES = ("labels", "post_languages", "post_scripts")


@dataclass
class Outcome:
    kind: str | None = None  # None when there was nothing to tag
    layout: str | None = None
    columns: dict[str, str] = field(default_factory=dict)
    counts: dict[str, Counter[Any]] = field(default_factory=dict)
    rejects: Counter[str] = field(default_factory=Counter)
    changed: dict[str, str] = field(default_factory=dict)
    timings: dict[str, float] = field(default_factory=dict)

    @property
    def rows_out(self) -> int:
        return self.counts.get("rows", Counter())["out"]


def run_record(
    outcome: Outcome,
    listing: Listing,
    reading: Reading,
    tagger: Tagger,
    earlier: dict[str, Any] | None,
    *,
    adding: bool,
) -> dict[str, Any]:
    earlier = earlier if earlier and earlier["job"] == "tag-corpus" else {}
    kept = earlier if adding else {}
    history = list(earlier.get("history", []))
    if earlier and earlier["rows"]["in"]:
        past = {key: earlier[key] for key in ("run_id", "started", "rows", *_TALLIES)}
        history.append(past | {"model": earlier["model"]["id"]})
    model = {"id": tagger.model_id, "checksum": tagger.model.checksum}
    lists = {name: list(getattr(tagger, name)) for name in ("labels", "languages", "mixed")}
    empty = {file.path: "it holds no posts" for file, count in reading.records.items() if not count}
    named = {"skipped": listing.skipped | empty, "unreadable": reading.unreadable, "changed": outcome.changed}
    rejected = outcome.rejects.total()
    return {
        "kind": outcome.kind or kept.get("kind", "posts"),
        "layout": outcome.layout or kept.get("layout", "posts"),
        "columns": outcome.columns or kept.get("columns", {"text": "text"}),
        "model": model | lists,
        "models": kept.get("models", {}) | {tagger.model_id: model | lists},
        "rows": {"in": outcome.rows_out + rejected, "out": outcome.rows_out, "rejected": rejected},
        "rejects": dict(outcome.rejects.most_common()),
        **{
            name: {key: count for key, count in outcome.counts.get(name, Counter()).most_common() if key}
            for name in _TALLIES
        },
        "files": {"read": len(reading.records)}
        | {name: {shown(path): why for path, why in files.items()} for name, files in named.items()},
        "timings": {name: round(seconds, 2) for name, seconds in outcome.timings.items()},
        "history": history[-_HISTORY:],
    }


def summary(run: dict[str, Any], output: str) -> str:
    rows, files = run["rows"], run["files"]
    if rows["in"]:
        lines = [
            f"Tagged {rows['out']:,} {run['kind']} from {files['read']:,} file(s) "
            f"in {run['seconds']:.0f} s, into {output}"
        ]
    else:
        lines = [f"Nothing new to tag for {output}"]
    if total := sum(run["labels"].values()):
        shares = [f"{label} {count / total:.0%}" for label, count in list(run["labels"].items())[:8]]
        lines.append(f"Labels: {', '.join(shares)}")
    if rows["in"] and run["kind"] == "words" and "post" not in run["columns"]:
        lines.append("The table has no post and position columns, so it was labelled word by word")
    lines += [f"Rejected {count:,}, in _rejects/: {why}" for why, count in list(run["rejects"].items())[:5]]
    for name in ("unreadable", "changed", "skipped"):
        lines += [f"{name.capitalize()}: {path}: {why}" for path, why in list(files[name].items())[:10]]
        if len(files[name]) > 10:
            lines.append(f"... and {len(files[name]) - 10:,} more, named in _run.json")
    return "\n".join(lines)
