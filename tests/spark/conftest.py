import pytest


@pytest.fixture(scope="session")
def spark():
    """One session for all tests. A job that runs through `dravlid.cli.main` finds it and leaves it running."""
    from dravlid.spark.session import start_session

    session = start_session("tests", {"spark.sql.shuffle.partitions": "4"})
    yield session
    session.stop()
