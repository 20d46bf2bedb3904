"""The labels open to a word with characters that a model never learned. The network alone would guess."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence

from dravlid.models.neural_input import groups
from dravlid.models.post_language import language_ranks
from dravlid.text.scripts import SCRIPT_OF_LANGUAGE
from dravlid.training.corpus import Corpus
from dravlid.training.labels import language_labels, symbol_label

_FEWEST_WORDS = 5  # of a group, for the training file to settle its labels
_LEAST_SHARE = 0.05  # of a group's words; a rarer label is likely a mistake


def find_limits(
    corpus: Corpus, labels: Sequence[str], earlier: Mapping[str, list[str]]
) -> dict[str, list[str]]:
    """For each group: its usual labels in the corpus, else in the base model, else by their spelling."""
    seen: dict[str, Counter[str]] = defaultdict(Counter)
    for group, label in zip(groups(corpus.words), corpus.labels, strict=True):
        seen[group][label] += 1
    limits = {}
    for group, expected in _by_spelling(labels).items():
        counts, total = seen[group], seen[group].total()
        usual = [label for label in labels if counts[label] >= _LEAST_SHARE * total]
        limits[group] = usual if total >= _FEWEST_WORDS else earlier.get(group) or expected
    return {group: chosen for group, chosen in limits.items() if chosen}


def _by_spelling(labels: Sequence[str]) -> dict[str, list[str]]:
    other = [label for label in labels if label.casefold().startswith("oth")]
    number = [label for label in labels if label.casefold().startswith("num")]
    symbol = [label for label in labels if label == symbol_label(labels)] or other
    other = other or symbol
    ranks = language_ranks(labels, language_labels(labels))
    indian = [label for label, rank in zip(labels, ranks, strict=True) if rank == 2]
    return {"symbol": symbol, "link": symbol, "number": number or other, "foreign": other} | {
        script: [label for label in indian if SCRIPT_OF_LANGUAGE.get(label.casefold(), script) == script]
        or other
        for script in SCRIPT_OF_LANGUAGE.values()
        if script != "Latin"
    }
