import json
import re
import subprocess
import sys

import fasttext
import numpy as np
import pytest

import dravlid
from dravlid.models.saved import read_model
from dravlid.training.label_errors import find_slips
from dravlid.training.readers import read_labelled
from tests.training.toy import SMALL_FASTTEXT, refused, sentences, succeeds, write_csv

TWO_WORDS = "word,label\nsemma,ta\ngood,en\n"


@pytest.fixture
def train(tmp_path):
    """The start of a command that writes `train.output`."""

    def command(words, *flags):
        return "train", "--train", words, "--output", command.output, *flags

    command.output = tmp_path / "models" / "new"
    return command


@pytest.fixture
def quick(file):
    return file("quick.yaml", json.dumps({"recipe": {"background": False, "fasttext": SMALL_FASTTEXT}}))


def test_a_model_keeps_the_files_labels_and_learns_context_and_new_words(trained):
    tagger = dravlid.load(trained)
    assert (tagger.labels, tagger.languages) == (("en", "name", "sym", "tm", "tmen"), ("en", "tm"))
    posts = ["romba nalla than zorikku Ajith *", "very good than zorness trailerum *"]
    assert tagger.tag_words([post.split() for post in posts]) == [
        ["tm", "tm", "tm", "tm", "name", "sym"],
        ["en", "en", "en", "en", "tmen", "sym"],
    ]
    assert tagger.tag("semma padam https://t.co/x").tokens[-1].label == "sym"


def test_the_manifest_records_the_data_the_recipe_and_the_scores(trained, train_csv, gold_csv):
    manifest = read_model(trained).manifest
    data = {"train": read_labelled(train_csv).summary(), "validation": read_labelled(gold_csv).summary()}
    assert manifest["data"] == data
    assert manifest["recipe"]["background"] and "wordfreq" in manifest["background"]["unlabelled"]
    scores = json.loads(succeeds("evaluate", "--model", trained, "--gold", gold_csv, "--json").out)
    assert manifest["scores"]["validation"]["accuracy"] == round(scores["accuracy"], 4) > 0.97


def test_training_repeats_exactly_with_no_spark(trained, train_csv, gold_csv, tmp_path):
    again = tmp_path / trained.name
    code = "import sys, dravlid.cli; sys.modules['pyspark'] = None; sys.exit(dravlid.cli.main())"
    flags = ["train", "--train", train_csv, "--validation", gold_csv, "--output", again]
    subprocess.run([sys.executable, "-c", code, *flags], check=True, cwd=tmp_path)
    assert read_model(again).id == read_model(trained).id


@pytest.mark.parametrize("recipe, reads_context", [("paper", False), ("closed-track", True)])
def test_shipped_recipes_use_no_outside_data(train, train_csv, recipe, reads_context, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)  # conf/ is found from any folder
    assert succeeds(*train(train_csv, "--config", f"conf/{recipe}.yaml")).err == ""
    tagger = dravlid.load(train.output)
    assert tagger.model.manifest["background"] == {}
    tamil, english = tagger.tag_words([["romba", "nalla", "than", "padam"], ["very", "good", "than", "song"]])
    assert (tamil[0], english[0]) == ("tm", "en")
    assert (tamil[2] != english[2]) == reads_context


def test_two_words_are_enough(train, file):
    said = succeeds(*train(file("a.csv", TWO_WORDS), "--language-labels", "ta")).out
    assert "2 words with no sentences" in said
    tagger = dravlid.load(train.output)
    assert (tagger.tag_words([["semma", "good"]]), tagger.languages) == ([["ta", "en"]], ("ta",))


def test_unlabelled_text_joins_fasttexts_vocabulary(train, file, quick):
    posts = file("posts.txt", "Vera,level\nvera mass\n")
    succeeds(*train(file("a.csv", TWO_WORDS), "--unlabelled", posts, "--config", quick))
    assert len(read_model(train.output).arrays["subword_keys"]) == len(
        ["semma", "good", "vera", ",", "level", "mass", "</s>"]
    )


@pytest.fixture
def users_bin(file, tmp_path):
    text = file("text.txt", "semma padam\ngood movie\n" * 20)
    model = fasttext.train_unsupervised(str(text), dim=8, bucket=300, minn=2, maxn=4, thread=1, verbose=0)
    model.save_model(str(tmp_path / "mine.bin"))
    return tmp_path / "mine.bin"


def test_a_users_fasttext_model_is_folded_in(train, file, users_bin):
    succeeds(*train(file("a.csv", TWO_WORDS), "--fasttext", users_bin))
    users_bin.unlink()
    rows = dravlid.load(train.output).model.arrays["subword_rows"]
    assert len(rows) == 5 + 300 and np.abs(rows).max() > 0


