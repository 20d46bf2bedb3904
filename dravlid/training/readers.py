"""Read labelled words, with their sentences, and unlabelled text."""

import os
from collections import Counter, defaultdict
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from dravlid.errors import DravlidError
from dravlid.text.words import to_arrow
from dravlid.training.corpus import Corpus
from dravlid.training.tables import Columns, Row, read_rows, read_text

MAX_LABELS = 100
_SENTENCE_ENDS = ("*", ".")
_LONGEST_MEAN_SENTENCE = 100  # marks that are rarer than this are strays in a word list


def read_labelled(
    path: str | os.PathLike[str], *, word_column: str | None = None, label_column: str | None = None
) -> Corpus:
    """Read Parquet, CSV, TSV or CoNLL. Rows that lack a word or a label are left out."""
    rows, has_header = read_rows(Path(path), Columns(word_column, label_column))
    sentences = [[row for row in group if row.label] for group in group_sentences(rows, has_header)]
    kept = [row for sentence in sentences for row in sentence]
    if not kept:
        raise DravlidError(f"{path} holds no labelled words")
    spelling: dict[str, str] = {}  # `En` and `en` are one label, spelled the commoner way
    for label, _ in Counter(row.label for row in kept).most_common():
        spelling.setdefault(label.casefold(), label)
    if len(spelling) > MAX_LABELS:
        raise DravlidError(
            f"{path} has {len(spelling)} different labels, and the limit is {MAX_LABELS}. "
            "If the wrong column was read, give --word-column and --label-column"
        )
    return Corpus(
        [row.word for row in kept],
        [spelling[row.label.casefold()] for row in kept],
        np.cumsum([0, *(len(sentence) for sentence in sentences if sentence)], dtype=np.int32),
        [row.line for row in kept],
    )


def group_sentences(rows: Sequence[Row], has_header: bool) -> list[list[Row]]:
    """Group the rows that have a word: by a post column, blank lines, or `*` and `.` rows; else one by one."""
    words = [row for row in rows if row.word]
    by_post: dict[str, list[Row]] = defaultdict(list)
    for row in words:
        by_post[row.post or f"\n{row.line}"].append(row)
    if len(by_post) < len(words):
        if all(row.position.removesuffix(".0").isdecimal() for row in words):
            return [sorted(post, key=lambda row: float(row.position)) for post in by_post.values()]
        return list(by_post.values())
    by_blank: list[list[Row]] = [[]]
    by_mark: list[list[Row]] = [[]]
    for row in rows:
        if row.word:
            by_blank[-1].append(row)
            by_mark[-1].append(row)
        if not row.word and not row.label:
            by_blank.append([])
        if row.word in _SENTENCE_ENDS:
            by_mark.append([])
    # In a spreadsheet, a few empty rows mean nothing; in CoNLL, each ends a sentence.
    for groups, fewest in [(by_mark, 2), (by_blank, 6)] if has_header else [(by_blank, 2), (by_mark, 2)]:
        sentences = [group for group in groups if group]
        if len(groups) >= fewest and len(sentences) < len(words) <= _LONGEST_MEAN_SENTENCE * len(sentences):
            return sentences
    return [[row] for row in words]


def read_posts(path: Path) -> pa.Array | pa.ChunkedArray:
    """Unlabelled posts: the `text` column of a Parquet table, or the lines of a text file."""
    if not path.is_dir() and path.suffix.lower() not in (".parquet", ".pq"):
        return pa.array(read_text(path).split("\n"), pa.string())
    path.stat()
    try:
        table = pq.read_table(path)
    except pa.ArrowException as error:
        raise DravlidError(f"cannot read {path} as Parquet: {error}") from error
    names = [name.casefold() for name in table.column_names]
    if "text" not in names:
        raise DravlidError(f"{path} has no 'text' column; it has {', '.join(table.column_names)}")
    return to_arrow(table.column(names.index("text")))
