"""Build the benchmark corpus from any file of posts: resampled, and misspelled so that its vocabulary grows.

python benchmarks/corpus.py --posts FILE --output DIR    writes DIR/posts (id, text) and DIR/words (word)
"""

import argparse
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from dravlid.training.readers import read_posts

MISSPELLED = 0.06
FILES = 8


def build_posts(posts_file, words=20_000_000, *, distinct=False):
    """Posts with about this many words between white space. With `distinct`, no word comes twice."""
    random = np.random.default_rng(0)
    source = (
        pa.chunked_array([read_posts(Path(posts_file))]).drop_null().combine_chunks().cast(pa.large_string())
    )
    source = pc.utf8_split_whitespace(pc.utf8_trim_whitespace(source))
    posts = source.take(random.integers(len(source), size=round(words * len(source) / len(source.flatten()))))
    flat = posts.flatten()
    changed = np.ones(len(flat), bool) if distinct else random.random(len(flat)) < MISSPELLED
    originals = flat.filter(changed).to_pylist()
    spelled = _all_different(originals, random) if distinct else _misspelled(originals, random)
    flat = pc.replace_with_mask(flat, changed, pa.array(spelled, flat.type))
    space = pa.scalar(" ", flat.type)
    return pc.binary_join(pa.ListArray.from_arrays(posts.offsets, flat), space).cast(pa.string())


def _misspelled(words, random):
    """Put in one letter: a Roman one, or in another script a letter of the same word."""
    draws = random.integers(1 << 30, size=(2, len(words))).tolist()
    spelled = []
    for word, place, pick in zip(words, *draws, strict=True):
        at = place % (len(word) + 1)
        letter = chr(97 + pick % 26) if word.isascii() else word[pick % len(word)]
        spelled.append(word[:at] + letter + word[at:])
    return spelled


def _all_different(words, random):
    seen, pending = set(), list(range(len(words)))
    while pending:
        repeats = []
        for row in pending:
            if words[row] in seen:
                repeats.append(row)
            seen.add(words[row])
        plain = [words[row] if len(set(words[row])) > 2 else "new" for row in repeats]
        for row, word in zip(repeats, _misspelled(plain, random), strict=True):
            words[row] = word
        pending = repeats
    return words


def split_words(posts):
    return pc.utf8_split_whitespace(posts).flatten()


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--posts", required=True, help="Parquet with a text column, or a text file")
    parser.add_argument("--words", type=int, default=20_000_000)
    parser.add_argument("--output", type=Path, required=True)
    args = parser.parse_args()
    posts = build_posts(args.posts, args.words)
    words = split_words(posts)
    tables = {
        "posts": pa.table({"id": np.arange(len(posts)), "text": posts}),
        "words": pa.table({"word": words}),
    }
    for name, table in tables.items():
        (args.output / name).mkdir(parents=True, exist_ok=True)
        size = -(-len(table) // FILES)
        for part in range(FILES):
            pq.write_table(table.slice(part * size, size), args.output / name / f"part-{part}.parquet")
    print(f"{len(posts):,} posts, {len(words):,} words, {len(words.unique()):,} distinct")


if __name__ == "__main__":
    main()
