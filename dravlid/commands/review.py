"""`dravlid review`."""

import shlex
from pathlib import Path

from pydantic import Field

from dravlid.columns import REVIEW_BELOW
from dravlid.errors import DravlidError
from dravlid.languages import MEANINGS, name_of
from dravlid.report.sheet import write_sheet
from dravlid.report.uncertain import UncertainWord, uncertain_words
from dravlid.settings import Strict

_HEADER = ["word", "label", "guess", "confidence", "count", "example", "guess_means", "safe", "read_as"]
_LEAST_SHOWN = 0.02


class Settings(Strict):
    """Export the commonest uncertain words as a sheet, to be labelled and given to `train --base`."""

    input: Path = Field(description="a local folder that tag-corpus or filter-corpus wrote")
    output: Path = Field(description="the file to write: CSV, or .tsv or .xlsx")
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
    write_sheet(output, [_HEADER, *map(_row, words)])
    if not words:
        print(f"No word has a confidence below {settings.min_confidence:g}, so {output} has no rows.")
        return
    print(f"Wrote {len(words):,} word{'s' * (len(words) > 1)} to {output}.")
    if unsafe := sum(not word.safe for word in words):
        print(f"'safe' says no for the last {unsafe:,}, whose label depends on the post.")
    files = shlex.join(["--train", str(output), "--sample", str(settings.input)])
    print(
        "Fill in the label column with codes or names, such as ta or Tamil. Save the file, then run:\n"
        f"  dravlid train --base MODEL {files} --output NEW_MODEL"
    )


def _row(found: UncertainWord) -> list[str]:
    total = sum(times for _, times in found.readings)
    shares = [(name_of(label), times / total) for label, times in found.readings]
    return [
        found.word,
        "",  # left blank, so that a guess that nobody checked is never trained on
        found.guess,
        f"{found.confidence:.2f}",
        str(found.times),
        found.example,
        MEANINGS.get(found.guess) or name_of(found.guess),
        "yes" if found.safe else "no",
        ", ".join(f"{name} {share:.0%}" for name, share in shares if share >= _LEAST_SHOWN),
    ]
