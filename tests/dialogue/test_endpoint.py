import json
import sqlite3
import time
from email.utils import formatdate
from types import SimpleNamespace

import pytest

from dravlid.dialogue import endpoint
from dravlid.dialogue.llm import Rejected
from dravlid.errors import DravlidError
from tests.dialogue.scripted_server import completion
from tests.dialogue.test_llm import KEY, ask

FAULTS = {
    "deep nesting": completion("half a", json.loads("[" * 200 + "]" * 200)),
    "vLLM": completion("half a", "abort"),
    "OpenRouter": completion("half a", "error"),
    "an error body": (200, {}, {"error": {"code": 502, "message": "Provider returned error"}}),
    "an error in the choice": (
        200,
        {},
        {"choices": [{"message": {"content": "ha"}, "error": {"code": 429}}]},
    ),
}


def refusal(status, headers=(), **error):
    return status, dict(headers), {"error": error}


@pytest.mark.parametrize("name", FAULTS)
def test_a_fault_behind_http_200_is_retried_and_never_cached(server, connect, name):
    server.script, server.reply = [FAULTS[name]] * 3, "whole"
    with connect(call_retries=1) as llm:
        with pytest.raises(Rejected, match="the call failed"):
            ask(llm)
        assert ask(llm) == "whole"
    assert len(server.requests) == 4


def test_an_aborted_reply_in_an_older_cache_is_asked_again(server, connect, tmp_path):
    server.script = ["half a", "whole"]
    with connect() as llm:
        ask(llm)
        cache = sqlite3.connect(tmp_path / "replies.sqlite", isolation_level=None)
        cache.execute("UPDATE replies SET finish = 'abort'")
        cache.close()
        assert ask(llm) == "whole"


def test_chunks_are_joined_without_the_reasoning(server, connect):
    thinking = {"type": "thinking", "thinking": [{"type": "text", "text": "hm"}]}
    server.reply = completion([thinking, {"type": "text", "text": "vana"}, {"type": "text", "text": "kkam"}])
    with connect() as llm:
        assert ask(llm) == "vanakkam"


@pytest.mark.parametrize(("options", "limit", "fields"), [({}, 8192, True), ({"max_tokens": 50}, 50, False)])
def test_a_reasoning_model_is_sent_only_what_it_takes(server, connect, options, limit, fields):
    def reasoner(request):
        for name, kind in [("max_tokens", "parameter"), ("temperature", "value")]:
            if name in request and fields:
                return refusal(400, param=name, code=f"unsupported_{kind}")
            if name in request:
                return refusal(400, message=f"Unsupported {kind}: '{name}' is not supported with this model")
        return "fine"

    server.reply = reasoner
    with connect(call_retries=0, **options) as llm:
        assert [ask(llm, "one"), ask(llm, "two")] == ["fine", "fine"]
        assert llm.counts["failed"] == 0
    assert [request.get("max_completion_tokens") for request in server.requests] == [
        None,
        limit,
        limit,
        limit,
    ]


@pytest.mark.parametrize(
    ("answer", "cause"),
    [
        (refusal(429, code="insufficient_quota", type="insufficient_quota"), "out of credit"),
        (refusal(200, code=402), "out of credit"),
        (refusal(429, {"Retry-After": "86400"}), "a wait of 24.0 hours"),
    ],
)
def test_a_fault_that_will_not_pass_stops_the_job_at_once(server, connect, answer, cause):
    server.reply = answer
    with pytest.raises(DravlidError, match=cause), connect(concurrency=1) as llm:
        list(llm.map(lambda number: ask(llm, number), range(100)))
    assert len(server.requests) == 1


@pytest.mark.parametrize("as_date", [False, True])
def test_a_long_retry_after_is_honoured(server, connect, monkeypatch, capsys, as_date):
    waits = []
    clock = SimpleNamespace(monotonic=lambda: sum(waits), time=time.time)
    monkeypatch.setattr(endpoint, "time", clock)
    wait = formatdate(time.time() + 600, usegmt=True) if as_date else "600"
    server.script = [refusal(429, {"Retry-After": wait}), "fine"]
    with connect() as llm:
        monkeypatch.setattr(llm.endpoint._stopping, "wait", waits.append)
        assert ask(llm) == "fine"
    assert sum(waits) == pytest.approx(600, abs=30)
    assert "asks for a wait" in capsys.readouterr().err


def test_a_job_that_stops_does_not_sit_out_a_wait(server, connect):
    server.script = [refusal(429, {"Retry-After": "600"}), refusal(404)]
    server.delay = 0.3
    with pytest.raises(DravlidError, match="404"), connect(concurrency=2) as llm:
        list(llm.map(lambda number: ask(llm, number), range(2)))


@pytest.mark.parametrize(
    ("url", "variable"),
    [
        ("https://api.openai.com/v1", "OPENAI_API_KEY"),
        ("https://EU.api.openai.com:443/v1", "OPENAI_API_KEY"),
        ("https://gateway.example/other/path", "OPENAI_API_KEY"),
        ("http://api.openai.com/v1", "DRAVLID_API_KEY"),
        ("https://api.openai.com.llm.example/v1", "DRAVLID_API_KEY"),
        ("https://gateway.example:8443/v1", "DRAVLID_API_KEY"),
        ("http://gateway.example/v1", "DRAVLID_API_KEY"),
    ],
)
def test_which_key_a_url_gets(monkeypatch, url, variable):
    monkeypatch.setenv("OPENAI_BASE_URL", "https://gateway.example/v1")
    assert endpoint.key_variable(url) == variable  # compares names, and makes no call


def test_the_openai_key_is_kept_from_another_server_and_a_401_says_so(server, connect, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", KEY)
    server.script, server.reply = [refusal(401)], "fine"
    with connect() as llm, pytest.raises(DravlidError, match=r"set DRAVLID_API_KEY.*only to OpenAI"):
        ask(llm)
    assert server.keys == {None}
    monkeypatch.setenv("OPENAI_BASE_URL", server.url)
    with connect() as llm:
        ask(llm)
    assert server.keys == {None, f"Bearer {KEY}"}


def test_a_redirect_to_another_server_carries_no_key(server, connect, scripted, monkeypatch):
    monkeypatch.setenv("DRAVLID_API_KEY", KEY)
    with scripted.ScriptedServer() as other, connect() as llm:
        server.reply, other.reply = (307, {"Location": other.url}, b""), "fine"
        assert ask(llm) == "fine"
    assert other.keys == {None}
