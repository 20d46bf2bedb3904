"""`dravlid predict`."""

import csv
import re
from pathlib import Path

import numpy as np
from pydantic import Field

from dravlid.errors import DravlidError
from dravlid.settings import ModelSettings, check_not_input
from dravlid.tagger import load
from dravlid.training.labels import read_label_map
from dravlid.training.readers import group_sentences
from dravlid.training.tables import Columns, escape_cell, read_rows

# A scorer compares words, so `-` and `@name` stay exact. What could call or refer to anything is escaped.
_RUNS_AS_FORMULA = re.compile(r"=.*\w|[+\-@].*\w.*[(|!]")


class Settings(ModelSettings):
    """Write a shared-task run: a header, then word,label for each row of the input, in order."""

    input: Path = Field(description="words: Parquet, CSV, TSV, or a word on each line")
    output: Path = Field(description="the CSV file to write; a .tsv name gives tabs")
    word_column: str | None = Field(None, description="the column of words: a name, or a number from 1")
    label_map: Path | None = Field(None, description="a YAML file of 'from: to' lines to rename labels")


def run(settings: Settings) -> None:
    check_not_input(settings.output, settings.input)
    tagger = load(settings.model, languages=settings.languages, min_confidence=settings.min_confidence)
    rows, has_header = read_rows(settings.input, Columns(settings.word_column, labelled=False))
    sentences = group_sentences(rows, has_header)
    if not sentences:
        raise DravlidError(f"{settings.input} holds no words")
    ordered = [row for sentence in sentences for row in sentence]
    tagged = tagger.tag_word_column([row.word for row in ordered], np.cumsum([0, *map(len, sentences)]))
    labels, renamed = (
        dict(zip(ordered, tagged["lid_label"].to_pylist(), strict=True)),
        read_label_map(settings.label_map),
    )
    settings.output.parent.mkdir(parents=True, exist_ok=True)
    with settings.output.open("w", encoding="utf-8", newline="") as file:
        writer = csv.writer(
            file, delimiter="\t" if settings.output.suffix == ".tsv" else ",", lineterminator="\n"
        )
        writer.writerow(["word", "label"])
        for row in rows:
            word, label = (
                escape_cell(row.word) if _RUNS_AS_FORMULA.match(row.word) else row.word,
                labels.get(row, ""),
            )
            writer.writerow([word, renamed.get(label, label)])
    print(f"Wrote {len(rows):,} rows to {settings.output}.")
