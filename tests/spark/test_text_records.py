"""The parsers that run on executors. They need no JVM."""

import csv
import io
import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from dravlid.spark.read_text import Parsing, checked_rows
from dravlid.spark.records import Checker


def read(content, format, path="text", header=True):
    data = content.encode() if isinstance(content, str) else content
    checker = Checker([path], [], 100)
    lines = iter(data.removesuffix(b"\n").split(b"\n"))
    rows = list(checked_rows(lines, format, Parsing([path], [], header, 100), checker))
    records = [json.loads(record) for record, reason in rows if not reason]
    return records, [reason for _, reason in rows if reason], checker.survey


@pytest.mark.parametrize(
    "content",
    [
        "id,text\n007,Semma bro\n8,nan\n",
        "\ufeffid,text\r\n007,Semma bro\r\n8,nan",
        "id,text\r007,Semma bro\r8,nan\r",
        "id;text;\n007;Semma bro;\n8;nan;\n;;\n",
        "id\ttext\n007\tSemma bro\n \n8\tnan\n",
        '"id","text"\n"007","Semma bro"\n"8","nan"\n',
        "id, text\n007, Semma bro\n8, nan\n",
        "id ,text \n007,Semma bro\n,\n8,nan\n",
        "Comments on the trailer,\n\nid,text\n007,Semma bro\n8,nan\n",
        "sep=;\nid;text\n007;Semma bro\n8;nan\n",
    ],
)
def test_a_table_reads_the_same_however_it_was_saved(content):
    assert read(content, "csv")[:2] == ([{"id": "007", "text": "Semma bro"}, {"id": "8", "text": "nan"}], [])


@given(st.lists(st.text(max_size=20), max_size=8), st.sampled_from(",;\t"))
def test_any_text_survives_a_csv_file(texts, separator):
    file = io.StringIO()
    csv.writer(file, delimiter=separator).writerows([("id", "text"), *enumerate(texts)])
    records, rejects, _ = read(file.getvalue(), "csv")
    assert ([record["text"] for record in records], rejects) == (texts, [])


@given(st.binary(max_size=200), st.sampled_from(["csv", "tsv", "json", "jsonl", "text"]))
def test_any_bytes_are_read_or_refused_and_always_accounted_for(data, format):
    records, rejects, survey = read(b"id,text\n" * (format == "csv") + data, format)
    assert (len(records), len(rejects)) == (survey.posts, survey.rejects.total())


def test_an_unclosed_quote_costs_only_its_own_row():
    records, rejects, _ = read('id,text\n1,"open\n2,two\n3,"three, quoted"\n4,"open again\n5,five\n', "csv")
    assert [record["text"] for record in records] == ["two", "three, quoted", "five"]
    assert rejects == ["has a quote that is not closed"] * 2


def test_quotes_that_are_part_of_the_text_stay_in_it():
    assert read('id\ttext\n1\t"Semma" bro\n2\t"open\n', "tsv")[0] == [
        {"id": "1", "text": '"Semma" bro'},
        {"id": "2", "text": '"open'},
    ]
    assert read('id,text\n1,"say \\"hi\\", bro"\n', "csv")[0] == [{"id": "1", "text": 'say "hi", bro'}]


def test_a_row_with_too_many_or_too_few_cells_is_rejected():
    assert read("id,text\n1,a,b\n2\n3,c\n", "csv")[:2] == (
        [{"id": "3", "text": "c"}],
        ["does not have 2 cells"] * 2,
    )


def test_a_single_column_keeps_its_commas():
    assert read("text\nmass, semma\n", "csv")[0] == [{"text": "mass, semma"}]


def test_a_file_with_no_header_takes_a_column_number():
    records, _, _ = read("ok;Semma, bro\nbad;mokka\n", "csv", "column_2", header=False)
    assert [record["column_2"] for record in records] == ["Semma, bro", "mokka"]
    assert "--no-header" in read("ok,Semma bro\n", "csv")[2].unreadable


def test_utf16_is_named():
    assert "UTF-16" in read("id,text\n1,a\n".encode("utf-16"), "csv")[2].unreadable


@pytest.mark.parametrize(
    "content",
    [
        '{"text": "a"}\n{"text": "b"}\n',
        '{"text": "a"}{"text": "b"}',
        '[{"text": "a"}, {"text": "b"}]',
        '[\n{"text": "a"},\n{"text": "b"}\n]',
        '{\n "text": "a"\n}\n{\n "text": "b"\n}\n',
    ],
)
def test_a_json_file_gives_every_object_in_it(content):
    assert read(content, "json")[:2] == ([{"text": "a"}, {"text": "b"}], [])


def test_a_document_that_is_cut_short_is_unreadable():
    assert "not valid JSON" in read('[\n{"text": "a"},\n{"text": "b"}', "json")[2].unreadable


@pytest.mark.parametrize(
    ("line", "reason"),
    [
        (b'{"text": "cut sho', "is not one line of valid JSON"),
        (b'{"text": "a"} junk', "is not one line of valid JSON"),
        (b"[" * 5000, "is not one line of valid JSON"),
        (b"7", "is not a JSON object"),
        (b'{"body": "a"}', "has no field 'text'"),
        (b'{"text": 7}', "text is a JSON int, not text"),
        (b'{"text": "\\ud83d"}', "text is not valid UTF-8"),
        (b'{"text": "\xff"}', "text is not valid UTF-8"),
        (b'{"text": "%s"}' % (b"a" * 101), "post is longer than 100 bytes"),
        (b'{"text": "a", "x": %s}' % (b"[" * 40 + b"]" * 40), "is nested more than 32 deep"),
    ],
    ids=range(10),
)
def test_a_bad_line_is_rejected_with_its_reason(line, reason):
    assert read(line + b'\n{"text": "good"}', "jsonl")[:2] == ([{"text": "good"}], [reason])


def test_a_bad_element_does_not_cost_its_neighbours():
    lines = '{"c": [{"text": "a"}, 5, {"Text": "b"}]}\n{"c": "off"}\n{"id": 3}\n{"text": "flat"}'
    records, rejects, survey = read(lines, "jsonl", "c[].text")
    assert records == [{"c": [{"text": "a"}, {"Text": "b"}]}]
    assert rejects == ["has no field 'text'", "'c' is not an array", "has no field 'c'"]
    assert survey.posts == 2


def test_keys_that_differ_only_in_case_both_survive():
    assert read('{"id": 1, "ID": 2, "text": "a"}', "jsonl")[0] == [{"id": 1, "ID_2": 2, "text": "a"}]
