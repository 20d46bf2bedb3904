"""The jobs that tag-corpus is timed against: spark_peers.py JOB INPUT OUTPUT [ARGUMENT]

They use dravlid's Spark settings, so that a ratio shows the cost of tagging and not of the settings.
"""

import pickle
import sys
from collections.abc import Iterator
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))

from pyspark.sql import functions as F

from dravlid.spark.session import start_session

POST = (
    "lid_language string, lid_tokens array<struct<text string, start int, end int, label string, "
    "confidence float>>, lid_cmi float, lid_script string, lid_model string"
)


def nothing(table):
    """A pandas UDF that hands its words back."""
    return table.withColumn("lid_label", F.pandas_udf(lambda words: words, "string")("word"))


def split(table):
    """An Arrow UDF that cuts at spaces and fills dravlid's schema with constants."""
    import numpy as np
    import pyarrow as pa
    import pyarrow.compute as pc

    @F.arrow_udf(POST)
    def cut(texts: pa.Array) -> pa.Array:
        posts = pc.split_pattern(texts, " ")
        words, offsets = posts.flatten(), posts.offsets.to_numpy()
        lengths = pc.utf8_length(words).to_numpy()
        before = np.append(0, np.cumsum(lengths + 1))
        starts = (before[:-1] - np.repeat(before[offsets[:-1]], np.diff(offsets))).astype(np.int32)
        fields = [words, starts, starts + lengths, pa.repeat("en", len(words)), np.ones(len(words), "f4")]
        tokens = pa.StructArray.from_arrays(fields, ["text", "start", "end", "label", "confidence"])
        constant = pa.repeat("en", len(texts))
        return pa.StructArray.from_arrays(
            [
                constant,
                pa.ListArray.from_arrays(offsets, tokens),
                np.ones(len(texts), "f4"),
                constant,
                constant,
            ],
            ["lid_language", "lid_tokens", "lid_cmi", "lid_script", "lid_model"],
        )

    return table.withColumn("result", cut("text")).select(*table.columns, "result.*")


def tag(table, measures):
    """The tagger in a bare Arrow UDF, "with" or "without" computing and writing lid_cmi and lid_script."""
    import numpy as np
    import pyarrow as pa
    from pyspark.sql.pandas.types import from_arrow_type

    from dravlid import tagger

    result = pa.struct(list(tagger.POST_SCHEMA)[: 4 if measures == "with" else 2])

    def label(batches: Iterator[pa.Array]) -> Iterator[pa.Array]:
        if measures == "without":
            assert tagger.post_cmi and tagger.post_scripts  # or both jobs would do the same work
            tagger.post_cmi = lambda labels, posts, roles: np.zeros(len(posts) - 1, np.float32)
            tagger.post_scripts = lambda words: np.zeros(len(words.posts) - 1, np.int8)
        if not hasattr(tagger, "loaded"):  # once a worker
            tagger.loaded = tagger.load()
        for texts in batches:
            yield tagger.loaded.tag_posts(texts).select(result.names).to_struct_array().combine_chunks()

    udf = F.arrow_udf(label, from_arrow_type(result))
    return table.withColumn("result", udf("text")).select(*table.columns, "result.*")


def recipe(table, saved):
    """The paper's recipe in plain scikit-learn, inside a pandas UDF. The benchmark pickled it as `saved`."""
    import pandas as pd

    table.sparkSession.sparkContext.addPyFile(str(Path(__file__).with_name("peers.py")))
    model = table.sparkSession.sparkContext.broadcast(pickle.loads(Path(saved).read_bytes()))
    predict = F.pandas_udf(lambda words: pd.Series(model.value.predict(words.tolist())), "string")
    return table.withColumn("lid_label", predict("word"))


if __name__ == "__main__":
    job, source, target, *rest = sys.argv[1:]
    spark = start_session(job)
    table = spark.read.parquet(source)
    if job != "copy":
        table = {"nothing": nothing, "split": split, "tag": tag, "recipe": recipe}[job](table, *rest)
    table.write.parquet(target)
    spark.stop()
