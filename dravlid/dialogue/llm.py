"""Calls to an OpenAI-compatible server.

Every call is made on the driver, from one pool of threads. The server is the slow part, so executors add
nothing; and this way the pool's size bounds the whole job, and the key never enters Spark.
"""

import threading
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from queue import SimpleQueue
from typing import Any, Self
from urllib.parse import urlsplit

from pydantic import Field, field_validator

from dravlid.dialogue.cache import Reply, ReplyCache, digest
from dravlid.dialogue.endpoint import OTHER_KEY, UNFINISHED, CallFailed, Endpoint
from dravlid.dialogue.prompts import Prompts
from dravlid.errors import DravlidError
from dravlid.settings import Strict

MAX_FAILURES_IN_A_ROW = 20
MAX_REPLY_CHARACTERS = 20_000
REASONING_ROOM = 8  # times the default --max-tokens, for a model whose reasoning counts against it

Message = dict[str, str]


class LlmSettings(Strict):
    """The options of both dialogue jobs."""

    base_url: str = Field(description="an OpenAI-compatible endpoint, such as http://localhost:8000/v1")
    llm: str = Field(min_length=1, description="the model's name on that server")
    concurrency: int = Field(8, ge=1, le=1000, description="the most calls in flight, across the whole job")
    timeout: float = Field(120, gt=0, le=3600, description="seconds to wait for a reply")
    call_retries: int = Field(5, ge=0, le=20, description="repeats of a call after a time-out, 429 or 5xx")
    max_tokens: int = Field(1024, ge=1, description="the longest reply; doubled after one is cut off")
    prompts: str | None = Field(None, description="a YAML file that replaces some of the prompts")
    cache: str = Field("~/.cache/dravlid/replies.sqlite", description="the file of replies already paid for")
    dry_run: bool = Field(False, description="count the calls; make none and write no output")

    @field_validator("base_url")
    @classmethod
    def _check_url(cls, url: str) -> str:
        parts = urlsplit(url)
        if "@" in parts.netloc or parts.query:
            raise ValueError(f"must hold no password or query, since it is logged; put a key in {OTHER_KEY}")
        if parts.scheme not in ("http", "https") or not parts.hostname or parts.port == 0:
            raise ValueError("must be a URL such as http://localhost:8000/v1")
        return url.rstrip("/")


class Rejected(Exception):
    """A reply, or a whole request, that cannot be used. `reply` is the text to show in the rejects."""

    def __init__(self, reason: str, reply: str | None = None) -> None:
        super().__init__(reason)
        self.reply = reply


class NotCached(Exception):
    """A dry run reached a call that a real run would pay for."""


