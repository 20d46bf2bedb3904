from datetime import date
from decimal import Decimal

import pyarrow as pa
import pytest
from hypothesis import given
from hypothesis import strategies as st

from dravlid.io.keys import row_keys
from dravlid.io.types import as_text


def key(**columns):
    return int(row_keys(pa.table({name: [value] for name, value in columns.items()}))[0])


@pytest.mark.parametrize("depth", [100, 101, 1500, 30_000])
def test_deep_json_in_a_cell_is_text_whatever_the_parser_s_own_limit(depth):
    tight, spaced = ("[" * depth + inside + "]" * depth for inside in ("1", " 1"))
    assert (key(x=tight) == key(x=spaced)) == (depth == 100)


def test_stored_keys_never_change():
    assert [key(text="semma படம் bro"), key(id=-7, x=0.5), key(x={"a": [1, None]})] == [
        1552442293887965161,
        12631928875401962799,
        4502815900419311447,
    ]


def test_a_key_ignores_how_a_record_is_stored():
    assert (
        key(a=3, b="x")
        == key(B="x", a=3.0, c=None)
        == key(a="3", b=b"x", c="")
        == key(a=Decimal("3.0"), b="x")
    )
    assert key(a={"b": [1], "c": None}) == key(a='{ "B": [1.0] }') == key(a={"b": "[1]"})
    assert key(a=date(2024, 1, 2)) == key(a="2024-01-02")
    mapped = pa.array([[("b", 1)]], pa.map_(pa.string(), pa.int8()))
    assert row_keys(pa.table({"a": mapped}))[0] == key(a={"b": 1})


def test_different_records_have_different_keys():
    values = [
        None,
        0,
        "-0",
        "00",
        7,
        "007",
        "7.0",
        1.1,
        "1.10",
        "-",
        True,
        2**63 - 1,
        str(2**64 + 7),
        "\0",
        "\0\0",
    ]
    values += [[], [None], [1, 2], [2, 1], [[1], 2 * [2]], {}, {"a": 1}, {"b": 1}, "0.30000000000000001", 0.3]
    found = [key(a=value) for value in values] + [key(b=7), key(a=1, b=2), key(a=2, b=1), key(a=7, b=7)]
    assert len(set(found)) == len(found)


@given(st.lists(st.none() | st.integers(-(2**63), 2**63 - 1)) | st.lists(st.none() | st.floats()))
def test_a_number_has_the_key_of_its_text(values):
    column = pa.array([None, *values])[1:]
    assert row_keys(pa.table({"a": column})).tolist() == row_keys(pa.table({"a": as_text(column)})).tolist()
