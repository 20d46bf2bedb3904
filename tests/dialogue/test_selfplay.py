from pathlib import Path

import pytest

import dravlid
from dravlid.dialogue.prompts import VARIETIES
from dravlid.dialogue.selfplay import Writer
from dravlid.mixing.rules import indictalk_rules
from dravlid.settings import read_yaml

GOOD_TURNS = read_yaml(Path(__file__).with_name("good_turns.yaml"))


@pytest.fixture(scope="module")
def tagger():
    return dravlid.load()


@pytest.fixture
def writer(connect, tagger):
    rules = {
        variety: indictalk_rules(variety.writing).model_copy(update={"languages": [variety.language]})
        for variety in VARIETIES.values()
    }
    with connect() as llm:
        yield Writer(llm, tagger, rules, temperature=0.8, retries=1, seed=0)


@pytest.fixture
def document(scripted):
    return {"source": "a.txt", "source_id": "a", "text": scripted.article("bridge")}


@pytest.fixture
def story(writer, document, server):
    story = writer.summarise(document)
    server.requests.clear()
    return story


def test_a_summary_is_cut_into_sentences_at_the_right_stops(writer, document, server):
    sentence = "Dr. M. K. Rao paid Rs. {}.5 crore to the U.S. Navy."
    server.reply = "Here is a summary:\n- " + " ".join(sentence.format(n) for n in range(10))
    assert writer.summarise(document).summary == " ".join(sentence.format(n) for n in range(8))


@pytest.mark.parametrize(
    ("reply", "reason"),
    [("One. Two. Three. Four. Five.", "fewer than 6 sentences"), ("பாலம் திறந்தது.\n" * 7, "not in English")],
)
def test_a_document_with_no_usable_summary_is_rejected(writer, document, server, reply, reason):
    server.reply = reply
    assert writer.summarise(document)["reason"] == f"summary: {reason}"


def test_each_turn_is_one_call_with_the_summary_the_persona_and_the_history(writer, story, server):
    row = writer.converse((story, VARIETIES["ta-roman"]))
    texts = [turn["text"] for turn in row["turns"]]
    assert 6 <= len(texts) == len(server.requests) <= 8
    for number, request in enumerate(server.requests):
        brief, *history = request["messages"]
        assert story.summary in brief["content"]
        assert f"You are {writer.llm.prompts.personas[row['persona']][number % 2]}," in brief["content"]
        assert [said["content"] for said in history[1 - number % 2 :]] == texts[:number]
        assert [said["role"] for said in history] == ["user", "assistant"] * (number // 2) + ["user"]


@pytest.mark.parametrize("variety", VARIETIES)
def test_a_good_dialogue_is_kept_in_every_variety(writer, story, server, variety):
    server.reply = lambda _: f"{GOOD_TURNS[variety]} {len(server.requests)}"
    row = writer.converse((story, VARIETIES[variety]))
    assert row.get("reason") is None
    assert {turn["lid_language"] for turn in row["turns"]} == {VARIETIES[variety].language}


@pytest.mark.parametrize(
    ("variety", "reply", "reason"),
    [
        ("ta-roman", "I think this is a very good plan for the city", "language is not ta"),
        ("ta-roman", "yeh news bahut interesting hai yaar, tum kya sochte ho", "language is not ta"),
        ("ta-roman", "இந்த news ரொம்ப interesting ஆக இருக்கு", "script is not roman"),
        ("ta-roman", "romba nalla irukku neenga enna solreenga", "CMI below 10"),
        ("ta-roman", "romba nalla news", "fewer than 5 words"),
        ("ta-native", "இந்த செய்தி மிகவும் நன்றாக இருக்கிறது நண்பா", "CMI below 10"),
        ("ta-native", "indha news romba nalla irukku நண்பா", "most ta words are not in Tamil script"),
        ("ta-native", "இந்த news ரொம்ப interesting ஆக இருக்கு 新闻", "the scripts are not Tamil and Roman"),
    ],
)
def test_a_turn_that_keeps_failing_rejects_the_dialogue(writer, story, server, variety, reply, reason):
    server.reply = reply
    row = writer.converse((story, VARIETIES[variety]))
    assert (row["reason"], row["rejected_turn"]) == (reason, reply)
    assert len(server.requests) == 2


def test_a_failed_turn_is_asked_again_with_its_fault_and_left_out_of_the_history(writer, story, server):
    server.script = ["romba nalla news"]
    row = writer.converse((story, VARIETIES["ta-roman"]))
    assert len(server.requests) == len(row["turns"]) + 1
    assert "fewer than 5 words" in server.requests[1]["messages"][-1]["content"]
    assert "romba nalla news" not in str(server.requests[2:])


def test_a_turn_may_not_repeat_an_earlier_one(writer, story, server, scripted):
    server.reply = scripted.TURNS["Tamil", "roman"]
    assert writer.converse((story, VARIETIES["ta-roman"]))["reason"] == "repeats an earlier turn"


def test_a_copied_passage_reaches_neither_the_output_nor_the_rejects(writer, story, server, scripted):
    server.reply = f"{scripted.TURNS['Tamil', 'roman']} {scripted.article('bridge', 2)}"
    row = writer.converse((story, VARIETIES["ta-roman"]))
    assert row["reason"] == "copies the source"
    assert "Engineers" not in str(row)


def test_contacts_are_masked_before_the_words_are_labelled(writer, story, server, scripted):
    said = scripted.TURNS["Tamil", "roman"]
    server.script = [f"**Speaker_1:** {said}\n98765\n43210 ravi@example.com"]
    turn = writer.converse((story, VARIETIES["ta-roman"]))["turns"][0]
    assert turn["text"] == f"{said} [phone] [email]"
    assert all(turn["text"][token["start"] : token["end"]] == token["text"] for token in turn["lid_tokens"])
