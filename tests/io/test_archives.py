import gzip
import io
import tarfile
import zipfile

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from dravlid.io import archives
from dravlid.io.batches import Unreadable
from tests.io.saved import read_saved
from tests.io.workbooks import workbook


def zipped(files, method=zipfile.ZIP_DEFLATED):
    with zipfile.ZipFile(sink := io.BytesIO(), "w", method) as archive:
        for name, data in files.items():
            archive.writestr(name, data)
    return sink.getvalue()


def tarred(files, mode="w:gz"):
    with tarfile.open(fileobj=(sink := io.BytesIO()), mode=mode) as archive:
        for name, data in files.items():
            member = tarfile.TarInfo(name)
            member.size = len(data)
            archive.addfile(member, io.BytesIO(data))
    return sink.getvalue()


def parquet(text):
    pq.write_table(pa.table({"text": [text]}), sink := io.BytesIO())
    return sink.getvalue()


@pytest.mark.parametrize("name, pack", [("a.zip", zipped), ("a.tar.gz", tarred), ("a.TGZ", tarred)])
def test_every_member_is_read_or_named(tmp_path, name, pack):
    files = {
        "./channel=007/படம்.csv": b"text\ncsv\n",
        "../a.jsonl.gz": gzip.compress(b'{"text": "jsonl"}\n'),
        "a.parquet": parquet("parquet"),
        "a.xlsx": workbook(a=[["text"], ["xlsx"]]),
        "chat.zip": zipped({"_chat.txt": "[05/03/24, 21:15:07] Ravi: chat\n", "1.jpg": b"\xff\xd8"}),
        "__MACOSX/._a.csv": b"\0\5",
        "notes.docx": b"?",
        "budget.csv": b"item,cost\n",
    }
    (tmp_path / "in").mkdir()
    result = read_saved(tmp_path / "in" / name, pack(files))
    assert (result.texts, result.rows[0]["channel"]) == (["csv", "jsonl", "parquet", "xlsx", "chat"], "007")
    skipped = [name for batch in result.batches for name in batch.skipped]
    assert [name.partition(":")[0] for name in skipped] == [
        "chat.zip/1.jpg",
        "__MACOSX/._a.csv",
        "notes.docx",
        "budget.csv",
    ]
    assert [path.name for path in tmp_path.iterdir()] == ["in"]


TWO = {"a.txt": b"one\n", "b.txt": b"two\n"}


@pytest.mark.parametrize(
    "name, content, cause",
    [
        ("a.zip", zipped(TWO)[:-9], "cut short"),
        ("a.zip", zipped(TWO, zipfile.ZIP_ZSTANDARD).replace(b"\x28\xb5\x2f\xfd", b"junk"), "cut short"),
        ("a.tar.gz", tarred(TWO)[:-4], "cut short"),
        ("a.tar", tarred(TWO, "w")[:1024], "cut short"),
        ("a.tar", tarred(TWO, "w") * 2, "more follows"),
        ("a.zip", zipped({"1.jpg": b"?"}), "no file in it"),
        ("a.zip", zipped(TWO | {"c.json": b'[{"text": "a"}, {'}), "c.json: .*JSON"),
        ("a.zip", zipped({"b.zip": zipped({"c.zip": zipped({"d.zip": zipped(TWO)})})}), "more than 3 deep"),
        ("a.zip", zipped({"b.zip": zipped({"big.txt": bytes(1 << 20)})}), "unpack it first"),
    ],
    ids=range(9),
)
def test_an_archive_that_cannot_be_read_whole_says_why(tmp_path, monkeypatch, name, content, cause):
    monkeypatch.setattr(archives, "SPARE_BYTES", 1000)
    with pytest.raises(Unreadable, match=cause):
        read_saved(tmp_path / name, content)
