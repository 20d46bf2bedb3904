import io
import subprocess
import sys
from datetime import UTC, date, datetime, time, timedelta
from decimal import Decimal

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from dravlid.io import large_cells, reading
from dravlid.io.batches import Unreadable

POSTS = pa.table({"id": range(3000), "text": [f"semma padam {at}" for at in range(3000)]})


def saved(table, **options):
    pq.write_table(table, file := io.BytesIO(), **options)
    return file.getvalue()


def broken(*values):
    return pa.array(values, pa.binary()).view(pa.string())


@pytest.mark.parametrize(
    ("name", "format"),
    [
        ("x/Title [a1] ப.JSONL", "jsonl"),
        ("RC_2023-01.zst", "jsonl"),
        ("a.csv.gz", "csv"),
        ("a.snappy.parquet", "parquet"),
        ("data-00000-of-00001.arrow", "arrow"),
        ("a.tar.gz", "tar"),
        ("a.json/video.mp4", None),
        ("json", None),
        ("a.gz", None),
    ],
)
def test_a_suffix_gives_the_format(name, format):
    assert reading.format_of(name) == format


def test_broken_bytes_cost_a_row_only_in_its_text(read_file):
    user = pa.StructArray.from_arrays([broken(b"x\xfe", b"", b"")], ["name"])
    table = pa.table({"text": broken(b"ok", b"\xff", b"a" * 1_000_001), "user": user, "author": ["Asha"] * 3})
    found = read_file("a.parquet", table, drop_columns=("author",))
    assert found.rows == [{"text": "ok", "user": {"name": "x\ufffd"}}]
    assert found.reasons == ["text is not valid UTF-8", "post is longer than 1,000,000 bytes"]
    assert found.rejects[0].record == r'{"text":"\xff","user":{"name":""}}'


@pytest.mark.parametrize(
    ("array", "kind", "value"),
    [
        (pa.array([1_000_001_999], pa.timestamp("ns")), pa.timestamp("us"), datetime(1970, 1, 1, 0, 0, 1, 1)),
        (
            pa.array([0], pa.timestamp("s", "+05:30")),
            pa.timestamp("us", "UTC"),
            datetime(1970, 1, 1, tzinfo=UTC),
        ),
        (pa.array([2**64 - 1], pa.uint64()), pa.decimal128(20, 0), 2**64 - 1),
        (pa.array([255], pa.uint8()), pa.int16(), 255),
        (pa.array(np.array([0.5], np.float16)), pa.float32(), 0.5),
        (pa.array([timedelta(seconds=2)], pa.duration("s")), pa.int64(), 2 * 10**9),
        (pa.array([timedelta(seconds=2)], pa.duration("ns")), pa.int64(), 2 * 10**9),
        (pa.array([time(10, 20)]), pa.string(), "10:20:00"),
        (pa.array([date(2024, 1, 2)], pa.date64()), pa.date32(), date(2024, 1, 2)),
        (pa.array([Decimal("100.50")], pa.decimal256(50, 2)), pa.string(), "100.5"),
        (pa.array(["a"], pa.large_string()).dictionary_encode(), pa.string(), "a"),
        (pa.array([b"ab"], pa.binary(2)), pa.binary(), b"ab"),
        (pa.array([[1, 2]], pa.list_(pa.uint8(), 2)), pa.list_(pa.int16()), [1, 2]),
        (pa.array([["a"]], pa.large_list(pa.large_string())), pa.list_(pa.string()), ["a"]),
        (
            pa.array([[("k", 1)]], pa.map_(pa.string(), pa.uint8())),
            pa.map_(pa.string(), pa.int16()),
            [("k", 1)],
        ),
    ],
    ids=lambda value: str(value) if isinstance(value, pa.DataType) else "",
)
def test_every_type_becomes_one_that_all_readers_have(read_file, array, kind, value):
    table = read_file("a.parquet", pa.table({"text": ["a"], "x": array})).table
    assert (table["x"].type, table["x"].to_pylist()) == (kind, [value])


def test_a_deep_path_works(read_file):
    items = [{"snippet": {"body": "semma"}, "page": 1}, {"snippet": {"body": "mass"}, "page": 2}]
    table = pa.Table.from_pylist([{"page": None}, {"page": {"no": 1, "items": items}}])
    found = read_file("a.parquet", table, text_column="page.items[].Snippet.body")
    assert found.rows == [item | {"parent_page": {"no": 1}} for item in items]
    assert found.texts == ["semma", "mass"]
    assert read_file("a.jsonl", table.to_pylist(), text_column="page.items[].Snippet.body").rows == found.rows


@pytest.mark.parametrize("name", ["a.parquet", "a.jsonl"])
def test_an_array_of_texts_gives_a_row_for_each(read_file, name):
    records = [{"id": 1, "words": ["a", None]}]
    content = pa.Table.from_pylist(records) if name == "a.parquet" else records
    found = read_file(name, content, text_column="words[]")
    assert found.rows == [{"words": "a", "id": 1}, {"words": None, "id": 1}]
    assert found.batches[0].parents == ("id",)


