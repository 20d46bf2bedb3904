"""The routes. Nothing here logs or stores a post."""

import asyncio
import codecs
from collections.abc import AsyncIterator
from contextlib import ExitStack, asynccontextmanager
from typing import Any

from fastapi import FastAPI, Request, Response
from fastapi.responses import HTMLResponse, JSONResponse, StreamingResponse
from starlette.requests import ClientDisconnect
from starlette.types import Receive, Scope, Send

from dravlid import __version__
from dravlid.languages import name_of
from dravlid.report.look import render
from dravlid.serve.answers import Answerer, parse
from dravlid.serve.messages import (
    MAX_BODY_BYTES,
    MAX_TOKENS,
    ModelInformation,
    Refusal,
    Refused,
    TagRequest,
    TagResponse,
)
from dravlid.serve.worker import Packed, Worker
from dravlid.settings import ModelSettings
from dravlid.tagger import Tagger

BODY_SECONDS = 30
MAX_HELD_BYTES = 50_000_000  # of the bodies of large requests that are arriving, waiting or being answered
# Up to these sizes a request takes a few milliseconds, so it is answered at once.
SMALL_BYTES, SMALL_BYTES_TO_TRANSLITERATE = 10_000, 1_000

_REFUSALS: dict[int | str, dict[str, Any]] = {
    status: {"model": Refusal, "description": description}
    for status, description in {
        400: "The body is not valid JSON, or is nested too deeply",
        408: f"The body took over {BODY_SECONDS} seconds to arrive",
        413: f"The body is over {MAX_BODY_BYTES:,} bytes, or has over {MAX_TOKENS:,} tokens",
        422: "A field is missing, unknown, of the wrong type or past its limit",
        503: "Too many large requests are waiting",
    }.items()
}
# The route reads its own body, to stop at the size limit, so FastAPI cannot infer this.
_BODY = {"required": True, "content": {"application/json": {"schema": TagRequest.model_json_schema()}}}


def create_app(tagger: Tagger, defaults: ModelSettings) -> FastAPI:
    """Build the app, and warm the model before anything can ask for its health."""
    answerer, room = Answerer(tagger, defaults), _Room()

    @asynccontextmanager
    async def lifespan(_: FastAPI) -> AsyncIterator[dict[str, Worker]]:
        worker = Worker(answerer)
        try:
            yield {"worker": worker}
        finally:
            worker.stop()

    # Swagger and ReDoc are off because they load scripts from other sites.
    app = FastAPI(title="dravlid", version=__version__, docs_url=None, redoc_url=None, lifespan=lifespan)
    names = {label: name_of(label) for label in tagger.labels}
    page = render("tag.html", labels=tagger.labels, names=names, tagger=tagger)

    @app.exception_handler(Refused)
    async def refuse(_: Request, refused: Refused) -> Response:
        headers = {"Retry-After": "5"} if refused.status == 503 else None
        return JSONResponse({"detail": refused.detail}, refused.status, headers)

    @app.post("/tag", response_model=TagResponse, responses=_REFUSALS, openapi_extra={"requestBody": _BODY})
    async def tag(request: Request) -> Response:
        """Label every word of each post."""
        with ExitStack() as held:
            body = await _read(request, room, held)
            if len(body) <= SMALL_BYTES:
                asked = parse(body)
                if not asked.transliterate or len(body) <= SMALL_BYTES_TO_TRANSLITERATE:
                    return Response(b"".join(answerer.answer(asked)), media_type="application/json")
            return _LargeReply(await _in_worker(request, body), held.pop_all())

    @app.get("/health")
    async def health() -> dict[str, str]:
        """Answers once the model is loaded and warm."""
        return {"status": "ok"}

    @app.get("/model")
    async def model() -> ModelInformation:
        """The model that is being served."""
        return ModelInformation(
            id=tagger.model_id,
            family=tagger.model.manifest["family"],
            labels=list(tagger.labels),
            languages=list(tagger.languages),
            dravlid=__version__,
        )

    @app.get("/", include_in_schema=False)
    async def home() -> HTMLResponse:
        return HTMLResponse(page)

    return app


class _Room:
    """Counts the bytes that large requests hold."""

    def __init__(self) -> None:
        self._used = 0

    def take(self, size: int, held: ExitStack) -> None:
        if self._used + size > MAX_HELD_BYTES:
            raise Refused(
                503, f"the server is full, with {MAX_HELD_BYTES:,} bytes of large requests. Try later"
            )
        self._used += size
        held.callback(self._give_back, size)

    def _give_back(self, size: int) -> None:
        self._used -= size


class _LargeReply(StreamingResponse):
    """Keeps its request's room until the client has read it or has gone."""

    def __init__(self, reply: Packed, held: ExitStack) -> None:
        super().__init__(reply.parts(), 200, {"Content-Length": str(reply.size)}, "application/json")
        self._held = held

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        with self._held:
            await super().__call__(scope, receive, send)


async def _read(request: Request, room: _Room, held: ExitStack) -> bytes:
    chunks, received, allowed = [], 0, SMALL_BYTES

    def make_room(size: int) -> None:
        nonlocal allowed
        if size > MAX_BODY_BYTES:
            raise Refused(413, f"the body is over {MAX_BODY_BYTES:,} bytes. Send fewer posts at a time")
        if size > allowed:
            # A body sent in chunks has no stated size, so it takes room for the largest.
            allowed = stated or MAX_BODY_BYTES
            room.take(allowed, held)

    make_room(stated := int(request.headers.get("content-length", 0)))
    try:
        async with asyncio.timeout(BODY_SECONDS):
            async for chunk in request.stream():
                chunks.append(chunk)
                make_room(received := received + len(chunk))
    except TimeoutError, ClientDisconnect:
        raise Refused(408, f"the body did not arrive within {BODY_SECONDS} seconds") from None
    return b"".join(chunks).removeprefix(codecs.BOM_UTF8)


async def _in_worker(request: Request, body: bytes) -> Packed:
    """A request whose client has gone leaves the queue."""
    reply: asyncio.Future[Packed] = asyncio.wrap_future(request.state.worker.submit(body))
    gone = asyncio.ensure_future(request.receive())
    either: list[asyncio.Future[Any]] = [reply, gone]
    await asyncio.wait(either, return_when=asyncio.FIRST_COMPLETED)
    gone.cancel()
    if reply.cancel():
        raise Refused(408, "the client has gone")
    return reply.result()
