import json
import pickle
from itertools import count
from pathlib import Path

import numpy as np
import pytest

import dravlid
from dravlid import DravlidError
from dravlid.models.saved import ARRAYS, BUNDLED, FORMAT_VERSION, MANIFEST, Model, read_model, write_model
from tests.training.toy import refused

MODEL = Model({"name": "toy", "labels": ["தமிழ்", "en"]}, {"weights": np.arange(600, dtype=np.float32)})


@pytest.fixture
def folder(tmp_path):
    write_model(MODEL, tmp_path / "model")
    return tmp_path / "model"


def edit_manifest(folder, **changes):
    (folder / MANIFEST).write_text(json.dumps(json.loads((folder / MANIFEST).read_bytes()) | changes))


def test_a_model_is_read_as_it_was_written(folder):
    model = read_model(folder)
    assert (model.manifest, model.id) == (MODEL.manifest, MODEL.id)
    assert model.arrays["weights"].tolist() == list(range(600))
    assert [path.name for path in folder.parent.iterdir()] == ["model"]


@pytest.mark.parametrize("name", [MANIFEST, ARRAYS])
@pytest.mark.parametrize(
    "damage",
    [
        lambda data: b"",
        lambda data: b"[]",
        lambda data: data[: len(data) // 2],
        lambda data: data[: len(data) // 2] + b"\xff" + data[len(data) // 2 + 1 :],
    ],
    ids=["empty", "other JSON", "cut short", "one byte"],
)
def test_a_damaged_model_is_refused(folder, name, damage):
    (folder / name).write_bytes(damage((folder / name).read_bytes()))
    assert "is damaged" in refused("tag", "--model", folder, "semma")


def test_an_edited_or_incomplete_model_is_refused(folder):
    edit_manifest(folder, labels=["en", "தமிழ்"])
    assert "checksum" in refused("tag", "--model", folder, "semma")
    (folder / ARRAYS).unlink()
    assert "is damaged" in refused("tag", "--model", folder, "semma")
    assert "not a model folder" in refused("tag", "--model", folder / "absent", "semma")


def test_a_model_that_cannot_be_reached_is_not_called_missing(tmp_path):
    (tmp_path / MANIFEST).symlink_to(MANIFEST)  # root could pass a folder's permissions, but not a loop
    assert "symbolic links" in refused("tag", "--model", tmp_path, "semma")


def test_a_newer_model_asks_for_an_upgrade(folder):
    edit_manifest(folder, format_version=FORMAT_VERSION + 1)
    assert "Upgrade dravlid" in refused("tag", "--model", folder, "semma")


@pytest.mark.parametrize("in_archive", [True, False])
def test_loading_runs_no_pickle(folder, in_archive):
    class Marker:
        def __reduce__(self):
            return Path.touch, (folder / "ran",)

    if in_archive:
        np.savez(folder / ARRAYS, weights=np.array([Marker()], object))
    else:
        (folder / ARRAYS).write_bytes(pickle.dumps(Marker()))
    with pytest.raises(DravlidError, match="damaged"):
        read_model(folder)
    assert not (folder / "ran").exists()


def test_a_failed_write_leaves_the_earlier_model(folder):
    with pytest.raises(ValueError, match=r"pickle|[Oo]bject"):
        write_model(_with_objects(), folder, overwrite=True)
    assert read_model(folder).id == MODEL.id
    assert [path.name for path in folder.parent.iterdir()] == ["model"]


@pytest.mark.parametrize("failing", [{1}, {2}, {2, 3}], ids=["first", "second", "second and the undoing"])
def test_an_interrupt_between_the_renames_leaves_the_earlier_model(folder, monkeypatch, failing):
    newer, calls, rename = Model(MODEL.manifest | {"name": "newer"}, MODEL.arrays), count(1), Path.rename

    def interrupted(path, target):
        if next(calls) in failing:
            raise KeyboardInterrupt
        return rename(path, target)

    monkeypatch.setattr(Path, "rename", interrupted)
    with pytest.raises(KeyboardInterrupt):
        write_model(newer, folder, overwrite=True)
    assert read_model(folder).id == MODEL.id
    with pytest.raises(DravlidError, match="already holds a model"):
        write_model(newer, folder)
    write_model(newer, folder, overwrite=True)
    assert read_model(folder).id == newer.id
    assert [path.name for path in folder.parent.iterdir()] == ["model"]


@pytest.mark.parametrize("name", ["linear", "adapted", "neural"])
def test_a_model_that_version_0_1_wrote_gives_the_same_labels(name):
    if name == "neural":
        pytest.importorskip("onnxruntime")
    saved = Path(__file__).with_name("models-0.1.0")
    expected = json.loads((saved / "labels.json").read_bytes())[name]
    tagger = dravlid.load(saved / name)
    assert tagger.model_id == expected["id"]
    tagged = tagger.tag_word_column(expected["words"], expected["posts"])
    assert tagged["lid_label"].to_pylist() == expected["labels"]
    np.testing.assert_allclose(tagged["lid_confidence"], expected["confidence"], atol=2e-3)


def _with_objects():
    model = Model(MODEL.manifest, {"weights": np.array([{}], object)})
    vars(model)["checksum"] = "0"  # so that the write fails half-way, and not before it starts
    return model


def test_the_shipped_model_and_background_leave_room_in_a_wheel_of_60_mb():
    files = [*BUNDLED.iterdir(), *BUNDLED.with_name("background").iterdir()]
    assert sum(path.stat().st_size for path in files) <= 56_000_000  # the wheel holds them at about 60%
