"""Time tag-corpus against its peers. Every time is of a whole spark-submit process, in local mode.

python benchmarks/corpus.py --posts FILE --output CORPUS
python benchmarks/spark_speed.py --corpus CORPUS --labelled FILE
"""

import argparse
import pickle
import tempfile
from pathlib import Path
from statistics import median

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.dataset
import pyarrow.parquet as pq
from spark_runs import submit, tag_corpus, timed

ROWS = ("small", "words", "recipe", "posts", "report", "measures", "wide", "keyed")
RECIPE_SHARE = 4  # the plain recipe takes minutes, so by default it runs on this fraction of the words


class Jobs:
    def __init__(self, scratch, repeats):
        self.scratch, self.output, self.repeats, self.done = scratch, scratch / "out", repeats, {}

    def ours(self, source, *flags):
        return tag_corpus(source, self.output, *flags)

    def peer(self, name, source, *rest):
        return submit("benchmarks/spark_peers.py", name, source, self.output, *rest)

    def seconds(self, *commands, repeats=None):
        """The median time of each. They take turns, and one that has been timed is not run again."""
        new = [tuple(command) for command in commands if tuple(command) not in self.done]
        for command in new * (repeats or self.repeats):
            self.done.setdefault(command, []).append(timed(command, self.output).seconds)
        return [median(self.done[tuple(command)]) for command in commands]

    def head(self, source, rows, files=1):
        table, folder = pyarrow.dataset.dataset(source).head(rows), self.scratch / f"{source.name}-{rows}"
        size = -(-rows // files)
        folder.mkdir(exist_ok=True)
        for part in range(files):
            pq.write_table(table.slice(part * size, size), folder / f"{part}.parquet")
        return folder

    def changed(self, source, change):
        folder = self.scratch / change.__name__
        folder.mkdir()
        for file in source.iterdir():
            pq.write_table(change(pq.read_table(file).combine_chunks()), folder / file.name)
        return folder


def with_other_columns(posts):
    """Twenty more: numbers, and strings of 1,000 kinds."""
    random = np.random.default_rng(0)
    for number in range(20):
        values = pa.array(random.integers(1000, size=len(posts)))
        posts = posts.append_column(f"other_{number}", values.cast("string") if number % 2 else values)
    return posts


def as_words_in_posts(posts):
    split = pc.utf8_split_whitespace(posts["text"].chunk(0))
    post = pc.list_parent_indices(split).to_numpy()
    position = np.arange(len(post)) - split.offsets.to_numpy()[post]
    return pa.table({"post_id": posts["id"].take(post), "position": position, "word": split.flatten()})


def show(name, ours, peer, theirs, result, target):
    print(f"| {name} | {ours:.1f} s | {peer} | {theirs:.1f} s | {result} | {target} |", flush=True)


def recipe_seconds(jobs, words, labelled, *, whole):
    from peers import plain_recipe

    saved = jobs.scratch / "recipe.pickle"
    saved.write_bytes(pickle.dumps(plain_recipe(labelled)))
    if whole:
        return jobs.seconds(jobs.peer("recipe", words, saved))[0]
    sizes = (1000, pyarrow.dataset.dataset(words).count_rows() // RECIPE_SHARE)
    fixed, part = jobs.seconds(*(jobs.peer("recipe", jobs.head(words, rows, 8), saved) for rows in sizes))
    return fixed + (part - fixed) * RECIPE_SHARE


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--corpus", type=Path, required=True, help="a folder that corpus.py wrote")
    parser.add_argument("--labelled", type=Path, help="labelled words to train the plain recipe on")
    parser.add_argument("--rows", nargs="+", choices=ROWS, default=ROWS)
    parser.add_argument(
        "--repeats", type=int, default=1, help="of the large jobs; the small ones run 3 times"
    )
    parser.add_argument("--whole-recipe", action="store_true", help="time it on every word, not a quarter")
    args = parser.parse_args()
    if "recipe" in args.rows and not args.labelled:
        parser.error("the recipe row needs --labelled")
    posts, words = args.corpus / "posts", args.corpus / "words"
    with tempfile.TemporaryDirectory() as scratch:
        jobs = Jobs(Path(scratch), args.repeats)
        small = jobs.head(posts, 1000)
        timed(jobs.ours(small), jobs.output)  # the first run of an install compiles
        print("| Job | dravlid | Peer | Peer's time | Result | Target |\n|---|---|---|---|---|---|")
        if "small" in args.rows:
            ours, copy = jobs.seconds(jobs.ours(small), jobs.peer("copy", small), repeats=3)
            show("1,000 posts", ours, "Copy", copy, f"{ours / copy:.2f}x the time", "1.5x or less")
        if "words" in args.rows:
            ours, peer = jobs.seconds(jobs.ours(words), jobs.peer("nothing", words))
            show("Word table", ours, "pandas UDF that does nothing", peer, f"{peer / ours:.0%}", "75%")
        if "recipe" in args.rows:
            [ours] = jobs.seconds(jobs.ours(words))
            peer = recipe_seconds(jobs, words, args.labelled, whole=args.whole_recipe)
            name = "Plain recipe in a pandas UDF" + ("" if args.whole_recipe else ", extrapolated")
            show("Word table", ours, name, peer, f"{peer / ours:.1f}x", "8x")
        if "posts" in args.rows:
            ours, peer = jobs.seconds(jobs.ours(posts), jobs.peer("split", posts))
            show("Posts", ours, "Arrow UDF that only splits", peer, f"{peer / ours:.0%}", "75%")
        if "report" in args.rows:
            ours, peer = jobs.seconds(jobs.ours(posts), jobs.ours(posts, "--no-report"))
            show("Posts", ours, "--no-report", peer, f"{ours / peer - 1:+.1%}", "under 10%")
        if "measures" in args.rows:
            ours, peer = jobs.seconds(*(jobs.peer("tag", posts, which) for which in ("with", "without")))
            added = f"{ours / peer - 1:+.1%}"
            show("Posts, bare UDF", ours, "No lid_cmi or lid_script", peer, added, "under 5%")
        if "wide" in args.rows:
            wide = jobs.changed(posts, with_other_columns)
            ours, peer = jobs.seconds(jobs.ours(wide), jobs.peer("split", wide))
            show(
                "Posts and 20 columns", ours, "Arrow UDF that only splits", peer, f"{peer / ours:.0%}", "75%"
            )
        if "keyed" in args.rows:  # dravlid shuffles these into posts, and its peer does not
            keyed = jobs.changed(posts, as_words_in_posts)
            ours, peer = jobs.seconds(jobs.ours(keyed), jobs.peer("nothing", keyed))
            show("Words in posts", ours, "pandas UDF that does nothing", peer, f"{peer / ours:.0%}", "none")


if __name__ == "__main__":
    main()