@pytest.mark.parametrize("group", [100, 1700, 3000])
def test_pieces_give_each_row_once_in_order(read_file, small_blocks, group):
    found = read_file("a.parquet", saved(POSTS, row_group_size=group), size=20_000)
    assert len(found.pieces) > 2
    assert found.table == POSTS
    assert found.keys == read_file("a.jsonl", POSTS.to_pylist()).keys


def test_one_large_value_in_every_row_comes_in_small_batches(read_file):
    image = pa.DictionaryArray.from_arrays([0] * 100, [b"x" * 400_000])
    found = read_file("a.parquet", saved(pa.table({"text": ["a"] * 100, "image": image}), store_schema=False))
    assert len(found.keys) == 100
    assert max(batch.rows.nbytes for batch in found.batches) < 7_000_000


@pytest.mark.parametrize("writer", [pa.ipc.new_stream, pa.ipc.new_file])
def test_arrow_files_of_both_kinds_are_read(read_file, small_blocks, writer):
    with writer(file := io.BytesIO(), POSTS.schema) as out:
        out.write_table(POSTS, 400)
    found = read_file("a.arrow", file.getvalue(), size=30_000)
    assert (len(found.pieces), found.table) == (3, POSTS)
    with pytest.raises(Unreadable, match="cut short"):
        read_file("a.arrow", file.getvalue()[:-100])


@pytest.mark.parametrize(
    ("content", "path", "cause"),
    [
        (saved(POSTS)[:-100], None, "cut short, or is not Parquet"),
        (saved(POSTS)[:4] + b"\xff" * 64 + saved(POSTS)[68:], None, "cannot be read"),
        (pa.table({"id": [1], "body": ["a"]}), None, r"no column 'text' or 'word' \(found: id, body\)"),
        (pa.table({"id": [1], "body": ["a"]}), "id", "'id' is bigint, not text"),
        (pa.table({"text": ["a"], "Text": ["b"]}), None, "differ only in letter case"),
    ],
    ids=range(5),
)
def test_a_bad_file_names_its_cause(read_file, content, path, cause):
    with pytest.raises(Unreadable, match=cause):
        read_file("a.parquet", content, text_column=path)


def test_a_table_with_no_rows_gives_nothing(read_file):
    assert read_file("a.parquet", POSTS[:0]).batches == []


def test_reading_imports_no_pandas(read_file):
    record = {"id": 1, "comments": [{"text": "a", "x": [1.5, {"y": "2.5"}]}, {"text": 7}]}
    table = POSTS.append_column("at", pa.array(range(3000), pa.timestamp("ns", "UTC")))
    files = [("p.parquet", table), ("p.json", record), ("p.jsonl", POSTS.to_pylist())]
    pieces = [read_file(name, content, partitions=(("day", "1"),)).pieces[0] for name, content in files]
    script = f"""
import sys
from dravlid.io.batches import *
from dravlid.io.reading import read
assert all(list(read(piece, ReadOptions(number_records=True))) for piece in {pieces})
assert not {{"pandas", "pyarrow.dataset"}} & set(sys.modules)
"""
    subprocess.run([sys.executable, "-c", script], check=True)


@pytest.mark.parametrize(
    "options",
    [
        {},
        {"compression": "zstd", "use_dictionary": False, "write_page_checksum": True},
        {"compression": "gzip", "data_page_version": "2.0"},
        {"compression": "none", "data_page_version": "2.0", "use_dictionary": False},
    ],
    ids=range(4),
)
def test_large_pages_are_read_a_value_at_a_time(read_file, monkeypatch, options):
    monkeypatch.setattr("dravlid.io.large_cells.LARGE_PAGE", 50_000)
    fetched, value = [], large_cells._Column.value
    monkeypatch.setattr(large_cells._Column, "value", lambda *args: fetched.append(1) or value(*args))
    random = np.random.default_rng(0)
    images = [random.bytes(9000) + b"ab" * 9000 if at % 5 else None for at in range(40)]
    rows = [
        {"text": "a", "image": {"bytes": image, "path": "p"}, "all": [image, b""], "n": at}
        for at, image in enumerate(images + images[:3])
    ]
    content = saved(
        pa.Table.from_pylist(rows),
        write_batch_size=8,
        dictionary_pagesize_limit=200_000,
        data_page_size=200_000,
        **options,
    )
    assert read_file("a.parquet", content, size=500_000).rows == rows
    assert len(fetched) > 100


def test_a_letter_cut_between_two_rows_is_bad_in_both(read_file):
    table = pa.table({"text": broken(*[b"a"] * 1000, "ப".encode()[:1], "ப".encode()[1:], b"")})
    assert read_file("a.parquet", table).reasons == ["text is not valid UTF-8"] * 2
