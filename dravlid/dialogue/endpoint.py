"""One call to an OpenAI-compatible server: its key, its retries, and the forms that replies take."""

import os
import random
import re
import sys
import threading
import time
from email.utils import parsedate_to_datetime
from typing import Any, NamedTuple

import httpx2

from dravlid import __version__
from dravlid.dialogue.privacy import mask
from dravlid.errors import DravlidError
from dravlid.io.json_text import shallow

OPENAI_KEY, OTHER_KEY = "OPENAI_API_KEY", "DRAVLID_API_KEY"
FIRST_BACKOFF, LONGEST_BACKOFF = 0.5, 8.0
LONGEST_RETRY_AFTER = 3600
# The finish reasons with which vLLM, OpenRouter and DeepSeek report a fault of their own.
UNFINISHED = ("abort", "error", "insufficient_system_resource")

_REASONING = re.compile(r"\A.*</think>", re.DOTALL)  # some servers leave it in front of the answer
_UNSUPPORTED = re.compile(r"Unsupported (?:parameter|value): \W*(max_tokens|temperature)\b")


class Completion(NamedTuple):
    text: str
    finish: str
    usage: dict[str, int]


class CallFailed(Exception):
    """`said` is the server's own text. It can quote the prompt, so it must stay out of the output."""

    def __init__(self, reason: str, said: str = "", *, passing: bool = True, advice: str = "") -> None:
        super().__init__(reason)
        self.said = said
        self.passing = passing  # another try may work
        self.advice = advice  # given when every other call would fail too


def key_variable(base_url: str) -> str:
    """The environment variable that holds this server's key. OpenAI's key goes to no stranger."""
    url = httpx2.URL(base_url)
    try:
        named = httpx2.URL(os.environ.get("OPENAI_BASE_URL", "").strip())
    except httpx2.InvalidURL:
        raise DravlidError("OPENAI_BASE_URL is not a URL") from None
    is_openai = url.scheme == "https" and f".{url.host}".endswith(".api.openai.com")
    return OPENAI_KEY if is_openai or (url.scheme, url.netloc) == (named.scheme, named.netloc) else OTHER_KEY


