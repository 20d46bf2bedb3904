"""Held-out accuracy and training cost of recipes, on ICON 2016 Hindi-English and on CoLI.

python benchmarks/neural_accuracy.py --data DIR --corpora Hindi --recipes char-cnn char-bilstm-crf
"""

import argparse
import time
from pathlib import Path

import numpy as np
from accuracy import FILES, SLIPPED_TAMIL_LINES

from dravlid.commands.labelled import LabelledSettings
from dravlid.settings import read_yaml
from dravlid.tagger import Tagger
from dravlid.training.corpus import Corpus
from dravlid.training.evaluation import evaluate, predict
from dravlid.training.examples import assign_folds
from dravlid.training.fit import fit
from dravlid.training.labels import read_label_map
from dravlid.training.readers import read_labelled

COLI = ["Kannada", "Malayalam", "Tamil", "Tulu"]
FOLDS = 5


def read(data: Path, name: str, platforms: tuple[str, ...] = ("fb", "twt")) -> Corpus:
    if name in COLI:
        return read_labelled(data / FILES[name]).relabelled(read_label_map("conf/label-maps/coli.yaml"))
    return Corpus.of(
        [(word, label if label in ("hi", "en") else "other") for word, label in sentence]
        for platform in platforms
        for sentence in read_labelled(data / "icon-2016-hindi" / f"icon2016.{platform}.fn.ref").sentences()
    )


def recipe_of(name: str):
    return LabelledSettings(**read_yaml(name if name.endswith(".yaml") else f"conf/{name}.yaml")).recipe


def measure(corpus: Corpus, name: str, recipe_name: str) -> list[str]:
    """One row of the table, from the held-out words of all the folds together."""
    recipe = recipe_of(recipe_name)
    fold_of_post, rows, seconds = assign_folds(corpus, FOLDS), [], 0.0
    for fold in range(FOLDS):
        start = time.process_time()
        model = fit(corpus.take(np.flatnonzero(fold_of_post != fold)), recipe)
        seconds += (time.process_time() - start) / FOLDS
        held = corpus.take(np.flatnonzero(fold_of_post == fold))
        found = zip(held.lines, held.labels, predict(Tagger(model), held), held.words, strict=True)
        rows += [row for line, *row in found if name != "Tamil" or line not in SLIPPED_TAMIL_LINES]
    result = evaluate(*zip(*rows, strict=True))
    scores = [f"{result.accuracy:.4f}", f"{result.macro.f1:.4f}"]
    return [name, recipe_name, f"{len(rows):,}", *scores, f"{seconds:.0f}"]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True, help="holds coli-2024/ and icon-2016-hindi/")
    parser.add_argument("--corpora", nargs="+", choices=["Hindi", *COLI], default=["Hindi", *COLI])
    parser.add_argument("--recipes", nargs="+", default=["char-bilstm-crf"], help="names in conf/, or files")
    args = parser.parse_args()
    print("| Corpus | Recipe | Words | Accuracy | Macro F1 | CPU seconds a fold |\n|---|---|--:|--:|--:|--:|")
    for name in args.corpora:
        for recipe_name in args.recipes:
            row = measure(read(args.data, name), name, recipe_name)
            print("|", " | ".join(row), "|", flush=True)


if __name__ == "__main__":
    main()
