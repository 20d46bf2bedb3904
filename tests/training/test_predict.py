import csv

import pytest

import dravlid
from dravlid.training.readers import read_labelled
from tests.training.toy import refused, succeeds


@pytest.fixture
def predict(trained, tmp_path):
    """The text of the run for an input file."""

    def run(source, *flags, name="run.csv"):
        succeeds(
            "predict", "--model", trained, "--input", source, "--output", tmp_path / "runs" / name, *flags
        )
        return (tmp_path / "runs" / name).read_bytes().decode()

    return run


def test_a_run_has_the_taggers_label_for_each_row(predict, trained, gold_csv):
    corpus = read_labelled(gold_csv)
    labels = dravlid.load(trained).tag_words([[word for word, _ in pairs] for pairs in corpus.sentences()])
    expected = zip(corpus.words, (label for post in labels for label in post), strict=True)
    assert list(map(tuple, csv.reader(predict(gold_csv).splitlines()))) == [("word", "label"), *expected]


@pytest.mark.parametrize(
    "name, text, flags",
    [
        ("a.csv", "Word\nnan\ngood\n*\nsemma\n", ""),
        ("a.csv", '\ufeffThe test set\r\n""\r\nWORDS\r\nnan\r\ngood\r\n*\r\nsemma\r\n\r\n', ""),
        ("a.csv", "id;Word;Tag\n1;nan;\n2;good;\n3;*;\n4;semma;", ""),
        ("a.csv", "nan\ngood\n*\nsemma\n", "--word-column 1"),
        ("a.csv", "n,Word\n1,nan\n2,good\n3,*\n4,semma\n", "--word-column 2"),
        ("a.txt", "nan\ngood\n*\nsemma\n", ""),
        ("a.tsv", "nan\tx\ngood\tx\n*\tx\nsemma\tx\n", ""),
    ],
    ids=range(7),
)
def test_the_input_reads_alike_however_it_was_saved(predict, file, name, text, flags):
    assert predict(file(name, text), *flags.split()) == "word,label\nnan,en\ngood,en\n*,sym\nsemma,tm\n"


def test_empty_rows_keep_their_places(predict, file):
    assert predict(file("a.csv", 'Word\ngood\n""\n\nsemma\n')) == "word,label\ngood,en\n,\n\nsemma,tm\n"


def test_rows_out_of_order_are_read_in_context_and_written_as_they_came(predict, file):
    rows = "post_id,position,word\n1,2,than\n2,2,than\n2,0,very\n1,1,nalla\n1,0,romba\n2,1,good\n"
    assert predict(file("a.csv", rows)).split()[1:4] == ["than,tm", "than,en", "very,en"]


def test_words_stay_exact_unless_a_spreadsheet_would_run_them(predict, file):
    words = ["text", "-", "@name", "=", "'-ille", ",", '"', "word", "=1+1", "@SUM(A1)"]
    run = predict(file("a.txt", "\n".join(["good", *words])))
    assert [row[0] for row in csv.reader(run.splitlines()[2:])] == [*words[:-2], "'=1+1", "'@SUM(A1)"]


def test_labels_are_renamed_and_a_tsv_has_tabs(predict, file):
    run = predict(
        file("a.txt", "semma\ngood\n"), "--label-map", file("map.yaml", "TM: Tamil"), name="run.tsv"
    )
    assert run == "word\tlabel\nsemma\tTamil\ngood\ten\n"


def test_another_file_is_replaced_only_on_request_and_the_input_never(predict, trained, file, tmp_path):
    first, second = file("a.txt", "semma\n"), file("b.txt", "good\n")
    assert predict(first) == predict(first)
    command = ["predict", "--model", trained, "--input", second, "--output"]
    assert "--overwrite" in refused(*command, tmp_path / "runs" / "run.csv")
    assert "is the input" in refused(*command, second, "--overwrite")
    assert predict(second, "--overwrite") == "word,label\ngood,en\n"


@pytest.mark.parametrize(
    "text, cause",
    [
        ("Word\n", "holds no words"),
        ("good\ntext\nmovie\n", "no header that names 'word'"),
        ("text\nsemma padam\n", "one word on each row"),
        ("Word\ngood\n1,000\n", "line 3"),
    ],
)
def test_bad_input_is_named_and_nothing_is_written(file, tmp_path, text, cause):
    assert cause in refused("predict", "--input", file("a.csv", text), "--output", tmp_path / "run.csv")
    assert not (tmp_path / "run.csv").exists()


def test_colis_test_file_gives_a_row_for_each_row(predict, corpora):
    source = corpora / "coli-2024" / "Tamil_Test_Set_No_Labels.csv"
    words, labels = zip(*csv.reader(predict(source).splitlines()[1:]), strict=True)
    assert list(words) == source.read_text(encoding="utf-8").splitlines()[1:]
    assert all(labels)
