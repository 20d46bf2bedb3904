"""What the job writes, and what it refuses to destroy."""

import os
import random
import subprocess
from collections import Counter

import duckdb
import pandas as pd
import pyarrow as pa
import pytest

import dravlid
from dravlid.models.saved import Model, read_model, write_model
from dravlid.spark import tag_posts, tag_words

POSTS = ["Semma trailer bro", "yaar ye gaana kitna accha hai", "🔥", "", None, "படம் super"]


def posts(*ids, **more):
    return [{"id": id, "text": POSTS[id % len(POSTS)], **more} for id in ids]


def in_every_reader(spark, path, *columns):
    found = [
        [tuple(row) for row in spark.read.parquet(str(path)).select(*columns).collect()],
        [
            tuple(row.values())
            for row in pa.Table.from_pandas(pd.read_parquet(path)[list(columns)]).to_pylist()
        ],
        duckdb.sql(f"FROM '{path}/**/*.parquet'").select(*columns).fetchall(),
    ]
    assert Counter(found[0]) == Counter(found[1]) == Counter(found[2])
    return sorted(found[0])


def test_posts_get_the_library_s_labels_and_the_run_is_recorded(tagged, scrape):
    assert tagged.tag(scrape("a.parquet", pa.Table.from_pylist(posts(*range(6))))) == 0, tagged.said
    tagger = dravlid.load()
    expected = tagger.tag_posts(POSTS)
    assert tagged.table.sort_by("id").to_pydict() == {"id": [*range(6)], "text": POSTS} | expected.to_pydict()
    run = tagged.run
    assert run["labels"] == Counter(
        t["label"] for tokens in expected["lid_tokens"].to_pylist() for t in tokens
    )
    assert run["rows"] == {"in": 6, "out": 6, "rejected": 0}
    assert run["model"]["checksum"] == tagger.model.checksum
    assert (tagged.path / "_report.html").exists() and tagged.rejects == []


def test_the_dataframe_functions_keep_a_row_that_they_cannot_tag(spark):
    table = spark.createDataFrame(pa.table({"text": ["a" * 1_000_001, "bro"]}))
    assert [row.lid_tokens is None for row in tag_posts(table).collect()] == [True, False]
    assert [row.lid_label is None for row in tag_words(table, "text").collect()] == [True, False]


def test_a_word_table_without_posts_is_labelled_word_by_word(tagged, scrape):
    words = ["Semma", "nan", None, "trailer"]
    assert tagged.tag(scrape("a.parquet", pa.table({"Word": words}))) == 0, tagged.said
    assert tagged.table.to_pydict() == {"Word": words} | dravlid.load().tag_word_column(words).to_pydict()
    assert "word by word" in tagged.said


def test_words_get_the_labels_of_their_posts_however_they_are_spread(tagged, scrape):
    sentences = [
        ["main", "to", "ghar", "ja", "raha", "hoon", "aur", "tum", "kab", "aa", "rahe", "ho", "yaar"],
        ["I", "want", "to", "go", "to", "the", "main", "road"],
    ]
    rows = [f"{post},{at},{word}\n" for post, words in enumerate(sentences) for at, word in enumerate(words)]
    random.Random(0).shuffle(rows)
    scrape("a.csv", "post_id,position,word\n" + "".join(rows[::2]) + ",,to\n0,first,x\n")
    scrape("b.csv", "post_id,position,word\n" + "".join(rows[1::2]))
    assert tagged.tag(scrape.folder) == 0, tagged.said
    rows = sorted(tagged.table.to_pylist(), key=lambda row: (row["post_id"], int(row["position"] or 0)))
    expected = dravlid.load().tag_word_column(["to", *sentences[0], *sentences[1]], [0, 1, 14, 22])
    assert [(row["lid_label"], row["lid_confidence"]) for row in rows] == [
        (row["lid_label"], row["lid_confidence"]) for row in expected.to_pylist()
    ]
    assert [reject["reason"] for reject in tagged.rejects] == ["position is not a number"]


def test_a_row_for_each_token_in_partitions_opens_in_every_reader(spark, tagged, scrape):
    scrape("a.jsonl", [*posts(0, day="mon"), *posts(2, 3, day=None)])
    assert tagged.tag(scrape.folder, "--layout", "words", "--partition-by", "Day") == 0, tagged.said
    assert in_every_reader(spark, tagged.path, "id", "day", "lid_word") == [
        *[(0, "mon", word) for word in ("Semma", "bro", "trailer")],
        (2, "none", "🔥"),
        (3, "none", None),
    ]


def test_a_rerun_replaces_but_never_drops_results(tagged, scrape, tmp_path):
    first = scrape("a.jsonl", posts(1, title="t"))
    assert tagged.tag(scrape.folder) == 0
    second = scrape("b.jsonl", posts(2))
    first.write_text(first.read_text() + '{"id": 3, "text": "appended"}\n')
    assert tagged.tag(scrape.folder) == 0
    assert tagged.values("id") == [1, 2, 3]
    before = tagged.contents

    (tmp_path / "empty").mkdir()
    assert tagged.tag(second) == 5 and "a.jsonl" in tagged.said
    assert tagged.tag(tmp_path / "empty") == 5
    scrape("a.jsonl", "")
    assert tagged.tag(scrape.folder) == 5 and "rewritten" in tagged.said
    assert tagged.contents == before

    assert tagged.tag(tmp_path / "empty", "--overwrite") == 0, tagged.said
    assert len(tagged.table) == 0


