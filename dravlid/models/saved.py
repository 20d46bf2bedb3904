"""A model on disk: `manifest.json` and `arrays.npz`. Loading one runs no code from it."""

import hashlib
import json
import os
import shutil
import tempfile
import zipfile
from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import Path
from typing import Any

import numpy as np

from dravlid.errors import DravlidError
from dravlid.kernels.compiled import Array

FORMAT_VERSION = 2
BUNDLED = Path(__file__).parent / "bundled"
MANIFEST, ARRAYS = "manifest.json", "arrays.npz"


@dataclass(frozen=True)
class Model:
    """Plain data, so Spark can broadcast it.

    Every manifest has `family`, `name`, `labels` and `languages` (the labels that are languages).
    """

    manifest: dict[str, Any]
    arrays: dict[str, Array]

    @cached_property
    def checksum(self) -> str:
        digest = hashlib.sha256(json.dumps(self.manifest, sort_keys=True).encode())
        for name, array in sorted(self.arrays.items()):
            digest.update(f"{name}{array.dtype.str}{array.shape}".encode())
            digest.update(np.ascontiguousarray(array).reshape(-1).view(np.uint8).data)
        return digest.hexdigest()

    @property
    def id(self) -> str:
        return f"{self.manifest['name']}-{self.checksum[:12]}"


@cache
def bundled_checksum() -> str:
    return str(json.loads((BUNDLED / MANIFEST).read_bytes())["checksum"])


def _set_aside(folder: Path) -> Path:
    """Where a model waits while it is being replaced."""
    folder = folder.resolve()
    return folder.parent / f".{folder.name}.replaced"


def _current(folder: Path) -> Path:
    """The earlier model still counts if the process that was replacing it was killed."""
    return _set_aside(folder) if not folder.exists() and _set_aside(folder).exists() else folder


def read_model(source: str | os.PathLike[str] = "bundled") -> Model:
    """Open a model folder, or the bundled model."""
    folder = BUNDLED if source == "bundled" else _current(Path(source))
    try:
        (folder / MANIFEST).stat()  # `is_file` would hide a lack of permission
    except FileNotFoundError, NotADirectoryError:
        raise DravlidError(f"{folder} is not a model folder: it has no {MANIFEST}") from None
    try:
        manifest = json.loads((folder / MANIFEST).read_bytes())
        version = manifest.pop("format_version")
        if version > FORMAT_VERSION:
            raise DravlidError(
                f"the model in {folder} has format {version}, newer than this dravlid reads "
                f"({FORMAT_VERSION}). Upgrade dravlid"
            )
        expected = manifest.pop("checksum")
        with np.load(folder / ARRAYS, allow_pickle=False) as stored:
            model = Model(manifest, dict(stored))
    except (OSError, EOFError, ValueError, KeyError, TypeError, AttributeError, zipfile.BadZipFile) as error:
        raise DravlidError(f"the model in {folder} is damaged: {error!r}") from error
    if model.checksum != expected:
        raise DravlidError(f"the model in {folder} is damaged: its contents do not match its checksum")
    return model


def check_destination(folder: Path, *, overwrite: bool) -> None:
    """Refuse a folder that holds anything but a model, and a model unless it may be replaced."""
    current = _current(folder)
    names = {path.name for path in current.iterdir()} if current.exists() else set()
    if names and names != {MANIFEST, ARRAYS}:
        raise DravlidError(f"{folder} holds files that are not a model's. Choose an empty or new folder")
    if names and not overwrite:
        raise DravlidError(f"{folder} already holds a model. Add --overwrite to replace it")


def write_model(model: Model, folder: Path, *, overwrite: bool = False) -> None:
    """Write the whole model beside `folder`, then move it into place."""
    check_destination(folder, overwrite=overwrite)
    folder = folder.resolve()
    folder.parent.mkdir(parents=True, exist_ok=True)
    manifest = {"format_version": FORMAT_VERSION, "checksum": model.checksum, **model.manifest}
    with tempfile.TemporaryDirectory(dir=folder.parent, prefix=f".{folder.name}-") as scratch:
        staged = Path(scratch, "new")
        staged.mkdir()
        # Uncompressed: weights barely shrink, and inflating them would slow every start.
        np.savez(staged / ARRAYS, allow_pickle=False, **model.arrays)
        (staged / MANIFEST).write_text(json.dumps(manifest, indent=1, ensure_ascii=False) + "\n", "utf-8")
        for path in staged.iterdir():
            with path.open("r+b") as file:
                os.fsync(file.fileno())  # or a power cut could leave empty files in place of the old model
        _replace(folder, staged)


def _replace(folder: Path, staged: Path) -> None:
    """The earlier model is deleted only once the new one is in place."""
    aside = _set_aside(folder)
    try:
        if folder.exists():
            shutil.rmtree(aside, ignore_errors=True)
            folder.rename(aside)
        staged.rename(folder)
    except BaseException:
        if aside.exists() and not folder.exists():
            aside.rename(folder)
        raise
    shutil.rmtree(aside, ignore_errors=True)
