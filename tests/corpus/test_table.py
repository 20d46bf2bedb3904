"""One row for each id, days, tagging again, and forgetting."""

import json
from datetime import UTC, date, datetime

import pyarrow as pa
import pytest

from dravlid.corpus.days import days_of
from dravlid.models.saved import Model, read_model, write_model
from tests.corpus.dumps import in_every_reader, posts

BY_DAY = ("--incremental", "--id-column", "id", "--day-from", "at", "--partition-by", "day,lid_language")


def texts(output):
    return dict(zip(*output.table.select(["id", "text"]).to_pydict().values(), strict=True))


def test_the_latest_scrape_of_an_id_stays_and_only_its_part_is_rewritten(either, scrape):
    scrape("1.jsonl", [{"id": n, "text": "old words", "at": f"2026-01-0{n}T10:00:00Z"} for n in (1, 2, 3)])
    assert either.tag(scrape.folder, *BY_DAY) == 0, either.said
    before = set(either.path.rglob("*.parquet"))
    edits = [(2, "newer words"), (2, "romba nalla padam"), (None, "a"), (None, "b")]
    scrape("2.jsonl", [{"id": id, "text": text, "at": "2026-01-02T10:00:00Z"} for id, text in edits])
    assert either.tag(scrape.folder, *BY_DAY) == 0, either.said
    assert in_every_reader(either, "id", "text") == sorted(
        [(1, "old words"), (3, "old words"), *edits[1:]], key=str
    )
    assert [part.parts[-3] for part in before if not part.exists()] == ["day=2026-01-02"]
    assert either.run["left_out"]["replaced"] == 2 and either.run["table"]["rows"] == 5
    assert either.run["table"]["days"]["2026-01-02"]["ta"] == 1


@pytest.mark.parametrize(
    "versions",
    [
        [9, 10, None],
        ["9", "10", ""],
        ["2026-01-02T01:00+05:30", "2026-01-01T23:00Z", None],
        [False, 17e8, False],
    ],
)
@pytest.mark.parametrize("layout", ["posts", "words"])
def test_the_greatest_version_stays_whenever_it_came(tagged, scrape, versions, layout):
    for night, version in enumerate(versions):
        scrape(f"{night}.jsonl", [{"id": "a", "text": f"night {night}", "edited": version}])
        flags = ("--id-column", "ID", "--version-column", "edited", "--layout", layout, "--no-report")
        assert tagged.tag(scrape.folder, "--incremental", *flags) == 0, tagged.said
    assert tagged.values("text") == ["night 1"] * (1 if layout == "posts" else 2)


@pytest.mark.parametrize("option", [("--id-column", "id"), ("--drop-columns", "Author,at")])
def test_a_night_that_forgets_an_option_doubles_and_reveals_nothing(tagged, scrape, option):
    scrape("a.jsonl", [{"id": 1, "text": "semma", "author": "Anu", "at": 1}])
    assert tagged.tag(scrape.folder, "--incremental", *option) == 0
    assert tagged.command("tag-corpus", "--retag") == 0
    before = tagged.contents
    scrape("b.jsonl", [{"id": 1, "text": "romba nalla", "author": "Anu", "at": 2}])
    assert tagged.tag(scrape.folder, "--incremental") == 5
    assert f"was written with {option[0]}" in tagged.said and tagged.contents == before

    old, tagged.path = tagged.path, tagged.path.with_name("copy")
    assert tagged.tag(old) == 0
    assert tagged.tag(scrape.folder, "--incremental") == 0
    assert tagged.values("author")[0] == "Anu" and tagged.values("id") == [1, 1]


def test_an_id_column_given_later_clears_the_earlier_repeats(tagged, scrape):
    for night in range(10):  # enough for parts to be merged
        scrape(f"{night}.jsonl", [{"id": 1, "text": "word " * (10 - night)}])
        assert tagged.tag(scrape.folder, "--incremental", "--no-report") == 0
    assert len(tagged.table) == 10
    assert tagged.tag(scrape.folder, "--incremental", "--id-column", "id") == 0
    assert texts(tagged) == {1: "word "}


