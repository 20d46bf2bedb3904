import pytest

import dravlid


@pytest.fixture(scope="session")
def tagger():
    return dravlid.load()
