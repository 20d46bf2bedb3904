import subprocess
import sys

import pytest
from pyspark import TaskContext

import dravlid
from dravlid.errors import DravlidError, Exit
from dravlid.io import store
from dravlid.spark.engine import spark_engine

pytestmark = pytest.mark.any_spark


def run(work, tasks, shared=None):
    with spark_engine("tests", None) as engine:
        return engine.map(work, shared, tasks)


def test_each_task_is_one_of_spark_s_and_results_keep_their_order(spark):
    found = run(lambda add, task: (task + add, TaskContext.get().partitionId()), [5, 3, 9], 100)
    assert found == [(105, 0), (103, 1), (109, 2)]
    assert run(lambda shared, task: task, []) == []
    assert spark.range(3).count() == 3  # the session was not ours to stop


def test_a_model_is_broadcast_once_and_a_worker_keeps_its_word_cache(spark, monkeypatch):
    def work(shared, text):
        import os

        tagger = shared["tagger"]
        return tagger.tag(text), os.getpid(), id(tagger._scorer)

    bundled, sent, broadcast = dravlid.load().model, [], spark.sparkContext.broadcast
    monkeypatch.setattr(spark.sparkContext, "broadcast", lambda value: sent.append(value) or broadcast(value))
    model = type(bundled)(bundled.manifest | {"name": "on no disk"}, bundled.arrays)
    found = []
    for languages in ("ta", "kn"):
        tagger = dravlid.Tagger(model, languages=languages)
        found += run(work, ["semma padam"] * 8, {"tagger": tagger})
        assert found[-1][0] == tagger.tag("semma padam")
    assert [value for value in sent if not isinstance(value, bytes) or len(value) > 10_000] == [model]
    assert len({each[1:] for each in found}) == len({each[1] for each in found})


def test_a_task_s_error_reaches_the_user_as_it_is_and_stops_the_rest(spark, tmp_path):
    def work(folder, task):
        if task == 0:
            raise DravlidError("no good", Exit.REFUSED)
        (folder / str(task)).touch()

    with pytest.raises(DravlidError, match=r"^no good$") as caught:
        run(work, range(500), tmp_path)
    assert caught.value.exit_code == Exit.REFUSED and len(list(tmp_path.iterdir())) < 400


@pytest.mark.parametrize(
    ("work", "cause"),
    [
        (lambda shared, task: int("x"), "ValueError: invalid literal"),
        (lambda shared, task: __import__("os")._exit(9), "Python worker exited unexpectedly"),
    ],
)
def test_any_other_failure_is_one_line(spark, work, cause):
    with pytest.raises(DravlidError, match=f"^Spark failed: {cause}[^\n]*$") as caught:
        run(work, [1])
    assert caught.value.exit_code == Exit.FAILED


def test_only_the_user_s_store_settings_reach_the_driver_and_the_tasks(spark):
    hadoop, key = spark.sparkContext._jsc.hadoopConfiguration(), "fs.s3a.bucket.b.access.key"
    hadoop.set(key, "mine")
    try:
        with spark_engine("tests", None) as engine:
            [in_task] = engine.map(lambda shared, task: __import__("dravlid").io.store._hadoop, None, [1])
            assert in_task == store._hadoop
            # Spark 4.0 itself tunes vectored reads.
            assert {name for name in in_task if "vectored" not in name} == {"fs.defaultFS", key}
    finally:
        hadoop.unset(key)
    assert not store._hadoop


def test_an_older_spark_gets_one_line(tmp_path):
    (tmp_path / "pyspark").mkdir()
    (tmp_path / "pyspark/__init__.py").touch()
    (tmp_path / "pyspark/version.py").write_text("__version__ = '3.5.8'")
    start = (
        f"import sys; sys.path.insert(0, {str(tmp_path)!r}); from dravlid.cli import main; sys.exit(main())"
    )
    done = subprocess.run([sys.executable, "-c", start, "train-model"], capture_output=True, text=True)
    assert done.stderr == "dravlid train-model: error: dravlid needs Spark 4 or later, and this is 3.5.8\n"
    assert done.returncode == Exit.BAD_INPUT
