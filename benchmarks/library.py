"""Time the library and the command line on one core, beside their peers, in one run.

python benchmarks/library.py --posts FILE --labelled FILE [--words N]
"""

import argparse
import gc
import os
import re
import statistics
import subprocess
import sys
import time
from contextlib import suppress

import pyarrow as pa
import pyarrow.compute as pc
import pycld2
from corpus import build_posts, split_words
from peers import PlainRecipe, supervised_fasttext

import dravlid
from dravlid.training.readers import read_labelled

SLICE = 30_000  # posts, for the slow peers


def seconds(function, *args):
    gc.collect()  # or a long collection may fall inside a short run
    start = time.perf_counter()
    function(*args)
    return time.perf_counter() - start


def rate(function, posts, given=None):
    """Words a second. Words are what white space separates, for every tool alike."""
    return len(split_words(posts)) / seconds(function, posts if given is None else given)


def fresh(model="bundled"):
    tagger = dravlid.load(model)
    tagger.tag_posts(["warm up"])
    return tagger


def cld2(texts):
    for text in texts:
        with suppress(pycld2.error):
            pycld2.detect(text, returnVectors=True)


def beside_cld2(call, posts, given=None):
    """Our rate and pycld2's: the medians of three turns each, with our cache empty every time."""
    texts = posts.to_pylist()
    turns = [(rate(getattr(fresh(), call), posts, given), rate(cld2, posts, texts)) for _ in range(3)]
    print("    each turn:", ", ".join(f"{ours / theirs:.2f}x" for ours, theirs in turns))
    return map(statistics.median, zip(*turns, strict=True))


def command(*args, given=None):
    return min(
        seconds(lambda: subprocess.run(args, input=given, capture_output=True, check=True)) for _ in range(5)
    )


def show(name, value, unit="words/s", **peers):
    ratios = "".join(f"  {value / theirs:.2f}x {peer}" for peer, theirs in peers.items())
    print(f"{name:42}{value:14,.{0 if value > 100 else 3}f} {unit}{ratios}", flush=True)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--posts", required=True, help="Parquet with a text column, or a text file")
    parser.add_argument("--labelled", required=True, help="labelled words, to train the peers on")
    parser.add_argument("--words", type=int, default=20_000_000)
    args = parser.parse_args()
    os.sched_setaffinity(0, [min(os.sched_getaffinity(0))])
    posts, labelled = build_posts(args.posts, args.words), read_labelled(args.labelled)
    few, fasttext = posts[:SLICE], supervised_fasttext(labelled)
    peers = {
        "fastText": rate(fasttext, few, split_words(few).to_pylist()),
        "scikit-learn": rate(PlainRecipe(labelled).predict, few, split_words(few).to_pylist()),
    }
    for name, value in peers.items():
        show(name, value)
    for call, given in (("tag_posts", None), ("tag_word_column", split_words(posts))):
        ours, theirs = beside_cld2(call, posts, given)
        show(call, ours, pycld2=theirs, **peers)

    distinct = build_posts(args.posts, args.words // 10, distinct=True)
    theirs = rate(fasttext, distinct[:SLICE], split_words(distinct[:SLICE]).to_pylist())
    show("tag_posts, every word distinct", rate(fresh().tag_posts, distinct), fastText=theirs)
    part, roman = posts[: len(posts) // 4], pc.string_is_ascii(posts[: len(posts) // 4])
    texts = part.to_pylist()
    cases = {
        "10,000 posts": posts[:10_000],
        "Roman script": part.filter(roman),
        "native script": pa.array([text for text in texts if not re.search("[A-Za-z]", text)]),
        "long posts": pa.array([" ".join(texts[at : at + 1000]) for at in range(0, len(texts), 1000)]),
    }
    for name, some in cases.items():
        ours, theirs = beside_cld2("tag_posts", some)
        show(f"tag_posts, {name}", ours, pycld2=theirs)

    tagger = fresh()
    spent = seconds(lambda: [tagger.tag(text) for text in texts[: len(few)]])
    show("tag in a loop", len(few) / spent, "posts/s")
    cli = sys.executable, "-m", "dravlid", "tag"
    imports = command(sys.executable, "-c", "import numba, pyarrow")
    show("dravlid tag, one post", command(*cli, "Semma trailer bro"), "s", imports=imports)
    lines = "\n".join(text.replace("\n", " ") for text in texts[:10_000]).encode()
    show("dravlid tag, 10,000 lines", command(*cli, given=lines), "s", imports=imports)


if __name__ == "__main__":
    main()