def test_every_way_of_writing_a_time_gives_its_day_in_utc():
    columns = [
        ["2026-01-02T03:00:00+05:30", "2026-01-01T23:59:59.5Z"],
        ["2026-01-01 23:00", "2026-01-01"],
        [
            "20260101",
            "1767308400",
            "1767308400000",
            "Thu Jan 01 23:00:00 +0000 2026",
            "2026-01-01 23:00:00 UTC",
        ],
        [1767308400, 1767308400_000, 1767308400_000_000, 20260101],
        [1767308400.5],
        [datetime(2026, 1, 1, 23, tzinfo=UTC)],
        [date(2026, 1, 1)],
    ]
    for column in columns:
        assert days_of(pa.chunked_array([[*column, None]])).to_pylist() == ["2026-01-01"] * len(column) + [
            None
        ]
    assert days_of(pa.chunked_array([["2 days ago", "", "7", "01/02/2026"]])).null_count == 4


@pytest.fixture(scope="module")
def next_model(tmp_path_factory):
    model, folder = read_model(), tmp_path_factory.mktemp("models") / "next"
    write_model(Model(model.manifest | {"name": "next"}, model.arrays), folder)
    return folder


@pytest.mark.parametrize("in_place", [True, False])
@pytest.mark.parametrize("flags", [["--partition-by", "lid_language"], ["--layout", "words"]])
def test_rows_are_tagged_again_without_their_input_and_nights_go_on(
    tagged, scrape, tmp_path, next_model, flags, in_place
):
    flags = ["--incremental", "--text-column", "comments[].text", "--max-rejected", "0.5", *flags]
    file = scrape("a.jsonl", [{"id": "v", "empty": None, "comments": posts(*range(6))}, "not a record"])
    assert tagged.tag(scrape.folder, *flags) == 0, tagged.said
    before, old = tagged.table.drop_columns("lid_model").sort_by("id"), tagged.path
    file.rename(tmp_path / "away")
    if in_place:
        assert tagged.command("tag-corpus", "--retag", "--model", next_model) == 0, tagged.said
    else:
        tagged.path = tmp_path / "again"
        assert tagged.tag(old, "--model", next_model) == 0, tagged.said
    assert tagged.table.drop_columns("lid_model").sort_by("id") == before
    assert {name[:4] for name in tagged.values("lid_model")} == {"next"} and len(tagged.run["models"]) == 1

    (tmp_path / "away").rename(file)
    scrape("b.jsonl", [{"id": "w", "empty": 1, "comments": posts(8)}])
    assert tagged.tag(scrape.folder, *flags) == 0, tagged.said
    assert len(tagged.table) == len(before) + 1 and len(tagged.rejects) == 1
    assert tagged.table["empty"].type == pa.int64()
    assert in_place or tagged.tag(old) == 5  # another copy would lose the night


def test_rows_whose_text_was_dropped_cannot_be_tagged_again(tagged, scrape):
    assert tagged.tag(scrape("a.jsonl", posts(0)), "--drop-columns", "text") == 0
    assert tagged.command("tag-corpus", "--retag") == 2 and "'text' column was dropped" in tagged.said


@pytest.mark.parametrize("flags", [[], ["--partition-by", "author"]])
def test_a_forgotten_author_leaves_no_trace_and_stays_out(either, scrape, flags):
    def night(name):
        lines = [json.dumps({"author": who, "text": f"{who}word {name}"}) for who in ("Kavya", "Ravi")]
        lines += ['{"author": "Kavya", "text": 7}', '{"author": "Kavya", "text": "cu', '{"author": "Ravi"}']
        scrape(name, "\n".join(lines) + "\n")
        assert either.tag(scrape.folder, "--incremental", "--max-rejected", "1", *flags) == 0, either.said

    def traces():
        return [path for path, data in either.contents.items() if b"kavya" in (bytes(path) + data).lower()]

    night("1.jsonl")
    before = either.contents
    assert either.command("forget", "--where", "author=Kavya", "--dry-run") == 0
    assert "1 row(s) and 2 reject(s)" in either.said and either.contents == before and traces()
    assert either.command("forget", "--where", "Author=Kavya") == 0, either.said
    assert "Removed 1 row(s) and 2 reject(s)" in either.said and not traces()
    night("2.jsonl")
    assert either.values("author") == ["Ravi"] * 2 and len(either.rejects) == 2 and not traces()
    assert either.tag(scrape.folder, "--max-rejected", "1", *flags) == 0, either.said
    assert either.values("author") == ["Ravi"] * 2 and not traces()


