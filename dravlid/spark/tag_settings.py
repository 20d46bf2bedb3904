"""The options of `tag-corpus`."""

from typing import Literal, Self

from pydantic import Field, model_validator

from dravlid.settings import CommaList, ModelSettings
from dravlid.spark.listing import Format


class Settings(ModelSettings):
    """Tag a corpus of posts or words with Spark, and write it as Parquet."""

    input: str = Field(description="a file, folder or glob, at any URI that Spark can read")
    output: str = Field(description="the folder to write")
    text_column: str | None = Field(
        None, description="the posts' column, or a path such as comments[].text; 'text' is found without it"
    )
    word_column: str | None = Field(None, description="a word table's words; 'word' is found without it")
    post_column: str | None = Field(
        None, description="a word table's post ids; 'post_id' is found without it"
    )
    position_column: str | None = Field(
        None, description="the order of words in their post; 'position' is found without it"
    )
    format: Format | None = Field(
        None, description="read every file as parquet, jsonl, json, csv, tsv or text, whatever its suffix"
    )
    header: bool = Field(True, description="with --no-header, name CSV columns by number, from 1")
    drop_columns: CommaList = Field([], description="input columns to leave out, such as author,photo")
    number_records: bool = Field(
        False, description="add lid_record, an id that the rows of one nested record share"
    )
    layout: Literal["posts", "words"] = Field(
        "posts", description="'posts' for a row for each post, 'words' for a row for each token"
    )
    partition_by: CommaList = Field([], description="columns to make folders of, such as lid_language")
    max_rejected: float = Field(0.1, ge=0, le=1, description="fail if a larger share of rows is rejected")
    incremental: bool = Field(False, description="tag only new files, and add their rows to the output")
    overwrite: bool = Field(False, description="replace earlier output, even if that drops results")
    report: bool = Field(True, description="write _report.html")

    @model_validator(mode="after")
    def _agree(self) -> Self:
        if self.incremental and self.overwrite:
            raise ValueError("--incremental and --overwrite cannot be combined")
        if self.text_column and (self.word_column or self.post_column or self.position_column):
            raise ValueError("--text-column is for posts, and the other column options are for word tables")
        number = self.text_column or self.word_column or ""
        if not self.header and not (number.isdecimal() and int(number)):
            raise ValueError("--no-header needs a column number from 1, such as --text-column 2")
        return self

    def named(self, column: str | None) -> str | None:
        return f"column_{int(column)}" if column and not self.header and column.isdecimal() else column

    @property
    def paths(self) -> list[str]:
        """Where the text or the words may be."""
        if given := self.named(self.text_column or self.word_column):
            return [given]
        return ["word"] if self.post_column or self.position_column else ["text", "word"]
