"""`dravlid review`."""

import csv
import shlex
from pathlib import Path

from pydantic import Field

from dravlid.errors import DravlidError
from dravlid.report.uncertain import REVIEW_BELOW, uncertain_words
from dravlid.settings import Strict
from dravlid.training.tables import escape_cell


class Settings(Strict):
    """Export the commonest uncertain words as a CSV file, to be labelled and given to `train --base`."""

    input: Path = Field(description="a local folder that tag-corpus or filter-corpus wrote")
    output: Path = Field(description="the CSV file to write")
    min_confidence: float = Field(REVIEW_BELOW, ge=0, le=1, description="below this, a word is uncertain")
    limit: int = Field(500, ge=1, description="the most words to export")
    overwrite: bool = Field(False, description="replace the file, and any corrections in it")


def run(settings: Settings) -> None:
    output = settings.output
    if output.exists() and not settings.overwrite:
        raise DravlidError(f"{output} exists, and may hold corrections. Add --overwrite to replace it")
    if output.resolve().is_relative_to(settings.input.resolve()):
        raise DravlidError(f"{output} is inside the input, which must hold only a job's own files")
    words = uncertain_words(settings.input, below=settings.min_confidence, limit=settings.limit)
    output.parent.mkdir(parents=True, exist_ok=True)
    with output.open("w", encoding="utf-8-sig", newline="") as file:  # Excel needs the BOM to show Indic text
        writer = csv.writer(file)
        writer.writerow(["word", "label", "guess", "confidence", "count", "example"])
        # The label is left blank, so that a guess that nobody checked is never trained on.
        for word, guess, confidence, times, example in words:
            writer.writerow(map(escape_cell, (word, "", guess, f"{confidence:.2f}", str(times), example)))
    if not words:
        print(f"No word has a confidence below {settings.min_confidence:g}, so {output} has no rows.")
        return
    print(
        f"Wrote {len(words):,} words to {output}. Fill in the label column, save it as CSV UTF-8, then run:\n"
        f"  dravlid train --base MODEL --train {shlex.quote(str(output))} --output NEW_MODEL"
    )