def test_labels_of_another_column_are_not_replaced(tagged, scrape):
    scrape("a.parquet", pa.table({"text": ["a"], "title": ["b"]}))
    assert tagged.tag(scrape.folder) == 0
    assert tagged.tag(scrape.folder, "--text-column", "title") == 5


@pytest.mark.parametrize("output", ["", "inside", ".."])
def test_output_may_not_overlap_the_input(tagged, scrape, output):
    file = scrape("a.jsonl", posts(1))
    tagged.path = scrape.folder / output
    assert tagged.tag(scrape.folder, "--overwrite") == 5
    assert list(scrape.folder.iterdir()) == [file]


def test_a_week_of_nights_gives_each_row_once(spark, tagged, scrape, tmp_path):
    def night(*flags):
        return tagged.tag(scrape.folder, "--incremental", "--partition-by", "day", *flags)

    assert night() == 0, tagged.said  # the scraper has not run yet
    monday = scrape("day=01/a.jsonl", posts(1, votes=5, user=None))
    scrape("day=01/late.jsonl", "")
    assert night() == 0, tagged.said
    assert night() == 0 and "Nothing new" in tagged.said

    untouched = set(tagged.path.rglob("*.parquet"))
    os.utime(scrape("day=01/late.jsonl", posts(2)), (0, 0))
    damaged = scrape("day=02/b.json", '[{"id": 3,')
    assert night() == 3 and "b.json" in tagged.said
    assert untouched < set(tagged.path.rglob("*.parquet"))

    monday.unlink()
    damaged.write_text('[{"id": 3, "text": "mended", "votes": "1.2K", "user": {"name": "a"}}]')
    model = read_model()
    write_model(Model(model.manifest | {"name": "next"}, model.arrays), tmp_path / "model")
    assert night("--model", tmp_path / "model") == 0, tagged.said
    assert in_every_reader(spark, tagged.path, "id", "votes") == [(1, "5"), (2, None), (3, "1.2K")]
    assert tagged.values("user") == [None, None, {"name": "a"}]
    assert sorted(Counter(tagged.values("lid_model")).values()) == [1, 2] and len(tagged.run["models"]) == 2
    assert {path.name for path in tagged.path.glob("day=*")} == {"day=01", "day=02"}

    scrape("day=01/late.jsonl", posts(2, 4))
    assert night() == 3 and "late.jsonl: it grew" in tagged.said
    assert tagged.tag(scrape.folder) == 5 and "--incremental" in tagged.said
    scrape("day=03/c.jsonl", posts(5))
    assert night("--layout", "words") == 5
    assert tagged.values("id") == [1, 2, 3]
    assert [past["rows"]["out"] for past in tagged.run["history"]] == [1, 1, 1]


def test_a_moved_file_is_not_tagged_twice(tagged, scrape):
    first = scrape("a.parquet", pa.Table.from_pylist(posts(1)))
    assert tagged.tag(scrape.folder, "--incremental") == 0
    first.rename(first.with_name("renamed.parquet"))
    moved = scrape.folder.rename(scrape.folder.with_name("moved"))
    for _ in range(2):
        assert tagged.tag(moved, "--incremental") == 0 and "Nothing new" in tagged.said
    assert tagged.values("id") == [1]


def test_rotated_files_are_each_tagged_once(tagged, scrape):
    for night in range(3):
        if night:
            (scrape.folder / "today.jsonl").replace(scrape.folder / "yesterday.jsonl")
        scrape("today.jsonl", posts(night))
        assert tagged.tag(scrape.folder, "--incremental") == 0, tagged.said
    assert tagged.values("id") == [0, 1, 2]
    assert tagged.tag(scrape.folder) == 5 and "an earlier file" in tagged.said


def test_a_file_that_is_compressed_later_is_not_tagged_twice(tagged, scrape):
    file = scrape("a.jsonl", posts(1))
    assert tagged.tag(scrape.folder, "--incremental") == 0
    for command in (["gzip", file], ["gunzip", f"{file}.gz"]):
        subprocess.run(command, check=True)
        assert tagged.tag(scrape.folder, "--incremental") == 0 and "Nothing new" in tagged.said
    assert tagged.values("id") == [1]


def test_a_parent_s_column_is_never_mixed_with_an_element_s(tagged, scrape):
    for day, comment in enumerate([{}, {"likes": 1}, {}]):
        scrape(f"{day}.jsonl", [{"likes": 100 + day, "comments": [{"text": str(day), **comment}]}])
        assert tagged.tag(scrape.folder, "--incremental", "--text-column", "comments[].text") == 0, (
            tagged.said
        )
    table = tagged.table.sort_by("text").select(["likes", "parent_likes"])
    assert table.to_pydict() == {"likes": [None, 1, None], "parent_likes": [100, 101, 102]}


def test_earlier_output_can_be_tagged_again(tagged, scrape, tmp_path):
    scrape("a.jsonl", posts(0, 1))
    assert tagged.tag(scrape.folder) == 0
    old, before, tagged.path = tagged.path, tagged.table, tmp_path / "again"
    assert tagged.tag(old) == 0, tagged.said
    assert tagged.table.sort_by("id") == before.sort_by("id")
