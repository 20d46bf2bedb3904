"""`dravlid evaluate`."""

import json
import sys
from functools import partial
from pathlib import Path

import pandas as pd
from pydantic import Field

from dravlid.commands.labelled import LabelledSettings
from dravlid.errors import DravlidError
from dravlid.models.saved import Model, read_model
from dravlid.report import evaluation_page
from dravlid.settings import ModelSettings, check_not_input
from dravlid.tagger import Tagger
from dravlid.training.background import load_background, without_leaks
from dravlid.training.corpus import Corpus
from dravlid.training.evaluation import Evaluation, cross_validate, evaluate, predict
from dravlid.training.fit import fit
from dravlid.training.labels import check_known
from dravlid.training.recipe import LinearRecipe

_MOST_UNKNOWN = 0.02  # a gold file may hold a rare label that training never saw


class Settings(ModelSettings, LabelledSettings):
    """Score a model on a gold file. With --folds, or a recipe in --config, cross-validate on the file."""

    gold: Path = Field(description="labelled words: Parquet, CSV, TSV or CoNLL")
    folds: int | None = Field(None, ge=2, le=100, description="how many folds of whole sentences")
    as_json: bool = Field(False, alias="json", description="print JSON")
    report: Path | None = Field(None, description="also write the results as an HTML page")


def run(settings: Settings) -> None:
    check_not_input(settings.report, settings.gold)
    if settings.folds or settings.recipe:
        if settings.model_fields_set & set(ModelSettings.model_fields):
            raise DravlidError("cross-validation trains its own models: give --model, or --folds, not both")
        gold = settings.read(settings.gold)
        train = partial(fit, recipe=settings.recipe or LinearRecipe(), scored=[gold])
        predicted = cross_validate(gold, train, settings.folds or 5)
    else:
        model = read_model(settings.model)
        gold = settings.read(settings.gold, model.manifest["labels"])
        model = _checked(model, gold, str(settings.gold))
        tagger = Tagger(model, languages=settings.languages, min_confidence=settings.min_confidence)
        predicted = predict(tagger, gold)
    evaluation = evaluate(gold.labels, predicted, gold.words)
    if settings.report:
        settings.report.parent.mkdir(parents=True, exist_ok=True)
        settings.report.write_text(evaluation_page(evaluation), encoding="utf-8")
    print(json.dumps(evaluation.as_json(), ensure_ascii=False) if settings.as_json else _text(evaluation))


def _checked(model: Model, gold: Corpus, name: str) -> Model:
    """The model, made fair to score on this file; or a note where it cannot be."""
    note, manifest = partial(print, "Note:", file=sys.stderr), model.manifest
    if unknown := [label for label in gold.labels if label not in manifest["labels"]]:
        if len(unknown) > _MOST_UNKNOWN * len(gold.labels):
            check_known(unknown, manifest["labels"], of=name)
        note(f"the model lacks {', '.join(sorted(set(unknown)))}, which count as errors. See --label-map.")
    corpora = manifest.get("corpora", [])
    if manifest["data"].get("train") == gold.summary() or (
        corpora and set(corpora) & set(load_background().overlapping([gold]))
    ):
        note("the model was trained on text in this file, so these scores are too high.")
    model, leaking = without_leaks(model, gold)
    if leaking:
        note(
            f"scored without the background's labels from {', '.join(leaking)}, which share text with this file."
        )
    return model


def _text(evaluation: Evaluation) -> str:
    rows = [*evaluation.per_label.items(), ("macro", evaluation.macro), ("weighted", evaluation.weighted)]
    scores = pd.DataFrame([score for _, score in rows], [name for name, _ in rows])
    confusion = pd.DataFrame(evaluation.confusion, evaluation.labels, evaluation.labels)
    return (
        f"accuracy {evaluation.accuracy:.4f}\n\n{scores.to_string(float_format='{:.4f}'.format)}\n\n"
        f"Confusion matrix (a row for each gold label):\n{confusion.to_string()}"
    )
