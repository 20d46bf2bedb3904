"""Source documents: from a file's bytes, or a URL, to its main text or the reason that it has none."""

import asyncio
import io
import ipaddress
import logging
import socket
import warnings
from collections.abc import Callable, Iterable, Iterator
from itertools import islice
from pathlib import PurePosixPath
from typing import Any

import httpx2

from dravlid import __version__
from dravlid.dialogue.privacy import mask, mask_name
from dravlid.dialogue.url_list import URL
from dravlid.errors import DravlidError, needs_extra

MIN_WORDS = 100
MAX_WORDS = 2000  # the rest is not sent: news leads with its facts, and small context windows are common
MAX_BYTES = 20_000_000
MAX_PAGES = 100
MAX_REDIRECTS = 5
FETCH_SECONDS = 30.0
FETCHES_AT_ONCE = 4  # in each Spark task

_KIND_OF_SUFFIX = {
    ".html": "html",
    ".htm": "html",
    ".xhtml": "html",
    ".pdf": "pdf",
    ".txt": "text",
    ".md": "text",
}
_KIND_OF_MEDIA = {
    "text/html": "html",
    "application/xhtml+xml": "html",
    "application/pdf": "pdf",
    "text/plain": "text",
    "text/markdown": "text",
}
_OTHER_KIND = "not an HTML, PDF or text document"
_NOT_UTF8 = "not UTF-8 text; save it as UTF-8"
_TOO_LARGE = f"larger than {MAX_BYTES // 1_000_000} MB"

Row = dict[str, Any]


class _Unreadable(Exception):
    """The message is the reason that a document is rejected."""


def load_file(name: str, size: int, read: Callable[[], bytes]) -> Row:
    """A file's `source`, `kind` and `content`, or the `reason` not to read it."""
    kind = _KIND_OF_SUFFIX.get(PurePosixPath(name).suffix.lower())
    source = mask_name(name.encode("utf-8", "replace").decode())  # a file's name need not be Unicode
    if not kind or size > MAX_BYTES:
        return {"source": source, "reason": _TOO_LARGE if kind else _OTHER_KIND}
    try:
        return {"source": source, "kind": kind, "content": read()}
    except Exception as error:  # each file system has its own
        return {"source": source, "reason": _reason(error)}


def read_files(files: Iterable[Row]) -> Iterator[Row]:
    """Give each loaded file's `source`, with its `text` or the `reason` that it has none."""
    for file in files:
        yield file if "reason" in file else _document(file["source"], file["content"], file["kind"])


def read_urls(rows: Iterable[Row]) -> Iterator[Row]:
    """As `read_files`, for rows whose `source` is a URL."""
    urls = (row["source"] for row in rows)
    while batch := list(islice(urls, FETCHES_AT_ONCE)):
        for url, page in zip(batch, asyncio.run(_fetch_all(batch)), strict=True):
            source = mask_name(url)
            if isinstance(page, BaseException):
                yield {"source": source, "reason": _reason(page)}
            else:
                yield _document(source, *page)


def _document(source: str, content: bytes, kind: str | None, encoding: str | None = None) -> Row:
    try:
        with needs_extra("dialogue"):
            return {"source": source, "text": _main_text(content, kind, encoding)}
    except DravlidError:  # a missing library is no fault of the document's
        raise
    except Exception as error:  # parsers raise anything on damaged input, and one document must stop nothing
        return {"source": source, "reason": _reason(error)}


def _reason(error: BaseException) -> str:
    if isinstance(error, _Unreadable):
        return str(error)
    if isinstance(error, TimeoutError):
        return f"not fetched in {FETCH_SECONDS:g} s"
    if isinstance(error, UnicodeDecodeError):
        return _NOT_UTF8
    return f"failed to load ({type(error).__name__})"  # a parser's own message can quote the document


