import json

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from dravlid.cli import main


class Output:
    """An output folder, and the job that writes it."""

    def __init__(self, path, capsys):
        self.path, self.capsys, self.said = path, capsys, ""

    def tag(self, source, *flags):
        code = main(["tag-corpus", "--input", str(source), "--output", str(self.path), *map(str, flags)])
        self.said = "".join(self.capsys.readouterr())
        return code

    @property
    def table(self):
        return pq.read_table(self.path)

    def values(self, column):
        return sorted(self.table[column].to_pylist(), key=str)

    @property
    def run(self):
        return json.loads((self.path / "_run.json").read_text(encoding="utf-8"))

    @property
    def rejects(self):
        files = sorted((self.path / "_rejects").iterdir())
        return [json.loads(line) for file in files for line in file.read_bytes().splitlines()]

    @property
    def contents(self):
        return {path: path.read_bytes() for path in self.path.rglob("*") if path.is_file()}


@pytest.fixture
def tagged(spark, tmp_path, capsys):
    return Output(tmp_path / "tagged out", capsys)


@pytest.fixture
def scrape(tmp_path):
    """Writes a file into an input folder: JSON Lines from a list, Parquet from a table, or as given."""
    folder = tmp_path / "scrape"
    folder.mkdir()

    def write(name, content):
        path = folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        if isinstance(content, pa.Table):
            pq.write_table(content, path)
            return path
        if isinstance(content, list):
            content = "".join(json.dumps(record) + "\n" for record in content)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    write.folder = folder
    return write
