"""A second process for large requests. In a thread, one long post would hold up every small request."""

import atexit
import gc
import multiprocessing
import signal
import threading
import time
from collections.abc import AsyncIterator
from concurrent.futures import Future
from contextlib import suppress
from dataclasses import dataclass, field
from multiprocessing.connection import Connection
from queue import PriorityQueue
from typing import NamedTuple

import pyarrow as pa
from anyio.lowlevel import checkpoint

from dravlid.serve.answers import Answerer, parse
from dravlid.serve.messages import Refused
from dravlid.tagger import Tagger

_PART_BYTES = 1 << 17
_BYTES_A_SECOND = 100_000  # a request yields to smaller ones that arrive up to this much later


class Packed(NamedTuple):
    """A reply, compressed to about an eighth, so that a client that reads slowly holds little memory."""

    data: bytes
    size: int

    async def parts(self) -> AsyncIterator[bytes]:
        with pa.CompressedInputStream(pa.BufferReader(self.data), "zstd") as stream:
            while part := stream.read(_PART_BYTES):
                yield part
                await checkpoint()  # small requests go between the parts


@dataclass(order=True)
class _Job:
    rank: float
    body: bytes = field(compare=False)
    reply: Future[Packed] = field(compare=False)


class Worker:
    """Answers one request at a time, the smaller first. The process ends when its pipe closes."""

    def __init__(self, answerer: Answerer) -> None:
        self._answerer = answerer
        self._jobs: PriorityQueue[_Job] = PriorityQueue()
        self._start()
        atexit.register(self.stop)  # Python would send it SIGTERM, which it ignores, and wait for ever
        threading.Thread(target=self._feed, daemon=True).start()

    def submit(self, body: bytes) -> Future[Packed]:
        job = _Job(time.monotonic() + len(body) / _BYTES_A_SECOND, body, Future())
        self._jobs.put(job)
        return job.reply

    def stop(self) -> None:
        self._process.kill()

    def _start(self) -> None:
        context = multiprocessing.get_context("spawn")  # a fork would inherit the clients' sockets
        self._pipe, theirs = context.Pipe()
        self._process = context.Process(target=_work, args=(theirs,), name="dravlid-serve", daemon=True)
        self._process.start()
        theirs.close()
        self._pipe.send((self._answerer.tagger.model, self._answerer.defaults))
        self._pipe.recv()

    def _feed(self) -> None:
        while True:
            self._run(self._jobs.get())

    def _run(self, job: _Job) -> None:
        if not job.reply.set_running_or_notify_cancel():
            return
        try:
            if not self._process.is_alive():
                self._start()
            self._pipe.send_bytes(job.body)
            outcome = self._pipe.recv()
        except EOFError, OSError:  # such as when the system ran out of memory
            self._process.kill()
            self._process.join()
            outcome = Refused(503, "the process that tags large requests stopped. Try again")
        if isinstance(outcome, Refused):
            job.reply.set_exception(outcome)
        else:
            job.reply.set_result(outcome)


def _work(pipe: Connection) -> None:
    # A signal to the whole group is the server's to act on: it lets requests finish first.
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, signal.SIG_IGN)
    with suppress(EOFError, ConnectionError):
        model, defaults = pipe.recv()
        answerer = Answerer(Tagger(model), defaults)
        gc.freeze()
        pipe.send(None)
        while True:
            pipe.send(_packed(answerer, pipe.recv_bytes()))


def _packed(answerer: Answerer, body: bytes) -> Packed | Refused:
    sink = pa.BufferOutputStream()
    try:
        with pa.CompressedOutputStream(sink, "zstd") as stream:
            size = sum(map(stream.write, answerer.answer(parse(body))))
    except Refused as refusal:
        return refusal
    return Packed(sink.getvalue().to_pybytes(), size)
