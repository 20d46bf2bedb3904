"""The routes. Nothing here logs or stores a post."""

import asyncio
import codecs
from typing import Any

from fastapi import FastAPI, HTTPException, Request, Response
from fastapi.responses import HTMLResponse
from pydantic import ValidationError
from pydantic_core import to_json
from starlette.requests import ClientDisconnect

from dravlid import __version__
from dravlid.errors import DravlidError
from dravlid.report.look import render
from dravlid.report.uncertain import REVIEW_BELOW
from dravlid.serve.messages import MAX_BODY_BYTES, ModelInformation, Refusal, TagRequest, TagResponse
from dravlid.settings import ModelSettings
from dravlid.tagger import UNCERTAIN, Post, Tagger

_BODY_SECONDS = 30
_SMALL_BYTES = 4_000  # for less than this, handing the work to a thread takes longer than doing it

_REFUSALS: dict[int | str, dict[str, Any]] = {
    status: {"model": Refusal, "description": description}
    for status, description in {
        400: "The body is not valid JSON, or is nested too deeply",
        408: f"The body took over {_BODY_SECONDS} seconds to arrive",
        413: f"The body is over {MAX_BODY_BYTES:,} bytes",
        422: "A field is missing, unknown, of the wrong type or past its limit",
    }.items()
}
# The route reads its own body, to stop at the size limit, so FastAPI cannot infer this.
_BODY = {"required": True, "content": {"application/json": {"schema": TagRequest.model_json_schema()}}}


def create_app(tagger: Tagger, defaults: ModelSettings) -> FastAPI:
    """Build the app, and warm the model before anything can ask for its health."""
    tagger = tagger.with_options(languages=defaults.languages, min_confidence=defaults.min_confidence)
    _answer(tagger, defaults, TagRequest(posts=["Semma trailer bro, வேற லெவல் 🔥 #thala @fan 100"]))
    # Swagger and ReDoc are off because they load scripts from other sites.
    app = FastAPI(title="dravlid", version=__version__, docs_url=None, redoc_url=None)
    page = render("tag.html", labels=tagger.labels, languages=tagger.languages, model=tagger.model_id)
    one_large_request = asyncio.Lock()  # more would gain no speed, and would multiply the memory

    @app.post("/tag", response_model=TagResponse, responses=_REFUSALS, openapi_extra={"requestBody": _BODY})
    async def tag(request: Request) -> Response:
        """Label every word of each post."""
        body = await _read(request)
        asked = _parse(body)
        try:
            if len(body) < _SMALL_BYTES:
                answer = _answer(tagger, defaults, asked)
            else:
                async with one_large_request:
                    answer = await asyncio.to_thread(_answer, tagger, defaults, asked)
        except DravlidError as error:
            raise HTTPException(422, str(error)) from None
        return Response(answer, media_type="application/json")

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


async def _read(request: Request) -> bytes:
    body = bytearray()
    _check_size(int(request.headers.get("content-length", 0)))
    try:
        async with asyncio.timeout(_BODY_SECONDS):
            async for chunk in request.stream():
                body += chunk
                _check_size(len(body))
    except (TimeoutError, ClientDisconnect):
        raise HTTPException(408, f"the body did not arrive within {_BODY_SECONDS} seconds") from None
    return bytes(body).removeprefix(codecs.BOM_UTF8)


def _check_size(size: int) -> None:
    if size > MAX_BODY_BYTES:
        raise HTTPException(413, f"the body is over {MAX_BODY_BYTES:,} bytes. Send fewer posts at a time")


def _parse(body: bytes) -> TagRequest:
    try:
        return TagRequest.model_validate_json(body)
    except ValidationError as error:
        problem = error.errors(include_input=False, include_url=False)[0]
    message = problem["msg"].replace("recursion limit exceeded", "nested too deeply")
    place = ".".join(map(str, problem["loc"]))[:100] or "the body"
    raise HTTPException(400 if problem["type"] == "json_invalid" else 422, f"{place}: {message}")


def _answer(tagger: Tagger, defaults: ModelSettings, asked: TagRequest) -> bytes:
    threshold = defaults.min_confidence if asked.min_confidence is None else asked.min_confidence
    if asked.languages or asked.min_confidence is not None:
        tagger = tagger.with_options(
            languages=asked.languages or defaults.languages, min_confidence=threshold
        )
    doubt = 0 if threshold else REVIEW_BELOW
    # Post by post, since the dictionaries of a whole body would take several times its JSON's memory.
    return b'{"posts":[%b]}' % b",".join(_post_json(post, doubt) for post in tagger.tag_each(asked.posts))


def _post_json(post: Post, doubt: float) -> bytes:
    tokens = [
        {
            "text": text,
            "start": start,
            "end": end,
            "label": label,
            "confidence": confidence,
            "review": confidence < doubt or label == UNCERTAIN,
        }
        for text, start, end, label, confidence in post.tokens
    ]
    return to_json({"language": post.language, "cmi": post.cmi, "tokens": tokens})
