"""The options that the commands which read labelled words share."""

from collections.abc import Sequence
from pathlib import Path

from pydantic import Field

from dravlid.settings import Strict
from dravlid.training.corpus import Corpus
from dravlid.training.labels import read_label_map
from dravlid.training.readers import read_labelled
from dravlid.training.recipe import Recipe


class LabelledSettings(Strict):
    word_column: str | None = Field(None, description="the column of words: a name, or a number from 1")
    label_column: str | None = Field(None, description="the column of labels: a name, or a number from 1")
    label_map: Path | None = Field(None, description="a YAML file of 'theirs: ours' lines to rename labels")
    recipe: Recipe | None = None

    def read(self, path: Path, spellings: Sequence[str] = ()) -> Corpus:
        """Labels that differ from one of `spellings` only in letter case take its spelling."""
        corpus = read_labelled(path, word_column=self.word_column, label_column=self.label_column)
        corpus = corpus.relabelled(read_label_map(self.label_map))
        return corpus.relabelled({label: label for label in spellings})