class Llm:
    """A server, its cache and the threads that call it. Use it in a `with` block."""

    def __init__(self, settings: LlmSettings) -> None:
        self.settings = settings
        self.prompts = Prompts.load(settings.prompts)
        self.counts = Counter(answered=0, cached=0, failed=0, prompt_tokens=0, completion_tokens=0)
        self.unpaid = 0  # in a dry run, the replies that a real run would need
        self.endpoint = Endpoint(
            settings.base_url,
            timeout=settings.timeout,
            retries=settings.call_retries,
            reasoning_room=1 if "max_tokens" in settings.model_fields_set else REASONING_ROOM,
        )
        self._cache = ReplyCache(settings.cache)
        self._pool = ThreadPoolExecutor(settings.concurrency)
        self._lock = threading.Lock()
        self._failures_in_a_row = 0
        self._last_failure = ""
        self._stopped: str | None = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._stopped = self._stopped or "the job has stopped"
        self.endpoint.stop_waiting()
        self._pool.shutdown(cancel_futures=True)  # calls in flight are paid for: they finish and are cached
        self.endpoint.close()
        self._cache.close()

    def map[T, R](self, work: Callable[[T], R], items: Iterable[T]) -> Iterator[R]:
        """Run `work` on the pool, reading only a little ahead, and give the results as they finish."""
        finished: SimpleQueue[Future[R]] = SimpleQueue()
        pending = 0
        for item in items:
            self._pool.submit(work, item).add_done_callback(finished.put)
            pending += 1
            if pending >= 4 * self.settings.concurrency:
                pending -= 1
                yield finished.get().result()
        for _ in range(pending):
            yield finished.get().result()

    def ask[T](
        self,
        messages: list[Message],
        accept: Callable[[str], T],
        *,
        task: str,
        temperature: float,
        retries: int,
    ) -> T:
        """Ask until `accept` takes a reply, telling the model what was wrong with the last one.

        `task` names the piece of work, so that two pieces with the same prompt get replies of their own.
        """
        request = {"model": self.settings.llm, "messages": messages, "temperature": temperature}
        max_tokens = self.settings.max_tokens
        for attempt in range(retries + 1):
            text, finish, _ = self._reply(request, max_tokens, f"{task}/{attempt}", last=attempt == retries)
            if finish == "length":
                max_tokens = 2 * self.settings.max_tokens
                problem = Rejected("the reply was cut off; raise --max-tokens")
            elif finish == "content_filter":
                problem = Rejected("the server's content filter stopped the reply")
            elif not text:
                problem = Rejected("the reply was empty")
            else:
                try:
                    return accept(text)
                except Rejected as error:
                    problem = error
                advice = self.prompts.fill("retry", problem=problem)
                request["messages"] = [*messages, message("assistant", text), message("user", advice)]
        raise problem

    def count_unpaid(self, replies: int) -> None:
        with self._lock:
            self.unpaid += replies

    def require_an_answer(self) -> None:
        """Fail if calls were made and every one failed: the fault is then not in the documents."""
        if self.counts["failed"] and not self.counts["answered"] + self.counts["cached"]:
            raise DravlidError(f"no call to {self.settings.base_url} succeeded: {self._last_failure}")

    def _reply(self, request: dict[str, Any], max_tokens: int, attempt: str, *, last: bool) -> Reply:
        if self._stopped:
            raise DravlidError(self._stopped)
        key = digest(self.settings.base_url, request, attempt)
        reply = self._cache.get(key)
        if reply and reply.finish in UNFINISHED:  # 0.1.0 saved these as if they were answers
            reply = None
        # A higher --max-tokens pays again only for work that was lost to the lower one.
        if reply and not (last and reply.finish == "length" and reply.max_tokens < max_tokens):
            with self._lock:
                self.counts["cached"] += 1
            return reply
        if self.settings.dry_run:
            self.count_unpaid(1)
            raise NotCached
        reply = self._call(request, max_tokens)
        self._cache.put(key, reply)
        return reply

    def _call(self, request: dict[str, Any], max_tokens: int) -> Reply:
        try:
            text, finish, usage = self.endpoint.complete(request, max_tokens)
        except CallFailed as failure:
            raise self._failure(failure) from None
        with self._lock:
            self._failures_in_a_row = 0
            self.counts.update(usage, answered=1)
        finish = "length" if len(text) > MAX_REPLY_CHARACTERS else finish
        return Reply(self.endpoint.clean(text[:MAX_REPLY_CHARACTERS]), finish, max_tokens)

    def _failure(self, failure: CallFailed) -> Exception:
        """A failed call rejects its own work, unless it shows that every call will fail."""
        url, rerun = self.settings.base_url, "Finished calls are cached, so a rerun carries on from here"
        with self._lock:
            self.counts["failed"] += 1
            self._failures_in_a_row += 1
            self._last_failure = last = f"{failure} {failure.said}".strip()
            if not self._stopped and failure.advice:
                self._stopped = f"{url} answered {last}; {failure.advice}. {rerun}"
            elif not self._stopped and self._failures_in_a_row >= MAX_FAILURES_IN_A_ROW:
                self._stopped = f"{MAX_FAILURES_IN_A_ROW} calls in a row to {url} failed: {last}. {rerun}"
        if not self._stopped:
            return Rejected(f"the call failed: {failure}")
        self.endpoint.stop_waiting()
        return DravlidError(self._stopped)


def message(role: str, content: str) -> Message:
    return {"role": role, "content": content}
