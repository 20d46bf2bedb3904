"""What `conf/bundled.yaml` holds."""

from pathlib import Path

from pydantic import Field

from dravlid.settings import Strict
from dravlid.training.recipe import LinearRecipe

INDIAN = ("ta", "te", "ml", "kn", "tcy", "hi", "bn", "mr", "gu")
LABELS = (*INDIAN, "en", "mixed", "name", "location", "number", "symbol", "other")


class Gold(Strict):
    """A corpus that people labelled word by word."""

    files: str  # a pattern in the data folder
    label_map: Path
    weight: float = 1
    # For a label, those that the corpus has no way to tell from it.
    also_right: dict[str, list[str]] = Field(default_factory=dict)
    teaches: str | None = None  # the language of the comments that a model of this corpus labels


class Sample(Strict):
    words: int  # for each language
    weight: float


class Plan(Strict):
    gold: dict[str, Gold]
    hold_out: int = Field(ge=0)  # one sentence in this many is kept from training; 0 keeps none back
    comments: Sample
    wikipedia: Sample
    word_lists: Sample
    everyday: Sample
    english: Sample
    foreign: Sample
    foreign_languages: list[str]
    endings: dict[str, list[str]]  # after an English word, these make it `mixed`
    recipe: LinearRecipe
