"""Labelled files that are not a plain table of words."""

import json
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from dravlid import DravlidError
from dravlid.commands.labelled import LabelledSettings
from dravlid.training.columns import Columns
from dravlid.training.labels import language_labels
from dravlid.training.readers import read_labelled
from dravlid.training.tables import read_rows
from tests.io.workbooks import workbook
from tests.training.toy import refused, succeeds

CASES = Path(__file__).parent / "cases"
RECORDS = [json.loads(line) for line in (CASES / "token-lists.jsonl").read_text().splitlines()]
SENTENCES = [list(zip(record["words"], record["lid"], strict=True)) for record in RECORDS]
CONLLU = (CASES / "words.conllu").read_text()


def each(write):
    return "".join(write(record["words"], record["lid"]) + "\n" for record in RECORDS)


SAVED_AS = {
    "conllu.txt": CONLLU,
    "more.conllu": CONLLU.replace("Lang=hi", "Gloss=x|Lang=hi|SpaceAfter=No")
    .replace("1\tkal", "1-2\tkaloffice" + "\t_" * 8 + "\n1\tkal")
    .replace("4\tacchi", "3.1\tis" + "\t_" * 7 + "\tLang=en\n4\tacchi"),
    "array.json": json.dumps(RECORDS, indent=1),
    "lines.txt": each(lambda w, x: json.dumps({"text": "a b", "label": "good", "tokens": w, "langs": x})),
    "pandas.csv": "words,lid\n" + each(lambda w, x: f'"{w}","{x}"'),
    "numpy.csv": "words,lid\n" + each(lambda w, x: f'"{w}","{x}"'.replace(", ", "\n ", 1).replace(", ", " ")),
    "spaces.tsv": "sentence\ttags\n" + each(lambda w, x: f"{' '.join(w)}\t{' '.join(x)}"),
    "backslash.txt": each(lambda w, x: " ".join(map("\\".join, zip(w, x, strict=True)))),
    "no blanks.txt": each(lambda w, x: "meta\t7\n" + "\n".join(map("\t".join, zip(w, x, strict=True)))),
    "sheet.xlsx": workbook(
        notes=[["Check each word"]],
        words=[["Batch 1"], [], [None, "post_id", "Word", "Label"]]
        + [[None, post, *pair] for post, sentence in enumerate(SENTENCES) for pair in sentence],
    ),
}


@pytest.mark.parametrize(
    "name", ["words.conllu", "comment-with-tab.conll", "token-lists.jsonl", "token-lists.parquet", *SAVED_AS]
)
def test_every_format_gives_the_same_sentences(file, name):
    path = file(name, SAVED_AS[name]) if name in SAVED_AS else CASES / name
    assert read_labelled(path).sentences() == SENTENCES
    rows, _ = read_rows(path, Columns(labelled=False))
    assert [row.word for row in rows if row.word] == [word for record in RECORDS for word in record["words"]]


def test_a_meta_row_is_no_word_but_the_word_meta_is(file):
    corpus = read_labelled(CASES / "meta-rows.txt")
    assert (corpus.size, len(corpus.words), set(corpus.labels)) == (24, 112, {"hi", "en"})
    assert read_labelled(file("a.txt", "meta\t3\tneutral\nmeta\tEng\nhai\tHin\n")).words == ["meta", "hai"]


def test_the_last_slash_parts_a_word_from_its_label(file):
    corpus = read_labelled(CASES / "word-slash-label.txt")
    assert (corpus.size, len(corpus.words)) == (3, 14)
    assert read_labelled(file("a.txt", "w/o/en //univ 24/7/univ\n")).words == ["w/o", "/", "24/7"]


def test_hugging_faces_label_numbers_get_their_names(tmp_path):
    about = {"info": {"features": {"lid": {"feature": {"names": ["hi", "en"], "_type": "ClassLabel"}}}}}
    table = pa.table(
        {"words": [["yeh", "movie"]], "lid": [[0, 1]]}, metadata={"huggingface": json.dumps(about)}
    )
    pq.write_table(table, tmp_path / "a.parquet")
    with pa.ipc.new_stream(tmp_path / "a.arrow", table.schema) as writer:
        writer.write(table)
    for name in "a.parquet", "a.arrow":
        assert read_labelled(tmp_path / name).sentences() == [[("yeh", "hi"), ("movie", "en")]]


