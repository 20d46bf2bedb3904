"""spark-submit.sh as a whole process: on a standalone cluster, under cron, and with no Java."""

import json
import os
import shutil
import subprocess
import sys
import time
from pathlib import Path

import pyarrow.parquet as pq
import pytest

import dravlid
from benchmarks.spark_runs import ROOT, SHORT_RUN, standalone_cluster, tag_corpus
from dravlid import cli, submitted
from dravlid.models.saved import BUNDLED


@pytest.mark.spark
def test_executors_get_the_packed_environment_and_the_model(tmp_path):
    cluster, model, output = tmp_path / "cluster", tmp_path / "model", tmp_path / "tagged out"
    shutil.copytree(BUNDLED, model)
    posts = [{"text": f"semma padam bro {at}", "padding": "x" * 2000} for at in range(1000)]
    for name in "abcd":  # large enough for a task on each executor
        (tmp_path / f"{name}.jsonl").write_text("\n".join(map(json.dumps, posts)))
    environment = os.environ | SHORT_RUN | {"DRAVLID_PACK_DIR": str(tmp_path / "pack")}
    with standalone_cluster(cluster) as url:
        bare = subprocess.run([cluster / "python/bin/python", "-c", "import dravlid"], cwd=cluster, env={})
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
    assert len(table) == 4 * len(posts)
    assert (
        table["lid_tokens"].to_pylist() == dravlid.load().tag_posts(table["text"])["lid_tokens"].to_pylist()
    )
    assert json.loads((output / "_run.json").read_bytes())["rows"]["out"] == len(table)
    logs = [file.read_text() for file in cluster.glob("worker-?/*/*/stderr")]
    assert len(logs) == 2 and all("Finished task" in log for log in logs)
    for folder in (cluster, tmp_path / "pack"):  # two gigabytes, which pytest would keep
        shutil.rmtree(folder)


@pytest.mark.spark
def test_it_runs_under_cron_from_any_folder(tmp_path):
    """The C locale, no activated environment, and names with spaces and Tamil letters."""
    (tmp_path / "my checkout").symlink_to(ROOT)
    shutil.copy(ROOT / "samples/comments.jsonl", tmp_path / "புதிய படம்.jsonl")
    java = {name: os.environ[name] for name in ("JAVA_HOME",) if name in os.environ}
    bare = {
        "PATH": f"/usr/bin:/bin:{Path(shutil.which('java') or '').parent}",
        "DRAVLID_VENV": sys.prefix,
        "LC_ALL": "C",
    }
    command = [
        "my checkout/spark-submit.sh",
        "jobs/tag_corpus.py",
        "--input",
        "புதிய*.jsonl",
        "--output",
        "முடிவு",
    ]
    done = subprocess.run(command, cwd=tmp_path, env=bare | java | SHORT_RUN, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout
    assert len(pq.read_table(tmp_path / "முடிவு")) == 14
    assert len(done.stdout.splitlines()) == 4 and len(done.stderr.splitlines()) <= 3  # Java's own notes


def script(folder, *command, **variables):
    variables = (
        os.environ | {"DRAVLID_VENV": sys.prefix} | {name: str(value) for name, value in variables.items()}
    )
    return subprocess.run(command, cwd=folder, env=variables, capture_output=True, text=True)


def test_with_no_java_the_sample_is_tagged_and_other_jobs_get_the_install_command(tmp_path):
    for name in ("spark-submit.sh", "scripts", "jobs", "samples"):
        (tmp_path / name).symlink_to(ROOT / name)
    done = script(tmp_path, "./spark-submit.sh", JAVA_HOME=tmp_path)
    assert done.returncode == 0 and len(pq.read_table(tmp_path / "out")) == 14
    assert done.stdout.startswith("Running without Spark")

    for words in (["jobs/profile_corpus.py"], ["--master", "local", "jobs/tag_corpus.py"]):
        done = script(tmp_path, "./spark-submit.sh", *words, JAVA_HOME=tmp_path)
        [line] = done.stderr.splitlines()
        assert done.returncode == 2 and "Java 17" in line and " install " in line


@pytest.mark.parametrize("too_old", [True, False])
def test_an_environment_is_replaced_only_if_its_python_is_too_old(tmp_path, too_old):
    (tmp_path / "old/bin").mkdir(parents=True)
    (tmp_path / "old/package").touch()
    python = shutil.which("false") if too_old else Path(sys.executable).resolve()
    (tmp_path / "old/bin/python").symlink_to(python)
    create = 'source "$ROOT/scripts/environment.sh"; create_environment old && is_recent old/bin/python'
    done = script(tmp_path, "bash", "-c", create, ROOT=ROOT, PATH=f"{sys.prefix}/bin:{os.environ['PATH']}")
    assert done.returncode == 0, done.stderr
    assert (tmp_path / "old/package").exists() != too_old


def test_an_old_python_gets_one_line(tmp_path, monkeypatch, capsys):
    (tmp_path / "bin").mkdir()
    (tmp_path / "bin/python").symlink_to(shutil.which("false"))
    done = script(tmp_path, ROOT / "spark-submit.sh", DRAVLID_VENV=tmp_path)
    assert done.returncode == 2 and "needs Python 3.14" in done.stderr
    monkeypatch.setattr(sys, "version_info", (3, 13))
    assert submitted.main("tag-corpus") == 2 and "needs Python 3.14" in capsys.readouterr().err


def test_with_no_java_the_skipped_tests_are_named(tmp_path):
    test = "tests/spark/test_spark_submit.py::test_it_runs_under_cron_from_any_folder"
    done = script(tmp_path, ROOT / "test.sh", test, "-p", "no:cacheprovider", JAVA_HOME=tmp_path)
    assert done.returncode == 0 and f"SKIPPED {test}" in done.stdout


@pytest.mark.parametrize(("logged", "code"), [("exit code: 0", 0), ("exit code: 3", 3), ("", 1)])
def test_kubernetes_gives_the_driver_s_exit_code(tmp_path, logged, code):
    """Stand-ins for Java and spark-submit. The log is as Spark's LoggingPodStatusWatcher writes it."""
    log = ["container name: spark-kubernetes-driver", logged, "container name: sidecar", "exit code: 9"]
    (tmp_path / "bin").mkdir()
    for name, lines in {"java": ['openjdk version "17"'], "spark-submit": log}.items():
        (tmp_path / "bin" / name).write_text("#!/bin/sh\n" + "".join(f"echo '\t {x}' >&2\n" for x in lines))
        (tmp_path / "bin" / name).chmod(0o755)
    options = ["--master", "k8s://cluster", "--deploy-mode", "cluster", "local:///jobs/tag_corpus.py"]
    done = script(tmp_path, ROOT / "spark-submit.sh", *options, JAVA_HOME=tmp_path, SPARK_HOME=tmp_path)
    assert done.returncode == code and "sidecar" in done.stdout


@pytest.mark.parametrize(
    ("mode", "attempts", "ended", "code"),
    [("cluster", None, 3, 0), ("cluster", "1", 3, 3), ("client", None, 3, 3), ("cluster", None, 4, 4)],
)
def test_yarn_is_not_told_to_run_a_published_job_again(monkeypatch, mode, attempts, ended, code):
    conf = {"spark.master": "yarn", "spark.submit.deployMode": mode, "spark.yarn.maxAppAttempts": attempts}
    monkeypatch.setattr("dravlid.spark.session.SparkConf", lambda: conf)
    monkeypatch.setattr(cli, "main", lambda words: ended)
    assert submitted.main("tag-corpus") == code
