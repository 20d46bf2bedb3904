"""The judge-dialogues job: an LLM's scores and pseudo-perplexity, for each conversation and by variety."""

import heapq
import json
import math
import re
from collections import defaultdict
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import pyarrow as pa
import pyarrow.compute as pc
from pydantic import Field

from dravlid.errors import DravlidError, Exit, needs_extra
from dravlid.io import store
from dravlid.io.publish import publishing
from dravlid.spark.session import spark_session
from dravlid.spark.spread import spread

with needs_extra("dialogue"):
    from dravlid.dialogue.llm import Llm, LlmSettings, NotCached, Rejected, message
    from dravlid.dialogue.output import Output, Row, read_tables, show_by_variety, show_estimate
    from dravlid.dialogue.perplexity import add_surprisal, load_masked_model
    from dravlid.dialogue.prompts import VARIETIES

JOB = "judge-dialogues"
RETRIES = 3
CRITERIA = ("fluency", "coherence", "naturalness")
SCHEMA = pa.schema(
    [
        ("conversation_id", pa.string()),
        ("variety", pa.string()),
        *((name, pa.int32()) for name in CRITERIA),
        ("pseudo_perplexity", pa.float64()),
        ("judge", pa.string()),
    ]
)


class Settings(LlmSettings):
    """Score generated dialogues with an LLM judge and a masked language model, and table them by variety."""

    input: str = Field(description="the output of generate-dialogues")
    output: str = Field(description="the folder to write")
    overwrite: bool = Field(False, description="replace earlier output even if results are lost")
    sample: int | None = Field(None, ge=1, description="judge only this many conversations of each variety")
    perplexity: bool = Field(True, description="give pseudo-perplexity for native-script varieties")
    masked_lm: str = Field("FacebookAI/xlm-roberta-base", description="its model: a hub name or a folder")


def run(settings: Settings) -> int:
    with spark_session(JOB) as spark, Llm(settings) as llm:
        folder = store.resolve(settings.input)
        chosen = _choose(folder, settings.sample)
        conversations = _read(folder, [key for keys in chosen.values() for key in keys])
        if settings.dry_run:
            for _ in llm.map(partial(judge, llm), conversations):
                pass
            show_estimate(llm, RETRIES)
            return Exit.DONE
        with publishing(
            settings.output, job=JOB, inputs=[folder], overwrite=settings.overwrite
        ) as publication:
            publication.versions["spark"] = spark.version
            output = Output(publication, SCHEMA, llm)
            native = any(VARIETIES[name].writing == "native" for name in chosen)
            masked_lm = settings.masked_lm if settings.perplexity and native else None
            if (before := (publication.earlier or {}).get("masked_lm")) not in (None, masked_lm):
                publication.refuse_drop(f"they have pseudo-perplexity under {before}")
            if masked_lm:
                name = str(Path(masked_lm).resolve()) if Path(masked_lm).is_dir() else masked_lm
                load_masked_model(name)  # downloads it once, and fails before a call is paid for
                load_masked_model.cache_clear()
                conversations = spread(spark, partial(add_surprisal, name), conversations)
            sums = {variety: defaultdict[str, float](float) for variety in sorted(chosen)}
            for row in llm.map(partial(judge, llm), conversations):
                output.add(row)
                for key in (*CRITERIA, "surprisal", "tokens"):
                    sums[row["variety"]][key] += row.get(key, 0)
            table = {v: _figures(sums[v], output.kept[v], output.rejected[v]) for v in sums}
            code = output.commit({"masked_lm": masked_lm, "varieties": table})
    show_by_variety(table)
    return code


def judge(llm: Llm, conversation: Row) -> Row:
    """Score one conversation. A reject keeps its pseudo-perplexity, which does not depend on the judge."""
    row: Row = {key: value for key, value in conversation.items() if key != "turns"}
    row["judge"] = llm.settings.llm
    if row.get("tokens"):
        row["pseudo_perplexity"] = math.exp(row["surprisal"] / row["tokens"])
    dialogue = "\n".join(f"Speaker_{i % 2 + 1}: {text}" for i, text in enumerate(conversation["turns"]))
    prompt = message("user", llm.prompts.fill("judge", VARIETIES[row["variety"]], dialogue=dialogue))
    try:
        return row | llm.ask([prompt], _as_scores, task="judge", temperature=0, retries=RETRIES)
    except NotCached:
        return row
    except Rejected as error:
        return row | {"reason": str(error), "reply": error.reply}


def _as_scores(reply: str) -> dict[str, int]:
    for candidate in reversed(re.findall(r"\{[^{}]*\}", reply)):  # models add code fences and remarks
        try:
            found = {key.lower(): value for key, value in json.loads(candidate).items()}
        except ValueError, RecursionError:
            continue
        scores = [str(found.get(name)).removesuffix(".0") for name in CRITERIA]
        if set(scores) <= set("12345"):
            return dict(zip(CRITERIA, map(int, scores), strict=True))
    raise Rejected(f"not a JSON object with {', '.join(CRITERIA)} as whole numbers from 1 to 5", reply)


def _choose(folder: str, sample: int | None) -> dict[str, list[str]]:
    """The ids to judge, by variety. Ids are hashes, so the lowest are a fair and repeatable sample."""
    ids: dict[str, set[str]] = defaultdict(set)
    for table in read_tables(folder, ["conversation_id", "variety"]):
        for row in table.to_pylist():
            ids[row["variety"]].add(row["conversation_id"])
    if not ids:
        raise DravlidError(f"there are no conversations in {folder}")
    if unknown := ids.keys() - VARIETIES.keys():
        raise DravlidError(f"{folder} holds the unknown variety '{unknown.pop()}'")
    return {variety: heapq.nsmallest(sample or len(found), found) for variety, found in ids.items()}


def _read(folder: str, wanted: list[str]) -> Iterator[Row]:
    for table in read_tables(folder, ["conversation_id", "variety", "turns"]):
        for batch in table.filter(pc.field("conversation_id").isin(wanted)).to_batches(500):
            for row in batch.to_pylist():
                yield row | {"turns": [turn["text"] for turn in row["turns"]]}


def _figures(sums: dict[str, float], judged: int, rejected: int) -> Row:
    return {
        "judged": judged,
        "rejected": rejected,
        **{name: sums[name] / judged if judged else None for name in CRITERIA},
        "pseudo_perplexity": math.exp(sums["surprisal"] / sums["tokens"]) if sums["tokens"] else None,
    }
