"""What the CRF recipe gains from a base model, and what it forgets: python benchmarks/fine_tuning.py DATA"""

import sys
from pathlib import Path

import numpy as np
from neural_accuracy import FOLDS, read, recipe_of

from dravlid.tagger import Tagger
from dravlid.training.evaluation import evaluate, predict
from dravlid.training.examples import assign_folds
from dravlid.training.fit import fit


def main():
    data, recipe = Path(sys.argv[1]), recipe_of("char-bilstm-crf")
    facebook, twitter = read(data, "Hindi", ("fb",)), read(data, "Hindi", ("twt",))
    scored, taught = (twitter.take(np.flatnonzero(assign_folds(twitter, FOLDS) == fold)) for fold in (0, 1))
    print(
        f"Words: Facebook {len(facebook.words):,}, taught {len(taught.words):,}, scored {len(scored.words):,}"
    )
    kannada = read(data, "Kannada")
    kannada = kannada.take(np.flatnonzero(assign_folds(kannada, FOLDS) == 0))
    kannada = kannada.relabelled(dict.fromkeys(set(kannada.labels) - {"kn", "en"}, "other"))
    base = fit(facebook, recipe)
    models = {
        "Facebook": base,
        "Twitter": fit(taught, recipe),
        "Facebook, then Twitter": fit(taught, recipe, base=base),
        "Facebook, then Kannada": fit(kannada, recipe, base=base),
    }
    for name, model in models.items():
        result = evaluate(scored.labels, predict(Tagger(model), scored), scored.words)
        print(f"{name}: accuracy {result.accuracy:.3f}, macro F1 {result.macro.f1:.3f}")


if __name__ == "__main__":
    main()