def test_a_sheet_gives_back_the_words_that_it_took_for_values(file):
    rows = [["word", "label"], [True, "en"], [100, "num"], [2.5, "num"], ["'-ille", "ta"], ["படம்", "ta"]]
    corpus = read_labelled(file("review.xlsx", workbook(review=rows)))
    assert (corpus.words, corpus.lines) == (["TRUE", "100", "2.5", "-ille", "படம்"], [2, 3, 4, 5, 6])


def test_another_conllu_column_or_key_can_be_the_label(file):
    assert set(read_labelled(CASES / "words.conllu", Columns(label="upos")).labels) == {"X"}
    path = file("a.conllu", CONLLU.replace("Lang=", "Bhasha="))
    assert read_labelled(path, Columns(label="bhasha")).sentences() == SENTENCES


@pytest.mark.parametrize(
    "name, content, cause",
    [
        ("a.txt", "1\tyeh\thi\n2\tmovie\ten\n\n1\tkal\thi\n2\thai\thi\n", "row numbers.*--word-column 2"),
        ("a.txt", '["yeh","hi"]\n["movie","en"]\n', "whole lines of JSON|a word and its label"),
        ("a.csv", 'word,label\n"{""a"":1}",en\n', "whole lines of JSON"),
        ("a.jsonl", '{"words": ["a", "b"], "lid": ["en"]}', "line 1: 2 words have 1 labels"),
        ("a.jsonl", '{"word": "a", "lid": "en"}\n{"word": "b', "line 2: it is not valid JSON"),
        ("a.jsonl", '{"words": ' + "[" * 500 + "]" * 500 + "}", "nested more than 100 deep"),
        ("a.jsonl", '{"word": "\\ud83d", "lid": "en"}', "line 1"),
        ("a.jsonl", '{"words": ["a", "b"], "label": "good"}', "no header that names"),
        ("a.jsonl", '{"text": "a good film", "label": "good"}', "one word on each row"),
        ("a.conllu", CONLLU.replace("Lang=", "X="), "no word has Lang="),
        ("a.txt", "a/en b/en c/en\nd/en e\n", "line 2: expected word/label, not 'e'"),
        ("a.xlsx", workbook(train=[["word", "tag"]], test=[["word", "tag"]]), "sheets train, test"),
    ],
    ids=range(12),
)
def test_a_file_that_holds_something_else_is_refused_with_its_cause(file, name, content, cause):
    with pytest.raises(DravlidError, match=cause):
        read_labelled(file(name, content))


def test_a_languages_name_is_its_label_and_ne_may_be_nepali(file):
    path = file("a.csv", "word,label\na,Tamil\nb,tulu\nc,EN\n")
    assert LabelledSettings().read(path, ["ta", "tcy", "en"]).labels == ["ta", "tcy", "en"]
    assert language_labels(["ne", "name", "hi"]) == ["ne", "hi"]
    assert language_labels(["ne", "hi"]) == ["hi"]


@pytest.mark.parametrize("suffix", [".conllu", ".conll", ".jsonl", ".parquet", ".xlsx", ".csv"])
def test_predict_writes_the_format_of_the_outputs_name(trained, tmp_path, suffix):
    command = ["predict", "--model", trained, "--input", CASES / "words.conllu", "--output"]
    succeeds(*command, tmp_path / "run.tsv")
    for _ in range(2):  # the same bytes need no --overwrite
        succeeds(*command, tmp_path / f"other{suffix}")
    run, other = read_labelled(tmp_path / "run.tsv"), read_labelled(tmp_path / f"other{suffix}")
    assert run.words == [word for record in RECORDS for word in record["words"]]
    assert (other.words, other.labels) == (run.words, run.labels)


def test_predict_keeps_the_rest_of_conllu_and_the_places_in_lists(trained, file, tmp_path):
    def run(name, content):
        succeeds(
            "predict", "--model", trained, "--input", file(name, content), "--output", tmp_path / f"r{name}"
        )
        return (tmp_path / f"r{name}").read_text()

    start = "# text = good\n1\tgood\tgood\tADJ\t_\t_\t0\troot\t_\t"
    assert run("a.conllu", f"{start}Lang=hi|SpaceAfter=No\n") == f"{start}Lang=en|SpaceAfter=No\n\n"
    lists = run("a.jsonl", '{"tokens": ["good", " "]}\n{"tokens": []}\n{"tokens": ["semma"]}')
    assert [json.loads(line)["labels"] for line in lists.splitlines()] == [["en", ""], [], ["tm"]]
    assert "not CoNLL-U" in refused(
        "predict", "--model", trained, "--input", tmp_path / "a.jsonl", "--output", tmp_path / "b.conllu"
    )