class Endpoint:
    """Thread-safe. `reasoning_room` multiplies the token limit of a model that reasons within it."""

    def __init__(self, base_url: str, *, timeout: float, retries: int, reasoning_room: int) -> None:
        self.unsupported: set[str] = set()  # the parameters that the model has refused
        self._url, self._timeout, self._retries = f"{base_url}/chat/completions", timeout, retries
        self._reasoning_room = reasoning_room
        self._variable = key_variable(base_url)
        self._key = os.environ.get(self._variable, "").strip()
        if not re.fullmatch(r"[!-~]*", self._key):
            raise DravlidError(f"{self._variable} holds a space or a character that no key has")
        authorization = {"Authorization": f"Bearer {self._key}"} if self._key else {}
        self._client = httpx2.Client(
            headers={"User-Agent": f"dravlid/{__version__}"} | authorization,
            timeout=timeout,
            limits=httpx2.Limits(max_connections=None, max_keepalive_connections=None),
            follow_redirects=True,  # the client drops the key when a redirect leaves the server
        )
        self._quiet_until = 0.0  # a Retry-After holds back every thread
        self._stopping = threading.Event()

    def stop_waiting(self) -> None:
        """Fail the calls that are waiting to be sent."""
        self._stopping.set()

    def close(self) -> None:
        self._client.close()

    def complete(self, request: dict[str, Any], max_tokens: int) -> Completion:
        """Call until the server answers, or raise `CallFailed`."""
        failures = 0
        while True:
            self._wait(0)
            try:
                if completion := self._try(self._body(request, max_tokens)):
                    return completion
            except CallFailed as failure:
                if failure.advice or not failure.passing or failures == self._retries:
                    raise
                backoff = min(FIRST_BACKOFF * 2**failures, LONGEST_BACKOFF) * random.uniform(0.75, 1)
                failures += 1
                self._wait(backoff)

    def clean(self, text: str) -> str:
        """The server's text, without the key or personal details."""
        if len(self._key) >= 8:  # shorter ones are stand-ins such as EMPTY, and may be ordinary words
            text = text.replace(self._key, "[key]")
        return mask(text.encode("utf-8", "replace").decode())  # JSON can carry a lone surrogate

    def _wait(self, seconds: float) -> None:
        until = time.monotonic() + seconds
        while not self._stopping.is_set():
            if (left := max(until, self._quiet_until) - time.monotonic()) <= 0:
                return
            self._stopping.wait(left)
        raise CallFailed("the job has stopped", passing=False)

    def _body(self, request: dict[str, Any], max_tokens: int) -> dict[str, Any]:
        body = request | {"max_tokens": max_tokens}
        refused = self.unsupported.copy()
        if "max_tokens" in refused:
            body["max_completion_tokens"] = max_tokens * self._reasoning_room
        return {name: value for name, value in body.items() if name not in refused}

    def _try(self, body: dict[str, Any]) -> Completion | None:
        """None means that the model refused a parameter, which the next try will leave out."""
        try:
            response = self._client.post(self._url, json=body)
        except httpx2.TimeoutException:  # each of these errors holds the request, and so the key
            raise CallFailed(f"no reply in {self._timeout:g} s") from None
        except httpx2.HTTPError:
            raise CallFailed("could not connect") from None
        try:
            reply = shallow(response.json())
        except ValueError, RecursionError:
            reply = None
        error = _field(reply, "error") or _field(reply, "choices", 0, "error")
        if response.is_success and not error:
            return _completion(reply)
        if (name := _refused_parameter(response, error)) in body:
            self.unsupported.add(name)
            return None
        raise self._failure(response, error)

    def _failure(self, response: httpx2.Response, error: object) -> CallFailed:
        status, code = response.status_code, _field(error, "code")
        reason, said = (
            f"HTTP {status}",
            " ".join(self.clean(str(error or response.text)[:2000]).split())[:300],
        )
        if response.is_success:  # a gateway sends its status before the model has run
            reason, status = "the server reported an error", code if code in (401, 402) else 500
        wait = _retry_after(response.headers)
        advice = ""
        if "insufficient_quota" in (code, _field(error, "type")) or (status == 402 and not wait):
            advice = "the account is out of credit"
        elif status == 401:
            advice = self._key_advice()
        elif status == 404:
            advice = "check --base-url and --llm"
        elif wait > LONGEST_RETRY_AFTER:
            advice = f"it asks for a wait of {wait / 3600:.1f} hours"
        passing = status in (402, 408, 409, 429) or status >= 500
        if passing and not advice and (until := time.monotonic() + wait) > self._quiet_until:
            if until > max(self._quiet_until, time.monotonic()) + 30:
                print(f"The server asks for a wait of {wait:.0f} s", file=sys.stderr)
            self._quiet_until = until
        return CallFailed(reason, said, passing=passing, advice=advice)

    def _key_advice(self) -> str:
        advice = f"check the key in {self._variable}" if self._key else f"set {self._variable} to its key"
        if self._variable == OPENAI_KEY:
            return advice
        return f"{advice}. {OPENAI_KEY} is sent only to OpenAI, or to the host in OPENAI_BASE_URL"


def _field(value: Any, *path: str | int) -> Any:
    """The value at a path in JSON, or None if the JSON has another shape."""
    try:
        for step in path:
            value = value[step]
    except LookupError, TypeError:
        return None
    return value


def _completion(reply: object) -> Completion:
    finish, message = (_field(reply, "choices", 0, name) for name in ("finish_reason", "message"))
    if finish in UNFINISHED:
        raise CallFailed(f"the server gave up on the reply ({finish})")
    content = _field(message, "content") or ""
    if isinstance(content, list):  # chunks, of which some may be the model's reasoning
        texts = [
            _field(chunk, "text") for chunk in content if _field(chunk, "type") in ("text", "output_text")
        ]
        content = "".join(text for text in texts if isinstance(text, str))
    if not isinstance(message, dict) or not isinstance(content, str):
        raise CallFailed("the reply is not a chat completion")
    usage = {name: _field(reply, "usage", name) for name in ("prompt_tokens", "completion_tokens")}
    return Completion(
        _REASONING.sub("", content).strip(),
        "length" if finish == "model_length" else str(finish),  # Mistral's name for a full context
        {name: count for name, count in usage.items() if isinstance(count, int)},
    )


def _refused_parameter(response: httpx2.Response, error: object) -> str:
    """OpenAI's reasoning models refuse two. A gateway may pass on the message without its fields."""
    if response.status_code != 400:
        return ""
    name = _field(error, "param")
    if name in ("max_tokens", "temperature") and str(_field(error, "code")).startswith("unsupported"):
        return str(name)
    return match[1] if (match := _UNSUPPORTED.search(response.text)) else ""


def _retry_after(headers: httpx2.Headers) -> float:
    """The seconds that the server asks for, as a number or a date. 0 if it asks for none."""
    for name, unit in (("retry-after-ms", 0.001), ("retry-after", 1)):
        if re.fullmatch(r"[0-9]+(\.[0-9]+)?", value := headers.get(name, "")):
            return float(value) * unit
    try:
        return max(parsedate_to_datetime(value).timestamp() - time.time(), 0)
    except ValueError, OverflowError:
        return 0
