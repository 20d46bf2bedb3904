import pickle

import numpy as np
import pyarrow as pa

from dravlid.mixing.sample import MAX_BYTES, MAX_TOKENS, Sample


def words(label, count):
    return pa.table(
        {"word": ["semma"] * count, "lid_label": [label] * count, "lid_confidence": np.ones(count, "f4")}
    )


def test_a_small_run_is_kept_whole(labelled_posts):
    sample = Sample()
    sample.add(labelled_posts(["a/ta b/en", None]))
    sample.add(labelled_posts([]))
    assert (sample.rate, len(sample.posts), sample.tokens["text"].to_pylist()) == (1, 2, ["a", "b"])


def test_tasks_of_unequal_size_give_a_bounded_and_even_sample():
    whole = Sample()
    for label, batches in (("hi", 1), ("ta", 9), ("en", 0)):
        task = Sample()
        for _ in range(batches):
            task.add(words(label, 40_000))
        whole.merge(pickle.loads(pickle.dumps(task)))
    assert MAX_BYTES / 2 < whole.rows.nbytes <= MAX_BYTES
    labels = whole.tokens["label"].to_pylist()
    assert 0.09 < labels.count("hi") / len(labels) < 0.11  # eight standard errors


def test_a_long_post_is_cut_to_its_start(labelled_posts):
    sample = Sample()
    sample.add(labelled_posts(["a/ta"]))
    sample.add(labelled_posts(["a/ta " * 5000, "a/ta"]))
    assert len(sample.tokens) == MAX_TOKENS + 2
