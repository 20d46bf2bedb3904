import importlib
import io
import json
import subprocess
import sys

import pytest

from dravlid.cli import COMMANDS
from dravlid.tagger import MAX_POST_BYTES
from tests.training.toy import refused, succeeds


@pytest.fixture
def stdin(monkeypatch):
    return lambda data: monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(data)))


@pytest.fixture
def config(tmp_path):
    def write(text):
        (tmp_path / "settings.yaml").write_bytes(text.encode())
        return tmp_path / "settings.yaml"

    return write


def test_tag_prints_a_line_for_each_post():
    said = succeeds("tag", "Romba nalla movie!", "😂").out
    assert said == "ta\tRomba/ta nalla/ta movie/en !/symbol\n-\t😂/symbol\n"


def test_tag_gives_programs_what_the_library_gives(tagger):
    text = "வணக்கம் good movie"
    post, printed = tagger.tag(text), json.loads(succeeds("tag", "--json", text).out)
    assert (printed["text"], printed["language"], printed["script"]) == (text, "ta", "both")
    assert printed["tokens"] == [pytest.approx(token._asdict(), abs=1e-4) for token in post.tokens]


def test_tag_keeps_every_line_of_standard_input(stdin):
    stdin(b"\xef\xbb\xbfgood\r\n\r\nbad \xff\0\r\n" + "படம்\n".encode() * 10_000 + b"last")
    texts = [json.loads(line)["text"] for line in succeeds("tag", "--json").out.split("\n")[:-1]]
    assert texts == ["good", "", "bad \ufffd\0", *["படம்"] * 10_000, "last"]


def test_tag_refuses_an_endless_line(stdin):
    stdin(b"a" * 2 * MAX_POST_BYTES)
    assert "limit" in refused("tag")


def test_tag_stops_quietly_when_its_reader_does(tmp_path):
    (tmp_path / "posts").write_text("good movie\n" * 100_000)
    command, pipe = [sys.executable, "-m", "dravlid", "tag"], subprocess.PIPE
    with (
        (tmp_path / "posts").open() as posts,
        subprocess.Popen(command, stdin=posts, stdout=pipe, stderr=pipe) as process,
    ):
        assert process.stdout.readline() == b"en\tgood/en movie/en\n"
        process.stdout.close()
        assert (process.stderr.read(), process.wait()) == (b"", 0)


def test_a_flag_overrides_the_config_file(config):
    file = config("\ufefflanguages: [ml]\r\nmin-confidence:\r\nmodel: null\r\n")
    assert succeeds("tag", "--config", file, "irukku").out == "ml\tirukku/ml\n"
    assert succeeds("tag", "--config", file, "--languages", "ta, hi", "irukku").out == "ta\tirukku/ta\n"


@pytest.mark.parametrize(
    "text, cause",
    [
        ("langauges: ta", "unknown setting 'langauges'"),
        ("min_confidence: 0,5", "min_confidence: Input should be a valid number"),
        ("languages: ta\nlanguages: hi", "line 1: 'languages' is set twice"),
        ("languages: [ta", "not valid YAML"),
        ("- ta", "'key: value' lines"),
        ("[" * 2000, "not valid YAML"),
    ],
    ids=range(6),
)
def test_a_bad_config_file_is_refused(config, text, cause):
    assert cause in refused("tag", "--config", config(text), "semma")


@pytest.mark.parametrize(
    "args, cause",
    [
        ("tag --min-confidence nan a", "min_confidence"),
        ("tag --languages xx a", "no language 'xx'"),
        ("tag --config absent.yaml a", "absent.yaml: No such file"),
        ("tag --lang ta a", "unrecognized arguments: --lang"),
        ("train", "--train is required; --output is required"),
        ("translate", "invalid choice"),
    ],
)
def test_bad_flags_are_refused(args, cause):
    assert cause in refused(*args.split())


@pytest.mark.parametrize("command", COMMANDS)
def test_help_describes_a_command_and_each_of_its_options(command):
    settings = importlib.import_module(COMMANDS[command][0]).Settings
    said = " ".join(succeeds(command, "--help").out.split())
    assert command in succeeds("--help").out
    assert settings.__doc__.split()[0] in said
    for name, field in settings.model_fields.items():
        if field.description is None:
            assert not field.is_required(), f"{name} has no flag"
        else:
            assert (field.alias or name).replace("_", "-") in said
