import json
import pickle
from pathlib import Path

import numpy as np
import pytest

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


def _with_objects():
    model = Model(MODEL.manifest, {"weights": np.array([{}], object)})
    vars(model)["checksum"] = "0"  # so that the write fails half-way, and not before it starts
    return model


def test_the_bundled_model_is_at_most_25_mb():
    assert 0 < sum(path.stat().st_size for path in BUNDLED.iterdir()) <= 25_000_000
