"""Publishing, on a local disk and through a Hadoop file system that cannot swap folders."""

import itertools
import json
import os

import pytest

from dravlid.errors import DravlidError
from dravlid.settings import Strict
from dravlid.spark.local_store import LocalStore
from dravlid.spark.publish import publishing
from dravlid.spark.store import HadoopStore


class Killed(BaseException):
    pass


@pytest.fixture(params=["local", "hadoop"])
def uri(request, spark, tmp_path):
    """`tmp_path` as a URI."""
    if request.param == "local":
        return f"file://{tmp_path}"
    spark.conf.set(f"fs.viewfs.mounttable.{tmp_path.name.replace('_', '')}.link./data", tmp_path.as_uri())
    return f"viewfs://{tmp_path.name.replace('_', '')}/data"


def publish(spark, uri, names, *, keep=False, job="test", **options):
    with publishing(spark, f"{uri}/out", job=job, **options) as out:
        for name in names:
            out.write_text(name, name)
        out.commit(Strict(), {}, keep=lambda name: keep)


def files(folder):
    return {path.name for path in folder.rglob("*.txt") if not path.name.startswith(".")}


def test_output_is_replaced_or_added_to(spark, uri, tmp_path):
    publish(spark, uri, ["a.txt", "day=1/b.txt"])
    publish(spark, uri, ["c.txt"], keep=True)
    assert files(tmp_path) == {"a.txt", "b.txt", "c.txt"}
    publish(spark, uri, ["d.txt"])
    assert files(tmp_path) == {"d.txt"}
    assert [path.name for path in tmp_path.iterdir()] == ["out"] and not (tmp_path / "out" / "day=1").exists()


def test_a_failed_run_changes_nothing(spark, uri, tmp_path):
    publish(spark, uri, ["a.txt"])
    with pytest.raises(Killed), publishing(spark, f"{uri}/out", job="test") as out:
        out.write_text("b.txt", "")
        raise Killed
    assert files(tmp_path) == {"a.txt"}


@pytest.mark.parametrize("keep", [False, True])
def test_the_next_run_completes_a_publication_that_was_cut_off(spark, tmp_path, monkeypatch, keep):
    monkeypatch.setattr(LocalStore, "swap", lambda *_: False)
    move = LocalStore.move
    for moves in range(4):
        folder, calls = tmp_path / str(moves), itertools.count()
        publish(spark, folder, ["old.txt"])

        def dying(store, source, target, moves=moves, calls=calls):
            if next(calls) == moves:
                raise Killed
            move(store, source, target)

        with monkeypatch.context() as patch, pytest.raises(Killed):
            patch.setattr(LocalStore, "move", dying)
            publish(spark, folder, ["a.txt", "b.txt"], keep=keep)
        assert (folder / "out" / "old.txt").exists()
        publish(spark, folder, [], keep=True)
        assert files(folder) == {"a.txt", "b.txt"} | ({"old.txt"} if keep else set())


@pytest.mark.parametrize("ours", [False, True])
def test_a_folder_with_someone_else_s_file_is_always_refused(spark, uri, tmp_path, ours):
    if ours:
        publish(spark, uri, ["a.txt"])
    (tmp_path / "out").mkdir(exist_ok=True)
    (tmp_path / "out" / "notes.txt").write_text("mine")
    with pytest.raises(DravlidError, match=r"did not write, such as notes\.txt"):
        publish(spark, uri, ["b.txt"], overwrite=True)
    assert (tmp_path / "out" / "notes.txt").read_text() == "mine"


def test_a_second_run_at_the_same_time_is_turned_away(spark, uri, tmp_path):
    with publishing(spark, f"{uri}/out", job="test") as out:
        out.write_text("a.txt", "")
        with pytest.raises(DravlidError, match="another run") as refusal:
            publish(spark, uri, ["b.txt"])
        out.commit(Strict(), {})
    assert refusal.value.exit_code == 6 and files(tmp_path) == {"a.txt"}


def test_a_killed_run_s_lease_lapses(spark, tmp_path):
    (tmp_path / "lock").write_text("killed")
    os.utime(tmp_path / "lock", (0, 0))
    with HadoopStore(spark, f"file:{tmp_path}").lock(f"file:{tmp_path}/lock") as held:
        assert held()


def test_another_job_s_or_input_s_output_needs_overwrite(spark, tmp_path):
    publish(spark, tmp_path, ["a.txt"], inputs=[str(tmp_path / "one")])
    for options in ({"job": "other", "inputs": [str(tmp_path / "one")]}, {"inputs": [str(tmp_path / "two")]}):
        with pytest.raises(DravlidError, match="--overwrite"):
            publish(spark, tmp_path, ["b.txt"], **options)
    publish(spark, tmp_path, ["b.txt"], job="other", overwrite=True)
    assert files(tmp_path) == {"b.txt"}


def test_output_of_a_newer_version_is_left_alone(spark, tmp_path):
    (tmp_path / "out").mkdir()
    (tmp_path / "out" / "_state.json").write_text(json.dumps({"format_version": 99}))
    with pytest.raises(DravlidError, match="newer dravlid"):
        publish(spark, tmp_path, [], overwrite=True)


def test_the_job_reads_and_writes_any_uri(tagged, scrape, uri, tmp_path):
    local, tagged.path = tmp_path / "out", f"{uri}/out"
    for night in range(2):
        scrape(f"day={night}/_a b.jsonl", [{"text": "semma"}])
        assert tagged.tag(f"{uri}/scrape/day=*", "--incremental", "--no-report") == 0, tagged.said
    tagged.path = local
    assert tagged.values("day") == ["0", "1"]
