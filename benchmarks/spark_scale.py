"""How tag-corpus takes ten times the corpus, one large file, and 5,000 small ones, as whole processes.

python benchmarks/corpus.py --posts FILE --output CORPUS
python benchmarks/spark_scale.py --corpus CORPUS
"""

import argparse
import gzip
import json
import tempfile
from pathlib import Path

import pyarrow.compute as pc
import pyarrow.parquet as pq
from spark_runs import tag_corpus, timed

SMALL_FILES = 5000


def as_lines(posts):
    return "".join(json.dumps(post, ensure_ascii=False) + "\n" for post in posts.to_pylist()).encode()


def write_copies(posts, folder, copies):
    """Each copy has new words, from swapping one common letter, so that workers' caches overflow."""
    for copy in range(copies):
        text = pc.replace_substring(posts["text"], "a", "abcdefghij"[copy], max_replacements=2)
        pq.write_table(posts.set_column(1, "text", text), folder / f"{copy}.parquet", row_group_size=200_000)


def write_small(posts, folder, suffix):
    size = len(posts) // SMALL_FILES
    for number in range(SMALL_FILES):
        part, path = posts.slice(number * size, size), folder / f"{number}.{suffix}"
        pq.write_table(part, path) if suffix == "parquet" else path.write_bytes(as_lines(part))


INPUTS = {
    "1x": lambda posts, folder: write_copies(posts, folder, 1),
    "10x": lambda posts, folder: write_copies(posts, folder, 10),
    "one-row-group": lambda posts, folder: pq.write_table(posts, folder / "a.parquet", len(posts)),
    "one-jsonl": lambda posts, folder: (folder / "a.jsonl").write_bytes(as_lines(posts)),
    "one-gzip": lambda posts, folder: (folder / "a.jsonl.gz").write_bytes(gzip.compress(as_lines(posts), 1)),
    "many-parquet": lambda posts, folder: write_small(posts, folder, "parquet"),
    "many-jsonl": lambda posts, folder: write_small(posts, folder, "jsonl"),
}


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--corpus", type=Path, required=True, help="a folder that corpus.py wrote")
    parser.add_argument("--inputs", nargs="+", choices=INPUTS, default=INPUTS)
    args = parser.parse_args()
    posts = pq.read_table(args.corpus / "posts")
    print("| Input | Time | Largest Python worker | Workers with a fair share |\n|---|---|---|---|")
    seconds = {}
    for name in args.inputs:
        with tempfile.TemporaryDirectory() as scratch:
            source, output = Path(scratch, "in"), Path(scratch, "out")
            source.mkdir()
            INPUTS[name](posts, source)
            run = timed(tag_corpus(source, output), output)
        print(f"| {name} | {run.seconds:.1f} s | {run.worker_mb:.0f} MB | {run.busy_workers} |", flush=True)
        seconds[name] = run.seconds
    if {"1x", "10x"} <= set(seconds):
        print(
            f"\nTen times the corpus takes {seconds['10x'] / seconds['1x']:.1f} times as long (target: 11)."
        )


if __name__ == "__main__":
    main()
