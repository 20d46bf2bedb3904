import inspect
import subprocess
import sys

import numpy as np
import pandas as pd
import pyarrow as pa
import pytest

import dravlid
from dravlid import DravlidError
from dravlid.tagger import MAX_POST_BYTES, POST_SCHEMA

POSTS = ["Romba nalla movie", None, "", "yeh bahut accha hai"]


def test_tagging_imports_no_slow_library():
    code = "import sys, dravlid; dravlid.load().tag_posts(['semma', None]); print(*sys.modules)"
    modules = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True).stdout.split()
    assert "dravlid.tagger" in modules
    assert not {"pyspark", "torch", "sklearn", "fasttext", "pandas"} & set(modules)


def test_a_post_has_a_language_tokens_and_a_mixing_index(tagger):
    post = tagger.tag("Romba nalla movie!")
    assert (post.text, post.language, post.script) == ("Romba nalla movie!", "ta", "roman")
    assert [token.label for token in post.tokens] == ["ta", "ta", "en", "symbol"]
    assert post.cmi == pytest.approx(100 / 3)
    assert tagger.tag(None) == dravlid.Post(None, None, None, None, [])


@pytest.mark.parametrize(
    "column",
    [
        list,
        iter,
        pd.Series,
        lambda posts: pd.Series(posts, dtype="category", index=[7, 5, 3, 1]),
        lambda posts: [np.nan if post is None else post for post in posts],
        lambda posts: np.array(posts, object),
        lambda posts: pa.array(["before", *posts])[1:],
        lambda posts: pa.array(posts, pa.large_string()),
        lambda posts: pa.array(posts, pa.string_view()),
        lambda posts: pa.chunked_array([posts[:1], [], posts[1:]], pa.string()),
    ],
)
def test_any_column_of_text_gives_a_row_for_each_post(tagger, column):
    table = tagger.tag_posts(column(POSTS))
    assert table.schema == POST_SCHEMA
    assert table["lid_language"].to_pylist() == ["ta", None, None, "hi"]
    assert table["lid_model"].to_pylist() == [tagger.model_id] * 4


def test_no_posts_give_an_empty_table(tagger):
    assert tagger.tag_posts([]) == POST_SCHEMA.empty_table()
    assert tagger.tag_words([]) == []


@pytest.mark.parametrize(
    "wrong, cause",
    [
        ("one post", "not one string"),
        (None, "NoneType"),
        ([1, 2], "int64"),
        (["a", 2], "int"),
        ([["a"]], "list"),
        ({"text": ["a"]}, "dict"),
        (pd.DataFrame({"text": ["a"]}), "one column"),
        ([b"\xff"], "UTF-8"),
        (pa.array([b"\xff"]).view(pa.string()), "UTF-8"),
        (pa.array([b"\xff"], pa.large_binary()).view(pa.large_string()), "UTF-8"),
        (["a" * (MAX_POST_BYTES + 1)], "limit"),
    ],
    ids=range(11),
)
def test_what_is_not_a_column_of_text_is_refused(tagger, wrong, cause):
    with pytest.raises(DravlidError, match=cause):
        tagger.tag_posts(wrong)


@pytest.mark.parametrize("wrong", ["one post", ["a", None], [1]])
def test_tag_each_takes_only_strings(tagger, wrong):
    with pytest.raises(DravlidError, match="strings"):
        tagger.tag_each(wrong)


@pytest.mark.parametrize("piece", ["a ", "a.", "a@", "#", "&#", "\u0301", "😂\u200d", "a.com", "ab."])
def test_the_longest_post_is_tagged_to_its_end(tagger, piece):
    text = piece * ((MAX_POST_BYTES - 4) // len(piece.encode())) + " end"
    last = tagger.tag_posts([text])["lid_tokens"][0][-1].as_py()
    assert (last["text"], last["end"]) == ("end", len(text))


def test_words_keep_their_places_and_a_blank_has_no_label(tagger):
    posts = [["Romba", None, " ", "good"], [], [" irukku "]]
    assert tagger.tag_words(posts) == [["ta", None, None, "en"], [], ["ta"]]
    with pytest.raises(DravlidError, match="a list of words for each post"):
        tagger.tag_words(["Romba", "good"])


def test_context_decides_a_word_that_two_languages_share(tagger):
    english, hindi = tagger.tag("I want to go home"), tagger.tag("yeh bhi to bahut accha hai yaar")
    assert (english.tokens[2].label, hindi.tokens[2].label) == ("en", "hi")


def test_languages_narrow_the_choice_but_leave_english_open(tagger):
    narrowed = dravlid.load(languages=["ml"]).tag("romba nalla irukku good movie")
    assert [token.label for token in narrowed.tokens] == ["ml", "ml", "ml", "en", "en"]
    with pytest.raises(DravlidError, match="no language 'tamizh'; it has ta"):
        tagger.with_options(languages=["tamizh"])


@pytest.mark.parametrize("languages", [["Malayalam"], ["ML"], " malayalam, MALAYALAM"])
def test_a_language_may_be_named_in_any_letter_case(tagger, languages):
    assert tagger.with_options(languages=languages).tag("romba nalla irukku").language == "ml"


@pytest.mark.parametrize("missing", [float("nan"), np.float32("nan"), pd.NA, pd.NaT])
def test_a_missing_value_is_tagged_like_none(tagger, missing):
    assert tagger.tag(missing) == tagger.tag(None)


def test_a_series_keeps_its_index(tagger):
    frame = pd.DataFrame({"text": POSTS}, index=[40, 7, 19, 2]).iloc[::-1]
    joined = frame.join(tagger.tag_series(frame["text"]))
    assert joined["lid_language"].dropna().to_dict() == {40: "ta", 2: "hi"} and len(joined) == 4
    assert list(tagger.tag_series(frame["text"][:0])) == POST_SCHEMA.names


def test_a_notebook_can_show_every_method_s_signature(tagger):
    methods = inspect.getmembers(tagger, inspect.ismethod)
    assert "texts" in {name: inspect.signature(method) for name, method in methods}["tag_series"].parameters


def test_bytes_hidden_under_a_null_are_not_tagged(tagger):
    _, offsets, data = pa.array(["romba", "nalla"]).buffers()
    hiding = pa.StringArray.from_buffers(2, offsets, data, pa.py_buffer(b"\x02"))
    assert tagger.tag_posts(hiding) == tagger.tag_posts([None, "nalla"])


def test_a_label_below_the_least_confidence_becomes_uncertain(tagger):
    text = "na movie ge bantu to me"
    tokens = tagger.tag(text).tokens
    least = sorted(token.confidence for token in tokens)[2]
    doubted = tagger.with_options(min_confidence=least).tag(text).tokens
    assert doubted == [t._replace(label="uncertain") if t.confidence < least else t for t in tokens]
    assert [token.label for token in doubted].count("uncertain") == 2
    with pytest.raises(DravlidError, match="from 0 to 1"):
        tagger.with_options(min_confidence=50)