def test_forget_takes_nested_fields_and_numbers_and_may_empty_the_table(tagged, scrape):
    assert tagged.tag(scrape("a.jsonl", [*posts(1, user={"id": 2**60}), *posts(2, user={"id": 5})])) == 0
    assert tagged.command("forget", "--where", "nobody=1") == 2 and "The columns are id" in tagged.said
    assert tagged.command("forget", "--where", f"user.id={2**60}") == 0 and tagged.values("id") == [2]
    assert tagged.command("forget", "--where", "id=2") == 0 and tagged.values("id") == []
    assert tagged.tag(scrape("b.jsonl", posts(2, 3)), "--incremental") == 0 and tagged.values("id") == [3]


@pytest.mark.parametrize("depth", [90, 600, 1500])
def test_forget_finds_a_value_in_a_deeply_nested_reject(tagged, scrape, depth):
    deep = '{"a":' * depth + '{"author":"Kavya","y":2,"z":3}' + "}" * depth
    source = scrape("a.csv", f"author,text\nKavya,semma\nRavi,mass\n{deep}\n")
    assert tagged.tag(source, "--max-rejected", "1") == 0 and len(tagged.rejects) == 1
    assert tagged.command("forget", "--where", "author=Kavya") == 0
    assert tagged.values("author") == ["Ravi"] and not tagged.rejects


def test_dropped_columns_are_in_no_reject_and_no_report(tagged, scrape):
    text = pa.array([b"semma", b"\xff"]).view(pa.string())
    scrape("a.parquet", pa.table({"author": ["Kavya"] * 2, "at": [1767308400] * 2, "text": text}))
    flags = ("--drop-columns", "author,at", "--day-from", "at", "--max-rejected", "1")
    assert tagged.tag(scrape.folder, *flags) == 0, tagged.said
    assert tagged.table.column_names[:2] == ["text", "day"] and len(tagged.rejects) == 1
    assert not any(b"Kavya" in data or b"1767308400" in data for data in tagged.contents.values())


def test_a_value_that_comes_back_replaces_the_one_between(tagged, scrape):
    for night, text in enumerate(["good", "bad", "good"]):
        scrape(f"{night}.jsonl", [{"id": -1, "text": text}, *posts(*range(5 * night, 5 * night + 5))])
        assert tagged.tag(scrape.folder, "--incremental", "--id-column", "id", "--no-report") == 0
    assert texts(tagged)[-1] == "good"


def test_partition_values_come_back_as_they_were(tagged, scrape, tmp_path):
    sites = [None, None, "none", "x" * 300]
    scrape("a.jsonl", [{"id": 1, "n": n, "site": site, "text": "a"} for n, site in enumerate(sites)])
    assert tagged.tag(scrape.folder, "--id-column", "site,id", "--partition-by", "site") == 0, tagged.said
    old, tagged.path = tagged.path, tmp_path / "by id"
    assert tagged.tag(old, "--partition-by", "id") == 0, tagged.said
    assert tagged.table.sort_by("n")["site"].to_pylist() == sites


def test_a_forgotten_field_stays_out_once_its_struct_is_text(tagged, scrape):
    scrape("a.jsonl", [*posts(0, user={"name": "Kavya"}), *posts(1, user={"name": "Ravi"})])
    assert tagged.tag(scrape.folder, "--incremental") == 0
    assert tagged.command("forget", "--where", "user.name=Kavya") == 0
    scrape("b.jsonl", [*posts(2, user={"name": "Kavya"}), *posts(3, user="[deleted]")])
    assert tagged.tag(scrape.folder, "--incremental") == 0 and tagged.values("id") == [1, 3]
    assert tagged.command("forget", "--where", "user.name=Ravi") == 0 and tagged.values("id") == [3]


def test_retag_gives_earlier_rows_a_day_and_drops_a_column_from_them(tagged, scrape):
    flags = ("--day-from", "at", "--drop-columns", "author")
    scrape("a.jsonl", [*posts(*range(10), author="Kavya", at=1767308400), {"author": "Kavya", "text": 7}])
    assert tagged.tag(scrape.folder, "--incremental") == 0
    assert tagged.tag(scrape.folder, "--incremental", *flags) == 0 and tagged.said.count("Add --retag") == 2
    assert tagged.command("tag-corpus", "--retag", *flags) == 0, tagged.said
    assert tagged.values("day") == ["2026-01-01"] * 10
    assert "author" not in tagged.table.column_names and tagged.rejects == []