def _main_text(content: bytes, kind: str | None, encoding: str | None) -> str:
    if content.startswith(b"%PDF-") or kind == "pdf":
        text = _pdf_text(content)
    elif kind == "html":
        with warnings.catch_warnings(action="ignore"):  # of SOCKS support, in a downloader that is not used
            import trafilatura  # slow to import, and only executors need it

        page = content.decode(encoding, "replace") if encoding else content
        text = trafilatura.extract(page, include_comments=False, include_tables=False) or ""
    elif kind == "text":
        text = content.decode(encoding or "utf-8-sig")
    else:
        raise _Unreadable(_OTHER_KIND)
    if kind == "text" and text.count("\0") > len(text) / 4:  # UTF-16 can pass for UTF-8
        raise _Unreadable(_NOT_UTF8)
    text = text.replace("\0", " ")
    words = [word[:100] for word in URL.sub(" ", text).split(maxsplit=MAX_WORDS)[:MAX_WORDS]]
    count = sum(any(character.isalnum() for character in word) for word in words)
    if count < MIN_WORDS:
        raise _Unreadable(f"{count} words, under {MIN_WORDS}")
    return mask(" ".join(words).encode("utf-8", "replace").decode())  # PDFs can hold lone surrogates


def _pdf_text(content: bytes) -> str:
    import pypdf

    logging.getLogger("pypdf").setLevel(logging.CRITICAL)  # a damaged file gets one reject, not a noisy log
    text = ""
    for page in islice(pypdf.PdfReader(io.BytesIO(content)).pages, MAX_PAGES):
        text += page.extract_text() + "\n"
        if len(text.split()) >= MAX_WORDS:
            break
    return text


async def _fetch_all(urls: list[str]) -> list[tuple[bytes, str | None, str | None] | BaseException]:
    headers = {"User-Agent": f"dravlid/{__version__}", "Accept-Encoding": "gzip"}
    async with httpx2.AsyncClient(headers=headers, timeout=None) as client:
        # One deadline for the whole fetch: a time-out on each read lets a dripping server go on for ever.
        fetches = [asyncio.wait_for(_fetch(client, url), FETCH_SECONDS) for url in urls]
        return await asyncio.gather(*fetches, return_exceptions=True)


async def _fetch(client: httpx2.AsyncClient, url: str) -> tuple[bytes, str | None, str | None]:
    if not URL.fullmatch(url):
        raise _Unreadable("not an http or https URL")
    request = client.build_request("GET", url)
    listed_host = request.url.host
    for _ in range(MAX_REDIRECTS + 1):
        response = await client.send(request, stream=True)
        try:
            if response.next_request is None:
                return await _body(response)
        finally:
            await response.aclose()
        request = response.next_request
        if request.url.host != listed_host and await _is_private(request.url.host):
            raise _Unreadable("redirects to a private address")  # whose page would then go to the LLM
    raise _Unreadable(f"more than {MAX_REDIRECTS} redirects")


async def _body(response: httpx2.Response) -> tuple[bytes, str | None, str | None]:
    if response.status_code != 200:
        raise _Unreadable(f"HTTP {response.status_code}")
    if response.headers.get("content-encoding", "identity").lower() not in ("identity", "gzip"):
        raise _Unreadable("compressed in a way that was not asked for")  # and that can expand without bound
    content = bytearray()
    async for chunk in response.aiter_bytes():
        content += chunk
        if len(content) > MAX_BYTES:
            raise _Unreadable(_TOO_LARGE)
    media = response.headers.get("content-type", "").partition(";")[0].strip().lower()
    return bytes(content), _KIND_OF_MEDIA.get(media), response.charset_encoding


async def _is_private(host: str) -> bool:
    try:
        found = await asyncio.get_running_loop().getaddrinfo(host, None)
    except socket.gaierror:  # either the fetch fails too, or a proxy resolves the name
        return False
    return any(not ipaddress.ip_address(address[4][0]).is_global for address in found)
