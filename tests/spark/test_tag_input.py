"""Real dumps, and each way in which Spark's readers would lose some of them."""

import bz2
import gzip
import json
from datetime import datetime
from pathlib import Path

import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from dravlid.spark.listing import list_input

BIG = 2**63 - 25


def post(id, **more):
    return {"id": id, "text": f"semma padam {id}", **more}


def lines(*ids):
    return "".join(json.dumps(post(id)) + "\n" for id in ids).encode()


def zstd(spark, data, window=None):
    """Compressed as a stream, so that a long window shows in the frame."""
    sink = spark._jvm.java.io.ByteArrayOutputStream()
    stream = spark._jvm.com.github.luben.zstd.ZstdOutputStream(sink)
    stream.write(data)
    stream.close()
    frame = bytearray(sink.toByteArray())
    if window:
        assert frame[4] & 0x20 == 0  # a window descriptor follows
        frame[5] = (window - 10) << 3
    return bytes(frame)


def test_every_file_is_read_or_named(spark, tagged, scrape):
    scrape("_youtube-id.jsonl", [post("underscore")])
    scrape("sub/deeper/Title [a1] 100% ப+#?.JSONL", [post("odd name")])
    scrape("2025-01-01T10:00:00.ndjson", [post("colon")])
    scrape("a.jsonl.gz", gzip.compress(lines("gzip")))
    scrape("b.jsonl.bz2", bz2.compress(lines("bzip2")))
    scrape("c.jsonl.zst", zstd(spark, lines("zstd")))
    scrape("RC_2023-01.zst", zstd(spark, lines("long window"), window=31))
    scrape("d.json", json.dumps([post("document")], indent=1))
    scrape("e.csv", 'id,text\n007,"two\r\nlines"\n')
    scrape("f.csv.gz", gzip.compress(b"Text;ID\nswapped;order\n"))
    scrape("g.txt", "plain text\n\n")
    scrape("h 1.parquet", pa.table({"id": ["parquet"], "text": ["a"]}))
    scrape("_i.parquet", pa.table({"text": ["a"], "id": ["more columns"], "votes": [3]}))
    (scrape.folder / "latest").symlink_to(scrape.folder / "sub")
    scrape("video.mp4", "?")
    scrape(".hidden.jsonl", [post("hidden")])

    assert tagged.tag(scrape.folder) == 0, tagged.said
    rows = {row["id"]: row for row in tagged.table.to_pylist()}
    assert len(rows) == len(tagged.table)
    assert set(rows) == {
        *("underscore", "odd name", "colon", "gzip", "bzip2", "zstd", "long window", "document"),
        *("007", "order", None, "parquet", "more columns"),
    }
    assert [rows[id]["text"] for id in ("007", "order", None)] == ["two\r\nlines", "swapped", "plain text"]
    assert rows["more columns"]["votes"] == 3
    skipped = tagged.run["files"]["skipped"]
    assert {Path(path).relative_to(scrape.folder).parts[0] for path in skipped} == {
        *("video.mp4", ".hidden.jsonl", "latest")
    }
    assert "video.mp4" in tagged.said


def test_a_glob_takes_only_its_matches(spark, scrape):
    for name in ("a.jsonl", "b.csv", "c.txt", "day/d.jsonl"):
        scrape(name, "")
    listing = list_input(spark, f"file://{scrape.folder}/*.{{jsonl,csv}}")
    assert [Path(file.path).name for file in listing.files] == ["a.jsonl", "b.csv"]


def test_other_json_columns_pass_through_unchanged(tagged, scrape):
    first = {
        "id": BIG,
        "ref": BIG,
        "score": 1,
        "edited": False,
        "user": {"name": "a"},
        "none": None,
        "a.b": {},
    }
    second = {"id": 2, "ref": 1.5, "score": 0.5, "edited": 1700000000, "user": {"Name": "b", "tags": [1]}}
    scrape("channel=007/day=a%2Fb/x y.jsonl", [first | {"text": "one"}, second | {"Text": "two"}])
    assert tagged.tag(scrape.folder) == 0, tagged.said
    table = tagged.table.sort_by("text")
    assert table.select([name for name in table.column_names if not name.startswith("lid_")]).to_pydict() == {
        "id": [BIG, 2],
        "ref": [str(BIG), "1.5"],
        "score": [1.0, 0.5],
        "edited": ["false", "1700000000"],
        "user": [{"name": "a", "tags": None}, {"name": "b", "tags": [1]}],
        "none": [None, None],
        "a.b": ["{}", None],
        "text": ["one", "two"],
        "channel": ["007", "007"],
        "day": ["a/b", "a/b"],
    }


