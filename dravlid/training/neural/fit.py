"""From labelled words to a character-embedding model."""

from dataclasses import replace
from typing import Any

import numpy as np

from dravlid.errors import DravlidError, needs_extra
from dravlid.models.neural_input import Alphabet, spell, stretches
from dravlid.models.saved import Model
from dravlid.training.corpus import Corpus
from dravlid.training.neural.limits import find_limits
from dravlid.training.neural.recipe import NeuralRecipe

with needs_extra("neural", ", with Python 3.14"):  # ONNX Runtime has no build for 3.15
    import onnxruntime  # noqa: F401  (validation needs it, but only once the training is done)
    import torch

    from dravlid.training.neural.epochs import EncodedCorpus, Trainer
    from dravlid.training.neural.export import restore, to_arrays
    from dravlid.training.neural.network import CharacterNetwork

_SHAPE = {"encoder", "context", "ngrams", "embedding_size", "hidden_size"}
_LEAST_STEPS = 50  # an epoch repeats a small file, or patience would run out before anything was learned
_LAST_EPOCHS = 2  # over the whole file, so that the posts held out for validation are learned too


def fit_neural(
    corpus: Corpus, recipe: NeuralRecipe, *, validation: Corpus | None = None, base: Model | None = None
) -> Model:
    """Train from scratch, or go on from `base`, which gains any characters and labels that are new."""
    if base is not None:
        _check_base(base, recipe)
    known: dict[str, Any] = base.manifest if base else {"labels": [], "alphabet": "", "context": False}
    labels = known["labels"] + sorted(set(corpus.labels) - set(known["labels"]))
    if validation is not None and set(labels).isdisjoint(validation.labels):
        raise DravlidError(f"the validation file has none of the training labels ({', '.join(labels)})")
    alphabet = Alphabet(known["alphabet"]).extended(spell(corpus.words))
    parts = _hold_out(corpus, recipe) if validation is None else (corpus, validation)
    # Word lists leave the context layers untrained, so those are used only once they have seen sentences.
    context = recipe.context and (corpus.has_sentences or known["context"])
    training, checking = (EncodedCorpus(part, alphabet, labels, context=context) for part in parts)
    # Repeating a small file helps new layers and labels to learn, but makes a finished model forget.
    least_steps = 1 if (labels, context) == (known["labels"], known["context"]) else _LEAST_STEPS

    threads = torch.get_num_threads()
    torch.set_num_threads(1)  # the steps are too small to share out, and results then repeat exactly
    try:
        with torch.random.fork_rng():
            torch.manual_seed(recipe.seed)
            network = CharacterNetwork(recipe, characters=alphabet.size, labels=len(labels))
            if base is not None:
                restore(network, base.arrays)
            network.to("cuda" if torch.cuda.is_available() else "cpu")
            trainer = Trainer(network, recipe, least_steps=least_steps)
            history = trainer.run(training, checking)
            if validation is None:
                whole = EncodedCorpus(corpus, alphabet, labels, context=context)
                for _ in range(_LAST_EPOCHS):
                    trainer.epoch(whole, "with the held-out posts")
    finally:
        torch.set_num_threads(threads)
    manifest = {
        "family": "neural",
        "labels": labels,
        "alphabet": alphabet.characters,
        "context": context,
        "limits": find_limits(corpus, labels, known.get("limits", {})),
        "network": recipe.model_dump(include=_SHAPE),
        "validation_macro_f1_by_epoch": [round(score, 4) for score in history],
    }
    return Model(manifest, to_arrays(trainer.average))


def _check_base(base: Model, recipe: NeuralRecipe) -> None:
    if base.manifest["family"] != "neural":
        raise DravlidError("a neural recipe can fine-tune only a neural model. Leave out --config or --base")
    for name, value in base.manifest["network"].items():
        if getattr(recipe, name) != value:
            raise DravlidError(
                f"the base model has {name}: {value}, but the recipe has {getattr(recipe, name)}. "
                "Leave out --config to use the base model's recipe"
            )


def _hold_out(corpus: Corpus, recipe: NeuralRecipe) -> tuple[Corpus, Corpus]:
    corpus = replace(corpus, posts=stretches(corpus.posts, context=True))
    if corpus.size < 2:
        raise DravlidError("one sentence is too few to hold any out. Add more, or give --validation")
    order = np.random.default_rng(recipe.seed).permutation(corpus.size)
    held = max(1, int(recipe.holdout * corpus.size))
    return corpus.take(order[held:]), corpus.take(order[:held])
