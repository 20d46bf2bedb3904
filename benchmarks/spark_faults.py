"""Kill the tagging job's processes, and check that no row is lost or doubled.

    python benchmarks/spark_faults.py

Each trial starts from one published night, adds a second, and kills a real spark-submit run with SIGKILL.
The output must then be all of the first night or all of both; and after a rerun, all of both.
"""

import argparse
import io
import json
import os
import re
import shutil
import signal
import subprocess
import sys
import tempfile
import time
from contextlib import redirect_stdout, suppress
from pathlib import Path

import duckdb
import psutil
import pyarrow as pa
import pyarrow.parquet as pq
from spark_runs import ROOT, SHORT_RUN, descendants, python_workers, tag_corpus

from dravlid.cli import main as dravlid
from dravlid.spark.session import start_session

ROWS = 40_000  # a night
MODES = {"replace": [], "incremental": ["--incremental"]}
WRITING = "*/new/_temporary/*/_temporary/*/*.parquet"
# The file, under the job's work folder, whose appearance sets off the kill.
MOMENTS = {
    "locked": "lock",
    "checking records": "*/records/*/_temporary/*/_temporary/*/*",
    "records checked": "*/records/*/*.parquet",
    "about to tag": "*/new/_temporary",
    "writing rows": WRITING,
    "one task done": "*/new/_temporary/*/task_*",
    "rows written": "*/new/*.parquet",
    "writing rejects": "*/new/_rejects",
    "about to publish": "*/new/_run.json",
    "published": None,
}
VICTIMS = {
    "driver and JVM": lambda job: [psutil.Process(job.pid), *descendants(job.pid, "")],
    "Python driver": lambda job: descendants(job.pid, "tag_corpus.py")[:1],
    "driver's JVM": lambda job: [psutil.Process(job.pid)],
}
ON_EXECUTORS = {
    "executor": lambda job: descendants(job.pid, "CoarseGrainedExecutorBackend"),
    "Python worker": lambda job: python_workers(job.pid),
}


def write_night(folder, night):
    """Half as Parquet and half as JSON Lines, with one malformed record."""
    texts = [json.loads(line)["text"] for line in (ROOT / "samples/comments.jsonl").open(encoding="utf-8")]
    rows = [{"id": id, "text": texts[id % len(texts)]} for id in range(night * ROWS, (night + 1) * ROWS)]
    pq.write_table(pa.Table.from_pylist(rows[::2]), folder / f"{night}.parquet")
    (folder / f"{night}.jsonl").write_text("".join(json.dumps(row) + "\n" for row in rows[1::2]) + '{"cut\n')


def nights_in(output):
    """How many nights the output holds. Each must be whole, with every row and reject once."""
    ids = sorted(pq.read_table(output, columns=["id"])["id"].to_pylist())
    nights = len(ids) // ROWS
    rejects = sum(len(file.read_bytes().splitlines()) for file in (output / "_rejects").iterdir())
    [(by_glob,)] = duckdb.sql(f"SELECT count(*) FROM '{output}/**/*.parquet'").fetchall()
    if not nights or ids != list(range(nights * ROWS)) or rejects != nights or by_glob != len(ids):
        sys.exit(f"FAILED: {len(ids):,} rows, {len(set(ids)):,} distinct, {rejects} rejects")
    return nights


def tag_here(folder, flags):
    """Runs that are not killed share this process's session, which saves starting Spark for each."""
    with redirect_stdout(io.StringIO()):
        if dravlid(["tag-corpus", "--input", str(folder / "in"), "--output", str(folder / "out"), *flags]):
            sys.exit("FAILED: a run that was not killed did not succeed")


def kill_at(folder, pattern, victims, flags, options):
    """Returns the job's exit code, once nothing that it started is alive."""
    output, work = folder / "out", folder / ".out.dravlid"
    before = output.stat().st_ino
    command = tag_corpus(folder / "in", output, *flags, options=options)
    job = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    chosen = []
    while not chosen:
        if job.poll() is not None:
            sys.exit(f"FAILED: the job ended, with code {job.returncode}, before it could be killed")
        time.sleep(0.002)
        with suppress(OSError):  # folders come and go under the glob
            if (pattern and any(work.glob(pattern))) or output.stat().st_ino != before:
                chosen = victims(job)
    started = descendants(job.pid, "")
    for process in chosen:
        with suppress(psutil.NoSuchProcess):
            process.send_signal(signal.SIGKILL)
    code = job.wait()
    deadline = time.monotonic() + 60
    for process in started:  # a driver whose JVM died may still be publishing
        with suppress(psutil.NoSuchProcess):
            while process.status() != psutil.STATUS_ZOMBIE and time.monotonic() < deadline:
                time.sleep(0.1)
            process.kill()
    return code


def trials():
    """(moment, pattern, victim, how to find it, spark-submit options)"""
    for number, (moment, pattern) in enumerate(MOMENTS.items()):
        yield moment, pattern, *list(VICTIMS.items())[number % len(VICTIMS)], []
    yield "writing rows", WRITING, "Python worker, local mode", ON_EXECUTORS["Python worker"], []
    cluster = ["--master", "local-cluster[2,1,1024]"]
    for victim, find in ON_EXECUTORS.items():
        yield "writing rows", WRITING, victim, lambda job, find=find: find(job)[-1:], cluster


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--only", default="", help="run only the trials whose line matches this pattern")
    only = parser.parse_args().only
    os.environ.update(SHORT_RUN)
    start_session("faults")
    with tempfile.TemporaryDirectory() as scratch:
        folder, first = Path(scratch, "trial"), Path(scratch, "first night")
        (folder / "in").mkdir(parents=True)
        write_night(folder / "in", 0)
        tag_here(folder, [])
        (folder / "out").rename(first)
        write_night(folder / "in", 1)
        for mode, flags in MODES.items():
            for moment, pattern, victim, find, options in trials():
                if not re.search(only, name := f"{mode}, {moment}, {victim}"):
                    continue
                shutil.copytree(first, folder / "out")
                code = kill_at(folder, pattern, find, flags, options)
                left = nights_in(folder / "out")
                tag_here(folder, flags)
                if nights_in(folder / "out") != 2 or (code == 0 and left != 2) or any(folder.glob(".*")):
                    sys.exit(f"FAILED: {name}")
                print(f"ok  {name}: exit {code}, left {left} whole night(s); 2 after a rerun", flush=True)
                shutil.rmtree(folder / "out")


if __name__ == "__main__":
    main()