def test_parquet_from_pandas_and_with_broken_bytes_opens_in_pandas(tagged, scrape):
    def broken(*values):
        return pa.array(values, pa.binary()).view(pa.string())

    when = pd.to_datetime(["2025-01-02 03:04:05.678901"] * 3).as_unit("ns")
    columns = {"text": broken(b"ok", b"\xff", b"a" * 1_000_001), "at": when, "empty": pa.nulls(3)}
    user = pa.StructArray.from_arrays([broken(b"x\xfe", b"", b""), pa.array(when)], ["name", "seen"])
    file = scrape("channel=007/a b.parquet", pa.table(columns | {"user": user}))
    assert tagged.tag(scrape.folder, "--max-rejected", "0.7") == 0, tagged.said
    [row] = pd.read_parquet(tagged.path).to_dict("records")
    moment = datetime(2025, 1, 2, 3, 4, 5, 678901)
    assert (row["at"], row["user"], row["channel"]) == (moment, {"name": "x\ufffd", "seen": moment}, "007")
    assert sorted((reject["file"], reject["reason"]) for reject in tagged.rejects) == [
        (str(file), "post is longer than 1,000,000 bytes"),
        (str(file), "text is not valid UTF-8"),
    ]
    assert tagged.run["rows"] == {"in": 3, "out": 1, "rejected": 2}


COMMENTS = [{"id": "c1", "text": "semma"}, {"id": "c2", "text": "&amp; mass", "likes": 2}]


@pytest.mark.parametrize(
    ("scraper", "name", "content", "expected"),
    [
        ("youtube-comment-downloader", "out", [{"text": "a", "votes": "1.2K"}], {"votes": ["1.2K"]}),
        (
            "youtube-comment-downloader-pretty",
            "out",
            json.dumps({"comments": COMMENTS}, indent=4),
            {"likes": [None, 2]},
        ),
        (
            "yt-dlp",
            "_x [y].info.json",
            [{"id": "v", "formats": [{}], "comments": COMMENTS}, {"id": "w"}, {"id": "x", "comments": "off"}],
            {"id": ["c1", "c2"], "parent_id": ["v", "v"], "comments": None, "formats": None},
        ),
        ("twarc2", "t.jsonl", [{"data": COMMENTS, "meta": {"n": 2}}], {"text": ["semma", "&amp; mass"]}),
        ("snscrape", "s.jsonl", [{"id": BIG, "rawContent": "a"}], {"id": [BIG]}),
        (
            "reddit",
            "r.jsonl",
            [{"body": "a", "created_utc": 1}, {"body": "b", "created_utc": "2"}],
            {"created_utc": ["1", "2"]},
        ),
        ("indictalk", "i.jsonl", [{"Script": "roman", "Conversation": COMMENTS}], {"Script": ["roman"] * 2}),
    ],
    ids=lambda value: value if isinstance(value, str) and len(value) < 40 else "",
)
def test_each_scraper_has_a_ready_file(tagged, scrape, scraper, name, content, expected):
    flags = ("--config", f"conf/scrapers/{scraper}.yaml", "--max-rejected", "0.5", "--no-report")
    assert tagged.tag(scrape(name, content), *flags) == 0, tagged.said
    found = tagged.table.to_pydict()
    assert {key: found.get(key) for key in expected} == expected


def test_the_turns_of_a_conversation_share_an_id(tagged, scrape):
    file = scrape("a.jsonl", [{"Conversation": [{"text": text}] * 2} for text in "ab"])
    assert tagged.tag(file, "--config", "conf/scrapers/indictalk.yaml") == 0, tagged.said
    ids = tagged.table.sort_by("text")["lid_record"].to_pylist()
    assert ids[0] == ids[1] != ids[2] == ids[3]


