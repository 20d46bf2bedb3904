import pytest

from tests.training.toy import sentences, succeeds, write_csv


@pytest.fixture(scope="session")
def train_csv(tmp_path_factory):
    return write_csv(tmp_path_factory.mktemp("words") / "train.csv", sentences(300))


@pytest.fixture(scope="session")
def gold_csv(train_csv):
    return write_csv(train_csv.with_name("gold.csv"), sentences(60, seed=1))


@pytest.fixture(scope="session")
def trained(train_csv, gold_csv):
    """The folder of a model of the default recipe."""
    folder = train_csv.with_name("toy model")
    succeeds("train", "--train", train_csv, "--validation", gold_csv, "--output", folder)
    return folder


@pytest.fixture
def file(tmp_path):
    def write(name, content):
        (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return tmp_path / name

    return write