def test_a_bad_fasttext_model_is_refused(train, file, users_bin):
    words, whole = file("a.csv", TWO_WORDS), users_bin.read_bytes()
    assert "fastText .bin" in refused(*train(words, "--fasttext", file("a.vec", "1 2\nsemma 0.1 0.2\n" * 9)))
    assert "cut short" in refused(*train(words, "--fasttext", file("cut.bin", whole[: len(whole) // 2])))
    assert not train.output.parent.exists()


@pytest.mark.parametrize(
    "content, flags, cause",
    [
        (None, "", "a.csv: No such file"),
        ("word,label\na,en\nb,EN\n", "", "at least two labels"),
        ("word,label\na,en\nb,uncertain\n", "", "dravlid's own"),
        (TWO_WORDS, "--word-column token", "no header that names 'token'"),
        (TWO_WORDS, "--post-column turn", "'turn'"),
        (TWO_WORDS, "--language-labels hi", "the labels are en, ta"),
        (TWO_WORDS, "--validation absent.csv", "absent.csv: No such file"),
        (TWO_WORDS, "--unlabelled a --fasttext b", "not both"),
        (TWO_WORDS, "--base bundled --unlabelled a", "from scratch"),
        (TWO_WORDS, "--base bundled --config conf/paper.yaml", "a recipe has no effect"),
        (TWO_WORDS, "--base absent", "not a model folder"),
    ],
)
def test_bad_input_is_named_and_nothing_is_written(train, file, tmp_path, content, flags, cause):
    assert cause in refused(*train(file("a.csv", content) if content else tmp_path / "a.csv", *flags.split()))
    assert not train.output.parent.exists()


@pytest.mark.parametrize(
    "recipe, cause",
    [
        ("{ngram: [1, 3]}", "unknown setting 'recipe.ngram'"),
        ("{ngrams: [5, 2]}", "recipe.ngrams: expected [shortest, longest]"),
        ("{shapes: [colour]}", "no shape is called colour"),
        ("{fasttext: {dimension: 0}}", "recipe.fasttext.dimension"),
        ("{family: forest}", "'forest'"),
    ],
)
def test_a_bad_recipe_is_refused(train, file, recipe, cause):
    assert cause in refused(*train(file("a.csv", TWO_WORDS), "--config", file("a.yaml", f"recipe: {recipe}")))


def test_only_a_model_is_ever_replaced_and_only_on_request(train, file):
    succeeds(*train(file("a.csv", TWO_WORDS)))
    hindi = file("b.csv", "word,label\nkya,hi\ngood,en\n")
    assert "--overwrite" in refused(*train(hindi))
    succeeds(*train(hindi, "--overwrite"))
    (train.output / "notes.txt").write_text("mine")
    assert "not a model's" in refused(*train(file("a.csv", TWO_WORDS), "--overwrite"))
    assert dravlid.load(train.output).labels == ("en", "hi")


def test_a_validation_file_must_have_the_same_labels_and_other_text(train, file):
    words = file("a.csv", TWO_WORDS)
    assert "lacks: tm" in refused(*train(words, "--validation", file("b.csv", "word,label\nda,tm\nso,en\n")))
    assert "too high" in succeeds(*train(words, "--validation", words)).err


def test_a_stray_label_is_pointed_out_by_line(train, tmp_path, quick):
    made = [[("semma", "tm"), ("good", "en"), ("*", "sym")] for _ in range(40)]
    made[10][0] = ("Semma", "en")
    said = succeeds(*train(write_csv(tmp_path / "a.csv", made), "--config", quick)).err
    assert said.splitlines()[1:] == ["  line 32: 'Semma' is en here, but tm 39 other times"]


@pytest.mark.parametrize("shift, words", [(1, "down by one row"), (-2, "up by two rows")])
def test_slipped_labels_are_pointed_out_by_line(train, tmp_path, quick, shift, words):
    pairs = [pair for sentence in sentences(150) for pair in sentence]
    slipped = [(word, pairs[at - shift * (400 <= at < 600)][1]) for at, (word, _) in enumerate(pairs)]
    said = succeeds(*train(write_csv(tmp_path / "a.csv", [slipped]), "--config", quick)).err
    [(first, last)] = re.findall(rf"lines (\d+)-(\d+): the labels have slipped {words}", said)
    assert (int(first), int(last)) == pytest.approx((402, 601), abs=8)


def test_the_slip_in_colis_tamil_file_is_found_and_the_kannada_file_has_none(corpora):
    tamil, kannada = (read_labelled(corpora / f"coli-2024/{name}_train.csv") for name in ("tamil", "kn"))
    [slip] = find_slips(tamil)
    assert (tamil.lines[slip.first], tamil.lines[slip.last], slip.shift) == pytest.approx(
        (7480, 8060, 1), rel=0.003
    )
    assert find_slips(kannada) == []
