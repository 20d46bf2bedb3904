"""spark-submit.sh as a whole process: on a standalone cluster, and under cron."""

import json
import os
import shutil
import subprocess
import sys
import time
from pathlib import Path

import pyarrow.parquet as pq

import dravlid
from benchmarks.spark_runs import ROOT, SHORT_RUN, standalone_cluster, tag_corpus
from dravlid.models.saved import BUNDLED


def test_executors_get_the_packed_environment_and_the_model(tmp_path):
    cluster, model, output = tmp_path / "cluster", tmp_path / "model", tmp_path / "tagged out"
    shutil.copytree(BUNDLED, model)
    for name in "abcd":
        shutil.copy(ROOT / "samples/comments.jsonl", tmp_path / f"{name}.jsonl")
    environment = os.environ | SHORT_RUN | {"DRAVLID_PACK_DIR": str(tmp_path / "pack")}
    with standalone_cluster(cluster) as url:
        bare = subprocess.run([cluster / "python/bin/python", "-c", "import dravlid"], cwd=cluster)
        assert bare.returncode == 1
        options = ["--pack", "--master", url]
        for setting in (
            "spark.cores.max=2",
            "spark.scheduler.minRegisteredResourcesRatio=1",  # so that both get work
            "spark.scheduler.maxRegisteredResourcesWaitingTime=300s",
            "spark.log.level=INFO",
            "spark.ui.enabled=false",
        ):
            options += ["--conf", setting]
        command = tag_corpus(tmp_path / "*.jsonl", output, "--model", model, options=options)
        with (tmp_path / "log").open("w") as log:
            job = subprocess.Popen(command, env=environment, stdout=log, stderr=log)
        try:
            while job.poll() is None and not (tmp_path / ".tagged out.dravlid").exists():
                time.sleep(0.1)
            shutil.rmtree(model)  # the driver has loaded it, and no task has run yet
            assert job.wait(600) == 0, (tmp_path / "log").read_text()[-3000:]
        finally:
            job.kill()

    table = pq.read_table(output)
    assert len(table) == 4 * len((ROOT / "samples/comments.jsonl").read_bytes().splitlines())
    assert (
        table["lid_tokens"].to_pylist() == dravlid.load().tag_posts(table["text"])["lid_tokens"].to_pylist()
    )
    assert json.loads((output / "_run.json").read_bytes())["rows"]["out"] == len(table)
    logs = [file.read_text() for file in cluster.glob("worker-?/*/*/stderr")]
    assert len(logs) == 2 and all("Finished task" in log for log in logs)
    for folder in (cluster, tmp_path / "pack"):  # two gigabytes, which pytest would keep
        shutil.rmtree(folder)


def test_it_runs_under_cron_from_any_folder(tmp_path):
    """No locale, no activated environment, and names with spaces and Tamil letters."""
    (tmp_path / "my checkout").symlink_to(ROOT)
    shutil.copy(ROOT / "samples/comments.jsonl", tmp_path / "புதிய படம்.jsonl")
    java = {name: os.environ[name] for name in ("JAVA_HOME",) if name in os.environ}
    bare = {"PATH": f"/usr/bin:/bin:{Path(shutil.which('java') or '').parent}", "DRAVLID_VENV": sys.prefix}
    command = [
        "my checkout/spark-submit.sh",
        "jobs/tag_corpus.py",
        "--input",
        "*.jsonl",
        "--output",
        "முடிவு",
    ]
    done = subprocess.run(command, cwd=tmp_path, env=bare | java | SHORT_RUN, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout
    assert len(pq.read_table(tmp_path / "முடிவு")) == 14
    assert len(done.stdout.splitlines()) == 2 and len(done.stderr.splitlines()) <= 3  # Java's own notes


def test_missing_java_gets_one_line_with_the_install_command(tmp_path):
    done = subprocess.run(
        [ROOT / "spark-submit.sh"],
        env=os.environ | {"JAVA_HOME": str(tmp_path)},
        capture_output=True,
        text=True,
    )
    [line] = done.stderr.splitlines()
    assert done.returncode == 2 and "Java 17" in line and " install " in line
