"""Time `dravlid serve` on loopback: one post at a time, at a fixed rate, and beside the largest requests.

python benchmarks/server.py POSTS.parquet [--rate 1000] [--seconds 60] [--model DIR]
"""

import argparse
import asyncio
import json
import multiprocessing
import socket
import subprocess
import sys
import time
import urllib.request
from concurrent.futures import ThreadPoolExecutor
from itertools import cycle, islice

import numpy as np
import psutil
import pyarrow.parquet as pq

CONNECTIONS = 64


def encode(post):
    body = json.dumps({"posts": [post]}, ensure_ascii=False).encode()
    return f"POST /tag HTTP/1.1\r\nHost: localhost\r\nContent-Length: {len(body)}\r\n\r\n".encode() + body


async def exchange(connection, request):
    """Bare streams, because an HTTP client library would take more of the machine than the server does."""
    reader, writer = connection
    writer.write(request)
    head = await reader.readuntil(b"\r\n\r\n")
    body = await reader.readexactly(int(head.lower().split(b"content-length:")[1].split()[0]))
    return head.split()[1] == b"200" and b'"tokens"' in body


async def drive(port, requests, rate):
    """With a rate, each request is timed from when it was due, so a backlog counts against the server."""
    idle = asyncio.Queue()
    for _ in range(CONNECTIONS if rate else 1):
        idle.put_nowait(await asyncio.open_connection("127.0.0.1", port))
    waits, answered = [], 0

    async def send(request, due):
        nonlocal answered
        connection = await idle.get()
        try:
            good = await exchange(connection, request)
            answered += good
        except OSError, EOFError:
            connection = await asyncio.open_connection("127.0.0.1", port)
        waits.append(time.perf_counter() - due)
        idle.put_nowait(connection)

    start = time.perf_counter()
    async with asyncio.TaskGroup() as tasks:
        for at, request in enumerate(requests):
            if rate:
                await asyncio.sleep(start + at / rate - time.perf_counter())
                tasks.create_task(send(request, start + at / rate))
            else:
                await send(request, time.perf_counter())
    median, p99, worst = 1000 * np.percentile(waits, [50, 99, 100])
    speed, errors = len(requests) / (time.perf_counter() - start), len(requests) - answered
    return f"{len(requests):,} | {speed:,.0f} | {median:.2f} | {p99:.2f} | {worst:.1f} | {errors}"


def send_large(port, body):
    opener = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    with opener.open(f"http://127.0.0.1:{port}/tag", body) as response:
        while response.read(1 << 20):
            pass


def send_all(port, bodies):
    time.sleep(0.3)  # so that they arrive while small requests are being timed
    with ThreadPoolExecutor(len(bodies)) as pool:
        list(pool.map(send_large, [port] * len(bodies), bodies))


def beside_large(port, texts):
    """Requests of 5 KB, 30 a second, while twenty of 2 MB are answered. Half of those are two long posts."""
    text = " ".join(islice(cycle(texts), 60_000)).encode()[:1_800_000]
    bodies = []
    for size in (200, 900_000):
        posts = [text[at : at + size].decode(errors="ignore") for at in range(0, len(text), size)]
        bodies += [json.dumps({"posts": posts}, ensure_ascii=False).encode()] * 10
    small = [encode(text[at : at + 5000].decode(errors="ignore")) for at in range(0, 1_500_000, 5000)]
    large = multiprocessing.Process(target=send_all, args=(port, bodies))
    large.start()
    row = asyncio.run(drive(port, small, 30))
    large.join()
    return row if large.exitcode == 0 else "a large request failed"


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("posts", help="a Parquet file with a text column")
    parser.add_argument("--model", default="bundled")
    parser.add_argument("--rate", type=int, default=1000)
    parser.add_argument("--seconds", type=int, default=60)
    parser.add_argument("--alone", type=int, default=5000, help="how many to send one at a time")
    args = parser.parse_args()
    texts = pq.read_table(args.posts, columns=["text"])["text"].drop_null().to_pylist()
    requests = map(encode, cycle(np.random.default_rng(0).permutation(np.array(texts, object))))
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    command = [sys.executable, "-m", "dravlid", "serve", "--model", args.model, "--port", str(port)]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as server:
        try:
            if not any("running on" in line for line in server.stderr):
                sys.exit("the server did not start")
            print(
                "| Load | Requests | A second | Median ms | p99 ms | Worst ms | Errors |\n" + "|---" * 7 + "|"
            )
            alone = list(islice(requests, args.alone))
            print(f"| One at a time | {asyncio.run(drive(port, alone, None))} |")
            steady = list(islice(requests, args.rate * args.seconds))
            print(f"| {args.rate:,} a second | {asyncio.run(drive(port, steady, args.rate))} |")
            print(f"| 5 KB, beside twenty of 2 MB | {beside_large(port, texts)} |")
            family = [parent := psutil.Process(server.pid), *parent.children()]
            print("Memory at the end, MB:", " + ".join(f"{p.memory_info().rss / 1e6:.0f}" for p in family))
        finally:
            server.terminate()


if __name__ == "__main__":
    main()