def test_a_deep_path_works_in_parquet(tagged, scrape):
    items = [{"snippet": {"body": "semma", "n": 1}}, {"snippet": {"body": "mass", "n": 2}}]
    file = scrape("a.parquet", pa.Table.from_pylist([{"page": {"no": 1, "items": items}}]))
    assert tagged.tag(file, "--text-column", "page.items[].Snippet.body") == 0, tagged.said
    assert tagged.values("page") == [{"no": 1}] * 2
    assert [row["lid_tokens"][0]["text"] for row in tagged.table.to_pylist()] == ["semma", "mass"]


@pytest.mark.parametrize(
    ("name", "flags", "rows"),
    [
        ("kannada_offensive.csv", ["--no-header", "--text-column", "2"], 7772),
        ("kannada_sentiment_full_dev.tsv", [], 691),
        ("tamil_GOLD_set.csv", [], 2020),
    ],
)
def test_published_files_open_as_they_are(tagged, corpora, name, flags, rows):
    assert tagged.tag(corpora / "as-published" / name, *flags) == 0, tagged.said
    assert tagged.run["rows"] == {"in": rows, "out": rows, "rejected": 0}


def test_a_file_that_cannot_be_read_to_its_end_gives_no_rows(spark, tagged, scrape):
    many = lines(*map(str, range(20_000)))
    scrape("good.jsonl", [post("good")])
    scrape("cut 1.jsonl.gz", gzip.compress(many)[:-9000])
    scrape("cut.jsonl.bz2", bz2.compress(many, 1)[:-3000])
    scrape("cut.jsonl.zst", zstd(spark, many)[:-1000])
    scrape("cut.json", '[\n{"text": "a"},\n{"te')
    scrape("no text.csv", "id,body\n1,a\n")
    holed = scrape("holed.parquet", pa.Table.from_pylist([post(str(id)) for id in range(5000)]))
    data = holed.read_bytes()
    scrape("cut.parquet", data[:-100])
    start = pq.read_metadata(holed).row_group(0).column(1).data_page_offset
    holed.write_bytes(data[:start] + b"\xff" * 64 + data[start + 64 :])

    assert tagged.tag(scrape.folder) == 3, tagged.said
    assert tagged.values("id") == ["good"]
    damaged = {path.name for path in scrape.folder.iterdir()} - {"good.jsonl"}
    assert {Path(path).name for path in tagged.run["files"]["unreadable"]} == damaged
    assert all(name in tagged.said for name in damaged)


def test_too_many_rejects_publish_nothing(tagged, scrape):
    scrape("a.jsonl", lines(1, 2, 3) + b"{cut\n")
    assert tagged.tag(scrape.folder) == 4, tagged.said
    assert "1 of 4" in tagged.said and "a.jsonl" in tagged.said
    assert list(tagged.path.parent.iterdir()) == [scrape.folder]


@pytest.mark.parametrize(
    ("name", "flags", "cause"),
    [
        ("missing", [], "does not exist"),
        ("*.tsv", [], "no files to read"),
        ("a.parquet", [], "no column 'text' or 'word' (found: id, body)"),
        ("a.parquet", ["--text-column", "id"], "'id' is bigint, not text"),
        ("a.parquet", ["--text-column", "body", "--partition-by", "day"], "cannot partition by 'day'"),
        ("a.parquet", ["--word-column", "body", "--post-column", "id"], "no position column"),
        ("a.parquet", ["--languages", "xx"], "no language 'xx'"),
        ("a.parquet", ["--model", "nowhere"], "not a model folder"),
        ("a.parquet", ["--no-header"], "needs a column number"),
        ("a.jsonl", [], "found: id, body"),
        ("a.jsonl", ["--text-column", "coments[].text"], "no column 'coments[].text'"),
    ],
)
def test_bad_input_names_its_cause_and_writes_nothing(tagged, scrape, name, flags, cause):
    scrape("a.parquet", pa.table({"id": [1], "body": ["a"]}))
    scrape("a.jsonl", [{"id": 1, "body": "a"}])
    assert tagged.tag(scrape.folder / name, *flags) == 2
    assert cause in tagged.said
    assert list(tagged.path.parent.iterdir()) == [scrape.folder]
