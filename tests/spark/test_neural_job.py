import sys

import pytest

from dravlid.models.saved import write_model
from dravlid.tagger import Tagger
from dravlid.training.corpus import Corpus
from dravlid.training.fit import fit
from dravlid.training.neural.recipe import NeuralRecipe


def test_a_neural_model_gives_its_own_labels_on_workers_with_no_torch(spark, on_spark, scrape, tmp_path):
    pytest.importorskip("onnxruntime", reason="needs the neural extra")
    pytest.importorskip("torch", reason="needs the neural extra")
    corpus = Corpus.of([[("bahut", "hi"), ("accha", "hi"), ("movie", "en"), ("!", "other")]] * 10)
    model = fit(corpus, NeuralRecipe(context=True, hidden_size=8, learning_rate=0.02, max_epochs=1))
    write_model(model, tmp_path / "model")
    posts = ["accha movie !", "bahut naya film", "movie"]

    assert (
        on_spark.tag(scrape("posts.jsonl", [{"text": p} for p in posts]), "--model", tmp_path / "model") == 0
    )
    assert on_spark.table.sort_by("text")["lid_tokens"] == Tagger(model).tag_posts(posts)["lid_tokens"]

    # Spark reuses its workers, so these tasks reach the one that tagged.
    tasks = spark.sparkContext.parallelize(range(16), 16)
    loaded = {*tasks.flatMap(lambda _: {"onnxruntime", "torch"} & sys.modules.keys()).collect()}
    assert loaded == {"onnxruntime"}
