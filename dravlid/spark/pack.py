"""Pack what Python workers import into one archive, for `spark-submit --archives`.

A node needs only the same minor version of Python, on the same kind of machine.
"""

import hashlib
import sys
import tarfile
import tempfile
from contextlib import suppress
from importlib import metadata
from io import BytesIO
from pathlib import Path

from packaging.requirements import Requirement

import dravlid
from dravlid.settings import CONF

# Spark brings pyspark itself. What is not installed, such as an extra, is left out.
_WORKERS_NEED = (
    *("numba", "pandas", "pyarrow", "pydantic", "pyyaml"),
    *("msgspec", "python-calamine"),  # reading
    *("fasttext-community", "scikit-learn"),  # featurizing
    *("deltalake", "filelock", "jinja2", "rich"),  # the driver, in cluster mode
    "onnxruntime",
)
_LAUNCHER = """#!/bin/sh
here=$(cd "$(dirname "$0")" && pwd)
export PYTHONPATH="$here/packages${{PYTHONPATH:+:$PYTHONPATH}}"
exec "${{DRAVLID_NODE_PYTHON:-$(command -v python{0}.{1} || echo python3)}}" -s "$@"
"""


def _distributions() -> list[metadata.Distribution]:
    found: dict[str, metadata.Distribution] = {}
    wanted = list(_WORKERS_NEED)
    while wanted:
        for each in metadata.distributions(name=wanted.pop()):
            if each.name not in found:
                found[each.name] = each
                needs = map(Requirement, each.requires or [])
                wanted += [
                    need.name for need in needs if not need.marker or need.marker.evaluate({"extra": ""})
                ]
    return list(found.values())


def _files() -> dict[str, Path]:
    files = {str(name): Path(name.locate()) for each in _distributions() for name in each.files or []}
    files = {
        name: path for name, path in files.items() if not name.startswith("..") and "/tests/" not in name
    }
    for prefix, folder in (("dravlid", Path(dravlid.__file__).parent), ("dravlid/conf", CONF)):
        own = (
            path for path in folder.rglob("*") if path.parent.name != "__pycache__" or path.suffix == ".code"
        )
        files |= {f"{prefix}/{path.relative_to(folder)}": path for path in own}
    return {name: path for name, path in sorted(files.items()) if path.is_file()}


def pack(folder: Path) -> Path:
    """Return the archive, which is built again only when a file in it has changed."""
    dravlid.load().tag_posts(["warm up"])  # the machine code travels too, or every run would compile it
    files = _files()
    listing = []
    for name, path in files.items():
        with suppress(FileNotFoundError):  # another process may be replacing machine code
            listing.append((name, path.stat().st_size, path.stat().st_mtime_ns))
    archive = folder / f"environment-{hashlib.sha256(repr(listing).encode()).hexdigest()[:12]}.tgz"
    if archive.exists():
        return archive
    folder.mkdir(parents=True, exist_ok=True)
    for outdated in folder.glob("environment-????????????.tgz"):
        outdated.unlink()
    with tempfile.TemporaryDirectory(dir=folder) as scratch:
        # Spark drops the launcher's execute bit from a plain tar. Level 0, as gzip is slower than a network.
        with tarfile.open(Path(scratch, "new.tgz"), "w:gz", compresslevel=0, dereference=True) as tar:
            script = _LAUNCHER.format(*sys.version_info).encode()
            launcher = tarfile.TarInfo("python")
            launcher.size, launcher.mode = len(script), 0o755
            tar.addfile(launcher, BytesIO(script))
            for name, path in files.items():
                try:
                    tar.add(path, f"packages/{name}")
                except FileNotFoundError:
                    if path.suffix != ".code":
                        raise
        return Path(scratch, "new.tgz").replace(archive)


if __name__ == "__main__":
    print(pack(Path(sys.argv[1]).resolve()).as_uri())
