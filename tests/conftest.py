import shutil
from pathlib import Path

import pytest
from hypothesis import settings

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def corpora():
    """The public corpora, where a copy lies beside the checkout."""
    folder = Path(__file__).parents[2] / "shared" / "data"
    if not folder.is_dir():
        pytest.skip("the public corpora are not here")
    return folder


@pytest.fixture(scope="session")
def spark():
    """One session for all tests. A job run through `dravlid.cli.main` finds it and leaves it running."""
    from dravlid.spark.session import start_session

    with pytest.MonkeyPatch.context() as patch:
        # Tiny jobs never repay the optimising compiler.
        patch.setenv("JDK_JAVA_OPTIONS", "-XX:TieredStopAtLevel=1")
        session = start_session("tests", {"spark.sql.shuffle.partitions": "4"})
    yield session
    session.stop()


@pytest.fixture
def page():
    """A tab in the Chromium on the PATH."""
    playwright = pytest.importorskip("playwright.sync_api")
    chromium = shutil.which("chromium") or shutil.which("chromium-browser") or pytest.skip("no Chromium")
    with playwright.sync_playwright() as driver, driver.chromium.launch(executable_path=chromium) as browser:
        yield browser.new_page()


@pytest.fixture(scope="session")
def labelled_posts():
    """Make a table like `Tagger.tag_posts` from posts written as `word/label` or `word/label/confidence`."""
    import pyarrow as pa

    from dravlid.mixing import measure
    from dravlid.tagger import POST_SCHEMA

    def row(post):
        parts = [[*token.split("/"), "1"][:3] for token in (post or "").split()]
        labels = [label for _, label, _ in parts]
        letters = {char.isascii() for word, _, _ in parts for char in word if char.isalpha()}
        return {
            "lid_language": next((name for name in ("ta", "hi", "en") if name in labels), None),
            "lid_tokens": [{"text": w, "label": label, "confidence": float(p)} for w, label, p in parts],
            "lid_cmi": None if post is None else measure(labels).cmi,
            "lid_script": {0: None, 1: "roman" if True in letters else "native", 2: "both"}[len(letters)],
            "lid_model": "test",
        }

    def table(posts, **columns):
        tagged = pa.Table.from_pylist(list(map(row, posts)), POST_SCHEMA)
        return pa.table(columns | dict(zip(tagged.column_names, tagged.columns, strict=True)))

    return table
